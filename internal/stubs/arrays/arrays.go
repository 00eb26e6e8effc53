// Package arrays has the stubs that copy, fill, compare and hash arrays.
package arrays

import (
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.ArrayCopy:
		s.arrayCopy()
	case intrinsic.FillArray:
		s.fillArray()
	case intrinsic.ArraysEqual:
		s.arraysEqual()
	case intrinsic.Mismatch:
		s.mismatch()
	case intrinsic.HashArray:
		s.hashArray()
	default:
		return false
	}
	return true
}
