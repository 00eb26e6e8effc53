package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// CarryFields keeps a field that an innermost loop both reads and writes in a phi, so that no trip waits for the last
// one's store. The stores stay. Simplify must follow, and may then find that the field is a counter.
func CarryFields(b *fold.Builder) (changed bool) {
	const mostFields, worthTrips = 6, 3
	for _, l := range b.F.Loops {
		if l.Header.Freq < worthTrips*l.Preheader().Freq || !l.IsInnermost() {
			continue
		}
		var loads []*ir.Value
		for _, block := range l.Blocks {
			for _, v := range block.Values {
				isSame := func(other *ir.Value) bool { return fold.SamePlace(v, other) }
				if v.Op == ir.Load && len(loads) < mostFields && 2*block.Freq >= l.Header.Freq && canLoadBefore(l, v) && !slices.ContainsFunc(loads, isSame) {
					loads = append(loads, v)
				}
			}
		}
		for _, load := range loads {
			if isOnlyStoredTo(l, load) {
				carry(b.F, l, load)
				changed = true
			}
		}
	}
	if changed {
		b.F.ResolveAll()
	}
	return changed
}

// canLoadBefore reports whether a load is of a whole field of one object, which is known to have it before the loop.
func canLoadBefore(l *ir.Loop, v *ir.Value) bool {
	base, access := v.Args[0], v.Access
	switch {
	case access.Ordered || access.Alias == ir.Immutable || l.Contains(base.Block) || access.Bytes() < 4:
		return false
	case base.Op == ir.ConstStatic:
		return true
	}
	return access.Holder != 0 && (base.Type.NonNull && base.Type.IsSubtypeOf(access.Holder) || readsNeighbour(v, l.Preheader()))
}

// isOnlyStoredTo reports whether the loop changes the place of a load, and only by plain stores to that very place.
func isOnlyStoredTo(l *ir.Loop, load *ir.Value) (stored bool) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch {
			case v.Access.Ordered && fold.SamePlace(v, load):
				return false
			case v.Op == ir.Store && fold.SamePlace(v, load):
				stored = true
			case v.Written()&load.Access.Alias.Set() != 0:
				return false
			}
		}
	}
	return stored
}

func carry(f *ir.Func, l *ir.Loop, load *ir.Value) {
	ends, phis := make([]*ir.Value, len(l.Blocks)), []*ir.Value(nil)
	first := l.Preheader().Append(f.CopyValue(load))
	atEnd := func(b *ir.Block) *ir.Value {
		if !l.Contains(b) {
			return first
		}
		return ends[b.ID-l.Header.ID]
	}
	for i, b := range l.Blocks {
		held := atEnd(b.Preds[0])
		if len(b.Preds) > 1 {
			held = b.Append(f.NewValue(ir.Phi, load.Kind))
			held.Type, phis = load.Type, append(phis, held)
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			switch {
			case v.Op != ir.Load && v.Op != ir.Store || !fold.SamePlace(v, load):
			case v.Op == ir.Store:
				held = v.Args[1]
			default:
				v.ReplaceWith(held)
			}
			return v.IsReplaced()
		})
		ends[i] = held
	}
	for _, phi := range phis {
		for _, pred := range phi.Block.Preds {
			phi.Args = append(phi.Args, atEnd(pred))
		}
	}
}
