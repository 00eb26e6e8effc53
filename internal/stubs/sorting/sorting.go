// Package sorting has the two steps of the library's quicksort that branch unpredictably, done without branches.
// Their arguments start with (array, low, high). The caller has taken NaN and negative zero out of the range.
// They work in Thread.Args.
package sorting

import (
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.SortFew:
		s.sortFew()
	case intrinsic.PartitionInThree, intrinsic.PartitionAround:
		s.partition(s.Op == intrinsic.PartitionInThree)
	default:
		return false
	}
	return true
}
