// Package verify proves that a class's bytecode is type safe (JVMS 4.9 and 4.10).
//
// One set of rules for instructions serves two drivers. The type checker passes once over the code
// and compares it with its stack maps. Class files older than version 50 have none, so their frames
// are inferred by dataflow.
package verify

import (
	"fmt"
	"sync"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// Hierarchy answers questions about other classes for the class being verified. Names are in
// internal form, are never arrays, and are resolved by that class's loader; its own name means the
// class itself. A method may load classes, and may panic through the verifier if that fails.
//
// The verifier asks only when names alone cannot decide, because programs refer to optional classes
// that are missing. The same answers always lead to the same questions, in the same order.
type Hierarchy interface {
	// IsInterface loads a class and reports whether it is an interface.
	IsInterface(name string) bool
	// IsSubclass loads both classes and reports whether super is class or one of its superclasses.
	IsSubclass(class, super string) bool
	// IsProtectedAccess reports whether class is the name of a superclass of the class being
	// verified, and looking the member up there finds a protected one that is declared in another
	// run-time package. The descriptor tells methods from fields. It needs to load nothing.
	IsProtectedAccess(class, name, descriptor string) bool
}

// Class verifies every method of a class that has passed the format checks.
// The error is a *classfile.Error.
func Class(class *classfile.Class, hierarchy Hierarchy) error {
	return classCalled(class.Name, class, hierarchy)
}

// Hidden is Class for a hidden class. Only its Class entries mean it: in a descriptor, the name in its file means
// some other class. The hierarchy hears of it by its HiddenName.
func Hidden(class *classfile.Class, hierarchy Hierarchy) error {
	return classCalled(HiddenName(class), class, hierarchy)
}

// HiddenName is one that no class file can hold.
func HiddenName(class *classfile.Class) string { return class.Name + ".hidden" }

func classCalled(name string, class *classfile.Class, hierarchy Hierarchy) error {
	v := newVerifier(name, class, hierarchy)
	defer v.retire()
	if class.Major >= classfile.Java6 {
		// Version 50 may fall back on inference, for tools that did not yet write stack maps.
		if err := v.verifyMethods(); err == nil || class.Major > classfile.Java6 {
			return err
		}
	}
	v.inferring = true
	return v.verifyMethods()
}

type verifier struct {
	typeTable
	class     *classfile.Class
	pool      *classfile.Pool
	hierarchy Hierarchy
	inferring bool
	failure   *classfile.Error

	// The method being verified.
	method *classfile.Method
	code   classfile.Code
	result Type   // top for void
	marks  []mark // by bytecode index, and one for the end
	bci    int    // where a fault is reported
	spent  int    // of the budget

	// frame holds the locals, then one slot that is uninitializedThis until a constructor has
	// called another, then from stackBase the operand stack.
	frame     []Type
	stackBase int

	stackMaps []stackMap
	mapTypes  []Type // storage for stackMaps
}

// spares are verifiers that have nothing but their storage.
var spares sync.Pool

func (v *verifier) retire() {
	clear(v.byName)
	clear(v.names)
	clear(v.members)
	*v = verifier{
		typeTable: typeTable{names: v.names[:0], byName: v.byName, entries: v.entries[:0], members: v.members[:0], argTypes: v.argTypes[:0]},
		marks:     v.marks[:0], stackMaps: v.stackMaps[:0], mapTypes: v.mapTypes[:0],
	}
	spares.Put(v)
}

func newVerifier(name string, class *classfile.Class, hierarchy Hierarchy) *verifier {
	v, reused := spares.Get().(*verifier)
	if !reused {
		v = &verifier{typeTable: typeTable{byName: map[string]Type{}}}
	}
	v.class, v.pool, v.hierarchy = class, &class.Pool, hierarchy
	v.initTypes(name)
	return v
}

func (v *verifier) verifyMethods() (err error) {
	v.failure = nil
	defer func() {
		if v.failure != nil { // any other panic belongs to the hierarchy, and passes untouched
			_ = recover()
			err = v.failure
		}
	}()
	for i := range v.class.Methods {
		if m := &v.class.Methods[i]; m.HasCode() {
			v.verifyMethod(m)
		}
	}
	return nil
}

func (v *verifier) verifyMethod(m *classfile.Method) {
	v.method, v.code, v.spent = m, m.Code(), 0
	v.markInstructions()
	v.bci = 0
	v.checkHandlerTable()
	declared := v.enterMethod()
	if v.inferring {
		v.inferTypes()
	} else {
		v.checkLocalVariableTable()
		v.readStackMaps(v.frame[:declared])
		v.checkTypes()
	}
}

// reject ends verification with a VerifyError: a headline, and a reason unless format is empty.
func (v *verifier) reject(headline, format string, args ...any) {
	reason := fmt.Sprintf(format, args...)
	if v.inferring {
		if reason != "" {
			headline += ": " + reason
		}
		v.raise(classfile.VerifyError, "(class: %s, method: %s signature: %s) %s",
			v.class.Name, v.method.Name, v.method.Descriptor, headline)
	}
	if reason != "" {
		reason = "  Reason:\n    " + reason + "\n"
	}
	v.raise(classfile.VerifyError, "%s\nException Details:\n  Location:\n    %s @%d: %s\n%s",
		headline, v.method, v.bci, bytecode.Op(v.code.Bytes[v.bci]), reason)
}

// malformed ends verification with a ClassFormatError.
func (v *verifier) malformed(format string, args ...any) {
	v.raise(classfile.ClassFormatError, "%s in method '%s'", fmt.Sprintf(format, args...),
		classfile.SourceMethod(v.class.Name, v.method.Name, v.method.Descriptor))
}

func (v *verifier) raise(class, format string, args ...any) {
	v.failure = &classfile.Error{Class: class, Message: fmt.Sprintf(format, args...)}
	panic(v.failure)
}
