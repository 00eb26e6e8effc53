package verify

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

func (v *verifier) accessField(op bytecode.Op, field *member) {
	switch op {
	case bytecode.Getstatic:
		v.push(field.result)
	case bytecode.Putstatic:
		v.pop(field.result)
	case bytecode.Getfield:
		v.checkProtected(field, v.pop(field.class))
		v.push(field.result)
	case bytecode.Putfield:
		v.pop(field.result)
		// A constructor may set its class's own fields before it calls another constructor.
		if v.frame[len(v.frame)-1] == uninitializedThis && field.class == current &&
			v.class.Field(field.name, field.descriptor) != nil {
			v.popSlot()
		} else {
			v.checkProtected(field, v.pop(field.class))
		}
	}
}

func (v *verifier) invoke(in bytecode.Instruction, method *member) {
	for _, arg := range slices.Backward(method.args) {
		v.pop(arg)
	}
	switch {
	case method.name == classfile.ConstructorName:
		v.construct(method)
	case in.Op == bytecode.Invokespecial:
		v.pop(v.thisType())
	case in.Op == bytecode.Invokevirtual:
		v.checkProtected(method, v.pop(method.class))
	case in.Op == bytecode.Invokeinterface:
		v.pop(method.class)
	}
	if method.result != top {
		v.push(method.result)
	}
}

// checkSpecialClass allows invokespecial on this class, a superclass or, where there are stack maps, a direct superinterface.
func (v *verifier) checkSpecialClass(class Type) {
	name := v.nameOf(class)
	switch {
	case class == object || class == current || name == v.class.SuperName:
	case slices.Contains(v.class.Interfaces, name) && (!v.inferring || v.class.Major > classfile.Java6):
	case !v.isAssignable(current, class):
		v.reject("Bad invokespecial instruction: current class isn't assignable to reference class.", "")
	case v.isInterface(class):
		v.reject("Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.", "")
	}
}

func (v *verifier) construct(constructor *member) {
	switch receiver := v.popValue(); receiver.sort() {
	case uninitializedThis:
		if constructor.class != current && v.nameOf(constructor.class) != v.class.SuperName {
			v.reject("Bad <init> method call", "Type %s is neither this class nor its superclass", v.describe(constructor.class))
		}
		*v.constructorState() = top
		v.replaceAll(receiver, current)
	case uninitialized:
		// A stack map may name a new instruction that has not been checked yet.
		index := bytecode.Decode(v.code.Bytes, receiver.number()).Index
		if v.classAt(index) != constructor.class {
			v.reject("Call to wrong <init> method", "The object was created as '%s'", v.pool.ClassName(index))
		}
		v.checkProtected(constructor, constructor.class)
		v.replaceAll(receiver, constructor.class)
	default:
		v.mismatch("Bad operand type when invoking <init>", receiver, len(v.frame), "an uninitialized object")
	}
}

// checkProtected allows a protected member of a superclass in another package to be used only on
// instances of this class (JVMS 4.10.1.8).
func (v *verifier) checkProtected(m *member, receiver Type) {
	if receiver == current || receiver == null || m.class == current || !v.isProtected(m) {
		return
	}
	for _, t := range v.alternatives(receiver, new([1]Type)) {
		if v.isArray(t) && m.name == "clone" { // arrays make it public
			continue
		}
		if t == object || !v.isAssignable(t, current) {
			v.mismatch("Bad access to protected data", t, len(v.frame), v.describe(current))
		}
	}
}

func (v *verifier) isProtected(m *member) bool {
	if m.protection == notAsked {
		m.protection = unrestricted
		mayBeSuper := m.class == object || v.class.SuperName != classfile.ObjectName && !v.isArray(m.class)
		if mayBeSuper && v.class.SuperName != "" && v.hierarchy.IsProtectedAccess(v.nameOf(m.class), m.name, m.descriptor) {
			m.protection = protected
		}
	}
	return m.protection == protected
}
