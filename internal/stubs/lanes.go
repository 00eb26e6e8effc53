package stubs

import (
	"encoding/binary"

	x "dewar/internal/asm/amd64"
)

// Sequences that are the same at every vector width.

func (a *assembler) xor(w x.Width, dst x.Reg, src x.Operand) { a.V(x.VPXOR, w, dst, dst, src) }

// bytes is a constant of a multiple of four bytes.
func (a *assembler) bytes(data []byte) x.Operand {
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return a.constant(words...)
}

func (a *assembler) longs(values ...uint64) x.Operand {
	var words []uint32
	for _, v := range values {
		words = append(words, uint32(v), uint32(v>>32))
	}
	return a.constant(words...)
}

// spread fills a vector with copies of 16 bytes of memory.
func (a *assembler) spread(w x.Width, dst x.Reg, src x.Operand) {
	if w == x.W128 {
		a.Vmovdqu(w, dst, src)
		return
	}
	a.VUnary(x.VBROADCASTI128, w, dst, src)
}

func (a *assembler) spreadInt(w x.Width, dst x.Reg, value uint32) {
	a.VUnary(x.VPBROADCASTD, w, dst, a.constant(value))
}

// sumLanes adds up a vector's lanes of W32 or W64. It changes the vector.
func (a *assembler) sumLanes(w, lane x.Width, dst, vector, tmp x.Reg) {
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

// whileLeft runs step for as long as a 32-bit counter holds another n.
func (a *assembler) whileLeft(left x.Reg, n int32, step func()) {
	done := a.NewLabel()
	a.branch(x.W32, left, x.Less, x.Imm(n), done)
	next := a.Here()
	step()
	a.Sub(x.W32, left, x.Imm(n))
	a.branch(x.W32, left, x.GreaterEqual, x.Imm(n), next)
	a.Bind(done)
}

// ifLeft runs body if a 32-bit counter holds n or more.
func (a *assembler) ifLeft(left x.Reg, n int32, body func()) {
	done := a.NewLabel()
	a.branch(x.W32, left, x.Less, x.Imm(n), done)
	body()
	a.Bind(done)
}
