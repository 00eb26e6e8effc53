package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// Sink moves a computation down to the block that dominates its uses, if that runs much less often.
// It leaves alone one with several variable operands, which would each stay in a register for longer.
func Sink(f *ir.Func) (changed bool) {
	const colder = 0.6
	if len(f.Blocks) == 1 {
		return false
	}
	latest, stateLatest := make([]*ir.Block, f.ValueCount()), make([]*ir.Block, f.StateCount())
	use := func(v *ir.Value, in *ir.Block) {
		if at := &latest[v.ID]; *at == nil {
			*at = in
		} else if canSink(v) {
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
			if to := latest[v.ID]; to != nil && canSink(v) && to.Freq < colder*b.Freq && (to.Loop == nil || to.Loop.Contains(b)) {
				v.Block, to.Values = to, slices.Insert(to.Values, 0, v)
			}
			visit(v)
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
	return false
}

func canSink(v *ir.Value) bool {
	return v.Op.IsPure() && (len(v.Args) == 1 || len(v.Args) == 2 && v.Args[1].Op.IsConstant() || v.Op.Has(ir.Checked))
}
