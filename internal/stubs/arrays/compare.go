package arrays

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/object"
	"dewar/internal/stubs/stub"
)

// arraysEqual compares whole words from the end back to the length, since the padding of every array is zero.
func (s generator) arraysEqual() {
	const at, word = x.RCX, int32(x.W64)
	w := macro.WidthOf(s.Kind)
	yes, no, vectors := s.NewLabel(), s.Returning(0), s.NewLabel()
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.JumpIfZero(stub.Arg1, s.Slow)
	s.Mov(x.W32, at, macro.LengthOf(stub.Arg0))
	s.Branch(x.W32, at, x.NotEqual, macro.LengthOf(stub.Arg1), no)
	s.CheckShort(at)
	s.Lea(x.W64, at, x.Scaled(at, int(w), int32(object.ElementsOffset(w.Shift()))-1))
	s.And(x.W64, at, x.Imm(-word))
	s.Branch(x.W64, at, x.AboveEqual, x.Imm(stub.VectorBytes), vectors)
	next := s.Here()
	s.Mov(x.W64, x.RAX, macro.FieldAt(stub.Arg0, at, 0))
	s.Branch(x.W64, x.RAX, x.NotEqual, macro.FieldAt(stub.Arg1, at, 0), no)
	s.Sub(x.W32, at, x.Imm(word))
	s.Jcc(x.NotZero, next)
	s.Bind(yes)
	s.ReturnInt(x.Imm(1))

	done := s.NewLabel()
	compare := func(left, right x.Operand) {
		s.Vmovdqu(x.W256, x.X0, left)
		s.V(x.VPXOR, x.W256, x.X0, x.X0, right)
		s.VUnary(x.VPTEST, x.W256, x.X0, x.X0)
	}
	s.Bind(vectors)
	compare(macro.FieldAt(stub.Arg0, at, word-stub.VectorBytes), macro.FieldAt(stub.Arg1, at, word-stub.VectorBytes))
	s.JccShort(x.NotZero, done)
	s.Sub(x.W64, at, x.Imm(stub.VectorBytes))
	s.Branch(x.W64, at, x.Above, x.Imm(stub.VectorBytes), vectors)
	compare(macro.Field(stub.Arg0, object.LengthOffset), macro.Field(stub.Arg1, object.LengthOffset))
	s.Bind(done)
	s.SetBool(x.Zero, x.RAX)
	s.Vzeroupper()
	s.Ret()
}

// mismatch is (base, long offset, base, long offset, length, log2 of the element size). It returns the index of the
// first difference, or ~0: no element is left for the caller to compare.
func (s generator) mismatch() {
	const left, right, bytes, shift = x.R10, x.R11, x.R12, x.R13
	equal, found, native := s.Returning(^0), s.NewLabel(), s.NewLabel()
	differences := s.Differences(left, right)
	s.Lea(x.W64, left, macro.FieldAt(stub.Arg0, stub.Arg1, 0))
	s.Lea(x.W64, right, macro.FieldAt(stub.Arg3, stub.Arg4, 0))
	s.Mov(x.W32, bytes, macro.Arg(6))
	s.Mov(x.W32, shift, macro.Arg(7))
	s.GlanceIfLong(bytes, found, differences)
	s.Shiftx(x.SHL, x.W64, bytes, bytes, shift)
	s.JumpIfZero(stub.Arg0, native)
	s.JumpIfZero(stub.Arg3, native)
	s.Find(bytes, equal, differences)
	s.Bind(found)
	s.Shiftx(x.SHR, x.W64, x.RAX, x.RAX, shift)
	s.Ret()

	// Memory outside the heap may end with its last byte, so only whole vectors are read at once.
	const whole = x.R8
	rest := s.NewLabel()
	s.Bind(native)
	s.Mov(x.W64, whole, bytes)
	s.And(x.W64, whole, x.Imm(-stub.VectorBytes))
	s.Jcc(x.Zero, rest)
	s.Find(whole, rest, differences)
	s.Jmp(found)
	s.Bind(rest)
	s.Lea(x.W64, x.RAX, x.At(whole, -1))
	next := s.Here()
	s.Inc(x.W64, x.RAX)
	s.Branch(x.W64, x.RAX, x.AboveEqual, bytes, equal)
	s.Movzx(x.W8, x.RCX, x.Indexed(left, x.RAX, 1, 0))
	s.Branch(x.W8, x.RCX, x.Equal, x.Indexed(right, x.RAX, 1, 0), next)
	s.Jmp(found)
}
