package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// Selects replaces a branch that only chooses between values, and that is hard to predict, by conditional moves.
func Selects(f *ir.Func) (changed bool) {
	for _, b := range slices.Backward(f.Blocks) {
		if b.Control.Op == ir.If && branchToSelects(f, b) {
			changed = true
		}
	}
	if changed {
		f.Analyse()
	}
	return changed
}

// isCheapArm reports whether a side of a branch may as well run always.
func isCheapArm(b *ir.Block) bool {
	const mostValues = 2
	isCostly := func(v *ir.Value) bool {
		return v.Kind.IsFloat() || (!v.Op.IsPure() || v.Op.Has(ir.Checked)) && !readsNeighbour(v, b.Preds[0])
	}
	return b.Control.Op == ir.Jump && len(b.Phis) == 0 && len(b.Values) <= mostValues && !slices.ContainsFunc(b.Values, isCostly)
}

// readsNeighbour reports whether v loads a field of an object of which a block has loaded one, as in the descent of a tree.
func readsNeighbour(v *ir.Value, before *ir.Block) bool {
	return v.Op == ir.Load && v.Access.Holder != 0 && !v.Access.Ordered && slices.ContainsFunc(before.Values, func(other *ir.Value) bool {
		return other.Op == ir.Load && other.Args[0] == v.Args[0] && other.Access.Holder == v.Access.Holder
	})
}

func branchToSelects(f *ir.Func, b *ir.Block) bool {
	const mostSelects, predictable = 2, 0.12
	yes, no, t := b.Succs[0], b.Succs[1], fold.TestOf(b.Control)
	if !isCheapArm(yes) || !isCheapArm(no) || yes.Succs[0] != no.Succs[0] {
		return false
	}
	join := yes.Succs[0]
	fromYes, fromNo := join.PredIndex(yes), join.PredIndex(no)
	differing := slices.DeleteFunc(slices.Clone(join.Phis), func(phi *ir.Value) bool { return phi.Args[fromYes] == phi.Args[fromNo] })
	for _, phi := range differing {
		isBoolean := phi.Args[fromYes].Op == ir.Const && phi.Args[fromNo].Op == ir.Const && phi.Args[fromYes].Aux^phi.Args[fromNo].Aux == 1
		if phi.Kind.IsFloat() || !t.Cond.IsComparison() || len(differing) > mostSelects ||
			!isBoolean && (phi.Kind == ir.Ref && len(yes.Values)*len(no.Values) == 0 || min(yes.Freq, no.Freq) < predictable*b.Freq) {
			return false
		}
	}
	for _, v := range slices.Concat(yes.Values, no.Values) {
		if v.Op != ir.Load {
			v.Type = ir.AnyOf(v.Kind) // it held on one side only
		}
		b.Append(v)
	}
	for _, phi := range differing {
		choice := b.Append(f.NewValue(ir.Select, phi.Kind, t.X, t.Y, phi.Args[fromYes], phi.Args[fromNo]))
		choice.Cond, phi.Args[fromYes] = t.Cond, choice
	}
	yes.Values, no.Values, yes.Freq = yes.Values[:0], no.Values[:0], b.Freq
	b.Append(f.NewValue(ir.Jump, ir.Void))
	dropSuccessors(b, yes)
	dropSuccessors(no, nil)
	return true
}
