package text

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

// countPositives is (bytes, offset, length).
func (s generator) countPositives() {
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.CheckRange(stub.Arg0, stub.Arg1, stub.Arg2, 0)
	s.CheckShort(stub.Arg2)
	s.ElementAddress(stub.Arg0, stub.Arg0, stub.Arg1, x.W8)
	whenNone := stub.Arg2
	if s.Op == intrinsic.HasNegatives {
		whenNone = x.Imm(0)
	}
	s.Find(stub.Arg2, s.OutOfLine(func() { s.ReturnInt(whenNone) }), func() {
		s.Vmovdqu(x.W256, x.X0, stub.Probed(stub.Arg0))
		s.VUnary(x.VPMOVMSKB, x.W256, stub.Hits, x.X0)
	})
	if s.Op == intrinsic.HasNegatives {
		s.Mov(x.W32, x.RAX, x.Imm(1))
	}
	s.Ret()
}

// characters are the operations on the characters of one string encoding.
type characters struct {
	width     x.Width
	shift     int
	broadcast x.UnaryVectorOp
	equal     x.VectorOp
}

func (s generator) characters() characters {
	if macro.WidthOf(s.Kind) == x.W8 {
		return characters{x.W8, 0, x.VPBROADCASTB, x.VPCMPEQB}
	}
	return characters{x.W16, 1, x.VPBROADCASTW, x.VPCMPEQW}
}

// toCharacters turns a count of bytes into one of characters.
func (s generator) toCharacters(r x.Reg) {
	if shift := s.characters().shift; shift != 0 {
		s.Sar(x.W32, r, shift)
	}
}

// compareStrings is String.compareTo on two values of one encoding.
func (s generator) compareStrings() {
	const common, other, longer = stub.Arg2, stub.Arg3, stub.Arg4
	w := s.characters().width
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.JumpIfZero(stub.Arg1, s.Slow)
	s.Mov(x.W32, common, macro.LengthOf(stub.Arg0))
	s.Mov(x.W32, other, macro.LengthOf(stub.Arg1))
	s.Mov(x.W32, longer, common)
	s.Sub(x.W32, longer, other)
	s.Cmov(x.Greater, x.W32, common, other)
	s.CheckShort(common)
	for _, array := range [...]x.Reg{stub.Arg0, stub.Arg1} {
		s.Lea(x.W64, array, s.Element(array, x.Imm(0), 0, x.NoReg))
	}
	s.FindDifference(stub.Arg0, stub.Arg1, common, s.OutOfLine(func() {
		s.toCharacters(longer)
		s.ReturnInt(longer)
	}))
	s.And(x.W32, x.RAX, x.Imm(-int32(w)))
	s.Movzx(w, other, stub.Probed(stub.Arg1))
	s.Movzx(w, x.RAX, stub.Probed(stub.Arg0))
	s.Sub(x.W32, x.RAX, other)
	s.Ret()
}

// indexOfChar is (value, char, from, end).
func (s generator) indexOfChar() {
	const from, length = stub.Arg2, x.R10
	c, absent := s.characters(), s.Returning(-1)
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.Branch(x.W32, from, x.GreaterEqual, stub.Arg3, absent)
	if c.width == x.W16 {
		s.Branch(x.W32, stub.Arg1, x.Above, x.Imm(0xffff), absent)
	}
	s.Mov(x.W32, length, stub.Arg3)
	s.Sub(x.W32, length, from)
	s.CheckRange(stub.Arg0, from, length, c.shift)
	s.CheckShort(length)
	s.Shl(x.W32, length, c.shift)
	s.ElementAddress(stub.Arg0, stub.Arg0, from, c.width)
	s.Fmov(x.W32, x.X1, stub.Arg1)
	s.VUnary(c.broadcast, x.W256, x.X1, x.X1)
	s.Find(length, absent, func() {
		s.V(c.equal, x.W256, x.X0, x.X1, stub.Probed(stub.Arg0))
		s.VUnary(x.VPMOVMSKB, x.W256, stub.Hits, x.X0)
	})
	s.toCharacters(x.RAX)
	s.Add(x.W32, x.RAX, from)
	s.Ret()
}

// indexOfString is (text, length, pattern, length, from), or (text, pattern). It looks for the places where the
// pattern's first and last characters both match, and compares the rest there.
func (s generator) indexOfString() {
	const textLength, pattern, patternLength, from = x.R10, x.R11, x.R12, x.R13
	c, absent := s.characters(), s.Returning(-1)
	s.JumpIfZero(stub.Arg0, s.Slow)
	if s.Op == intrinsic.ContainsString {
		s.JumpIfZero(stub.Arg1, s.Slow)
		s.Mov(x.W32, pattern, stub.Arg1)
		s.Mov(x.W32, textLength, macro.LengthOf(stub.Arg0))
		s.Mov(x.W32, patternLength, macro.LengthOf(pattern))
		s.toCharacters(textLength)
		s.toCharacters(patternLength)
		s.JumpIfZero(patternLength, s.Returning(0))
		s.Clear(from)
	} else {
		s.JumpIfZero(stub.Arg2, s.Slow)
		s.JumpIfZero(stub.Arg3, s.Slow)
		s.Mov(x.W32, pattern, stub.Arg2)
		s.Mov(x.W32, patternLength, stub.Arg3)
		s.Clear(from)
		s.CheckRange(pattern, from, patternLength, c.shift)
		s.Mov(x.W32, from, stub.Arg4)
		s.Mov(x.W32, textLength, stub.Arg1)
		s.Sub(x.W32, textLength, from)
		s.CheckRange(stub.Arg0, from, textLength, c.shift)
	}

	// From here on lengths are in bytes: last is the offset of the pattern's last character,
	// and limit that of the last place where the pattern fits.
	const text, textEnd, limit, last, place, candidate, cursor = stub.Arg0, stub.Arg1, textLength, patternLength, stub.Arg2, stub.Arg3, stub.Arg4
	s.Sub(x.W32, limit, patternLength)
	s.Jcc(x.Less, absent)
	s.CheckShort(limit)
	// Near misses can make the time quadratic. After too many the bytecode, which polls, starts again.
	const patience, savedArgs = x.RBP, x.X4
	args := [...]x.Reg{stub.Arg0, stub.Arg1, stub.Arg2, stub.Arg3, stub.Arg4}
	for i, arg := range args {
		s.Fmov(x.W32, savedArgs+x.Reg(i), arg)
	}
	s.Mov(x.W32, patience, x.Imm(intrinsic.SliceBytes/4))
	startAgain := s.OutOfLine(func() {
		for i, arg := range args {
			s.Fmov(x.W32, arg, savedArgs+x.Reg(i))
		}
		s.Vzeroupper()
		s.Jmp(s.Slow)
	})
	s.Dec(x.W32, last)
	s.Shl(x.W32, last, c.shift)
	s.Shl(x.W32, limit, c.shift)
	s.ElementAddress(text, stub.Arg0, from, c.width)
	s.Lea(x.W64, textEnd, x.Indexed(text, last, 1, 0))
	s.Lea(x.W64, pattern, s.Element(pattern, x.Imm(0), 0, x.NoReg))
	s.VUnary(c.broadcast, x.W256, x.X1, x.At(pattern, 0))
	s.VUnary(c.broadcast, x.W256, x.X2, x.Indexed(pattern, last, 1, 0))
	giveUp, try := s.NewLabel(), s.NewLabel()
	s.Mov(x.W64, x.RAX, x.Imm(-stub.VectorBytes))
	advance := s.Here()
	s.Add(x.W64, x.RAX, x.Imm(stub.VectorBytes))
	s.Branch(x.W64, x.RAX, x.Above, limit, giveUp)
	s.V(c.equal, x.W256, x.X0, x.X1, stub.Probed(text))
	s.V(c.equal, x.W256, x.X3, x.X2, stub.Probed(textEnd))
	s.V(x.VPAND, x.W256, x.X0, x.X0, x.X3)
	s.VUnary(x.VPMOVMSKB, x.W256, stub.Hits, x.X0)
	if c.width == x.W16 {
		s.And(x.W32, stub.Hits, x.Imm(0x55555555))
	}
	s.Bind(try)
	s.JumpIfZero(stub.Hits, advance)
	s.Tzcnt(x.W32, place, stub.Hits)
	s.Blsr(x.W32, stub.Hits, stub.Hits)
	s.Add(x.W64, place, x.RAX)
	s.Branch(x.W64, place, x.Above, limit, giveUp)
	s.Lea(x.W64, candidate, x.Indexed(text, place, 1, 0))
	s.Mov(x.W32, cursor, last)
	compare := s.Here()
	s.Dec(x.W32, patience)
	s.Jcc(x.Zero, startAgain)
	s.Movzx(c.width, stub.Arg5, x.Indexed(pattern, cursor, 1, 0))
	s.Branch(c.width, stub.Arg5, x.NotEqual, x.Indexed(candidate, cursor, 1, 0), try)
	s.Sub(x.W32, cursor, x.Imm(int32(c.width)))
	s.Jcc(x.Greater, compare)
	s.Vzeroupper()
	s.toCharacters(place)
	s.Add(x.W32, place, from)
	s.ReturnInt(place)
	s.Bind(giveUp)
	s.Vzeroupper()
	s.Jmp(absent)
}
