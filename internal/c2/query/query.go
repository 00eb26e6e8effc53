// Package query is all that C2 sees of the running VM.
//
// A VM value serves one compilation, on one goroutine. No question loads or initialises a class, runs Java code or
// waits for a Java thread. The implementation records each answer that the code will rely on, so that the code can be
// invalidated, or validated in a later run. Answers marked "advice" affect only speed and need no record.
//
// What never changes about a loaded class (subtyping, flags, size, element type) C2 reads from its meta.Class.
package query

import (
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/profile"
)

// VM answers C2's questions.
type VM interface {
	Methods
	Classes
	Constants
}

// Methods are the questions about code.
type Methods interface {
	// Method describes any method, also one that has never run. The result may be cached, and C2 does not change it.
	Method(id meta.MethodID) *Method
	// Flow analyses a method that has code. Asking means that C2 compiles its bytecode. A method that has never run
	// must be made ready for the interpreter here, since deoptimisation may build a frame of it.
	Flow(m *Method) *flow.Frames
	// Link returns the link of an instruction with a constant-pool operand. If the instruction has not linked yet, the VM
	// links it as far as that needs no loading, and otherwise (or if it would throw) returns an Unlinked one.
	// A Guarded link means that its Guard class is not initialised now.
	Link(m *Method, bci int) meta.Link
	// CatchType returns the class in a pool entry that one of the method's handlers names,
	// or zero if resolving it needs loading or would throw.
	CatchType(m *Method, poolIndex int) meta.ClassID
	// History is advice: a snapshot of how the method has run.
	History(m *Method) History
	// Traps is advice: how often optimised code has trapped with this as its innermost frame. AnyBCI sums the method.
	Traps(m *Method, bci int, reason code.TrapReason) int

	// Select returns the method that a CallVirtual or CallInterface link calls for a receiver of exactly this class,
	// or zero if the call would throw.
	Select(receiver meta.ClassID, link meta.Link) meta.MethodID
	// UniqueTarget returns the method that the link calls for every instantiable class that is loaded and is a subtype of
	// bound, which may be an interface. It returns zero if there is not just one. An answer is an assumption:
	// loading a class that breaks it invalidates the code.
	UniqueTarget(bound meta.ClassID, link meta.Link) meta.MethodID
}

// OftenCaught is the count of code.TrapCaught from which an exception is worth compiling.
const OftenCaught = 16

// AnyBCI stands for every instruction of a method.
const AnyBCI = -1

// Method describes a method.
type Method struct {
	ID               meta.MethodID
	Class            meta.ClassID
	ClassName        string
	Name, Descriptor string // a signature-polymorphic method has the descriptor of its call sites
	Flags            classfile.Flags
	// File holds the bytecode. It is nil for a native, abstract or synthetic method.
	File      *classfile.Method
	Intrinsic intrinsic.Intrinsic
	// The JDK's annotations count only in boot and platform classes.
	ForceInline, DontInline bool
	// IsLambdaForm marks the method-handle machinery's own methods, which have LambdaForm.Compiled.
	IsLambdaForm bool
}

// History is what the lower tiers have seen of a method.
type History struct {
	Profile     profile.Profile // zero if it has none
	Invocations uint32          // in tiers 0, 2 and 3
	// OptimisedBytes is the size of the method's present C2 code, or zero.
	OptimisedBytes int
	// Recompilations counts the method's C2 code that was thrown away.
	Recompilations int
	// HasCaught says that one of the method's exception handlers has run.
	HasCaught bool
}

// Classes are the questions about types and fields.
type Classes interface {
	// FindClass returns the class that from's loader has for a name in internal form, an array's included, or zero if
	// it has not loaded one. A zero from means the boot loader.
	FindClass(from meta.ClassID, name string) meta.ClassID
	// ArrayOf returns the class of arrays of a class or primitive type, or zero if the VM has not made it yet.
	ArrayOf(element meta.ClassID) meta.ClassID
	// IsFinal reports whether a class that is not an array is declared final.
	IsFinal(class meta.ClassID) bool
	// IsInitialised reports whether the class's initialiser has finished.
	IsInitialised(class meta.ClassID) bool
	// Field describes the field of a get or put instruction whose link is not Unlinked.
	Field(m *Method, bci int) Field
	// FieldAt finds the instance field, declared or inherited, that starts at a byte offset.
	FieldAt(class meta.ClassID, offset uint32) (f Field, found bool)
	// DeclaresAllFields reports whether the runtime adds no field to a class's instances.
	DeclaresAllFields(class meta.ClassID) bool
	// FieldNamed returns a field that a boot class is known to declare.
	FieldNamed(class meta.ClassID, name string) Field
}

// Field describes a field.
type Field struct {
	Holder     meta.ClassID // the class that declares it
	Offset     uint32       // as in meta.Link.Target: a static field's address
	Descriptor string
	Flags      classfile.Flags
	Stable     bool // @Stable, in a boot or platform class
	// Trusted fields are final, and reflection cannot change them: static ones but for System.in, out and err, and those
	// of records, hidden classes, boxes, String, the atomic field updaters and the packages java.lang.invoke,
	// sun.invoke, jdk.internal.reflect and jdk.internal.foreign. CallSite.target is final but not trusted.
	Trusted bool
}

// Object names a heap object for the length of a compilation. Equal objects have equal names, and null is zero.
type Object uint32

// Constants are the questions about the heap. A value is an Object if its kind is Reference, and otherwise its raw
// bits, extended as a load of that kind would. C2 reads only what it takes to be constant.
type Constants interface {
	// InRoot returns the object in the root slot of an ldc link or an appendix.
	InRoot(slot uint32) Object
	// Mirror returns a class's java.lang.Class.
	Mirror(class meta.ClassID) Object
	// ClassOf returns the class of an object.
	ClassOf(o Object) meta.ClassID
	// Read returns a field, an element, an array's length, or a field that the runtime adds (see package object).
	Read(o Object, offset uint32, kind classfile.Kind) int64
	// Counts is advice: the elements of the int[2] in which a method handle counts false and true.
	Counts(o Object) [2]uint32
	// ReadStatic returns a static field of an initialised class.
	ReadStatic(f Field) int64
	// MemberLink returns the link by which an operation of the linkTo family calls a MemberName; Unlinked if it is unsure.
	MemberLink(member Object, op intrinsic.Op) meta.Link
	// HandleEntry returns handle.form.vmentry's method, which invokeBasic calls, or zero if there is none yet.
	HandleEntry(handle Object) meta.MethodID
	// CallSiteTarget returns the target of a CallSite, if field is CallSite.target and the VM can invalidate the code
	// when that changes. Otherwise it returns zero.
	CallSiteTarget(site Object, field Field) Object
	// Root returns a root slot that holds the object for as long as the code lives. C2 asks at the end, and only for
	// the objects that the code needs.
	Root(o Object) uint32
}
