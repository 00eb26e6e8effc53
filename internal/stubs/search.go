package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
)

// Searches read whole vectors, up to 32 bytes past the end of an array, and ignore what they find there.
// The collector keeps that much memory readable after every object.

// hits has a bit for each byte of the vector at offset rax, set where a search has found something.
const hits = x.R14

// find leaves in rax the offset of the first hit, or jumps to none if there is no hit below limit.
// probe computes the hits.
func (a *assembler) find(limit x.Reg, none x.Label, probe func()) {
	hit := a.NewLabel()
	a.Clear(x.RAX)
	next := a.Here()
	probe()
	a.Test(x.W32, hits, hits)
	a.JccShort(x.NotZero, hit)
	a.Add(x.W64, x.RAX, x.Imm(vectorBytes))
	a.branch(x.W64, x.RAX, x.Below, limit, next)
	a.Bind(hit)
	a.Vzeroupper()
	a.Tzcnt(x.W32, hits, hits)
	a.Add(x.W64, x.RAX, hits)
	a.branch(x.W64, x.RAX, x.AboveEqual, limit, none)
}

func probed(start x.Reg) x.Operand { return x.Indexed(start, x.RAX, 1, 0) }

func (a *assembler) findDifference(left, right, bytes x.Reg, none x.Label) {
	a.find(bytes, none, func() {
		a.Vmovdqu(x.W256, x.X0, probed(left))
		a.V(x.VPCMPEQB, x.W256, x.X0, x.X0, probed(right))
		a.VUnary(x.VPMOVMSKB, x.W256, hits, x.X0)
		a.Not(x.W32, hits)
	})
}

// countPositives is (bytes, offset, length).
func (s *stub) countPositives() {
	s.jumpIfZero(arg0, s.slow)
	s.checkRange(arg0, arg1, arg2, 0)
	s.checkShort(arg2)
	s.elementAddress(arg0, arg0, arg1, x.W8)
	whenNone := arg2
	if s.Op == intrinsic.HasNegatives {
		whenNone = x.Imm(0)
	}
	s.find(arg2, s.OutOfLine(func() { s.returnInt(whenNone) }), func() {
		s.Vmovdqu(x.W256, x.X0, probed(arg0))
		s.VUnary(x.VPMOVMSKB, x.W256, hits, x.X0)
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

func (s *stub) characters() characters {
	if macro.WidthOf(s.Kind) == x.W8 {
		return characters{x.W8, 0, x.VPBROADCASTB, x.VPCMPEQB}
	}
	return characters{x.W16, 1, x.VPBROADCASTW, x.VPCMPEQW}
}

// toCharacters turns a count of bytes into one of characters.
func (s *stub) toCharacters(r x.Reg) {
	if shift := s.characters().shift; shift != 0 {
		s.Sar(x.W32, r, shift)
	}
}

// compareStrings is String.compareTo on two values of one encoding.
func (s *stub) compareStrings() {
	const common, other, longer = arg2, arg3, arg4
	w := s.characters().width
	s.jumpIfZero(arg0, s.slow)
	s.jumpIfZero(arg1, s.slow)
	s.Mov(x.W32, common, macro.LengthOf(arg0))
	s.Mov(x.W32, other, macro.LengthOf(arg1))
	s.Mov(x.W32, longer, common)
	s.Sub(x.W32, longer, other)
	s.Cmov(x.Greater, x.W32, common, other)
	s.checkShort(common)
	for _, array := range [...]x.Reg{arg0, arg1} {
		s.Lea(x.W64, array, s.Element(array, x.Imm(0), 0, x.NoReg))
	}
	s.findDifference(arg0, arg1, common, s.OutOfLine(func() {
		s.toCharacters(longer)
		s.returnInt(longer)
	}))
	s.And(x.W32, x.RAX, x.Imm(-int32(w)))
	s.Movzx(w, other, probed(arg1))
	s.Movzx(w, x.RAX, probed(arg0))
	s.Sub(x.W32, x.RAX, other)
	s.Ret()
}

// indexOfChar is (value, char, from, end).
func (s *stub) indexOfChar() {
	const from, length = arg2, x.R10
	c, absent := s.characters(), s.returning(-1)
	s.jumpIfZero(arg0, s.slow)
	s.branch(x.W32, from, x.GreaterEqual, arg3, absent)
	if c.width == x.W16 {
		s.branch(x.W32, arg1, x.Above, x.Imm(0xffff), absent)
	}
	s.Mov(x.W32, length, arg3)
	s.Sub(x.W32, length, from)
	s.checkRange(arg0, from, length, c.shift)
	s.checkShort(length)
	s.Shl(x.W32, length, c.shift)
	s.elementAddress(arg0, arg0, from, c.width)
	s.Fmov(x.W32, x.X1, arg1)
	s.VUnary(c.broadcast, x.W256, x.X1, x.X1)
	s.find(length, absent, func() {
		s.V(c.equal, x.W256, x.X0, x.X1, probed(arg0))
		s.VUnary(x.VPMOVMSKB, x.W256, hits, x.X0)
	})
	s.toCharacters(x.RAX)
	s.Add(x.W32, x.RAX, from)
	s.Ret()
}

// indexOfString is (text, length, pattern, length, from), or (text, pattern). It looks for the places where the
// pattern's first and last characters both match, and compares the rest there.
func (s *stub) indexOfString() {
	const textLength, pattern, patternLength, from = x.R10, x.R11, x.R12, x.R13
	c, absent := s.characters(), s.returning(-1)
	s.jumpIfZero(arg0, s.slow)
	if s.Op == intrinsic.ContainsString {
		s.jumpIfZero(arg1, s.slow)
		s.Mov(x.W32, pattern, arg1)
		s.Mov(x.W32, textLength, macro.LengthOf(arg0))
		s.Mov(x.W32, patternLength, macro.LengthOf(pattern))
		s.toCharacters(textLength)
		s.toCharacters(patternLength)
		s.jumpIfZero(patternLength, s.returning(0))
		s.Clear(from)
	} else {
		s.jumpIfZero(arg2, s.slow)
		s.jumpIfZero(arg3, s.slow)
		s.Mov(x.W32, pattern, arg2)
		s.Mov(x.W32, patternLength, arg3)
		s.Clear(from)
		s.checkRange(pattern, from, patternLength, c.shift)
		s.Mov(x.W32, from, arg4)
		s.Mov(x.W32, textLength, arg1)
		s.Sub(x.W32, textLength, from)
		s.checkRange(arg0, from, textLength, c.shift)
	}

	// From here on lengths are in bytes: last is the offset of the pattern's last character,
	// and limit that of the last place where the pattern fits.
	const text, textEnd, limit, last, place, candidate, cursor = arg0, arg1, textLength, patternLength, arg2, arg3, arg4
	s.Sub(x.W32, limit, patternLength)
	s.Jcc(x.Less, absent)
	s.checkShort(limit)
	// Near misses can make the time quadratic. After too many the bytecode, which polls, starts again.
	const patience, savedArgs = x.RBP, x.X4
	args := [...]x.Reg{arg0, arg1, arg2, arg3, arg4}
	for i, arg := range args {
		s.Fmov(x.W32, savedArgs+x.Reg(i), arg)
	}
	s.Mov(x.W32, patience, x.Imm(intrinsic.SliceBytes/4))
	startAgain := s.OutOfLine(func() {
		for i, arg := range args {
			s.Fmov(x.W32, arg, savedArgs+x.Reg(i))
		}
		s.Vzeroupper()
		s.Jmp(s.slow)
	})
	s.Dec(x.W32, last)
	s.Shl(x.W32, last, c.shift)
	s.Shl(x.W32, limit, c.shift)
	s.elementAddress(text, arg0, from, c.width)
	s.Lea(x.W64, textEnd, x.Indexed(text, last, 1, 0))
	s.Lea(x.W64, pattern, s.Element(pattern, x.Imm(0), 0, x.NoReg))
	s.VUnary(c.broadcast, x.W256, x.X1, x.At(pattern, 0))
	s.VUnary(c.broadcast, x.W256, x.X2, x.Indexed(pattern, last, 1, 0))
	giveUp, try := s.NewLabel(), s.NewLabel()
	s.Mov(x.W64, x.RAX, x.Imm(-vectorBytes))
	advance := s.Here()
	s.Add(x.W64, x.RAX, x.Imm(vectorBytes))
	s.branch(x.W64, x.RAX, x.Above, limit, giveUp)
	s.V(c.equal, x.W256, x.X0, x.X1, probed(text))
	s.V(c.equal, x.W256, x.X3, x.X2, probed(textEnd))
	s.V(x.VPAND, x.W256, x.X0, x.X0, x.X3)
	s.VUnary(x.VPMOVMSKB, x.W256, hits, x.X0)
	if c.width == x.W16 {
		s.And(x.W32, hits, x.Imm(0x55555555))
	}
	s.Bind(try)
	s.jumpIfZero(hits, advance)
	s.Tzcnt(x.W32, place, hits)
	s.Blsr(x.W32, hits, hits)
	s.Add(x.W64, place, x.RAX)
	s.branch(x.W64, place, x.Above, limit, giveUp)
	s.Lea(x.W64, candidate, x.Indexed(text, place, 1, 0))
	s.Mov(x.W32, cursor, last)
	compare := s.Here()
	s.Dec(x.W32, patience)
	s.Jcc(x.Zero, startAgain)
	s.Movzx(c.width, arg5, x.Indexed(pattern, cursor, 1, 0))
	s.branch(c.width, arg5, x.NotEqual, x.Indexed(candidate, cursor, 1, 0), try)
	s.Sub(x.W32, cursor, x.Imm(int32(c.width)))
	s.Jcc(x.Greater, compare)
	s.Vzeroupper()
	s.toCharacters(place)
	s.Add(x.W32, place, from)
	s.returnInt(place)
	s.Bind(giveUp)
	s.Vzeroupper()
	s.Jmp(absent)
}
