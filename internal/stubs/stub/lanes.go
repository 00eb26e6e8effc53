package stub

import (
	x "dewar/internal/asm/amd64"
)

// Sequences that are the same at every vector width.

const (
	// VectorBytes is the size of the vectors that every processor has.
	VectorBytes = int32(x.W256)
	// Unrolled is the number of vectors in one turn of a long loop.
	Unrolled = 4
)

// Vxor changes a vector in place.
func (a *Assembler) Vxor(w x.Width, dst x.Reg, src x.Operand) { a.V(x.VPXOR, w, dst, dst, src) }

// Spread fills a vector with copies of 16 bytes of memory.
func (a *Assembler) Spread(w x.Width, dst x.Reg, src x.Operand) {
	if w == x.W128 {
		a.Vmovdqu(w, dst, src)
		return
	}
	a.VUnary(x.VBROADCASTI128, w, dst, src)
}

// SpreadInt fills a vector with copies of a constant.
func (a *Assembler) SpreadInt(w x.Width, dst x.Reg, value uint32) {
	a.VUnary(x.VPBROADCASTD, w, dst, a.ConstInts(value))
}

// SumLanes adds up a vector's lanes of W32 or W64. It changes the vector.
func (a *Assembler) SumLanes(w, lane x.Width, dst, vector, tmp x.Reg) {
	add := x.VPADDD
	if lane == x.W64 {
		add = x.VPADDQ
	}
	for ; w > lane; w /= 2 {
		switch w {
		case x.W512:
			a.Vextracti256(tmp, vector, 1)
		case x.W256:
			a.Vextracti128(tmp, vector, 1)
		default:
			a.VShift(x.VPSRLDQ, x.W128, tmp, vector, byte(w/2))
		}
		a.V(add, max(w/2, x.W128), vector, vector, tmp)
	}
	a.Fmov(lane, dst, vector)
}
