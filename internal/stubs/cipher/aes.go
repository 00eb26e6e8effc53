package cipher

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

const (
	cipherBlock = int32(x.W128)
	aesClass    = "com/sun/crypto/provider/AESCrypt"
)

// aes is (cipher, input, offset, output, offset), for one block whose ranges the caller has checked (FIPS 197).
// The cipher's round keys are ints. For decryption the last of them comes first.
func (s generator) aes() {
	const key, last, lastInLoop = x.R10, x.R11, x.R12
	const block, roundKey, byteOrder = x.X0, x.X1, x.X2
	loadKey := func(at x.Reg) {
		s.Vmovdqu(x.W128, roundKey, x.At(at, 0))
		s.V(x.VPSHUFB, x.W128, roundKey, roundKey, byteOrder)
	}
	s.Vmovdqu(x.W128, byteOrder, s.BigEndianInts())
	s.Mov(x.W32, key, macro.Field(stub.Arg0, int32(s.FieldOffset(s.Class, "K"))))
	s.findKeys(key, last)
	round, lastRound := x.VAESENC, x.VAESENCLAST
	if s.Op == intrinsic.AESDecrypt {
		round, lastRound = x.VAESDEC, x.VAESDECLAST
		s.Mov(x.W64, lastInLoop, last)
		s.Mov(x.W64, last, key)
		s.Add(x.W64, key, x.Imm(cipherBlock))
	} else {
		s.Lea(x.W64, lastInLoop, x.At(last, -cipherBlock))
	}
	s.Mov(x.W32, stub.Arg2, stub.Arg2)
	s.Mov(x.W32, stub.Arg4, stub.Arg4)
	loadKey(key)
	s.V(x.VPXOR, x.W128, block, roundKey, s.Element(stub.Arg1, stub.Arg2, 0, x.NoReg))
	next := s.Here()
	s.Add(x.W64, key, x.Imm(cipherBlock))
	loadKey(key)
	s.V(round, x.W128, block, block, roundKey)
	s.Branch(x.W64, key, x.Below, lastInLoop, next)
	loadKey(last)
	s.V(lastRound, x.W128, block, block, roundKey)
	s.Vmovdqu(x.W128, s.Element(stub.Arg3, stub.Arg4, 0, x.NoReg), block)
	s.Ret()
}

// findKeys turns the array of round keys in first into the addresses of the first and the last of them.
func (s generator) findKeys(first, last x.Reg) {
	s.Mov(x.W32, last, macro.LengthOf(first))
	s.Lea(x.W64, first, s.Element(first, x.Imm(0), 2, x.NoReg))
	s.Lea(x.W64, last, x.Indexed(first, last, 4, -cipherBlock))
}
