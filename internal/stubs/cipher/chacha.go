package cipher

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/stubs/stub"
)

// chaCha20 is (state, key stream), and returns how many bytes it has made (RFC 8439). The caller has checked that there is
// room for 1024. Each 16 bytes of a vector are one row of one block's state.
func (s generator) chaCha20() {
	const rows, blockBytes, tmp = 4, 64, x.X12
	w, sets := s.Widest(), 3
	if w == x.W512 { // its rotations need no spare register
		sets++
	}
	blocks := int32(w / x.W128)
	row := func(set, n int) x.Reg { return x.X0 + x.Reg(set*rows+n) }
	streamAt := func(at int32) x.Operand { return s.Element(stub.Arg1, x.Imm(at), 0, x.NoReg) }
	for set := range sets {
		for n := range rows {
			s.Spread(w, row(set, n), s.Element(stub.Arg0, x.Imm(int32(4*n)), 2, x.NoReg))
		}
		counters, first := row(set, rows-1), uint64(set)*uint64(blocks)
		s.V(x.VPADDD, w, counters, counters, s.ConstLongs(first, 0, first+1, 0, first+2, 0, first+3, 0))
	}
	s.StoreAll(w, streamAt(0), x.X0, int32(sets*rows)) // to be added at the end
	mix := func(sum, term, rotated int, bits byte) {
		for set := range sets {
			r := row(set, rotated)
			s.V(x.VPADDD, w, row(set, sum), row(set, sum), row(set, term))
			s.Vxor(w, r, row(set, sum))
			if w == x.W512 {
				s.Vprold(r, r, bits)
				continue
			}
			s.VShift(x.VPSRLD, w, tmp, r, 32-bits)
			s.VShift(x.VPSLLD, w, r, r, bits)
			s.Vxor(w, r, tmp)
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
	s.WhileLeft(x.RAX, 1, func() {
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
	s.ReturnInt(x.Imm(int32(sets) * blocks * blockBytes))
}
