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

// copySwapped is copyMemory with a long element size, of 2, 4 or 8. Go does long copies, and those that must run backwards.
func (s generator) copySwapped() {
	const source, target, left = x.R10, x.R11, x.R12
	s.Mov(x.W64, left, macro.Arg(7))
	s.Branch(x.W64, left, x.Above, x.Imm(s.SliceLength()), s.Slow)
	s.Lea(x.W64, source, macro.FieldAt(stub.Arg1, stub.Arg2, 0))
	s.Lea(x.W64, target, macro.FieldAt(stub.Arg4, stub.Arg5, 0))
	s.Lea(x.W64, x.RAX, x.At(target, -1))
	s.Sub(x.W64, x.RAX, source)
	s.Branch(x.W64, x.RAX, x.Below, left, s.Slow)
	copyAll := func(w x.Width, through x.Reg, reverse func()) {
		s.WhileLeft(left, int32(w), func() {
			s.Transfer(w, through, x.At(source, 0))
			reverse()
			s.Transfer(w, x.At(target, 0), through)
			s.Add(x.W64, source, x.Imm(int32(w)))
			s.Add(x.W64, target, x.Imm(int32(w)))
		})
	}
	for _, element := range [...]x.Width{x.W16, x.W32, x.W64} {
		other := s.NewLabel()
		s.Branch(x.W32, macro.Arg(9), x.NotEqual, x.Imm(int32(element)), other)
		s.Vmovdqu(x.W256, x.X1, s.ConstBytes(x.ReversingOrder(x.W256, element)))
		copyAll(x.W256, x.X0, func() { s.V(x.VPSHUFB, x.W256, x.X0, x.X0, x.X1) })
		s.Vzeroupper()
		copyAll(element, x.RAX, func() {
			if s.Bswap(max(element, x.W32), x.RAX); element == x.W16 {
				s.Shr(x.W32, x.RAX, 16)
			}
		})
		s.Ret()
		s.Bind(other)
	}
	s.Jmp(s.Slow)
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
