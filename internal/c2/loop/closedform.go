package loop

import (
	"math"
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// ClosedForms replaces each loop that only counts, or adds up values that have a stride, by the formula for its results.
func ClosedForms(b *fold.Builder) (changed bool) {
	return eachLoop(b, func(e *editor) bool {
		if len(e.bounds) != 1 || !e.isCounted() || e.otherExits || slices.ContainsFunc(e.work(), (*ir.Value).IsPinned) {
			return false
		}
		growth := make([]int64, len(e.Header.Phis))
		for i, phi := range e.Header.Phis {
			var isSum bool
			if growth[i], isSum = e.sumStride(phi.Args[1], phi); !isSum || len(phi.Args) > 2 || phi.Kind != ir.Int && phi.Kind != ir.Long {
				return false
			}
		}
		e.begin()
		limit := e.bounds[0]
		n := e.passingTrips(limit)
		// This is n(n-1)/2, with the even factor halved before the product can overflow.
		pairs := e.Binary(ir.Mul, e.WithConst(ir.Ushr, n, 1), e.WithConst(ir.Or, e.WithConst(ir.Add, n, -1), 1))
		results := make([]*ir.Value, len(growth))
		for i, phi := range e.Header.Phis {
			firstTerm := e.Binary(ir.Sub, e.now(phi.Args[1]), e.carried[i])
			total := e.Binary(ir.Add, e.Binary(ir.Mul, firstTerm, e.as(phi.Kind, n)), e.WithConst(ir.Mul, e.as(phi.Kind, pairs), growth[i]))
			results[i] = e.Binary(ir.Add, e.carried[i], total)
		}
		e.carried = results
		if e.end(1); limit.exact {
			e.dissolve(limit)
		}
		return true
	})
}

// sumStride reports whether v is sum plus a term that has a stride, and returns that stride.
func (s *shape) sumStride(v, sum *ir.Value) (stride int64, isSum bool) {
	if v == sum {
		return 0, true
	}
	if v.Op != ir.Add && v.Op != ir.Sub || v.Kind.IsFloat() || s.isInvariant(v) {
		return 0, false
	}
	rest, term := v.Args[0], v.Args[1]
	termStride, moves := s.stride(term)
	if v.Op == ir.Add && (!moves || term == sum) {
		rest, term = term, rest
		termStride, moves = s.stride(term)
	}
	if !moves {
		return 0, false
	}
	if stride, isSum = s.sumStride(rest, sum); v.Op == ir.Sub {
		termStride = -termStride
	}
	return stride + termStride, isSum
}

// passingTrips computes, as a Long, how many trips from here on are known to pass a bound.
func (e *editor) passingTrips(b bound) *ir.Value {
	further := e.furtherTrips(b)
	if further.Kind == ir.Int {
		further = e.WithConst(ir.And, e.as(ir.Long, further), math.MaxUint32)
	}
	return e.Select(e.passesNow(b), e.WithConst(ir.Add, further, 1), e.F.Const(ir.Long, 0))
}
