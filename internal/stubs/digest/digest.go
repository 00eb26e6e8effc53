// Package digest has the compression functions of MD5, SHA-1, SHA-256 and SHA-512.
package digest

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.MD5:
		s.digest(s.md5)
	case intrinsic.SHA1:
		s.digest(s.sha1)
	case intrinsic.SHA256:
		s.digest(s.sha256)
	case intrinsic.SHA512:
		s.digest(s.sha512)
	default:
		return false
	}
	return true
}

// A compression function finds two addresses in these registers.
const digestState, digestBlock = x.RDI, x.RSI

// digest is (digest, bytes, offset): it adds one block, whose range the caller has checked, to the digest's state (FIPS 180-4).
func (s generator) digest(compress func()) {
	s.Mov(x.W32, digestState, macro.Field(stub.Arg0, int32(s.FieldOffset(s.Class, "state"))))
	shift := uint8(2)
	if s.Op == intrinsic.SHA512 {
		shift = 3
	}
	s.Lea(x.W64, digestState, s.Element(digestState, x.Imm(0), shift, x.NoReg))
	s.Mov(x.W32, stub.Arg2, stub.Arg2)
	s.ElementAddress(digestBlock, stub.Arg1, stub.Arg2, x.W8)
	compress()
	s.Ret()
}
