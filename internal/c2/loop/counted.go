package loop

import (
	"math"
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// shape is what is known of an innermost loop.
type shape struct {
	*ir.Loop
	entries, trips float64   // by the profile: for each call, and for each entry
	size           int       // values
	poll           *ir.Value // nil if the loop is too short to need one
	last           *ir.Block // the last block that every trip runs
	bounds         []bound
	otherExits     bool // a branch that is no bound leaves the loop
	takesLong      bool // it calls or allocates
}

// A bound is a test that every trip must pass, and whose operands each move by a constant from trip to trip.
// So the number of trips that will pass it can be told in advance.
type bound struct {
	at *ir.Value // an If or a Guard
	// Test holds while the loop goes on. It is Lt, Le, Below, BelowEq or Ne, unless nothing moves.
	fold.Test
	// speed is how much nearer the operands come on each trip. It is zero if neither moves.
	speed int64
	// falls marks a range check whose index moves towards zero, and not towards the length.
	falls bool
	// exact means that the first trip which is not known to pass fails: no operand can leap the limit by overflowing.
	exact bool
}

// survey returns nil for a loop that is large.
func survey(l *ir.Loop) *shape {
	s := &shape{Loop: l, entries: l.Preheader().Freq, last: l.LastOnEveryTrip()}
	s.trips = l.Header.Freq / max(s.entries, math.SmallestNonzeroFloat32)
	if first := l.Header.Values; len(first) > 0 && first[0].Op == ir.Safepoint {
		s.poll = first[0]
	}
	for _, b := range l.Blocks {
		s.size += len(b.Values) + len(b.Succs) - 1
		takesLong := func(v *ir.Value) bool {
			return v != s.poll && v.Op.Has(ir.Stops|ir.Clobbers) || v.Op == ir.CopyElements
		}
		if s.takesLong = s.takesLong || slices.ContainsFunc(b.Values, takesLong); s.size > largestBody {
			return nil
		}
	}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Guard {
				s.addBound(v, fold.TestOf(v))
			}
		}
		if s.leaves(b) {
			s.otherExits = b.Control.Op != ir.If || !s.addBound(b.Control, s.staysIf(b)) || s.otherExits
		}
	}
	return s
}

func (s *shape) leaves(b *ir.Block) bool {
	return slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !s.Contains(succ) })
}

// staysIf returns the test under which a branch out of the loop is not taken.
func (s *shape) staysIf(b *ir.Block) fold.Test {
	if s.Contains(b.Succs[0]) {
		return fold.TestOf(b.Control)
	}
	return fold.TestOf(b.Control).Not()
}

func (s *shape) onEveryTrip(v *ir.Value) bool { return v.Block.Dominates(s.last) }

func (s *shape) isInvariant(v *ir.Value) bool { return !s.Contains(v.Block) }

func (s *shape) hasInvariantArgs(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return s.Contains(arg.Block) })
}

func (s *shape) isCarried(v *ir.Value) bool { return v.Op == ir.Phi && v.Block == s.Header }

func (s *shape) isBound(v *ir.Value) bool {
	return slices.ContainsFunc(s.bounds, func(b bound) bool { return b.at == v })
}

func (s *shape) isCounted() bool {
	return slices.ContainsFunc(s.bounds, func(b bound) bool { return b.speed != 0 })
}

// work returns the values of the loop but for the poll and the bounds, in order.
func (s *shape) work() (values []*ir.Value) {
	for _, b := range s.Blocks {
		for _, v := range b.Values {
			if v != s.poll && !s.isBound(v) {
				values = append(values, v)
			}
		}
	}
	return values
}

func (s *shape) addBound(at *ir.Value, t fold.Test) (added bool) {
	if !t.Cond.IsComparison() || !s.onEveryTrip(at) {
		return false
	}
	x, xMoves := s.stride(t.X)
	y, yMoves := s.stride(t.Y)
	if !xMoves || !yMoves || max(x, y) > math.MaxInt64/4 || min(x, y) < math.MinInt64/4 {
		return false
	}
	if x == 0 && y == 0 {
		s.bounds = append(s.bounds, bound{at: at, Test: t, exact: true})
		return true
	}
	if t.Cond == ir.Ne && x < y || t.Cond != ir.Ne && t.Cond.IsNegated() {
		t, x, y = fold.Is(t.Y, t.Cond.Swap(t.X.Kind), t.X), y, x
	}
	b, whole := bound{at: at, Test: t, speed: x - y}, ir.AnyOf(t.X.Kind)
	switch isUnsigned := t.Cond >= ir.Below; {
	case t.Cond == ir.Ne && b.speed == 1:
		b.exact = true
	case isUnsigned && x < 0 && y == 0:
		b.speed, b.falls, b.exact = -x, true, t.Y.Type.Min >= 0
	case t.Cond <= ir.Ne || x < 0 || y > 0:
		return false
	case b.speed == 1 && (t.Cond == ir.Lt || t.Cond == ir.Below):
		b.exact = true
	case isUnsigned:
		b.exact = y == 0 && t.Y.Type.Min >= 0
	default:
		b.exact = (x == 0 || t.Y.Type.Max <= whole.Max-x) && (y == 0 || t.X.Type.Min >= whole.Min-y)
	}
	if b.speed > whole.Max {
		return false
	}
	s.bounds = append(s.bounds, b)
	return true
}

// stride returns what each trip adds to a value, modulo its width, if that is a constant.
func (s *shape) stride(v *ir.Value) (stride int64, isConstant bool) {
	const deepest = 6
	return s.strideWithin(v, deepest)
}

func (s *shape) strideWithin(v *ir.Value, depth int) (stride int64, isConstant bool) {
	switch {
	case s.isInvariant(v):
		return 0, true
	case v.Kind != ir.Int && v.Kind != ir.Long || depth == 0:
		return 0, false
	case s.isCarried(v):
		return v.Step(), v.IsCounter()
	case !v.Op.IsPure() || v.Op.Has(ir.Checked) || len(v.Args) > 2:
		return 0, false
	}
	var strides [2]int64
	for i, arg := range v.Args {
		if strides[i], isConstant = s.strideWithin(arg, depth-1); !isConstant {
			return 0, false
		}
	}
	switch x, y := strides[0], strides[1]; {
	case x == 0 && y == 0:
	case v.Op == ir.Add:
		stride = x + y
	case v.Op == ir.Sub:
		stride = x - y
	case v.Op == ir.Neg:
		stride = -x
	case v.HasConst(ir.Mul):
		stride = x * v.Args[1].Aux
	case v.HasConst(ir.Shl) && uint64(v.Args[1].Aux) < 32:
		stride = x << v.Args[1].Aux
	case v.Op == ir.Convert && (v.Kind == ir.Int || s.neverWraps(v.Args[0])):
		stride = x
	default:
		return 0, false
	}
	if v.Kind == ir.Int {
		stride = int64(int32(stride))
	}
	return stride, true
}

// neverWraps reports whether a value stays clear of overflow during the trips that are known to pass the bounds.
func (s *shape) neverWraps(v *ir.Value) bool {
	return slices.ContainsFunc(s.bounds, func(b bound) bool { return (b.Cond == ir.Lt || b.Cond == ir.Le) && (b.X == v || b.Y == v) })
}

// onlyCounts reports whether the loop carries nothing but counters.
func (s *shape) onlyCounts() bool {
	return !slices.ContainsFunc(s.Header.Phis, func(phi *ir.Value) bool { return !phi.IsCounter() })
}
