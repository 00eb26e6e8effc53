package digest

import (
	x "dewar/internal/asm/amd64"
)

// The message schedule of SHA-1 and SHA-256 is the four vectors from shaWords on.
const shaWords, shaByteOrder = x.X4, x.X8

// scheduled is the register of the i-th four words of the schedule.
func scheduled(i int) x.Reg { return shaWords + x.Reg(i&3) }

func (s generator) loadWords(i int) {
	s.Vmovdqu(x.W128, scheduled(i), x.At(digestBlock, int32(i)*16))
	s.V(x.VPSHUFB, x.W128, scheduled(i), scheduled(i), shaByteOrder)
}

func (s generator) sha1() {
	const abcd, e, before, firstABCD, firstE = x.X0, x.X1, x.X2, x.X9, x.X10
	const reversed = 0b00_01_10_11
	s.Vmovdqu(x.W128, shaByteOrder, s.ReversedBytes())
	s.Vpshufd(x.W128, firstABCD, x.At(digestState, 0), reversed)
	s.Fmov(x.W32, firstE, x.At(digestState, 16))
	s.Vpshufd(x.W128, firstE, firstE, reversed)
	s.Vmovdqu(x.W128, abcd, firstABCD)
	for i := range 20 {
		words := scheduled(i)
		if i < 4 {
			s.loadWords(i)
		} else {
			s.SHA(x.SHA1MSG1, words, scheduled(i-3))
			s.V(x.VPXOR, x.W128, words, words, scheduled(i-2))
			s.SHA(x.SHA1MSG2, words, scheduled(i-1))
		}
		if i == 0 {
			s.V(x.VPADDD, x.W128, e, firstE, words)
		} else {
			s.Vmovdqu(x.W128, e, before)
			s.SHA(x.SHA1NEXTE, e, words)
		}
		s.Vmovdqu(x.W128, before, abcd)
		s.Sha1rnds4(abcd, e, byte(i/5))
	}
	s.SHA(x.SHA1NEXTE, before, firstE)
	s.V(x.VPADDD, x.W128, abcd, abcd, firstABCD)
	s.Vpshufd(x.W128, abcd, abcd, reversed)
	s.Vpshufd(x.W128, before, before, reversed)
	s.Vmovdqu(x.W128, x.At(digestState, 0), abcd)
	s.Fmov(x.W32, x.At(digestState, 16), before)
}

func (s generator) sha256() {
	const input, abef, cdgh, tmp, constants = x.X0, x.X1, x.X2, x.X3, x.RAX
	const swapPairs, highHalf = 0b10_11_00_01, 0b00_00_11_10
	s.Lea(x.W64, constants, s.ConstInts(upperHalves(cubeRootFractions(64))...))
	s.Vmovdqu(x.W128, shaByteOrder, s.BigEndianInts())
	s.Vpshufd(x.W128, input, x.At(digestState, 0), swapPairs)
	s.Vpshufd(x.W128, tmp, x.At(digestState, 16), swapPairs)
	s.V(x.VPUNPCKLQDQ, x.W128, abef, tmp, input)
	s.V(x.VPUNPCKHQDQ, x.W128, cdgh, tmp, input)
	for i := range 16 {
		words := scheduled(i)
		if i < 4 {
			s.loadWords(i)
		} else {
			s.SHA(x.SHA256MSG1, words, scheduled(i-3))
			s.Vpalignr(tmp, scheduled(i-1), scheduled(i-2), 4)
			s.V(x.VPADDD, x.W128, words, words, tmp)
			s.SHA(x.SHA256MSG2, words, scheduled(i-1))
		}
		s.V(x.VPADDD, x.W128, input, words, x.At(constants, int32(i)*16))
		s.SHA(x.SHA256RNDS2, cdgh, abef)
		s.Vpshufd(x.W128, input, input, highHalf)
		s.SHA(x.SHA256RNDS2, abef, cdgh)
	}
	for i, half := range [...]x.VectorOp{x.VPUNPCKHQDQ, x.VPUNPCKLQDQ} {
		state := x.At(digestState, int32(i)*16)
		s.V(half, x.W128, tmp, abef, cdgh)
		s.Vpshufd(x.W128, tmp, tmp, swapPairs)
		s.V(x.VPADDD, x.W128, tmp, tmp, state)
		s.Vmovdqu(x.W128, state, tmp)
	}
}
