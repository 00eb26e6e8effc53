package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// Reassociate shortens the chains of operations that each trip of a loop must wait for. In (sum + a) + b, where only
// sum comes from the last trip, a + b is computed first. No simplification may follow, as it would not keep the order.
func Reassociate(f *ir.Func) (changed bool) {
	if len(f.Loops) == 0 {
		return false
	}
	f.CountUses()
	waits := make([]bool, f.ValueCount())
	for _, b := range f.Blocks {
		if b.Loop == nil {
			continue
		}
		isLate := func(v *ir.Value) bool { return waits[v.ID] && b.Loop.Contains(v.Block) }
		for _, phi := range b.Phis {
			waits[phi.ID] = b.IsLoopHeader() && !phi.IsCounter() || slices.ContainsFunc(phi.Args, isLate)
		}
		for i, v := range b.Values {
			if inner := regroup(v, isLate); inner != nil {
				at := slices.Index(b.Values, inner)
				copy(b.Values[at:], b.Values[at+1:i])
				b.Values[i-1], waits[inner.ID] = inner, false
			}
			waits[v.ID] = slices.ContainsFunc(v.Args, isLate)
		}
	}
	return false
}

// regroup turns (late op a) op b into late op (a op b), and returns the inner value, which must then come just before v.
func regroup(v *ir.Value, isLate func(*ir.Value) bool) (inner *ir.Value) {
	if v.Kind.IsFloat() || v.Op != ir.Add && v.Op != ir.Mul && v.Op != ir.And && v.Op != ir.Or && v.Op != ir.Xor {
		return nil
	}
	lateAndEarly := func(v *ir.Value) (late, early *ir.Value) {
		if late, early = v.Args[0], v.Args[1]; isLate(early) {
			return early, late
		}
		return late, early
	}
	inner, b := lateAndEarly(v)
	if !isLate(inner) || isLate(b) || inner.Op != v.Op || inner.Uses != 1 || inner.Block != v.Block {
		return nil
	}
	late, a := lateAndEarly(inner)
	if isLate(a) {
		return nil
	}
	if a.Op.IsConstant() {
		a, b = b, a
	}
	inner.Args[0], inner.Args[1], inner.Type = a, b, ir.AnyOf(v.Kind)
	v.Args[0], v.Args[1] = late, inner
	return inner
}
