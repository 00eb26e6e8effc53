package amd64

import "testing"

func TestPackedForms(t *testing.T) {
	var l listing
	l.Lanewise(PADD, Packed{Width: W256, Lane: W64}, X1, X2, X13)
	l.is("vpaddq ymm1,ymm2,ymm13")
	l.Lanewise(PMUL, Packed{Width: W256, Lane: W64}, X9, X2, X3)
	l.is("vpmullq ymm9,ymm2,ymm3")
	l.Lanewise(PDIV, Packed{Width: W512, Lane: W64, Float: true}, X1, X10, X3)
	l.is("vdivpd zmm1,zmm10,zmm3")
	l.MoveLanes(Packed{Width: W128, Lane: W16, Mask: 1}, Indexed(R8, R9, 2, 12), X15)
	l.is("vmovdqu16 XMMWORD [r8+r9*2+0xc]{k1},xmm15")
	l.ShiftLanes(PSAR, Packed{Width: W512, Lane: W64}, X12, X1, 7)
	l.is("vpsraq zmm12,zmm1,0x7")
	l.SelectLanes(LanesLess, Packed{Width: W512, Lane: W8}, 2, X0, X1, X2, X3, X4)
	l.is("vpcmpgtb k2,zmm2,zmm1")
	l.is("vpblendmb zmm0{k2},zmm4,zmm3")
	l.SelectLanes(LanesLess, Packed{Width: W256, Lane: W32, Float: true}, 0, X8, X1, X2, X3, X4)
	l.is("vcmplt_oqps ymm8,ymm1,ymm2")
	l.is("vpblendvb ymm8,ymm4,ymm3,ymm8")
	l.ExtendLanes(Packed{Width: W512, Lane: W64}, W16, true, X1, X2)
	l.is("vpmovzxwq zmm1,xmm2")
	l.TruncateLanes(Packed{Width: W512, Lane: W32}, W8, X1, X2)
	l.is("vpmovdb xmm1,zmm2")
	l.ConvertLanes(Packed{Width: W256, Lane: W32, Float: true}, Packed{Width: W512, Lane: W64}, X1, X2)
	l.is("vcvtqq2ps ymm1,zmm2")
	l.CountLaneBits(Packed{Width: W256, Lane: W32}, X1, X2)
	l.is("vpopcntd ymm1,ymm2")
	l.SetMask(1, R10)
	l.is("kmovq k1,r10")
	l.check(t)
}
