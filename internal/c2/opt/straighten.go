package opt

import (
	"slices"

	"dewar/internal/c2/ir"
	"dewar/internal/code"
)

// Straighten turns each branch to a bare trap into a guard, and joins blocks that follow one another.
func Straighten(f *ir.Func) (changed bool) {
	for _, b := range f.Blocks {
		for b.Control != nil && (branchToGuard(f, b) || absorbSuccessor(b)) {
			changed = true
		}
	}
	if changed {
		f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return b.Control == nil })
		f.ResolveAll()
		f.Analyse()
	}
	return changed
}

func branchToGuard(f *ir.Func, b *ir.Block) bool {
	if b.Control.Op != ir.If {
		return false
	}
	for side, exit := range b.Succs {
		// A range check may be widened, which a branch may not: the state is that of one side.
		if isBareTrap(exit) && exit.Control.Reason != code.TrapRangeCheck {
			guard := b.Control
			guard.Op, guard.State, guard.Reason = ir.Guard, exit.Control.State, exit.Control.Reason
			if side == 0 {
				guard.Cond = guard.Cond.Negate()
			}
			b.Append(guard)
			b.Append(f.NewValue(ir.Jump, ir.Void))
			dropSuccessors(b, b.Succs[1-side])
			return true
		}
	}
	return false
}

func isBareTrap(b *ir.Block) bool { return b.Control.Op == ir.Trap && len(b.Values)+len(b.Phis) == 0 }

func absorbSuccessor(b *ir.Block) bool {
	if b.Control.Op != ir.Jump || len(b.Succs[0].Preds) != 1 {
		return false
	}
	next := b.Succs[0]
	for _, phi := range next.Phis {
		phi.ReplaceWith(phi.Args[0])
	}
	next.MoveTail(0, b)
	return true
}
