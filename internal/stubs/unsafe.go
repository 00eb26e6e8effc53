package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/mem"
	"dewar/internal/stubs/routine"
	"dewar/internal/stubs/stub"
)

// dropClassBase makes the base null if the offset is a static field's: see intrinsic.PublicUnsafe.
// Only an array can be so large that such an offset is within it.
func (s generator) dropClassBase() {
	done := s.NewLabel()
	s.Cmp(x.W64, stub.Arg2, x.Imm(mem.RootsStart))
	s.Jcc(x.AboveEqual, s.OutOfLine(func() {
		drop := s.NewLabel()
		s.JumpIfZero(stub.Arg1, done)
		s.LoadClass(x.R10, stub.Arg1)
		s.CheckArray(x.R10, drop)
		s.Jmp(done)
		s.Bind(drop)
		s.Xor(x.W32, stub.Arg1, stub.Arg1)
		s.Jmp(done)
	}))
	s.Bind(done)
}

// copyMemory is (unsafe, source base, long offset, target base, long offset, long bytes).
func (s generator) copyMemory() {
	s.LongIf(x.W64, macro.Arg(7), s.SliceLength())
	s.Lea(x.W64, stub.Arg1, macro.FieldAt(stub.Arg1, stub.Arg2, 0))
	s.Lea(x.W64, stub.Arg0, macro.FieldAt(stub.Arg4, stub.Arg5, 0))
	s.Mov(x.W64, stub.Arg2, macro.Arg(7))
	s.JmpAddr(routine.Move.Address())
}

// setMemory is (unsafe, base, long offset, long bytes, byte).
func (s generator) setMemory() {
	s.LongIf(x.W64, stub.Arg4, s.SliceLength())
	s.Lea(x.W64, stub.Arg0, macro.FieldAt(stub.Arg1, stub.Arg2, 0))
	s.Mov(x.W64, stub.Arg2, stub.Arg4)
	s.Mov(x.W32, stub.Arg1, macro.Arg(6))
	s.RepeatElement(x.W8, stub.Arg1)
	s.JmpAddr(routine.Fill.Address())
}
