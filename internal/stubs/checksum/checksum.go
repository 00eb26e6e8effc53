// Package checksum has the stubs of CRC-32, CRC-32C and Adler-32.
package checksum

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.CRC32:
		s.crc32()
	case intrinsic.CRC32C:
		s.crc32c()
	case intrinsic.Adler32:
		s.adler32()
	default:
		return false
	}
	return true
}

// Checksum methods take (sum so far, array or long address, offset, length or end), with a range that the caller has checked.
const running, input, remaining = x.RDI, x.RSI, x.RDX

func (s generator) checksumRange(hasEnd bool) {
	offset, length := stub.Arg2, stub.Arg3
	if s.Kind == classfile.Long {
		offset, length = stub.Arg3, stub.Arg4
	}
	if hasEnd {
		s.CheckShortRange(offset, length)
		s.Sub(x.W32, length, offset)
	} else {
		s.CheckShort(length)
	}
	s.Mov(x.W32, offset, offset)
	if s.Kind == classfile.Long {
		s.Add(x.W64, input, offset)
	} else {
		s.ElementAddress(input, stub.Arg1, offset, x.W8)
	}
	s.Mov(x.W32, remaining, length)
}

// consume runs step on each n bytes that are left.
func (s generator) consume(n int32, step func()) {
	s.WhileLeft(remaining, n, func() {
		step()
		s.Add(x.W64, input, x.Imm(n))
	})
}
