package loop

import (
	"cmp"
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// findGroup recognises a loop whose trips each do the same to a few neighbouring elements, as when it was unrolled by
// hand. It keeps the accesses for the first of those, which the vector code then makes for all.
func (b *vectorBody) findGroup() bool {
	work := slices.DeleteFunc(b.work(), func(v *ir.Value) bool { return v.Op.IsPure() })
	stores := slices.DeleteFunc(slices.Clone(work), func(v *ir.Value) bool { return v.Op != ir.Store })
	b.group = int64(len(stores))
	if b.group < 2 || !b.onlyCounts() || slices.ContainsFunc(work, func(v *ir.Value) bool { return !isPrimitiveAccess(v) || isRaw(v) || b.elementStride(v) != b.group }) {
		return false
	}
	first := slices.MinFunc(stores, func(x, y *ir.Value) int {
		_, xOffset := splitConstant(x.Index())
		_, yOffset := splitConstant(y.Index())
		return cmp.Compare(xOffset, yOffset)
	})
	m := groupMatch{body: b, steps: largestBody * 4}
	for m.distance = 1; m.distance < b.group; m.distance++ {
		if !slices.ContainsFunc(stores, func(v *ir.Value) bool { return m.isAway(first, v) && m.repeats(first.Args[1], v.Args[1]) }) {
			return false
		}
	}
	for _, v := range work {
		if slices.Contains(m.loads, v) {
			b.addAccess(v)
		}
	}
	b.addAccess(first)
	return true
}

// groupMatch compares what is done to the first element of a group with what is done to one some distance on.
type groupMatch struct {
	body     *vectorBody
	distance int64
	steps    int // left to take
	loads    []*ir.Value
}

func (m *groupMatch) isAway(x, y *ir.Value) bool {
	distance, isConstant := indexDistance(x, y)
	return isConstant && distance == m.distance && x.Args[0] == y.Args[0] && x.Access == y.Access
}

func (m *groupMatch) repeats(x, y *ir.Value) bool {
	switch m.steps--; {
	case m.body.isInvariant(x) || m.body.isInvariant(y):
		return x == y
	case m.steps < 0 || x.Op != y.Op || x.Kind != y.Kind || x.Aux != y.Aux || x.Cond != y.Cond || x.Type != y.Type:
		return false
	case x.Op == ir.Load:
		m.loads = append(m.loads, x)
		return m.isAway(x, y)
	}
	return x.Op.IsPure() && (slices.EqualFunc(x.Args, y.Args, m.repeats) ||
		x.Op.Has(ir.Commutes) && m.repeats(x.Args[0], y.Args[1]) && m.repeats(x.Args[1], y.Args[0]))
}

// requireInStep checks that each element which the loop stores is loaded, if at all, only to compute itself.
// The order within a group, and between groups, then does not matter.
func (b *vectorBody) requireInStep() {
	store := b.accesses[len(b.accesses)-1]
	for _, load := range b.accesses[:len(b.accesses)-1] {
		if load.Access.Alias != store.Access.Alias {
			continue
		}
		distance := b.F.Int(1)
		if sameElements(load, store) {
			distance = b.tripsBetween(load, store, 1)
		}
		b.require(fold.Is(b.Select(fold.Is(load.Args[0], ir.Eq, store.Args[0]), distance, b.F.Int(0)), ir.Eq, b.F.Int(0)), unlikely)
	}
}
