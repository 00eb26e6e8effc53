package stub

import (
	"encoding/binary"
	"math/bits"

	x "dewar/internal/asm/amd64"
)

// ConstInts is read-only data that follows the code.
func (a *Assembler) ConstInts(words ...uint32) x.Operand {
	at := a.NewLabel()
	a.OutOfLine(func() {
		a.Align(min(4<<bits.Len(uint(len(words)-1)), int(x.W512)))
		a.Bind(at)
		for _, word := range words {
			a.Data32(x.Imm(int32(word)))
		}
	})
	return x.AtLabel(at)
}

// ConstBytes is a constant of a multiple of four bytes.
func (a *Assembler) ConstBytes(data []byte) x.Operand {
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return a.ConstInts(words...)
}

// ConstLongs is a constant of 64-bit words.
func (a *Assembler) ConstLongs(values ...uint64) x.Operand {
	var words []uint32
	for _, v := range values {
		words = append(words, uint32(v), uint32(v>>32))
	}
	return a.ConstInts(words...)
}

// ReversedBytes is the order for VPSHUFB that turns 16 bytes round.
func (a *Assembler) ReversedBytes() x.Operand {
	return a.ConstBytes(x.ReversingOrder(x.W128, x.W128))
}

// BigEndianInts is the order for VPSHUFB that turns each int round.
func (a *Assembler) BigEndianInts() x.Operand {
	return a.ConstBytes(x.ReversingOrder(x.W128, x.W32))
}
