package cipher

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/stubs/stub"
)

// poly1305 is (mac, input, offset, length, limbs of the sum, limbs of the key), all checked by the caller (RFC 8439).
// The library keeps five signed limbs of 26 bits. Here a number is two words and a few more bits, modulo 2^130 - 5.
func (s generator) poly1305() {
	const limbBits, block = 26, 16
	const input, left, sumLimbs = stub.Arg1, stub.Arg3, stub.Arg4
	const r0, r1, r1Folded = x.R10, x.R11, x.R12
	const h0, h1, h2 = x.R13, x.R14, x.RBP
	s.CheckShort(left)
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
	join(stub.Arg5, r0, r1, r1Folded)
	s.Mov(x.W64, r1Folded, r1) // r1 is a multiple of 4, so r1 * 2^128 is r1/4 * 5
	s.Shr(x.W64, r1Folded, 2)
	s.Add(x.W64, r1Folded, r1)
	join(sumLimbs, h0, h1, h2)
	const moduli = 64 // added to make the sum positive
	s.Sub(x.W64, h0, x.Imm(5*moduli))
	s.Sbb(x.W64, h1, x.Imm(0))
	s.Sbb(x.W64, h2, x.Imm(-4*moduli))
	reduce()
	s.Mov(x.W32, stub.Arg2, stub.Arg2)
	s.ElementAddress(input, stub.Arg1, stub.Arg2, x.W8)
	s.WhileLeft(left, block, func() {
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
