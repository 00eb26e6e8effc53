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
