package digest

import (
	"math"

	x "dewar/internal/asm/amd64"
)

// md5 follows RFC 1321. Each step waits for b, so all that does not need b comes first.
func (s generator) md5() {
	const mix, other = x.RAX, x.RCX
	state := [...]x.Reg{x.R8, x.R9, x.R10, x.R11}
	rounds := [...]struct {
		firstWord, wordStep int
		rotations           [4]int
	}{{0, 1, [4]int{7, 12, 17, 22}}, {1, 5, [4]int{5, 9, 14, 20}}, {5, 3, [4]int{4, 11, 16, 23}}, {0, 7, [4]int{6, 10, 15, 21}}}
	s.LoadAll(x.W32, state[0], x.At(digestState, 0), 4)
	for i := range 64 {
		a, b, c, d := state[-i&3], state[(1-i)&3], state[(2-i)&3], state[(3-i)&3]
		round := rounds[i/16]
		s.Add(x.W32, a, x.At(digestBlock, int32((round.firstWord+i*round.wordStep)%16)*4))
		s.Add(x.W32, a, x.Imm(int32(uint32(math.Abs(math.Sin(float64(i+1)))*(1<<32)))))
		s.Mov(x.W32, mix, d)
		switch i / 16 {
		case 0:
			s.Xor(x.W32, mix, c)
			s.And(x.W32, mix, b)
			s.Xor(x.W32, mix, d)
		case 1: // the two halves of the choice share no bit, so they can be added one by one
			s.Andn(x.W32, other, d, c)
			s.Add(x.W32, a, other)
			s.And(x.W32, mix, b)
		case 2:
			s.Xor(x.W32, mix, c)
			s.Xor(x.W32, mix, b)
		case 3:
			s.Not(x.W32, mix)
			s.Or(x.W32, mix, b)
			s.Xor(x.W32, mix, c)
		}
		s.Add(x.W32, a, mix)
		s.Rorx(x.W32, a, a, 32-round.rotations[i%4])
		s.Add(x.W32, a, b)
	}
	for i, r := range state {
		s.Add(x.W32, x.At(digestState, int32(i)*4), r)
	}
}
