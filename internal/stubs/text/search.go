package text

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

// search is Find in a range of any length, which is given in the operation's unit and in bytes.
func (s generator) search(length, bytes x.Reg, none x.Label, probe func()) {
	found := s.NewLabel()
	s.GlanceIfLong(length, found, probe)
	s.Find(bytes, none, probe)
	s.Bind(found)
}

// countPositives is (bytes, offset, length).
func (s generator) countPositives() {
	const start, length = x.R10, stub.Arg2
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.CheckRange(stub.Arg0, stub.Arg1, length, 0)
	s.ElementAddress(start, stub.Arg0, stub.Arg1, x.W8)
	whenNone := length
	if s.Op == intrinsic.HasNegatives {
		whenNone = x.Imm(0)
	}
	s.search(length, length, s.OutOfLine(func() { s.ReturnInt(whenNone) }), func() {
		s.Vmovdqu(x.W256, x.X0, stub.Probed(start))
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
	const left, right, common, other, longer = x.R10, x.R11, stub.Arg2, stub.Arg3, stub.Arg4
	w := s.characters().width
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.JumpIfZero(stub.Arg1, s.Slow)
	s.Mov(x.W32, common, macro.LengthOf(stub.Arg0))
	s.Mov(x.W32, other, macro.LengthOf(stub.Arg1))
	s.Mov(x.W32, longer, common)
	s.Sub(x.W32, longer, other)
	s.Cmov(x.Greater, x.W32, common, other)
	s.Lea(x.W64, left, s.Element(stub.Arg0, x.Imm(0), 0, x.NoReg))
	s.Lea(x.W64, right, s.Element(stub.Arg1, x.Imm(0), 0, x.NoReg))
	isPrefix := s.OutOfLine(func() {
		s.toCharacters(longer)
		s.ReturnInt(longer)
	})
	s.search(common, common, isPrefix, s.Differences(left, right))
	s.And(x.W32, x.RAX, x.Imm(-int32(w)))
	s.Movzx(w, other, stub.Probed(right))
	s.Movzx(w, x.RAX, stub.Probed(left))
	s.Sub(x.W32, x.RAX, other)
	s.Ret()
}

// indexOfChar is (value, char, from, end).
func (s generator) indexOfChar() {
	const from, length, bytes, start = stub.Arg2, x.R10, x.R11, x.R12
	c, absent := s.characters(), s.Returning(-1)
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.Branch(x.W32, from, x.GreaterEqual, stub.Arg3, absent)
	if c.width == x.W16 {
		s.Branch(x.W32, stub.Arg1, x.Above, x.Imm(0xffff), absent)
	}
	s.Mov(x.W32, length, stub.Arg3)
	s.Sub(x.W32, length, from)
	s.CheckRange(stub.Arg0, from, length, c.shift)
	s.Lea(x.W32, bytes, x.Scaled(length, int(c.width), 0))
	s.ElementAddress(start, stub.Arg0, from, c.width)
	s.Fmov(x.W32, x.X1, stub.Arg1)
	s.VUnary(c.broadcast, x.W256, x.X1, x.X1)
	s.search(length, bytes, absent, func() {
		s.V(c.equal, x.W256, x.X0, x.X1, stub.Probed(start))
		s.VUnary(x.VPMOVMSKB, x.W256, stub.Hits, x.X0)
	})
	s.toCharacters(x.RAX)
	s.Add(x.W32, x.RAX, from)
	s.Ret()
}
