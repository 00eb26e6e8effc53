package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// zeroed is an object that was allocated on every path here, and what may have been written to it since.
type zeroed struct {
	object  *ir.Value
	written ir.AliasSet
	// setBelow is the offset after the last element that was stored by a constant index. Those do not count in written.
	setBelow int32
}

// RedundantZeroes drops stores and fills of zero or null where a new object is still zero. Storing a zero keeps it so,
// and therefore a loop that only clears a new array loses its stores.
func RedundantZeroes(f *ir.Func) (changed bool) {
	hasZeroStore := func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, storesZero) }
	if !slices.ContainsFunc(f.Blocks, hasZeroStore) {
		return false
	}
	const remembered = 8
	inLoop, atEnd := writtenInLoops(f, madeNonZero), make([][]zeroed, len(f.Blocks))
	for _, b := range f.Blocks {
		objects := zeroedAtStart(b, atEnd, inLoop[b.ID])
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			switch {
			case v.IsAllocation():
				objects = append(objects[max(0, len(objects)+1-remembered):], zeroed{object: v})
			case storesZero(v):
				isRedundant := slices.ContainsFunc(objects, func(z zeroed) bool { return z.covers(v) })
				changed = changed || isRedundant
				return isRedundant
			case v.Written() != 0:
				for i := range objects {
					objects[i].note(v)
				}
			}
			return false
		})
		atEnd[b.ID] = objects
	}
	return changed
}

// storesZero reports whether v is a plain store or fill of zero bits into fields or elements.
func storesZero(v *ir.Value) bool {
	return (v.Op == ir.Store && v.Args[1].IsConst(0) || v.Op == ir.FillElements && v.Args[3].IsConst(0)) &&
		!v.Access.Ordered && !v.Access.Alias.IsWide() && v.Access.Alias != ir.Immutable
}

func madeNonZero(v *ir.Value) ir.AliasSet {
	if storesZero(v) {
		return 0
	}
	return v.Written()
}

// zeroedAtStart returns what holds on all the ways into a block, of which the back edges may have written inLoop.
func zeroedAtStart(b *ir.Block, atEnd [][]zeroed, inLoop ir.AliasSet) (objects []zeroed) {
	if len(b.Preds) == 0 {
		return nil
	}
	for _, z := range atEnd[b.Preds[0].ID] {
		z.written |= inLoop
		for _, pred := range b.Preds[1:] {
			if pred.ID >= b.ID {
				continue
			}
			others := atEnd[pred.ID]
			if i := slices.IndexFunc(others, func(other zeroed) bool { return other.object == z.object }); i >= 0 {
				z.written, z.setBelow = z.written|others[i].written, max(z.setBelow, others[i].setBelow)
			} else {
				z.written = ir.AllAliases
			}
		}
		if z.written != ir.AllAliases {
			objects = append(objects, z)
		}
	}
	return objects
}

func hasFixedPlace(v *ir.Value) bool { return v.Op == ir.Store && v.Index() == nil }

// covers reports whether all that a store or a fill writes is zero already.
func (z *zeroed) covers(v *ir.Value) bool {
	return v.Args[0] == z.object && z.written&v.Written() == 0 && (z.setBelow == 0 || hasFixedPlace(v) && v.Access.Offset >= z.setBelow)
}

// note records a value that writes memory.
func (z *zeroed) note(v *ir.Value) {
	isPlainStore := v.Op == ir.Store && !v.Access.Alias.IsWide()
	switch {
	case isPlainStore && v.Args[0] != z.object && v.Args[0].IsAllocation():
	case isPlainStore && v.Args[0] == z.object && z.object.Op == ir.NewArray && hasFixedPlace(v):
		z.setBelow = max(z.setBelow, v.Access.End())
	default:
		z.written |= v.Written()
	}
}
