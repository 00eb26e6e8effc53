package text

import (
	"bytes"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

// Both directions take (coder, source, from, to, target, offset, isURL...), and handle whole groups of three bytes
// and four letters (RFC 4648).
const (
	base64In, base64Out, base64Groups = x.RSI, x.RDI, x.RCX
	base64Table                       = x.R10

	commonLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
)

// base64 stops at the last group that fits the target, or after a slice: the decoder's caller then comes back for more.
func (s generator) base64(inBytes, outBytes int, code func(alphabet string)) {
	const room = x.R11
	divide := func(r x.Reg, by int) {
		s.MovConst(x.RAX, int64((1<<33+by-1)/by))
		s.Imul(x.W64, r, x.RAX)
		s.Shr(x.W64, r, 33)
	}
	if s.Op == intrinsic.EncodeBase64 {
		s.CheckShortRange(stub.Arg2, stub.Arg3)
	}
	s.Mov(x.W32, stub.Arg2, stub.Arg2)
	s.Mov(x.W32, stub.Arg5, stub.Arg5)
	s.Sub(x.W32, base64Groups, stub.Arg2)
	s.Mov(x.W32, room, macro.LengthOf(stub.Arg4))
	s.Sub(x.W32, room, stub.Arg5)
	divide(base64Groups, inBytes)
	divide(room, outBytes)
	s.Limit(base64Groups, room)
	s.Mov(x.W32, room, x.Imm(s.SliceLength()/int32(inBytes)))
	s.Limit(base64Groups, room)
	s.ElementAddress(base64In, stub.Arg1, stub.Arg2, x.W8)
	s.ElementAddress(base64Out, stub.Arg4, stub.Arg5, x.W8)
	url := s.NewLabel()
	s.Branch(x.W8, macro.Arg(abi.RegisterArgs), x.NotEqual, x.Imm(0), url)
	code(commonLetters + "+/")
	s.Bind(url)
	code(commonLetters + "-_")
}

func (s generator) eachGroups(n, inBytes, outBytes int32, step func()) {
	s.WhileLeft(base64Groups, n, func() {
		step()
		s.Add(x.W64, base64In, x.Imm(n*inBytes))
		s.Add(x.W64, base64Out, x.Imm(n*outBytes))
	})
}

const vectorGroups = stub.VectorBytes / 4

func (s generator) encodeBase64(alphabet string) {
	const w, data, part = x.W256, x.X0, x.X1
	const order, oddFields, oddShifts, evenFields, evenShifts, lastLower, lastUpper, distances = x.X2, x.X3, x.X4, x.X5, x.X6, x.X7, x.X8, x.X9
	// A value's class is 0 for a capital, 1 for a small letter, and one more for each value after those.
	fromValue := make([]byte, 16)
	for value, letter := range []byte(alphabet) {
		fromValue[max(value-51, 0)+min(value/26, 1)] = letter - byte(value)
	}
	s.IfLeft(base64Groups, vectorGroups, func() {
		s.Spread(w, order, s.ConstBytes([]byte{1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10}))
		s.SpreadInt(w, evenFields, 63<<10|63<<6<<16)
		s.SpreadInt(w, evenShifts, 1<<(16-10)|1<<(16-6)<<16)
		s.SpreadInt(w, oddFields, 63<<4|63<<16)
		s.SpreadInt(w, oddShifts, 1<<4|1<<8<<16)
		s.SpreadInt(w, lastLower, 51*0x01010101)
		s.SpreadInt(w, lastUpper, 25*0x01010101)
		s.Spread(w, distances, s.ConstBytes(fromValue))
		s.eachGroups(vectorGroups, 3, 4, func() {
			const class = x.X10
			s.Vmovdqu(x.W128, data, x.At(base64In, 0))
			s.Vinserti128(data, data, x.At(base64In, 12), 1)
			s.V(x.VPSHUFB, w, data, data, order)
			s.V(x.VPAND, w, part, data, evenFields) // multiplying moves each field of six bits into a byte
			s.V(x.VPMULHUW, w, part, part, evenShifts)
			s.V(x.VPAND, w, data, data, oddFields)
			s.V(x.VPMULLW, w, data, data, oddShifts)
			s.V(x.VPOR, w, data, data, part)
			s.V(x.VPSUBUSB, w, class, data, lastLower)
			s.V(x.VPCMPGTB, w, part, data, lastUpper)
			s.V(x.VPSUBB, w, class, class, part)
			s.V(x.VPSHUFB, w, part, distances, class)
			s.V(x.VPADDB, w, data, data, part)
			s.Vmovdqu(w, x.At(base64Out, 0), data)
		})
		s.Vzeroupper()
	})
	s.Lea(x.W64, base64Table, s.ConstBytes([]byte(alphabet)))
	s.eachGroups(1, 3, 4, func() {
		s.Movbe(x.W32, x.RDX, x.At(base64In, 0))
		for i := range int32(4) {
			s.Rorx(x.W32, x.RAX, x.RDX, 26-6*int(i))
			s.And(x.W32, x.RAX, x.Imm(63))
			s.Movzx(x.W8, x.RAX, x.Indexed(base64Table, x.RAX, 1, 0))
			s.Mov(x.W8, x.At(base64Out, i), x.RAX)
		}
	})
	s.Ret()
}

// decodeBase64 stops at a group with anything but letters, and returns how many bytes it wrote.
func (s generator) decodeBase64(alphabet string) {
	const start = x.R8
	values := bytes.Repeat([]byte{0xff}, 256)
	for value, letter := range []byte(alphabet) {
		values[letter] = byte(value)
	}
	done := s.NewLabel()
	s.Mov(x.W64, start, base64Out)
	s.IfLeft(base64Groups, vectorGroups, func() { s.decodeVectors(alphabet) })
	s.Lea(x.W64, base64Table, s.ConstBytes(values))
	s.eachGroups(1, 4, 3, func() {
		s.Clear(x.RDX)
		for i := range int32(4) {
			s.Movzx(x.W8, x.RAX, x.At(base64In, i))
			s.Movsx(x.W32, x.W8, x.RAX, x.Indexed(base64Table, x.RAX, 1, 0))
			s.Shl(x.W32, x.RDX, 6)
			s.Or(x.W32, x.RDX, x.RAX)
		}
		s.Jcc(x.Sign, done)
		for i := int32(2); i >= 0; i-- {
			s.Mov(x.W8, x.At(base64Out, i), x.RDX)
			s.Shr(x.W32, x.RDX, 8)
		}
	})
	s.Bind(done)
	s.Sub(x.W64, base64Out, start)
	s.ReturnInt(base64Out)
}

// decodeVectors sees a byte as a row, its high half, and a column. All letters of a row are equally far from their
// values, except the alphabet's last, which borrows the empty row 0.
func (s generator) decodeVectors(alphabet string) {
	const w, data, row, part, rowBit = x.W256, x.X0, x.X1, x.X2, x.X3
	const halves, rowsOfColumn, bitOfRow, zero, last, distances, pairs, quads, order, packed = x.X4, x.X5, x.X6, x.X7, x.X8, x.X9, x.X10, x.X11, x.X12, x.X13
	rows, toValue := make([]byte, 16), make([]byte, 16)
	for value, letter := range []byte(alphabet) {
		rows[letter&15] |= 1 << (letter >> 4)
		if value < 63 {
			toValue[letter>>4] = byte(value) - letter
		}
	}
	toValue[0] = 63 - alphabet[63]
	s.SpreadInt(w, halves, 15*0x01010101)
	s.Spread(w, rowsOfColumn, s.ConstBytes(rows))
	s.Spread(w, bitOfRow, s.ConstLongs(0x8040201008040201, 0))
	s.Clear(zero)
	s.SpreadInt(w, last, uint32(alphabet[63])*0x01010101)
	s.Spread(w, distances, s.ConstBytes(toValue))
	s.SpreadInt(w, pairs, (1<<6|1<<8)*0x00010001)
	s.SpreadInt(w, quads, 1<<12|1<<16)
	s.Spread(w, order, s.ConstBytes([]byte{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0}))
	s.Vmovdqu(w, packed, s.ConstInts(0, 1, 2, 4, 5, 6, 0, 0))
	stop := s.NewLabel()
	s.eachGroups(vectorGroups, 4, 3, func() {
		s.Vmovdqu(w, data, x.At(base64In, 0))
		s.VShift(x.VPSRLD, w, row, data, 4)
		s.V(x.VPAND, w, row, row, halves)
		s.V(x.VPSHUFB, w, part, rowsOfColumn, data) // zero for a byte above 127
		s.V(x.VPSHUFB, w, rowBit, bitOfRow, row)
		s.V(x.VPAND, w, part, part, rowBit)
		s.V(x.VPCMPEQB, w, part, part, zero)
		s.VUnary(x.VPTEST, w, part, part)
		s.Jcc(x.NotZero, stop)
		s.V(x.VPCMPEQB, w, part, data, last)
		s.V(x.VPANDN, w, row, part, row)
		s.V(x.VPSHUFB, w, part, distances, row)
		s.V(x.VPADDB, w, data, data, part)
		s.V(x.VPMADDUBSW, w, data, data, pairs)
		s.V(x.VPMADDWD, w, data, data, quads)
		s.V(x.VPSHUFB, w, data, data, order)
		s.V(x.VPERMD, w, data, packed, data)
		s.Vmovdqu(x.W128, x.At(base64Out, 0), data)
		s.Vextracti128(data, data, 1)
		s.Fmov(x.W64, x.At(base64Out, 16), data)
	})
	s.Bind(stop)
	s.Vzeroupper()
}
