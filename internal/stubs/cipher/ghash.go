package cipher

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/stubs/stub"
)

// The registers of GHASH. A product is in three parts until it is reduced.
const (
	ghashSum, ghashKey, ghashOrder, ghashModulus = x.X0, x.X1, x.X2, x.X3
	ghashLow, ghashMiddle, ghashHigh, ghashPart  = x.X4, x.X5, x.X6, x.X7
	ghashData                                    = x.X8
	ghashPowers                                  = x.X9 // and the three that follow

	ghashIn, ghashBlocks = stub.Arg0, stub.Arg2

	swapHalves = 0b01_00_11_10
)

// ghash is (data, offset, blocks, state, key), with ranges that the caller has checked. The state and the key are two
// longs, the high one first. It computes GHASH as POLYVAL with the key times x (RFC 8452, appendix A).
func (s generator) ghash() {
	const w = x.W128
	state, givenKey := s.Element(stub.Arg3, x.Imm(0), 3, x.NoReg), s.Element(stub.Arg4, x.Imm(0), 3, x.NoReg)
	modulus := s.ConstInts(1, 0, 0, 0xc2000000)
	s.CheckShort(ghashBlocks)
	s.Mov(x.W32, stub.Arg1, stub.Arg1)
	s.ElementAddress(ghashIn, stub.Arg0, stub.Arg1, x.W8)
	s.Vmovdqu(w, ghashOrder, s.ReversedBytes())
	s.Vmovdqu(w, ghashModulus, modulus)
	s.Vpshufd(w, ghashSum, state, swapHalves)

	s.Vpshufd(w, ghashKey, givenKey, swapHalves)
	s.Vpshufd(w, ghashPart, ghashKey, 0b11_11_11_11)
	s.VShift(x.VPSRAD, w, ghashPart, ghashPart, 31)
	s.V(x.VPAND, w, ghashPart, ghashPart, ghashModulus)
	s.VShift(x.VPSRLQ, w, ghashMiddle, ghashKey, 63)
	s.VShift(x.VPSLLDQ, w, ghashMiddle, ghashMiddle, 8)
	s.VShift(x.VPSLLQ, w, ghashKey, ghashKey, 1)
	s.Vxor(w, ghashKey, ghashMiddle)
	s.Vxor(w, ghashKey, ghashPart)

	const worthPowers = 24
	s.IfLeft(ghashBlocks, worthPowers, func() { s.ghashLanes(s.WidestCipher(), modulus) })
	s.WhileLeft(ghashBlocks, 1, func() {
		s.loadGHASH(w)
		s.Vxor(w, ghashSum, ghashData)
		s.fieldProduct(w, ghashSum, ghashSum, ghashKey)
	})
	s.Vpshufd(w, ghashSum, ghashSum, swapHalves)
	s.Vmovdqu(w, state, ghashSum)
	s.Ret()
}

// ghashLanes hashes every n-th block in each of n lanes, with the n-th power of the key, and reduces once for
// several vectors. The lanes then stand for all those blocks, and are hashed as ordinary ones.
func (s generator) ghashLanes(w x.Width, modulus x.Operand) {
	lanes, scratch := int32(w)/cipherBlock, macro.Arg(16)
	s.Spread(w, ghashOrder, s.ReversedBytes())
	s.Spread(w, ghashModulus, modulus)
	s.Vmovdqu(x.W128, scratch, ghashKey)
	s.Spread(w, ghashPowers, scratch)
	for n := int32(1); n < lanes; n *= 2 {
		s.fieldProduct(w, ghashPowers, ghashPowers, ghashPowers)
	}
	for i := x.Reg(1); i < stub.Unrolled; i++ {
		s.fieldProduct(w, ghashPowers+i, ghashPowers+i/2, ghashPowers+(i-1)/2)
	}
	s.loadGHASH(w)
	s.Vxor(w, ghashSum, ghashData)
	s.Sub(x.W32, ghashBlocks, x.Imm(lanes))
	for _, vectors := range [...]int32{stub.Unrolled, 1} {
		s.WhileLeft(ghashBlocks, vectors*lanes, func() {
			s.startProduct(w, ghashSum, ghashPowers+x.Reg(vectors-1))
			for i := vectors - 2; i >= 0; i-- {
				s.loadGHASH(w)
				s.addProduct(w, ghashData, ghashPowers+x.Reg(i))
			}
			s.reduceProduct(w, ghashSum)
			s.loadGHASH(w)
			s.Vxor(w, ghashSum, ghashData)
		})
	}
	s.Vmovdqu(w, scratch, ghashSum)
	s.Vzeroupper()
	s.Clear(ghashSum)
	for i := range lanes {
		s.Vxor(x.W128, ghashSum, scratch.Plus(i*cipherBlock))
		s.fieldProduct(x.W128, ghashSum, ghashSum, ghashKey)
	}
}

func (s generator) loadGHASH(w x.Width) {
	s.Vmovdqu(w, ghashData, x.At(ghashIn, 0))
	s.V(x.VPSHUFB, w, ghashData, ghashData, ghashOrder)
	s.Add(x.W64, ghashIn, x.Imm(int32(w)))
}

func (s generator) fieldProduct(w x.Width, dst, a, b x.Reg) {
	s.startProduct(w, a, b)
	s.reduceProduct(w, dst)
}

func (s generator) startProduct(w x.Width, a, b x.Reg) {
	s.Vpclmulqdq(w, ghashLow, a, b, 0x00)
	s.Vpclmulqdq(w, ghashMiddle, a, b, 0x01)
	s.Vpclmulqdq(w, ghashPart, a, b, 0x10)
	s.Vpclmulqdq(w, ghashHigh, a, b, 0x11)
	s.Vxor(w, ghashMiddle, ghashPart)
}

func (s generator) addProduct(w x.Width, a, b x.Reg) {
	for i, sum := range [...]x.Reg{ghashLow, ghashMiddle, ghashMiddle, ghashHigh} {
		s.Vpclmulqdq(w, ghashPart, a, b, byte(i&1|i&2<<3))
		s.Vxor(w, sum, ghashPart)
	}
}

// reduceProduct divides by x^64 twice: each part is folded into the next.
func (s generator) reduceProduct(w x.Width, dst x.Reg) {
	for _, part := range [...]x.Reg{ghashLow, ghashMiddle} {
		s.Vpclmulqdq(w, ghashPart, part, ghashModulus, 0x10)
		s.Vpshufd(w, part, part, swapHalves)
		s.Vxor(w, part+1, part)
		s.Vxor(w, part+1, ghashPart)
	}
	s.Vmovdqu(w, dst, ghashHigh)
}
