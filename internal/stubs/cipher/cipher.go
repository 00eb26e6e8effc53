// Package cipher has the stubs of AES and its modes, of ChaCha20, and of the authenticators that go with them.
package cipher

import (
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.CounterMode:
		return s.counterMode()
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt:
		s.aes()
	case intrinsic.ChainEncrypt, intrinsic.ChainDecrypt:
		return s.chainBlocks(s.Op == intrinsic.ChainDecrypt)
	case intrinsic.ChaCha20:
		s.chaCha20()
	case intrinsic.Poly1305:
		s.poly1305()
	case intrinsic.GHASH:
		s.ghash()
	default:
		return false
	}
	return true
}
