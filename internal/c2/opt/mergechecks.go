package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
)

// indexRun is the range checks in one block of indices that differ by constants, against one length.
// The base is nil if they are constants.
type indexRun struct {
	base, length *ir.Value
	low, high    int64
	guards       []*ir.Value
}

// MergeRangeChecks checks only the least and the greatest index of a run, where the first was checked. If that fails
// the first check counts as having failed, and takes no part the next time.
func MergeRangeChecks(f *ir.Func) (changed bool) {
	const mostRuns, nearby = 8, 1 << 16
	var runs []indexRun
	for _, b := range f.Blocks {
		runs = runs[:0]
		for _, v := range b.Values {
			if v.Op != ir.Guard || v.Reason != code.TrapRangeCheck {
				continue
			}
			if v.Cond == ir.NotBelowEq { // a constant index
				fold.Is(v.Args[1], ir.Below, v.Args[0]).Into(v)
			}
			if v.Cond != ir.Below || v.Args[0].Kind != ir.Int {
				continue
			}
			base, offset := v.Args[0].SplitConstant(nearby)
			if index := v.Args[0]; index.Op == ir.Const && index.Aux >= 0 {
				base, offset = nil, index.Aux
			} else if v.Args[1].Type.Min < 0 { // no length: folding has left the unsigned test that chose the index
				continue
			}
			if i := slices.IndexFunc(runs, func(r indexRun) bool { return r.base == base && r.length == v.Args[1] }); i >= 0 {
				runs[i].low, runs[i].high, runs[i].guards = min(runs[i].low, offset), max(runs[i].high, offset), append(runs[i].guards, v)
			} else if len(runs) < mostRuns {
				runs = append(runs, indexRun{base, v.Args[1], offset, offset, []*ir.Value{v}})
			}
		}
		for _, run := range runs {
			if len(run.guards) > len(run.ends()) {
				run.merge(f, b)
			}
		}
	}
	return false
}

// ends returns the offsets that must be checked.
func (run indexRun) ends() []int64 {
	if run.base == nil {
		return []int64{run.high}
	}
	return []int64{run.low, run.high}
}

func (run indexRun) merge(f *ir.Func, b *ir.Block) {
	var checks []*ir.Value
	for _, offset := range run.ends() {
		guard := f.CopyValue(run.guards[0])
		if guard.Args[0] = run.base; run.base == nil {
			guard.Args[0] = f.Int(int(offset))
		} else if offset != 0 {
			guard.Args[0] = f.NewValue(ir.Add, ir.Int, run.base, f.Const(ir.Int, offset))
			checks = append(checks, guard.Args[0])
		}
		checks = append(checks, guard)
	}
	for _, v := range checks {
		v.Block = b
	}
	b.Values = slices.Insert(b.Values, slices.Index(b.Values, run.guards[0]), checks...)
	for _, guard := range run.guards {
		guard.Op = ir.Invalid
	}
	drop(b, ir.Invalid)
}
