package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
)

const cipherBlock = int32(x.W128)

// aes is (cipher, input, offset, output, offset), for one block whose ranges the caller has checked (FIPS 197).
// The cipher's round keys are ints. For decryption the last of them comes first.
func (s *stub) aes() {
	const key, last, lastInLoop = x.R10, x.R11, x.R12
	const block, roundKey, byteOrder = x.X0, x.X1, x.X2
	loadKey := func(at x.Reg) {
		s.Vmovdqu(x.W128, roundKey, x.At(at, 0))
		s.V(x.VPSHUFB, x.W128, roundKey, roundKey, byteOrder)
	}
	s.Vmovdqu(x.W128, byteOrder, s.bigEndianInts())
	s.Mov(x.W32, key, macro.Field(arg0, int32(s.FieldOffset(s.Class, "K"))))
	s.Mov(x.W32, last, macro.LengthOf(key))
	s.Lea(x.W64, key, s.Element(key, x.Imm(0), 2, x.NoReg))
	s.Lea(x.W64, last, x.Indexed(key, last, 4, -cipherBlock))
	round, lastRound := x.VAESENC, x.VAESENCLAST
	if s.Op == intrinsic.AESDecrypt {
		round, lastRound = x.VAESDEC, x.VAESDECLAST
		s.Mov(x.W64, lastInLoop, last)
		s.Mov(x.W64, last, key)
		s.Add(x.W64, key, x.Imm(cipherBlock))
	} else {
		s.Lea(x.W64, lastInLoop, x.At(last, -cipherBlock))
	}
	s.Mov(x.W32, arg2, arg2)
	s.Mov(x.W32, arg4, arg4)
	loadKey(key)
	s.V(x.VPXOR, x.W128, block, roundKey, s.Element(arg1, arg2, 0, x.NoReg))
	next := s.Here()
	s.Add(x.W64, key, x.Imm(cipherBlock))
	loadKey(key)
	s.V(round, x.W128, block, block, roundKey)
	s.branch(x.W64, key, x.Below, lastInLoop, next)
	loadKey(last)
	s.V(lastRound, x.W128, block, block, roundKey)
	s.Vmovdqu(x.W128, s.Element(arg3, arg4, 0, x.NoReg), block)
	s.Ret()
}

// ghash is (data, offset, blocks, state, key), with ranges that the caller has checked. The state and the key are two
// longs, the high one first. It computes GHASH as POLYVAL with the key times x (RFC 8452, appendix A).
func (s *stub) ghash() {
	const data, blocks = arg0, arg2
	const sum, key, high, middle, part, byteOrder, modulus = x.X0, x.X1, x.X2, x.X3, x.X4, x.X5, x.X6
	const swapHalves = 0b01_00_11_10
	state, givenKey := s.Element(arg3, x.Imm(0), 3, x.NoReg), s.Element(arg4, x.Imm(0), 3, x.NoReg)
	xor := func(dst, src x.Reg) { s.V(x.VPXOR, x.W128, dst, dst, src) }
	done := s.NewLabel()
	s.branch(x.W32, blocks, x.LessEqual, x.Imm(0), done)
	s.Mov(x.W32, arg1, arg1)
	s.elementAddress(data, arg0, arg1, x.W8)
	s.Vmovdqu(x.W128, byteOrder, s.reversedBytes())
	s.Vmovdqu(x.W128, modulus, s.constant(1, 0, 0, 0xc2000000))
	s.Vpshufd(x.W128, sum, state, swapHalves)

	s.Vpshufd(x.W128, key, givenKey, swapHalves)
	s.Vpshufd(x.W128, part, key, 0b11_11_11_11)
	s.VShift(x.VPSRAD, x.W128, part, part, 31)
	s.V(x.VPAND, x.W128, part, part, modulus)
	s.VShift(x.VPSRLQ, x.W128, middle, key, 63)
	s.VShift(x.VPSLLDQ, x.W128, middle, middle, 8)
	s.VShift(x.VPSLLQ, x.W128, key, key, 1)
	xor(key, middle)
	xor(key, part)

	next := s.Here()
	s.Vmovdqu(x.W128, part, x.At(data, 0))
	s.V(x.VPSHUFB, x.W128, part, part, byteOrder)
	xor(sum, part)
	s.Vpclmulqdq(x.W128, high, sum, key, 0x11)
	s.Vpclmulqdq(x.W128, middle, sum, key, 0x01)
	s.Vpclmulqdq(x.W128, part, sum, key, 0x10)
	s.Vpclmulqdq(x.W128, sum, sum, key, 0x00)
	xor(middle, part)
	s.VShift(x.VPSLLDQ, x.W128, part, middle, 8)
	s.VShift(x.VPSRLDQ, x.W128, middle, middle, 8)
	xor(sum, part)
	xor(high, middle)
	for range 2 { // each turn divides by x^64
		s.Vpclmulqdq(x.W128, part, sum, modulus, 0x10)
		s.Vpshufd(x.W128, sum, sum, swapHalves)
		xor(sum, part)
	}
	xor(sum, high)
	s.Add(x.W64, data, x.Imm(cipherBlock))
	s.Dec(x.W32, blocks)
	s.Jcc(x.NotZero, next)
	s.Vpshufd(x.W128, sum, sum, swapHalves)
	s.Vmovdqu(x.W128, state, sum)
	s.Bind(done)
	s.Ret()
}
