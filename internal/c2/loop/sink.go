package loop

import (
	"slices"

	"dewar/internal/c2/ir"
	"dewar/internal/code"
)

// SinkCounters computes a sum such as i+3 where a loop is left, if the loop itself has no use for it. Unrolling makes
// many of those. A guard that needs one becomes a branch, so this must come after the last simplification.
func SinkCounters(f *ir.Func) (changed bool) {
	needed := make([]bool, f.ValueCount()) // within its loop
	for _, b := range f.Blocks {
		for v := range b.All() {
			for _, arg := range v.Args {
				needed[arg.ID] = needed[arg.ID] || arg.Block != nil && arg.Block.Loop == b.Loop && b.Loop != nil
			}
		}
	}
	for _, l := range f.Loops {
		if !isCandidate(l) {
			continue
		}
		sinks := func(v *ir.Value) bool {
			return l.Contains(v.Block) && v.HasConst(ir.Add) && !v.Kind.IsFloat() && !needed[v.ID]
		}
		for _, b := range l.Blocks {
			for _, exit := range b.Succs {
				if !l.Contains(exit) && exit.Control.Op == ir.Jump {
					recomputeIn(f, exit, sinks).ApplyAlong(exit)
				}
			}
			for i, v := range slices.Backward(b.Values) {
				if v.Op == ir.Guard && v.Cond.IsComparison() && v.Reason != code.TrapNullCheck && slices.ContainsFunc(slices.Collect(v.State.Values()), sinks) {
					trap := guardToBranch(f, b, i)
					recomputeIn(f, trap, sinks).Apply(trap.Control)
					changed = true
				}
			}
		}
	}
	if changed {
		f.Analyse()
	}
	return changed
}

// recomputeIn returns a renaming that copies the chosen values to the end of a block.
func recomputeIn(f *ir.Func, b *ir.Block, chosen func(*ir.Value) bool) *ir.Renaming {
	copies := map[*ir.Value]*ir.Value{}
	return f.NewRenaming(func(v *ir.Value) *ir.Value {
		if !chosen(v) {
			return v
		}
		if copies[v] == nil {
			copies[v] = b.Append(f.CopyValue(v))
		}
		return copies[v]
	})
}

// guardToBranch ends a block at one of its guards, and returns the block that traps.
func guardToBranch(f *ir.Func, b *ir.Block, at int) (trap *ir.Block) {
	guard, rest := b.Values[at], f.NewBlock(b.Freq)
	b.MoveTail(at+1, rest)
	b.Values, trap = b.Values[:at], f.NewBlock(0)
	leave := trap.Append(f.NewValue(ir.Trap, ir.Void))
	leave.Reason, leave.State = guard.Reason, guard.State
	b.Append(f.NewValue(ir.If, ir.Void, guard.Args...)).Cond = guard.Cond
	b.AddEdge(rest)
	b.AddEdge(trap)
	return trap
}
