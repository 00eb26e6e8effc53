package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// DeadCode removes the values that nothing needs.
func DeadCode(f *ir.Func) (changed bool) {
	live, seen := make([]bool, f.ValueCount()), make([]bool, f.StateCount())
	var work []*ir.Value
	need := func(v *ir.Value) {
		if !live[v.ID] && v.Block != nil {
			live[v.ID], work = true, append(work, v)
		}
	}
	needState := func(s *ir.State) {
		for ; s != nil && !seen[s.ID]; s = s.Caller {
			seen[s.ID] = true
			for place := range s.Own() {
				need(*place)
			}
		}
	}
	for _, b := range f.Blocks {
		for v := range b.All() {
			if v.IsPinned() {
				need(v)
			}
		}
		for len(work) > 0 {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			for _, arg := range v.Args {
				need(arg)
			}
			if v.State != nil {
				needState(v.State)
				needState(v.State.Redo)
			}
		}
	}
	isDead := func(v *ir.Value) bool { return !live[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, isDead), slices.DeleteFunc(b.Values, isDead)
	}
	return false
}

// DropLoopEntries ends the time in which guards can move out of loops.
func DropLoopEntries(f *ir.Func) (changed bool) { return dropAll(f, ir.LoopEntry) }

// DropCheckpoints ends the time in which allocations can move.
func DropCheckpoints(f *ir.Func) (changed bool) { return dropAll(f, ir.Checkpoint) }

func dropAll(f *ir.Func, op ir.Op) (changed bool) {
	for _, b := range f.Blocks {
		changed = drop(b, op) || changed
	}
	return changed
}

// drop removes the values of an operation from a block. Passes mark those that are to go as Invalid.
func drop(b *ir.Block, op ir.Op) (changed bool) {
	before := len(b.Values)
	b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == op })
	return len(b.Values) < before
}
