package amd64

import "testing"

func TestWidestVectors(t *testing.T) {
	var l listing
	l.V(VPADDQ, W512, X9, X2, X15)
	l.is("vpaddq zmm9,zmm2,zmm15")
	l.V(VPXOR, W512, X1, X12, Indexed(R9, R10, 8, 12))
	l.is("vpxord zmm1,zmm12,ZMMWORD [r9+r10*8+0xc]")
	l.Vmovdqu(W512, At(RBP, 0), X8)
	l.is("vmovdqu32 ZMMWORD [rbp+0x0],zmm8")
	l.VShift(VPSRLQ, W512, X1, X10, 3)
	l.is("vpsrlq zmm1,zmm10,0x3")
	l.VUnary(VPMOVSXBD, W512, X3, At(RDI, 16))
	l.is("vpmovsxbd zmm3,XMMWORD [rdi+0x10]")
	l.VUnary(VBROADCASTI128, W512, X3, At(RDI, 0))
	l.is("vbroadcasti32x4 zmm3,XMMWORD [rdi]")
	l.Vextracti256(X11, X2, 1)
	l.is("vextracti64x4 ymm11,zmm2,0x1")
	l.Vpclmulqdq(W512, X0, X1, X2, 0x11)
	l.is("vpclmulhqhqdq zmm0,zmm1,zmm2")
	l.Vprold(X9, X2, 7)
	l.is("vprold zmm9,zmm2,0x7")
	l.check(t)
}
