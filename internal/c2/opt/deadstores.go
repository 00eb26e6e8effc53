package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// DeadStores removes a store that another overwrites before anything can read it or leave the code.
func DeadStores(f *ir.Func) (changed bool) {
	const remembered = 8
	later := make([]*ir.Value, 0, remembered)
	for _, b := range f.Blocks {
		later = later[:0]
		for _, v := range slices.Backward(b.Values) {
			switch {
			case v.State != nil || v.Op.Has(ir.Clobbers) || v.Access.Ordered:
				later = later[:0]
			case v.Op.Has(ir.Reads):
				later = slices.DeleteFunc(later, func(store *ir.Value) bool { return store.Written()&v.Access.Alias.Set() != 0 })
			case v.Op != ir.Store || v.Access.Alias == ir.Immutable:
			case slices.ContainsFunc(later, func(store *ir.Value) bool { return fold.SamePlace(store, v) }):
				v.Op = ir.Invalid
			case publishes(v):
				later = append(later[:0], v)
			case len(later) < remembered:
				later = append(later, v)
			}
		}
		drop(b, ir.Invalid)
	}
	return false
}

// publishes reports whether a value may show an object to other threads. What they reach through its final fields must
// have been written by then (JLS 17.5).
func publishes(v *ir.Value) bool {
	return v.Op == ir.Store && v.Args[1].Kind == ir.Ref && !v.Args[1].IsNull()
}
