package text

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/stubs/stub"
)

// The registers of String.compareTo.
const (
	leftText, rightText = x.R10, x.R11
	commonLength        = stub.Arg2
	rightValue          = stub.Arg3 // its length, and then its first character that differs
	lengthDifference    = stub.Arg4
)

// beginComparison measures two values in bytes, or in characters if the right one is wider by a shift.
func (s generator) beginComparison(rightShift int) (isPrefix x.Label) {
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.JumpIfZero(stub.Arg1, s.Slow)
	s.Mov(x.W32, commonLength, macro.LengthOf(stub.Arg0))
	s.Mov(x.W32, rightValue, macro.LengthOf(stub.Arg1))
	if rightShift != 0 {
		s.Shr(x.W32, rightValue, rightShift)
	}
	s.Mov(x.W32, lengthDifference, commonLength)
	s.Sub(x.W32, lengthDifference, rightValue)
	s.Cmov(x.Greater, x.W32, commonLength, rightValue)
	s.Lea(x.W64, leftText, s.Element(stub.Arg0, x.Imm(0), 0, x.NoReg))
	s.Lea(x.W64, rightText, s.Element(stub.Arg1, x.Imm(0), 0, x.NoReg))
	return s.OutOfLine(func() {
		s.toCharacters(lengthDifference)
		s.ReturnInt(lengthDifference)
	})
}

// compareStrings takes two values of one encoding.
func (s generator) compareStrings() {
	w, isPrefix := s.characters().width, s.beginComparison(0)
	s.search(commonLength, commonLength, isPrefix, s.Differences(leftText, rightText))
	s.And(x.W32, x.RAX, x.Imm(-int32(w)))
	s.Movzx(w, rightValue, stub.Probed(rightText))
	s.Movzx(w, x.RAX, stub.Probed(leftText))
	s.Sub(x.W32, x.RAX, rightValue)
	s.Ret()
}

// compareMixed takes a Latin-1 value and a UTF-16 one. Long ones are left to the bytecode, which has safepoints.
func (s generator) compareMixed() {
	const index = x.R12
	isPrefix, left := s.beginComparison(1), x.Indexed(leftText, index, 1, 0)
	s.Branch(x.W32, commonLength, x.Above, x.Imm(s.SliceLength()/2), s.Slow)
	s.Add(x.W32, commonLength, commonLength)
	findIndex := func() {
		s.Mov(x.W32, index, x.RAX)
		s.Shr(x.W32, index, 1)
	}
	s.Find(commonLength, isPrefix, func() {
		findIndex()
		s.VUnary(x.VPMOVZXBW, x.W256, x.X0, left)
		s.DifferencesFrom(x.X0, rightText)
	})
	findIndex()
	s.Movzx(x.W16, rightValue, x.Indexed(rightText, index, 2, 0))
	s.Movzx(x.W8, x.RAX, left)
	s.Sub(x.W32, x.RAX, rightValue)
	s.Ret()
}
