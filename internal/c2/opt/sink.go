package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// Sink moves each pure value down to the least frequent block on the way to its uses. It is the second half of global
// code motion: Simplify has moved values up, which only gains where they leave a loop.
func Sink(f *ir.Func) (changed bool) {
	if len(f.Blocks) == 1 {
		return false
	}
	latest, stateLatest := make([]*ir.Block, f.ValueCount()), make([]*ir.Block, f.StateCount())
	use := func(v *ir.Value, in *ir.Block) {
		if at := &latest[v.ID]; *at == nil {
			*at = in
		} else if v.Op.IsPure() {
			*at = ir.CommonDominator(*at, in)
		}
	}
	useState := func(s *ir.State, in *ir.Block) {
		for ; s != nil && (stateLatest[s.ID] == nil || !stateLatest[s.ID].Dominates(in)); s = s.Caller {
			stateLatest[s.ID] = in
			for place := range s.Own() {
				use(*place, in)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				use(arg, b.Preds[i])
			}
		}
	}
	visit := func(v *ir.Value) {
		for _, arg := range v.Args {
			use(arg, v.Block)
		}
		if v.State != nil {
			useState(v.State, v.Block)
			useState(v.State.Redo, v.Block)
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		visit(b.Control)
		for _, v := range slices.Backward(b.Values) {
			if to := coldestPlace(v, latest[v.ID]); to != b {
				v.Block, to.Values = to, slices.Insert(to.Values, 0, v)
			}
			visit(v)
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
	return false
}

// coldestPlace searches the dominators from the latest block that can hold a value up to the one that does.
// It passes over other loops, which would keep the operands alive on every trip.
func coldestPlace(v *ir.Value, latest *ir.Block) *ir.Block {
	const mostBlocks = 32 // keeps compile time linear
	home, best := v.Block, v.Block
	if latest == nil || !v.Op.IsPure() {
		return home
	}
	limit := home.Freq * worthSinking(v)
	for b, left := latest, mostBlocks; b != home && left > 0; left-- {
		if b.Loop != nil && !b.Loop.Contains(home) {
			b = b.Loop.Preheader()
			continue
		}
		if b.Freq < limit {
			best, limit = b, b.Freq
		}
		b = b.Idom
	}
	return best
}

// worthSinking is the share of its present runs below which a value gains by moving. That is less if it has several
// variable operands, which each stay in a register for longer.
func worthSinking(v *ir.Value) float64 {
	const colder, farColder = 0.6, 0.1
	if len(v.Args) == 1 || len(v.Args) == 2 && v.Args[1].Op.IsConstant() || v.Op.Has(ir.Checked) {
		return colder
	}
	return farColder
}
