package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/mem"
	"dewar/internal/stubs/inline"
)

// dropClassBase makes the base null if the offset is a static field's: see intrinsic.PublicUnsafe.
// Only an array can be so large that such an offset is within it.
func (s *stub) dropClassBase() {
	done := s.NewLabel()
	s.Cmp(x.W64, arg2, x.Imm(mem.RootsStart))
	s.Jcc(x.AboveEqual, s.OutOfLine(func() {
		drop := s.NewLabel()
		s.jumpIfZero(arg1, done)
		s.LoadClass(x.R10, arg1)
		inline.CheckArray(&s.Assembler, x.R10, x.RAX, drop)
		s.Jmp(done)
		s.Bind(drop)
		s.Xor(x.W32, arg1, arg1)
		s.Jmp(done)
	}))
	s.Bind(done)
}

// copyMemory is (unsafe, source base, long offset, target base, long offset, long bytes).
func (s *stub) copyMemory() {
	s.longIf(x.W64, macro.Arg(7), s.SliceLength())
	s.Lea(x.W64, arg1, macro.FieldAt(arg1, arg2, 0))
	s.Lea(x.W64, arg0, macro.FieldAt(arg4, arg5, 0))
	s.Mov(x.W64, arg2, macro.Arg(7))
	s.JmpAddr(Move.Address())
}

// setMemory is (unsafe, base, long offset, long bytes, byte).
func (s *stub) setMemory() {
	s.longIf(x.W64, arg4, s.SliceLength())
	s.Lea(x.W64, arg0, macro.FieldAt(arg1, arg2, 0))
	s.Mov(x.W64, arg2, arg4)
	s.Mov(x.W32, arg1, macro.Arg(6))
	s.repeat(x.W8, arg1)
	s.JmpAddr(Fill.Address())
}
