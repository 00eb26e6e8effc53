package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/stubs/inline"
)

// fillArray is Arrays.fill, of a whole array or from one index to another.
func (s *stub) fillArray() {
	const array, from, length, pattern = arg0, x.R12, x.R13, x.RSI
	w, value, routine := macro.WidthOf(s.Kind), arg1, Fill
	s.jumpIfZero(array, s.slow)
	s.Clear(from)
	s.Mov(x.W32, length, macro.LengthOf(array))
	if classfile.ArgCount(s.Descriptor) > 2 {
		value = arg3
		s.Mov(x.W32, from, arg1)
		s.Mov(x.W32, length, arg2)
		s.Sub(x.W32, length, from)
		s.checkRange(array, from, length, 0)
	}
	if s.Kind == classfile.Reference {
		routine = FillRefs
		s.CheckArrayStore(array, value, x.RAX, x.R10, x.R11, s.slow)
	}
	s.checkShort(length)
	s.Mov(x.W64, pattern, value)
	s.repeat(w, pattern)
	s.elementAddress(target, array, from, w)
	s.Lea(x.W64, count, x.Scaled(length, int(w), 0))
	s.JmpAddr(routine.Address())
}

// arraysEqual compares whole words from the end back to the length, since the padding of every array is zero.
func (s *stub) arraysEqual() {
	const at, word = x.RCX, int32(x.W64)
	w := macro.WidthOf(s.Kind)
	yes, no, vectors := s.NewLabel(), s.returning(0), s.NewLabel()
	s.jumpIfZero(arg0, s.slow)
	s.jumpIfZero(arg1, s.slow)
	s.Mov(x.W32, at, macro.LengthOf(arg0))
	s.branch(x.W32, at, x.NotEqual, macro.LengthOf(arg1), no)
	s.checkShort(at)
	s.Lea(x.W64, at, x.Scaled(at, int(w), int32(object.ElementsOffset(shiftOf(w)))-1))
	s.And(x.W64, at, x.Imm(-word))
	s.branch(x.W64, at, x.AboveEqual, x.Imm(vectorBytes), vectors)
	next := s.Here()
	s.Mov(x.W64, x.RAX, macro.FieldAt(arg0, at, 0))
	s.branch(x.W64, x.RAX, x.NotEqual, macro.FieldAt(arg1, at, 0), no)
	s.Sub(x.W32, at, x.Imm(word))
	s.Jcc(x.NotZero, next)
	s.Bind(yes)
	s.returnInt(x.Imm(1))

	done := s.NewLabel()
	compare := func(left, right x.Operand) {
		s.Vmovdqu(x.W256, x.X0, left)
		s.V(x.VPXOR, x.W256, x.X0, x.X0, right)
		s.VUnary(x.VPTEST, x.W256, x.X0, x.X0)
	}
	s.Bind(vectors)
	compare(macro.FieldAt(arg0, at, word-vectorBytes), macro.FieldAt(arg1, at, word-vectorBytes))
	s.JccShort(x.NotZero, done)
	s.Sub(x.W64, at, x.Imm(vectorBytes))
	s.branch(x.W64, at, x.Above, x.Imm(vectorBytes), vectors)
	compare(macro.Field(arg0, object.LengthOffset), macro.Field(arg1, object.LengthOffset))
	s.Bind(done)
	s.SetBool(x.Zero, x.RAX)
	s.Vzeroupper()
	s.Ret()
}

// mismatch is (base, long offset, base, long offset, length, log2 of the element size). It returns the index of the
// first difference, or ~0: no element is left for the caller to compare.
func (s *stub) mismatch() {
	const left, right, bytes, shift = x.R10, x.R11, x.R12, x.R13
	equal, found, native := s.returning(^0), s.NewLabel(), s.NewLabel()
	s.Lea(x.W64, left, macro.FieldAt(arg0, arg1, 0))
	s.Lea(x.W64, right, macro.FieldAt(arg3, arg4, 0))
	s.Mov(x.W32, bytes, macro.Arg(6))
	s.checkShort(bytes)
	s.Mov(x.W32, shift, macro.Arg(7))
	s.Shiftx(x.SHL, x.W64, bytes, bytes, shift)
	s.jumpIfZero(arg0, native)
	s.jumpIfZero(arg3, native)
	s.findDifference(left, right, bytes, equal)
	s.Bind(found)
	s.Shiftx(x.SHR, x.W64, x.RAX, x.RAX, shift)
	s.Ret()

	// Memory outside the heap may end with its last byte, so only whole vectors are read at once.
	const whole = x.R8
	rest := s.NewLabel()
	s.Bind(native)
	s.Mov(x.W64, whole, bytes)
	s.And(x.W64, whole, x.Imm(-vectorBytes))
	s.Jcc(x.Zero, rest)
	s.findDifference(left, right, whole, rest)
	s.Jmp(found)
	s.Bind(rest)
	s.Lea(x.W64, x.RAX, x.At(whole, -1))
	next := s.Here()
	s.Inc(x.W64, x.RAX)
	s.branch(x.W64, x.RAX, x.AboveEqual, bytes, equal)
	s.Movzx(x.W8, x.RCX, x.Indexed(left, x.RAX, 1, 0))
	s.branch(x.W8, x.RCX, x.Equal, x.Indexed(right, x.RAX, 1, 0), next)
	s.Jmp(found)
}

// The element types that vectorizedHashCode is told. For it, boolean stands for an unsigned byte.
const (
	hashUnsignedBytes = 4
	hashChars         = 5
	hashBytes         = 8
	hashShorts        = 9
	hashInts          = 10
)

// hashArray is (array, from, length, initial hash, element type), with h = 31*h + element. Its callers check the range.
func (s *stub) hashArray() {
	s.jumpIfZero(arg0, s.slow)
	s.checkShort(arg2)
	for _, c := range [...]struct {
		basicType int32
		kind      classfile.Kind
		extend    x.UnaryVectorOp
	}{
		{hashUnsignedBytes, classfile.Boolean, x.VPMOVZXBD}, {hashChars, classfile.Char, x.VPMOVZXWD},
		{hashBytes, classfile.Byte, x.VPMOVSXBD}, {hashShorts, classfile.Short, x.VPMOVSXWD}, {hashInts, classfile.Int, 0},
	} {
		other := s.NewLabel()
		s.branch(x.W32, arg4, x.NotEqual, x.Imm(c.basicType), other)
		s.hashElements(c.kind, c.extend)
		s.Bind(other)
	}
	s.Jmp(s.slow)
}

func (s *stub) hashElements(kind classfile.Kind, extend x.UnaryVectorOp) {
	const at, left, hash, element = arg0, arg2, arg3, x.RAX
	w := macro.WidthOf(kind)
	s.Mov(x.W32, arg1, arg1)
	s.elementAddress(at, arg0, arg1, w)
	s.ifLeft(left, vectorBytes/4, func() {
		s.hashVectors(s.widest(), unrolled, w, extend)
		s.hashVectors(x.W256, 1, w, extend)
		s.Vzeroupper()
	})
	done := s.NewLabel()
	s.branch(x.W32, left, x.LessEqual, x.Imm(0), done)
	next := s.Here()
	if kind == classfile.Boolean {
		s.Movzx(x.W8, element, x.At(at, 0))
	} else {
		inline.Widen(&s.Assembler, kind, element, x.At(at, 0))
	}
	s.Sub(x.W32, element, hash)
	s.Shl(x.W32, hash, 5)
	s.Add(x.W32, hash, element)
	s.Add(x.W64, at, x.Imm(int32(w)))
	s.Dec(x.W32, left)
	s.Jcc(x.NotZero, next)
	s.Bind(done)
	s.returnInt(hash)
}

// hashVectors keeps a hash with the multiplier 31^n in each of n lanes, and weighs the lanes at the end.
func (s *stub) hashVectors(w x.Width, vectors int32, element x.Width, extend x.UnaryVectorOp) {
	const at, left, hash = arg0, arg2, arg3
	const sums, stride, loaded = x.X0, x.X8, x.X9
	each := int32(w) / 4
	weights, power := make([]uint32, vectors*each), uint32(1)
	for i := range weights {
		weights[len(weights)-1-i] = power
		power *= 31
	}
	s.ifLeft(left, vectors*each, func() {
		for i := range x.Reg(vectors) {
			s.Clear(sums + i)
		}
		s.spreadInt(w, stride, power)
		next := s.Here()
		for i := range vectors {
			sum, from := sums+x.Reg(i), x.At(at, i*each*int32(element))
			if extend != 0 {
				s.VUnary(extend, w, loaded, from)
				from = loaded
			}
			s.V(x.VPMULLD, w, sum, sum, stride)
			s.V(x.VPADDD, w, sum, sum, from)
		}
		s.ImulImm(x.W32, hash, hash, int32(power))
		s.Add(x.W64, at, x.Imm(vectors*each*int32(element)))
		s.Sub(x.W32, left, x.Imm(vectors*each))
		s.branch(x.W32, left, x.GreaterEqual, x.Imm(vectors*each), next)
		for i := range vectors {
			s.V(x.VPMULLD, w, sums+x.Reg(i), sums+x.Reg(i), s.constant(weights[i*each:][:each]...))
			if i > 0 {
				s.V(x.VPADDD, w, sums, sums, sums+x.Reg(i))
			}
		}
		s.sumLanes(w, x.W32, x.RAX, sums, loaded)
		s.Add(x.W32, hash, x.RAX)
	})
}
