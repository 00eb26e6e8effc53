package arrays

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/stubs/stub"
)

// The element types that vectorizedHashCode is told. For it, boolean stands for an unsigned byte.
const (
	hashUnsignedBytes = 4
	hashChars         = 5
	hashBytes         = 8
	hashShorts        = 9
	hashInts          = 10
)

// hashArray is (array, from, length, initial hash, element type), with h = 31*h + element. Its callers check the range.
func (s generator) hashArray() {
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.CheckShort(stub.Arg2)
	for _, c := range [...]struct {
		basicType int32
		kind      classfile.Kind
		extend    x.UnaryVectorOp
	}{
		{hashUnsignedBytes, classfile.Boolean, x.VPMOVZXBD}, {hashChars, classfile.Char, x.VPMOVZXWD},
		{hashBytes, classfile.Byte, x.VPMOVSXBD}, {hashShorts, classfile.Short, x.VPMOVSXWD}, {hashInts, classfile.Int, 0},
	} {
		other := s.NewLabel()
		s.Branch(x.W32, stub.Arg4, x.NotEqual, x.Imm(c.basicType), other)
		s.hashElements(c.kind, c.extend)
		s.Bind(other)
	}
	s.Jmp(s.Slow)
}

func (s generator) hashElements(kind classfile.Kind, extend x.UnaryVectorOp) {
	const at, left, hash, element = stub.Arg0, stub.Arg2, stub.Arg3, x.RAX
	w := macro.WidthOf(kind)
	s.Mov(x.W32, stub.Arg1, stub.Arg1)
	s.ElementAddress(at, stub.Arg0, stub.Arg1, w)
	s.IfLeft(left, stub.VectorBytes/4, func() {
		s.hashVectors(s.Widest(), stub.Unrolled, w, extend)
		s.hashVectors(x.W256, 1, w, extend)
		s.Vzeroupper()
	})
	done := s.NewLabel()
	s.Branch(x.W32, left, x.LessEqual, x.Imm(0), done)
	next := s.Here()
	s.Load(kind, element, x.At(at, 0))
	s.Sub(x.W32, element, hash)
	s.Shl(x.W32, hash, 5)
	s.Add(x.W32, hash, element)
	s.Add(x.W64, at, x.Imm(int32(w)))
	s.Dec(x.W32, left)
	s.Jcc(x.NotZero, next)
	s.Bind(done)
	s.ReturnInt(hash)
}

// hashVectors keeps a hash with the multiplier 31^n in each of n lanes, and weighs the lanes at the end.
func (s generator) hashVectors(w x.Width, vectors int32, element x.Width, extend x.UnaryVectorOp) {
	const at, left, hash = stub.Arg0, stub.Arg2, stub.Arg3
	const sums, stride, loaded = x.X0, x.X8, x.X9
	each := int32(w) / 4
	weights, power := make([]uint32, vectors*each), uint32(1)
	for i := range weights {
		weights[len(weights)-1-i] = power
		power *= 31
	}
	s.IfLeft(left, vectors*each, func() {
		for i := range x.Reg(vectors) {
			s.Clear(sums + i)
		}
		s.SpreadInt(w, stride, power)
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
		s.Branch(x.W32, left, x.GreaterEqual, x.Imm(vectors*each), next)
		for i := range vectors {
			s.V(x.VPMULLD, w, sums+x.Reg(i), sums+x.Reg(i), s.ConstInts(weights[i*each:][:each]...))
			if i > 0 {
				s.V(x.VPADDD, w, sums, sums, sums+x.Reg(i))
			}
		}
		s.SumLanes(w, x.W32, x.RAX, sums, loaded)
		s.Add(x.W32, hash, x.RAX)
	})
}
