package checksum

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/classfile"
	"dewar/internal/stubs/stub"
)

const crc = running

// A polynomial is a CRC's divisor without its x^32. The highest bit is the coefficient of x^0.
type polynomial uint32

const (
	ieee       polynomial = 0xedb88320
	castagnoli polynomial = 0x82f63b78
)

// timesX multiplies by x^n modulo p.
func (p polynomial) timesX(value uint32, n int) uint32 {
	for range n {
		value = value>>1 ^ uint32(p)&-(value&1)
	}
	return value
}

// withInverse returns the whole divisor, and its carry-less inverse modulo 2^64.
func (p polynomial) withInverse() (divisor, inverse uint64) {
	divisor = uint64(p)<<1 | 1
	for bit, rest := 0, uint64(1); bit < 64; bit++ {
		if rest>>bit&1 != 0 {
			inverse, rest = inverse|1<<bit, rest^divisor<<bit
		}
	}
	return divisor, inverse
}

// crc32c has an instruction for eight bytes, which only wide folding beats.
func (s generator) crc32c() {
	const worthFolding = 256
	s.checksumRange(true)
	s.IfLeft(remaining, worthFolding, func() { s.foldCRC(castagnoli, func() { s.Crc32c(x.W64, crc, x.RAX) }) })
	s.consume(8, func() { s.Crc32c(x.W64, crc, x.At(input, 0)) })
	s.consume(1, func() { s.Crc32c(x.W8, crc, x.At(input, 0)) })
	s.ReturnInt(crc)
}

func (s generator) crc32() {
	const table, divisor = x.R10, x.X7
	remainders := make([]uint32, 256)
	for i := range remainders {
		remainders[i] = ieee.timesX(uint32(i), 8)
	}
	addByte := func(b x.Operand) {
		s.Xor(x.W8, crc, b)
		s.Movzx(x.W8, x.RAX, crc)
		s.Shr(x.W32, crc, 8)
		s.Xor(x.W32, crc, x.Indexed(table, x.RAX, 4, 0))
	}
	// add takes 4 or 8 bytes in rax. It adds the multiple of the divisor that clears them, and keeps what comes after.
	add := func(w x.Width) {
		s.Xor(w, x.RAX, crc)
		if w == x.W32 {
			s.Shl(x.W64, x.RAX, 32)
		}
		s.Fmov(x.W64, x.X1, x.RAX)
		s.Vpclmulqdq(x.W128, x.X1, x.X1, divisor, 0x10)
		s.Vpclmulqdq(x.W128, x.X1, x.X1, divisor, 0x00)
		s.VShift(x.VPSRLDQ, x.W128, x.X1, x.X1, 8)
		s.Fmov(x.W32, crc, x.X1)
	}
	s.Lea(x.W64, table, s.ConstInts(remainders...))
	if s.Kind == classfile.Int {
		s.Not(x.W32, crc)
		addByte(stub.Arg1)
	} else {
		s.checksumRange(false)
		s.Not(x.W32, crc)
		s.Vmovdqu(x.W128, divisor, s.ConstLongs(ieee.withInverse()))
		s.IfLeft(remaining, 2*int32(x.W128), func() { s.foldCRC(ieee, func() { add(x.W64) }) })
		for _, w := range [...]x.Width{x.W64, x.W32} {
			s.consume(int32(w), func() {
				s.Mov(w, x.RAX, x.At(input, 0))
				add(w)
			})
		}
		s.consume(1, func() { addByte(x.At(input, 0)) })
	}
	s.Not(x.W32, crc)
	s.ReturnInt(crc)
}

// foldCRC folds long data into 16 bytes with the same remainder, which addEight takes from rax: a carry-less product
// with x^n moves a piece of the message n bits on, where it is added to the piece that is there.
func (s generator) foldCRC(p polynomial, addEight func()) {
	const piece, factors, product = int32(x.W128), x.X4, x.X5
	distance := func(w x.Width, bytes int32) {
		const one = 1 << 31
		s.Spread(w, factors, s.ConstLongs(uint64(p.timesX(one, int(bytes)*8+32))<<1, uint64(p.timesX(one, int(bytes)*8-32))<<1))
	}
	fold := func(w x.Width, sum x.Reg, onto x.Operand) {
		s.Vpclmulqdq(w, product, sum, factors, 0x00)
		s.Vpclmulqdq(w, sum, sum, factors, 0x11)
		s.Vxor(w, product, onto)
		s.Vxor(w, sum, product)
	}
	start := func(w x.Width, vectors int32) {
		s.LoadAll(w, x.X0, x.At(input, 0), vectors)
		s.Add(x.W64, input, x.Imm(vectors*int32(w)))
		s.Sub(x.W32, remaining, x.Imm(vectors*int32(w)))
		s.Fmov(x.W32, product, crc)
		s.Vxor(w, x.X0, product)
	}
	w, folded := s.WidestCipher(), s.NewLabel()
	s.IfLeft(remaining, stub.Unrolled*int32(w), func() {
		start(w, stub.Unrolled)
		distance(w, stub.Unrolled*int32(w))
		s.consume(stub.Unrolled*int32(w), func() {
			for i := range int32(stub.Unrolled) {
				fold(w, x.X0+x.Reg(i), x.At(input, i*int32(w)))
			}
		})
		distance(w, int32(w))
		for r := x.X1; r < x.X0+stub.Unrolled; r++ {
			fold(w, x.X0, r)
		}
		if w == x.W512 {
			s.consume(int32(w), func() { fold(w, x.X0, x.At(input, 0)) })
			s.Vextracti256(x.X1, x.X0, 1)
			distance(x.W256, 2*piece)
			fold(x.W256, x.X0, x.X1)
			s.Vextracti128(x.X1, x.X0, 1)
			s.Vzeroupper()
			distance(x.W128, piece)
			fold(x.W128, x.X0, x.X1)
		}
		s.Jmp(folded)
	})
	start(x.W128, 1)
	distance(x.W128, piece)
	s.Bind(folded)
	s.consume(piece, func() { fold(x.W128, x.X0, x.At(input, 0)) })
	s.Clear(crc)
	for range 2 {
		s.Fmov(x.W64, x.RAX, x.X0)
		s.VShift(x.VPSRLDQ, x.W128, x.X0, x.X0, 8)
		addEight()
	}
}
