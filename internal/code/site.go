package code

import "dewar/internal/meta"

// Site describes a frame that is suspended at a call, a request or a faulting instruction.
//
// In optimised code the PCs of sites that return are at least PatchBytes apart and that far from the end,
// because invalidation writes a call over each of them.
type Site struct {
	PC  uint32 // offset of the return address; for a NullFault, of the faulting instruction plus 1
	BCI uint16 // baseline only

	// The rest is for optimised code.

	Kind   SiteKind
	Reason TrapReason // of a TrapSite or NullFault
	// Catches marks a call that an exception may return from, with the exception in abi.Thread.Pending.
	Catches bool
	State   int32 // innermost frame, in States
	// The references that are live: RefSlots[RefStart:RefStart+RefCount] are frame offsets in units of 8 bytes,
	// and RefRegs is a set of registers. Only requests have RefRegs, as no register survives a call.
	RefStart uint32
	RefCount uint16
	RefRegs  uint16
	// Objects[ObjectStart:ObjectStart+ObjectCount] are in the frames' states, but have not been allocated.
	ObjectStart, ObjectCount uint32
	// Values[ElidedStart:ElidedStart+ElidedCount] are objects whose locks the frames count as held, but have not taken.
	// Each is Virtual, or is locked by the thread already.
	ElidedStart uint32
	ElidedCount uint16
}

// MostElidedLocks bounds the elided locks of a site that are of real objects, and those of each Virtual one.
const MostElidedLocks = 8

// Object is one that deoptimisation must make. Fields[FieldStart:FieldStart+FieldCount] may be other than zero.
type Object struct {
	Class                  meta.ClassID
	Length                 int32 // of an array
	FieldStart, FieldCount uint32
	// IsBox marks a result of valueOf, which must come from its class's cache if the value is there.
	IsBox bool
}

// Field is a field or an element of an Object.
type Field struct {
	Offset uint32
	Kind   uint8       // descriptor letter
	Value  [2]Location // as two slots of a frame would hold it
}

// PatchBytes is the length of the call that invalidation writes.
const PatchBytes = 5

// SiteKind says how the interpreter continues the innermost frame of a site. Outer frames are always in a call.
type SiteKind uint8

// The kinds.
const (
	// CallSite is a Java call. The state lacks the arguments, and the result is pushed on return.
	CallSite SiteKind = iota
	// RedoSite is a request (a poll, an allocation, a throw) whose state is that before its instruction, which is run again.
	RedoSite
	// DoneSite is a request whose instruction is complete when it returns (monitorenter, monitorexit).
	// The state lacks the operands, and the interpreter goes on with the next instruction.
	DoneSite
	// TrapSite is a Trap request. The state is as for RedoSite.
	TrapSite
	// NullFault is a memory access that stands in for a null check. The state is as for RedoSite.
	NullFault
)

// FrameState is one interpreter frame of a site.
type FrameState struct {
	Method meta.MethodID
	BCI    uint16
	Caller int32 // in States, or -1
	// Values[Start:Start+Count] are the method's locals and then its operands, slot by slot.
	Start uint32
	Count uint16
	// Lock is the object that a synchronized method holds. It is Dead at the request that takes that lock,
	// which is a RedoSite at bci 0: there the runtime knows the object from the request.
	Lock Location
}

// Location says where a slot's value is.
type Location struct {
	Kind  LocationKind
	Value int32
}

// LocationKind says how to read Location.Value.
type LocationKind uint8

// The kinds.
const (
	Dead       LocationKind = iota // becomes zero
	InFrame                        // byte offset from the stack pointer
	InRegister                     // index of abi.Context.Regs
	InFloat                        // index of abi.Context.Floats
	Constant                       // sign-extended
	// ConstantHigh is the upper half of a wide Constant in the slot before, whose Value is then only the lower half.
	ConstantHigh
	InRoot  // address of a root slot
	Virtual // index among the site's objects
)

// TrapReason names the guess that failed.
type TrapReason uint8

// The reasons.
const (
	NoTrap TrapReason = iota
	TrapNullCheck
	TrapRangeCheck
	TrapDivideByZero
	TrapCastFailed
	TrapArrayStore
	TrapReceiverType
	TrapUntakenBranch
	TrapUnlinked
	TrapUninitialised
	TrapIntrinsic
	TrapLoopPredicate
	TrapStress
	// TrapCaught is no trap, but counts like one: a handler has caught what a call threw, and had to be interpreted.
	// It is also the reason of a check that is known to fail at times, until it has done so often.
	TrapCaught
	// TrapExpected leaves a rare path, such as a check that is known to fail at times, to the interpreter.
	// It was no guess, so the code stays in use.
	TrapExpected

	TrapReasonCount
)

var trapNames = [TrapReasonCount]string{
	"none", "null check", "range check", "divide by zero", "cast failed", "array store", "receiver type",
	"untaken branch", "unlinked", "uninitialised", "intrinsic", "loop predicate", "stress", "caught", "expected",
}

// IsGuess reports whether the first trap for this reason ends the use of the code.
func (r TrapReason) IsGuess() bool { return r != TrapCaught && r != TrapExpected }

func (r TrapReason) String() string { return trapNames[r] }
