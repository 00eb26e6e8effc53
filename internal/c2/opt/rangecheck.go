package opt

import (
	"math"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
)

// checkRangeBefore tries to replace the guard `counter + offset < length`, signed or not, which runs on every trip, by checks of
// the counter's first and last value before the loop. Those are computed as Longs, which cannot overflow.
//
// The last value comes from a comparison with a limit that holds here. It therefore holds before each step too, and a
// further check shows that no step can wrap.
func (s *simplifier) checkRangeBefore(loop *ir.Loop, guard *ir.Value) (replaced bool) {
	const worthChecking = 4
	t := fold.TestOf(guard)
	if t.Cond == ir.NotBelowEq || t.Cond == ir.NotLe {
		t = fold.Is(t.Y, t.Cond.Swap(ir.Int), t.X)
	}
	if t.Cond != ir.Below && t.Cond != ir.Lt || t.X.Kind != ir.Int || loop.Contains(t.Y.Block) || !s.mayGuessBefore(loop, guard, worthChecking) {
		return false
	}
	counter, offsets := splitIndex(t.X, loop)
	if counter == nil {
		return false
	}
	step := invariantStep(counter)
	if step == nil {
		return false
	}
	limit, slack := s.limitOf(counter, isFalling(step), loop)
	if limit == nil {
		return false
	}
	s.before(loop, func() {
		tests := s.rangeTests(counter.Args[0], s.WithConst(ir.Add, s.long(limit), slack), step, offsets, t)
		for _, test := range tests {
			if s.Holds(test.Not()) {
				return
			}
		}
		for _, test := range tests {
			if s.Holds(test.Not()) { // given the tests before it
				return
			}
			check := s.F.NewValue(ir.Guard, ir.Void, test.X, test.Y)
			check.Cond, check.State, check.Reason = test.Cond, entryOf(loop).State, code.TrapLoopPredicate
			s.place(check)
		}
		replaced = true
	})
	if replaced {
		s.Assume(t)
	}
	return replaced
}

// invariantStep returns what each trip adds to a phi of a loop header, or nil if the loop may change that.
func invariantStep(phi *ir.Value) (step *ir.Value) {
	for _, next := range phi.Args[1:] {
		if next = next.Resolve(); next.Op != ir.Add {
			return nil
		}
		from, by := next.Args[0].Resolve(), next.Args[1].Resolve()
		if by == phi {
			from, by = by, from
		}
		if from != phi || phi.Block.Loop.Contains(by.Block) || step != nil && by != step {
			return nil
		}
		step = by
	}
	return step
}

// isFalling is false for a step that is not constant, which rangeTests checks.
func isFalling(step *ir.Value) bool { return step.Op == ir.Const && step.Aux < 0 }

// term is an invariant that is added to, or subtracted from, a counter.
type term struct {
	op    ir.Op
	value *ir.Value
}

// splitIndex returns the header's phi of which an index is a shifted copy, or nil.
func splitIndex(index *ir.Value, loop *ir.Loop) (counter *ir.Value, offsets []term) {
	const mostTerms = 3
	for len(offsets) <= mostTerms {
		switch {
		case index.Op == ir.Phi && index.Block == loop.Header:
			return index, offsets
		case (index.Op == ir.Add || index.Op == ir.Sub) && !loop.Contains(index.Args[1].Block):
			index, offsets = index.Args[0], append(offsets, term{index.Op, index.Args[1]})
		case index.Op == ir.Add && !loop.Contains(index.Args[0].Block):
			index, offsets = index.Args[1], append(offsets, term{ir.Add, index.Args[0]})
		default:
			return nil, nil
		}
	}
	return nil, nil
}

// limitOf returns an invariant such that the counter has not gone past limit + slack here, or nil.
func (s *simplifier) limitOf(counter *ir.Value, falls bool, loop *ir.Loop) (limit *ir.Value, slack int64) {
	short, within, towardsStart := ir.Lt, ir.Le, int64(-1)
	if falls {
		short, within, towardsStart = ir.NotLe, ir.NotLt, 1
	}
	for other := range s.Compared(counter) {
		switch {
		case loop.Contains(other.Block):
		case s.Holds(fold.Is(counter, short, other)):
			return other, towardsStart
		case s.Holds(fold.Is(counter, within, other)):
			return other, 0
		}
	}
	return nil, 0
}

func (s *simplifier) long(v *ir.Value) *ir.Value { return s.Emit(ir.Convert, ir.Long, v) }

func (s *simplifier) rangeTests(start, last, step *ir.Value, offsets []term, t fold.Test) []fold.Test {
	first, constant := s.long(start), func(c int64) *ir.Value { return s.F.Const(ir.Long, c) }
	noWrap := fold.Is(last, ir.Le, s.Binary(ir.Sub, constant(math.MaxInt32), s.long(step)))
	switch {
	case step.Op != ir.Const:
	case step.Aux < 0:
		noWrap = fold.Is(last, ir.NotLt, constant(math.MinInt32-step.Aux))
	case step.Aux&(step.Aux-1) == 0 && step.Aux != 0:
		last = s.Binary(ir.Add, first, s.WithConst(ir.And, s.Binary(ir.Sub, last, first), -step.Aux))
	}
	for _, offset := range offsets {
		first, last = s.Binary(offset.op, first, s.long(offset.value)), s.Binary(offset.op, last, s.long(offset.value))
	}
	if isFalling(step) {
		first, last = last, first
	}
	tests := []fold.Test{noWrap, fold.Is(last, ir.Lt, s.long(t.Y))}
	if !isFalling(step) {
		tests = append(tests, fold.Is(step, ir.NotLt, s.F.Int(0)))
	}
	if t.Cond == ir.Lt {
		return append(tests, fold.Is(first, ir.NotLt, constant(math.MinInt32)))
	}
	return append(tests, fold.Is(t.Y, ir.NotLt, s.F.Int(0)), fold.Is(first, ir.NotLt, constant(0)))
}
