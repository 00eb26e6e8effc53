package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/classfile"
)

// Checksum methods take (crc, array or long address, offset, length or end), with a range that the caller has checked.
const crc, crcData, crcLeft = x.RDI, x.RSI, x.RDX

func (s *stub) checksumRange(hasEnd bool) {
	offset, length := arg2, arg3
	if s.Kind == classfile.Long {
		offset, length = arg3, arg4
	}
	if hasEnd {
		s.Sub(x.W32, length, offset)
	}
	s.Mov(x.W32, offset, offset)
	if s.Kind == classfile.Long {
		s.Add(x.W64, crcData, offset)
	} else {
		s.elementAddress(crcData, arg1, offset, x.W8)
	}
	s.Mov(x.W32, crcLeft, length)
}

// consume runs step on each n bytes that are left.
func (s *stub) consume(n int32, step func()) {
	done := s.NewLabel()
	s.branch(x.W32, crcLeft, x.Less, x.Imm(n), done)
	next := s.Here()
	step()
	s.skip(n)
	s.branch(x.W32, crcLeft, x.GreaterEqual, x.Imm(n), next)
	s.Bind(done)
}

func (s *stub) skip(n int32) {
	s.Add(x.W64, crcData, x.Imm(n))
	s.Sub(x.W32, crcLeft, x.Imm(n))
}

func (s *stub) crc32c() {
	s.checksumRange(true)
	for _, w := range [...]x.Width{x.W64, x.W8} {
		s.consume(int32(w), func() { s.Crc32c(w, crc, x.At(crcData, 0)) })
	}
	s.returnInt(crc)
}

// timesX multiplies a polynomial by x^n modulo CRC-32's. The highest bit is the coefficient of x^0.
func timesX(p uint32, n int) uint32 {
	const polynomial = 0xedb88320
	for range n {
		p = p>>1 ^ polynomial&-(p&1)
	}
	return p
}

// crc32 folds long data into 16 bytes with the same remainder: a carry-less product with x^n moves a piece of
// the message n bits on, where it is added to the piece that is there. A table does the rest, byte by byte.
func (s *stub) crc32() {
	const table, piece = x.R10, int32(x.W128)
	remainders := make([]uint32, 256)
	for i := range remainders {
		remainders[i] = timesX(uint32(i), 8)
	}
	addByte := func(b x.Operand) {
		s.Xor(x.W8, crc, b)
		s.Movzx(x.W8, x.RAX, crc)
		s.Shr(x.W32, crc, 8)
		s.Xor(x.W32, crc, x.Indexed(table, x.RAX, 4, 0))
	}
	s.Lea(x.W64, table, s.constant(remainders...))
	s.Not(x.W32, crc)
	if s.Kind == classfile.Int {
		addByte(arg1)
	} else {
		short := s.NewLabel()
		s.checksumRange(false)
		s.branch(x.W32, crcLeft, x.Less, x.Imm(unrolled*piece), short)
		s.foldCRC()
		s.Clear(crc)
		for range 2 {
			s.Fmov(x.W64, x.RCX, x.X0)
			s.VShift(x.VPSRLDQ, x.W128, x.X0, x.X0, 8)
			for range 8 {
				addByte(x.RCX)
				s.Shr(x.W64, x.RCX, 8)
			}
		}
		s.Bind(short)
		s.consume(1, func() { addByte(x.At(crcData, 0)) })
	}
	s.Not(x.W32, crc)
	s.returnInt(crc)
}

// foldCRC leaves its 16 bytes in xmm0.
func (s *stub) foldCRC() {
	const piece, factors, product = int32(x.W128), x.X4, x.X5
	distance := func(bytes int32) {
		const one = 1 << 31
		low, high := timesX(one, int(bytes)*8+32), timesX(one, int(bytes)*8-32)
		s.Vmovdqu(x.W128, factors, s.constant(low<<1, low>>31, high<<1, high>>31))
	}
	fold := func(sum x.Reg, onto x.Operand) {
		s.Vpclmulqdq(x.W128, product, sum, factors, 0x00)
		s.Vpclmulqdq(x.W128, sum, sum, factors, 0x11)
		s.V(x.VPXOR, x.W128, product, product, onto)
		s.V(x.VPXOR, x.W128, sum, sum, product)
	}
	s.load(x.W128, x.X0, x.At(crcData, 0), unrolled)
	s.skip(unrolled * piece)
	s.Fmov(x.W32, product, crc)
	s.V(x.VPXOR, x.W128, x.X0, x.X0, product)
	distance(unrolled * piece)
	s.consume(unrolled*piece, func() {
		for i := range int32(unrolled) {
			fold(x.X0+x.Reg(i), x.At(crcData, i*piece))
		}
	})
	distance(piece)
	for r := x.X1; r < x.X0+unrolled; r++ {
		fold(x.X0, r)
	}
	s.consume(piece, func() { fold(x.X0, x.At(crcData, 0)) })
}
