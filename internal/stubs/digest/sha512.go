package digest

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
)

// SHA-512's rounds run in general registers. Meanwhile the vector units work out the schedule: 16 words in xmm0 to xmm7.
// They pass each word, with its constant added, through the thread's argument area.
const (
	sha512Constants = x.RSI
	sha512Window    = 16
)

var sha512State = [...]x.Reg{x.R8, x.R9, x.R10, x.R11, x.R12, x.R13, x.R14, x.RBP}

func wordPair(i int) x.Reg { return x.X0 + x.Reg(i/2&7) }

func (s generator) sha512() {
	const byteOrder, windowBytes = x.X8, sha512Window * 8
	state, end := macro.Arg(16+sha512Window), macro.Arg(17+sha512Window)
	s.Mov(x.W64, state, digestState)
	for i, r := range sha512State {
		s.Mov(x.W64, r, x.At(digestState, int32(i)*8))
	}
	s.Vmovdqu(x.W128, byteOrder, s.ConstLongs(0x0001020304050607, 0x08090a0b0c0d0e0f))
	for i := 0; i < sha512Window; i += 2 {
		s.Vmovdqu(x.W128, wordPair(i), x.At(digestBlock, int32(i)*8))
		s.V(x.VPSHUFB, x.W128, wordPair(i), wordPair(i), byteOrder)
	}
	constants := s.ConstLongs(cubeRootFractions(80)...)
	s.Lea(x.W64, sha512Constants, constants)
	s.Lea(x.W64, x.RAX, x.At(sha512Constants, 4*windowBytes))
	s.Mov(x.W64, end, x.RAX)
	for i := 0; i < sha512Window; i += 2 {
		s.passWords(i)
	}
	s.Mov(x.W64, x.RDI, sha512State[1])
	s.Xor(x.W64, x.RDI, sha512State[2])

	next := s.Here()
	s.Add(x.W64, sha512Constants, x.Imm(windowBytes))
	for i := 0; i < sha512Window; i += 2 {
		s.sha512Round(i)
		s.sha512Round(i + 1)
		s.sha512Schedule(i)
		s.passWords(i)
	}
	s.Branch(x.W64, sha512Constants, x.Below, end, next)
	for i := range sha512Window {
		s.sha512Round(i)
	}
	s.Mov(x.W64, digestState, state)
	for i, r := range sha512State {
		s.Add(x.W64, x.At(digestState, int32(i)*8), r)
	}
}

func passedWord(i int) x.Operand { return macro.Arg(16 + i) }

func (s generator) passWords(i int) {
	s.V(x.VPADDQ, x.W128, x.X8, wordPair(i), x.At(sha512Constants, int32(i)*8))
	s.Vmovdqu(x.W128, passedWord(i), x.X8)
}

func (s generator) sha512Schedule(i int) {
	const input, mixed, part = x.X8, x.X9, x.X10
	words := wordPair(i)
	addSigma := func(of x.Reg, first, second, shift byte) {
		s.VShift(x.VPSRLQ, x.W128, mixed, of, shift)
		for _, rotation := range [...]byte{first, second} {
			s.VShift(x.VPSRLQ, x.W128, part, of, rotation)
			s.Vxor(x.W128, mixed, part)
			s.VShift(x.VPSLLQ, x.W128, part, of, 64-rotation)
			s.Vxor(x.W128, mixed, part)
		}
		s.V(x.VPADDQ, x.W128, words, words, mixed)
	}
	s.Vpalignr(input, wordPair(i+2), words, 8)
	addSigma(input, 1, 8, 7)
	s.Vpalignr(input, wordPair(i+10), wordPair(i+8), 8)
	s.V(x.VPADDQ, x.W128, words, words, input)
	addSigma(wordPair(i+14), 19, 61, 6)
}

// sha512Round finds b^c in one register, and leaves a^b in another, which is the next round's b^c.
func (s generator) sha512Round(i int) {
	const mixed, part = x.RAX, x.RCX
	at := func(n int) x.Reg { return sha512State[(n-i)&7] }
	a, b, d, e, f, g, h := at(0), at(1), at(3), at(4), at(5), at(6), at(7)
	bc, ab := x.RDI, x.RDX
	if i%2 == 1 {
		bc, ab = ab, bc
	}
	addSigma := func(of x.Reg, first, second, third int) {
		s.Rorx(x.W64, mixed, of, first)
		for _, rotation := range [...]int{second, third} {
			s.Rorx(x.W64, part, of, rotation)
			s.Xor(x.W64, mixed, part)
		}
		s.Add(x.W64, h, mixed)
	}
	s.Add(x.W64, h, passedWord(i))
	s.Andn(x.W64, part, e, g)
	s.Add(x.W64, h, part)
	s.Mov(x.W64, part, f)
	s.And(x.W64, part, e)
	s.Add(x.W64, h, part)
	addSigma(e, 14, 18, 41)
	s.Add(x.W64, d, h)
	s.Mov(x.W64, ab, a)
	s.Xor(x.W64, ab, b)
	s.And(x.W64, bc, ab)
	s.Xor(x.W64, bc, b)
	s.Add(x.W64, h, bc)
	addSigma(a, 28, 34, 39)
}
