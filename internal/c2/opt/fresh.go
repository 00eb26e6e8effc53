package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// FreshStores simplifies the stores into the object that was allocated last. Until the next safepoint they need no
// barrier, and until something has been stored a zero need not be.
func FreshStores(f *ir.Func) (changed bool) {
	freshAtEnd := make([]*ir.Value, len(f.Blocks))
	for _, b := range f.Blocks {
		var fresh *ir.Value
		if len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return freshAtEnd[pred.ID] != freshAtEnd[b.Preds[0].ID] }) {
			fresh = freshAtEnd[b.Preds[0].ID]
		}
		zeroed := ir.AliasSet(0) // the memory that has not been written since the allocation
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			switch {
			case v.Op == ir.New || v.Op == ir.NewArray:
				fresh, zeroed = v, ir.AllAliases
			case v.Op.Has(ir.Stops):
				fresh = nil
			case v.Op == ir.Store && v.Args[0] == fresh && v.Args[1].IsConst(0) && zeroed&v.Written() == v.Written() && v.Written() != 0:
				return true
			case v.Op == ir.Store && v.Args[0] == fresh, v.Op == ir.CopyElements && v.Args[2] == fresh:
				v.Access.NoBarrier = true
			}
			zeroed &^= v.Written()
			return false
		})
		freshAtEnd[b.ID] = fresh
	}
	return false
}
