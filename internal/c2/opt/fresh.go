package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// FreshStores drops the barriers of stores into the object that was allocated last, until the next safepoint.
func FreshStores(f *ir.Func) (changed bool) {
	freshAtEnd := make([]*ir.Value, len(f.Blocks))
	for _, b := range f.Blocks {
		var fresh *ir.Value
		if len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return freshAtEnd[pred.ID] != freshAtEnd[b.Preds[0].ID] }) {
			fresh = freshAtEnd[b.Preds[0].ID]
		}
		for _, v := range b.Values {
			switch {
			case v.IsAllocation():
				fresh = v
			case v.Op.Has(ir.Stops):
				fresh = nil
			case v.Op == ir.Store && v.Args[0] == fresh, v.Op == ir.CopyElements && v.Args[2] == fresh:
				v.Access.NoBarrier = true
			}
		}
		freshAtEnd[b.ID] = fresh
	}
	return false
}
