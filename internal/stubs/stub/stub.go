// Package stub is what every stub is written with.
//
// A stub is a method entry in the Java calling convention. It has no frame, reaches no safepoint once begun and throws nothing.
// For a rare case it jumps to its fallback with the arguments and the callee register as it found them.
// Likewise it makes a LongCall request if it has more than a slice to do. Until then it may change rax, rbp, r10 to r14
// and the vector registers.
package stub

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/options"
	"dewar/internal/stubs/inline"
)

// Request describes a method of a boot class.
type Request struct {
	Class, Name, Descriptor string
	Method                  *meta.Method
	Options                 *options.Options
	FieldOffset             inline.FieldOffsets
	IsLoaded                func(class string) bool
	IntArray                meta.ClassID
	// Fallback returns a place that holds the entry for running the method without its stub: its Go implementation or
	// the code for its bytecode. Entry calls it only for a stub that has a rare case.
	Fallback func() *mem.Addr
}

// Stub is a method entry that is being written.
type Stub struct {
	Assembler
	Request
	intrinsic.Intrinsic
	Slow x.Label // leads to the fallback
}

// The first argument slots.
const (
	Arg0 = x.RDI
	Arg1 = x.RSI
	Arg2 = x.RDX
	Arg3 = x.RCX
	Arg4 = x.R8
	Arg5 = x.R9
)

// Begin starts the stub of a method.
func Begin(r Request, in intrinsic.Intrinsic) *Stub {
	s := &Stub{Request: r, Intrinsic: in}
	s.Slow = s.NewLabel()
	if in.Op.IsBulk() { // a short loop has no poll of its own
		s.CheckStack(x.RSP)
	}
	return s
}

// End installs the stub and returns its address.
func (s *Stub) End() mem.Addr {
	s.Flush()
	if s.Awaited(s.Slow) {
		s.Bind(s.Slow)
		s.JmpIndirect(x.Abs(int32(mem.Of(s.Fallback()))))
	}
	return s.Install(code.Stub, s.Class+"::"+s.Name).Start
}

// LongCall asks the runtime to call the method again, slice by slice.
func (s *Stub) LongCall() { s.JmpAddr(macro.RequestStub(abi.LongCall)) }

// LongIf makes the LongCall request if a value is above a limit.
func (s *Stub) LongIf(w x.Width, value x.Operand, limit int32) {
	s.Cmp(w, value, x.Imm(limit))
	s.JccSym(x.Greater, x.Symbol{Kind: x.Address, Value: macro.RequestStub(abi.LongCall)})
}

// CheckShort is LongIf for the operation's length.
func (s *Stub) CheckShort(length x.Operand) { s.LongIf(x.W32, length, s.SliceLength()) }

// CheckShortRange is CheckShort for a start and an end. It changes rax.
func (s *Stub) CheckShortRange(start, end x.Reg) {
	s.Mov(x.W32, x.RAX, end)
	s.Sub(x.W32, x.RAX, start)
	s.CheckShort(x.RAX)
}

// CheckRange goes the slow way unless an array has length elements from index on. It leaves those two zero-extended.
// With a shift, the array is of bytes that make up wider elements.
func (s *Stub) CheckRange(array, index, length x.Reg, shift int) {
	s.Mov(x.W32, index, index)
	s.Mov(x.W32, length, length)
	s.Lea(x.W64, x.RAX, x.Indexed(index, length, 1, 0)) // a negative operand makes the sum too large
	if shift != 0 {
		s.Shl(x.W64, x.RAX, shift)
	}
	s.Mov(x.W32, x.R14, macro.LengthOf(array))
	s.Branch(x.W64, x.RAX, x.Above, x.R14, s.Slow)
}
