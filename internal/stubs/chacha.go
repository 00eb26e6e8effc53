package stubs

import (
	x "dewar/internal/asm/amd64"
)

// chaCha20 is (state, key stream), and returns how many bytes it has made (RFC 8439). The caller has checked that there is
// room for 1024. Each 16 bytes of a vector are one row of one block's state.
func (s *stub) chaCha20() {
	const rows, blockBytes, tmp = 4, 64, x.X12
	w, sets := s.widest(), 3
	if w == x.W512 { // its rotations need no spare register
		sets++
	}
	blocks := int32(w / x.W128)
	row := func(set, n int) x.Reg { return x.X0 + x.Reg(set*rows+n) }
	streamAt := func(at int32) x.Operand { return s.Element(arg1, x.Imm(at), 0, x.NoReg) }
	for set := range sets {
		for n := range rows {
			s.spread(w, row(set, n), s.Element(arg0, x.Imm(int32(4*n)), 2, x.NoReg))
		}
		counters, first := row(set, rows-1), uint64(set)*uint64(blocks)
		s.V(x.VPADDD, w, counters, counters, s.longs(first, 0, first+1, 0, first+2, 0, first+3, 0))
	}
	s.store(w, streamAt(0), x.X0, int32(sets*rows)) // to be added at the end
	mix := func(sum, term, rotated int, bits byte) {
		for set := range sets {
			r := row(set, rotated)
			s.V(x.VPADDD, w, row(set, sum), row(set, sum), row(set, term))
			if s.xor(w, r, row(set, sum)); w == x.W512 {
				s.Vprold(r, r, bits)
				continue
			}
			s.VShift(x.VPSRLD, w, tmp, r, 32-bits)
			s.VShift(x.VPSLLD, w, r, r, bits)
			s.xor(w, r, tmp)
		}
	}
	// round also turns the rows, so that the next finds its words in columns.
	round := func(turns [rows - 1]byte) {
		mix(0, 1, 3, 16)
		mix(2, 3, 1, 12)
		mix(0, 1, 3, 8)
		mix(2, 3, 1, 7)
		for set := range sets {
			for n, order := range turns {
				s.Vpshufd(w, row(set, n+1), row(set, n+1), order)
			}
		}
	}
	const byOne, byTwo, byThree = 0b00_11_10_01, 0b01_00_11_10, 0b10_01_00_11

	s.Mov(x.W32, x.RAX, x.Imm(10))
	s.whileLeft(x.RAX, 1, func() {
		round([...]byte{byOne, byTwo, byThree})
		round([...]byte{byThree, byTwo, byOne})
	})
	for i := range sets * rows {
		s.V(x.VPADDD, w, row(0, i), row(0, i), streamAt(int32(i)*int32(w)))
	}
	for set := range sets {
		for n := range rows {
			for block := range blocks {
				if block == 2 {
					s.Vextracti256(row(set, n), row(set, n), 1)
				}
				at := (int32(set)*blocks+block)*blockBytes + int32(n)*int32(x.W128)
				s.Vextracti128(streamAt(at), row(set, n), byte(block%2))
			}
		}
	}
	s.Vzeroupper()
	s.returnInt(x.Imm(int32(sets) * blocks * blockBytes))
}

// poly1305 is (mac, input, offset, length, limbs of the sum, limbs of the key), all checked by the caller (RFC 8439).
// The library keeps five signed limbs of 26 bits. Here a number is two words and a few more bits, modulo 2^130 - 5.
func (s *stub) poly1305() {
	const limbBits, block = 26, 16
	const input, left, sumLimbs = arg1, arg3, arg4
	const r0, r1, r1Folded = x.R10, x.R11, x.R12
	const h0, h1, h2 = x.R13, x.R14, x.RBP
	s.checkShort(left)
	limb := func(array x.Reg, i int) x.Operand { return s.Element(array, x.Imm(int32(i)), 3, x.NoReg) }
	join := func(limbs, low, middle, high x.Reg) {
		s.Mov(x.W64, low, limb(limbs, 4))
		s.Mov(x.W64, middle, low)
		s.Sar(x.W64, middle, 63)
		s.Mov(x.W64, high, middle)
		for i := 3; i >= 0; i-- {
			s.Shld(high, middle, limbBits)
			s.Shld(middle, low, limbBits)
			s.Shl(x.W64, low, limbBits)
			s.Mov(x.W64, x.RAX, limb(limbs, i))
			s.Sar(x.W64, x.RAX, 63)
			s.Add(x.W64, low, limb(limbs, i))
			s.Adc(x.W64, middle, x.RAX)
			s.Adc(x.W64, high, x.RAX)
		}
	}
	reduce := func() { // 2^130 is 5
		s.Mov(x.W64, x.RAX, h2)
		s.And(x.W32, h2, x.Imm(3))
		s.Shr(x.W64, x.RAX, 2)
		s.Lea(x.W64, x.RAX, x.Indexed(x.RAX, x.RAX, 4, 0))
		s.Add(x.W64, h0, x.RAX)
		s.Adc(x.W64, h1, x.Imm(0))
		s.Adc(x.W64, h2, x.Imm(0))
	}
	join(arg5, r0, r1, r1Folded)
	s.Mov(x.W64, r1Folded, r1) // r1 is a multiple of 4, so r1 * 2^128 is r1/4 * 5
	s.Shr(x.W64, r1Folded, 2)
	s.Add(x.W64, r1Folded, r1)
	join(sumLimbs, h0, h1, h2)
	const moduli = 64 // added to make the sum positive
	s.Sub(x.W64, h0, x.Imm(5*moduli))
	s.Sbb(x.W64, h1, x.Imm(0))
	s.Sbb(x.W64, h2, x.Imm(-4*moduli))
	reduce()
	s.Mov(x.W32, arg2, arg2)
	s.elementAddress(input, arg1, arg2, x.W8)
	s.whileLeft(left, block, func() {
		const high0, low1, high1 = x.RDI, x.R9, x.RBX
		s.Add(x.W64, h0, x.At(input, 0))
		s.Adc(x.W64, h1, x.At(input, 8))
		s.Adc(x.W64, h2, x.Imm(1))
		s.Add(x.W64, input, x.Imm(block))
		s.Mov(x.W64, x.RDX, h0)
		s.Mulx(x.W64, high0, h0, r0)
		s.Mulx(x.W64, high1, low1, r1)
		s.Mov(x.W64, x.RDX, h1)
		s.Mulx(x.W64, h1, x.RAX, r1Folded)
		s.Add(x.W64, h0, x.RAX)
		s.Adc(x.W64, high0, h1)
		s.Mulx(x.W64, x.RDX, x.RAX, r0)
		s.Add(x.W64, low1, x.RAX)
		s.Adc(x.W64, high1, x.RDX)
		s.Mov(x.W64, h1, h2)
		s.Imul(x.W64, h1, r1Folded)
		s.Imul(x.W64, h2, r0)
		s.Add(x.W64, h1, high0)
		s.Add(x.W64, h1, low1)
		s.Adc(x.W64, h2, high1)
		reduce()
	})
	for i := range 4 {
		s.Mov(x.W32, x.RAX, h0)
		s.And(x.W32, x.RAX, x.Imm(1<<limbBits-1))
		s.Mov(x.W64, limb(sumLimbs, i), x.RAX)
		s.Shrd(h0, h1, limbBits)
		s.Shrd(h1, h2, limbBits)
		s.Shr(x.W64, h2, limbBits)
	}
	s.Mov(x.W64, limb(sumLimbs, 4), h0)
	s.Ret()
}
