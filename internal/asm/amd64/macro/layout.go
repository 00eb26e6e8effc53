package macro

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// The registers with a role in calls.
const (
	Result x.Reg = abi.ResultReg
	Callee x.Reg = abi.MethodReg
	Thread x.Reg = abi.ThreadReg
)

// Offsets in abi.Thread, for ThreadField.
const (
	ThreadStackLimit       = int32(unsafe.Offsetof(abi.Thread{}.StackLimit))
	ThreadPoll             = int32(unsafe.Offsetof(abi.Thread{}.Poll))
	ThreadTLABTop          = int32(unsafe.Offsetof(abi.Thread{}.TLAB) + unsafe.Offsetof(abi.TLAB{}.Top))
	ThreadTLABEnd          = int32(unsafe.Offsetof(abi.Thread{}.TLAB) + unsafe.Offsetof(abi.TLAB{}.End))
	ThreadLockTop          = int32(unsafe.Offsetof(abi.Thread{}.LockTop))
	ThreadLockEnd          = int32(unsafe.Offsetof(abi.Thread{}.LockEnd))
	ThreadCurrent          = int32(unsafe.Offsetof(abi.Thread{}.Current))
	ThreadCarrier          = int32(unsafe.Offsetof(abi.Thread{}.Carrier))
	ThreadScoped           = int32(unsafe.Offsetof(abi.Thread{}.Scoped))
	ThreadPins             = int32(unsafe.Offsetof(abi.Thread{}.Pins))
	ThreadCallbacks        = int32(unsafe.Offsetof(abi.Thread{}.Callbacks))
	ThreadPending          = int32(unsafe.Offsetof(abi.Thread{}.Pending))
	ThreadOperands         = int32(unsafe.Offsetof(abi.Thread{}.Operands))
	ThreadResult           = int32(unsafe.Offsetof(abi.Thread{}.Result))
	ThreadArgs             = int32(unsafe.Offsetof(abi.Thread{}.Args))
	ThreadHotChecks        = int32(unsafe.Offsetof(abi.Thread{}.HotChecks))
	ThreadSharedExceptions = int32(unsafe.Offsetof(abi.Thread{}.SharedExceptions))
)

// Offsets in meta.Class, for x.Deref.
const (
	ClassInstanceBytes = int32(unsafe.Offsetof(meta.Class{}.InstanceBytes))
	ClassElementShift  = int32(unsafe.Offsetof(meta.Class{}.ElementShift))
	ClassDisplayOffset = int32(unsafe.Offsetof(meta.Class{}.DisplayOffset))
	ClassSecondaries   = int32(unsafe.Offsetof(meta.Class{}.Secondaries))
	ClassSecondaryMask = int32(unsafe.Offsetof(meta.Class{}.SecondaryMask))
	ClassHash          = int32(unsafe.Offsetof(meta.Class{}.Hash))
	ClassElement       = int32(unsafe.Offsetof(meta.Class{}.Element))
	ClassState         = int32(unsafe.Offsetof(meta.Class{}.State))
	ClassInitThread    = int32(unsafe.Offsetof(meta.Class{}.InitThread))
	ClassShape         = int32(unsafe.Offsetof(meta.Class{}.Shape))
	ClassFlags         = int32(unsafe.Offsetof(meta.Class{}.Flags))
	ClassDisplay       = int32(unsafe.Offsetof(meta.Class{}.Display))
	ClassArrayClass    = int32(unsafe.Offsetof(meta.Class{}.ArrayClass))
	ClassModifiers     = int32(unsafe.Offsetof(meta.Class{}.Modifiers))
	ClassAccessFlags   = int32(unsafe.Offsetof(meta.Class{}.AccessFlags))
	ClassMirror        = int32(unsafe.Offsetof(meta.Class{}.Mirror))
	ClassElementKind   = int32(unsafe.Offsetof(meta.Class{}.ElementKind))
)

// Offsets in other records.
const (
	MethodClass  = int32(unsafe.Offsetof(meta.Method{}.Class))
	MethodIndex  = int32(unsafe.Offsetof(meta.Method{}.Index))
	MethodResult = int32(unsafe.Offsetof(meta.Method{}.Result))

	threadSpinsLost  = int32(unsafe.Offsetof(abi.Thread{}.SpinsLost))
	secondaryBytes   = int32(unsafe.Sizeof(meta.Secondary{}))
	SecondaryMethods = int32(unsafe.Offsetof(meta.Secondary{}.Methods))
	LockEntryBytes   = int32(unsafe.Sizeof(abi.LockEntry{}))
	lockEntryNested  = int32(unsafe.Offsetof(abi.LockEntry{}.Nested))
)

// ThreadField is a field of the running thread.
func ThreadField(offset int32) x.Operand { return x.At(Thread, offset) }

// RequestOperand is the place of a request's operand.
func RequestOperand(i int) x.Operand { return ThreadField(ThreadOperands + int32(i)*8) }

// RequestResult is the place of a request's result. Read a reference from it at W32.
func RequestResult() x.Operand { return ThreadField(ThreadResult) }

// Arg is the register or the memory that carries an argument slot.
func Arg(slot int) x.Operand {
	if slot < abi.RegisterArgs {
		return x.Reg(abi.ArgRegs[slot])
	}
	return ThreadArg(slot)
}

// ThreadArg is an element of Thread.Args.
func ThreadArg(slot int) x.Operand { return ThreadField(ThreadArgs + int32(slot)*abi.SlotBytes) }

// Field is the memory at a constant offset in an object.
func Field(ref x.Reg, offset int32) x.Operand { return x.Scaled(ref, object.Alignment, offset) }

// FieldAt is the memory at the 64-bit offset in a register, plus disp, in an object.
func FieldAt(ref, offset x.Reg, disp int32) x.Operand {
	return x.Indexed(offset, ref, object.Alignment, disp)
}

// ClassOf is the W32 class in an object's header.
func ClassOf(ref x.Reg) x.Operand { return Field(ref, object.ClassOffset) }

// LengthOf is the W32 length of an array.
func LengthOf(array x.Reg) x.Operand { return Field(array, object.LengthOffset) }

// MarkOf is the W32 mark word of an object.
func MarkOf(ref x.Reg) x.Operand { return Field(ref, object.MarkOffset) }

// MirroredClass is where a java.lang.Class holds the id of its class.
func MirroredClass(mirror x.Reg) x.Operand { return Field(mirror, object.MirrorClassOffset) }

// AddressOf puts an object's address in dst, which may be ref, and keeps the flags.
// The address is stale after a safepoint.
func (a *Assembler) AddressOf(dst, ref x.Reg) { a.Rorx(x.W64, dst, ref, 64-object.RefShift) }

// Element returns the place of an array element of 1<<shift bytes, and keeps the flags. The index is a
// zero-extended register or a small immediate. tmp may be array; it is left alone for a constant index or a shift of 0.
func (a *Assembler) Element(array x.Reg, index x.Operand, shift uint8, tmp x.Reg) x.Operand {
	first := int32(object.ElementsOffset(shift))
	switch {
	case index.IsImm():
		return Field(array, first+index.Value()<<shift)
	case shift == 0:
		return FieldAt(array, index, first)
	}
	a.AddressOf(tmp, array)
	return x.Indexed(tmp, index, 1<<shift, first)
}

// WidthOf is the size of a value in memory.
func WidthOf(kind classfile.Kind) x.Width {
	return [...]x.Width{x.W8, x.W16, x.W32, x.W64}[classfile.SizeShift(kind)]
}
