package text

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

// The registers of a search for a string. The text's length counts from the first place to try.
const textLength, pattern, patternLength, firstPlace = x.R10, x.R11, x.R12, x.R13

// locatePattern fills those registers from (text, length, pattern, length, from), or from (text, pattern).
func (s generator) locatePattern() {
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.Clear(firstPlace)
	if s.Op == intrinsic.ContainsString {
		s.JumpIfZero(stub.Arg1, s.Slow)
		s.Mov(x.W32, pattern, stub.Arg1)
		s.Mov(x.W32, textLength, macro.LengthOf(stub.Arg0))
		s.Mov(x.W32, patternLength, macro.LengthOf(pattern))
		s.toCharacters(textLength)
		s.toCharacters(patternLength)
		s.JumpIfZero(patternLength, s.Returning(0))
		return
	}
	shift := s.characters().shift
	s.JumpIfZero(stub.Arg2, s.Slow)
	s.JumpIfZero(stub.Arg3, s.Slow)
	s.Mov(x.W32, pattern, stub.Arg2)
	s.Mov(x.W32, patternLength, stub.Arg3)
	s.CheckRange(pattern, firstPlace, patternLength, shift)
	s.Mov(x.W32, firstPlace, stub.Arg4)
	s.Mov(x.W32, textLength, stub.Arg1)
	s.Sub(x.W32, textLength, firstPlace)
	s.CheckRange(stub.Arg0, firstPlace, textLength, shift)
}

// saveArguments frees the first five argument registers. It returns what restores them.
func (s generator) saveArguments() (restore func()) {
	const count, saved = 5, x.X4
	for slot := range count {
		s.Fmov(x.W32, saved+x.Reg(slot), macro.Arg(slot))
	}
	return func() {
		for slot := range count {
			s.Fmov(x.W32, macro.Arg(slot), saved+x.Reg(slot))
		}
	}
}

// indexOfString looks for the places where the pattern's first and last characters both match, and compares the rest there.
// Near misses can make the time quadratic. After too many the bytecode, which polls, starts again.
func (s generator) indexOfString() {
	// In bytes: last is the offset of the pattern's last character, and limit that of the last place to try.
	const text, textEnd, limit, last = stub.Arg0, stub.Arg1, textLength, patternLength
	const place, candidate, cursor, patience, lastPlace = stub.Arg2, stub.Arg3, stub.Arg4, x.RBP, x.X9
	c, absent := s.characters(), s.Returning(-1)
	s.locatePattern()
	s.Sub(x.W32, limit, patternLength)
	s.Jcc(x.Less, absent)
	restore := s.saveArguments()
	s.Fmov(x.W32, lastPlace, limit)
	s.Mov(x.W32, x.RAX, x.Imm(stub.GlanceBytes>>c.shift))
	s.Cmp(x.W32, limit, x.Imm(s.SliceLength()))
	s.Cmov(x.Greater, x.W32, limit, x.RAX)
	s.Mov(x.W32, patience, x.Imm(intrinsic.SliceBytes/4))
	startAgain := s.OutOfLine(func() {
		restore()
		s.Vzeroupper()
		s.Jmp(s.Slow)
	})
	s.Dec(x.W32, last)
	s.Shl(x.W32, last, c.shift)
	s.Shl(x.W32, limit, c.shift)
	s.ElementAddress(text, stub.Arg0, firstPlace, c.width)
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
	s.Add(x.W32, place, firstPlace)
	s.ReturnInt(place)
	s.Bind(giveUp)
	s.Vzeroupper()
	s.Fmov(x.W32, limit, lastPlace)
	s.Branch(x.W32, limit, x.LessEqual, x.Imm(s.SliceLength()), absent)
	restore() // that was only a glance
	s.LongCall()
}
