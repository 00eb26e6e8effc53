// Package bigint has the stubs of BigInteger's products.
//
// A magnitude is an int[] with the most significant int first. The stubs walk it backwards from its end,
// and take two ints at a time as one 64-bit limb. Their callers have checked the lengths.
package bigint

import (
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.BigMultiply, intrinsic.BigSquare:
		s.bigMultiply()
	case intrinsic.MontgomeryMultiply, intrinsic.MontgomerySquare:
		s.montgomery()
	default:
		return false
	}
	return true
}
