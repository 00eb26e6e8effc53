package loop

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// unroll puts in front of a counted loop one that has no poll and no bounds, and runs several trips at a time.
func (e *editor) unroll(s Settings) (changed bool) {
	const (
		unrolledSize = 64 // values; beyond that the loop's own cost no longer shows
		leastRounds  = 4  // of the unrolled loop, or the trips left over would outweigh the gain
	)
	work, copies := max(len(e.work())+len(e.Blocks)/2, 4), 1
	for 2*copies <= s.MaxUnroll && 2*copies*work <= unrolledSize && float64(2*copies*leastRounds) <= e.trips {
		copies *= 2
	}
	saved := len(e.bounds) - 1
	if e.poll != nil && s.StripTrips > 1 {
		saved++
	}
	if copies == 1 && saved*unrolledSize/2 < work {
		return false
	}
	if e.otherExits {
		e.sealExits()
	}
	e.inStrips(copies, s.StripTrips, func(count *ir.Value) {
		counter, end, rounds := e.smallCounter(), e.F.Int(0), max(e.Header.Freq/e.Block.Freq/float64(copies), 2)
		if counter >= 0 {
			end = e.after(e.Header.Phis[counter], count)
		}
		header := e.openLoop(rounds, false)
		first := e.copyTrip(true)
		for i := 1; i < copies; i++ {
			e.shareIndices(first, e.copyTrip(true), i)
		}
		e.shareIndices(first, first, 0)
		var position *ir.Value
		if counter >= 0 {
			position = e.carried[counter]
		} else {
			left := header.Append(e.F.NewValue(ir.Phi, ir.Int, count))
			position = e.WithConst(ir.Add, left, -int64(copies))
			left.Args = append(left.Args, position)
		}
		done := e.branch(fold.Is(position, ir.Ne, end), 1/rounds)
		e.closeLoop(header)
		e.MoveTo(fold.Point{Block: done})
	})
	return true
}

// sharePoll replaces a small loop that is not counted by one that runs several trips, with all their tests, for each poll.
func (e *editor) sharePoll(s Settings) (changed bool) {
	const unrolledSize, leastRounds = 64, 2
	copies := 1
	for 2*copies <= min(s.MaxUnroll, s.StripTrips) && 2*copies*e.size <= unrolledSize && float64(2*copies*leastRounds) <= e.trips {
		copies *= 2
	}
	if e.poll == nil || copies == 1 {
		return false
	}
	e.sealExits()
	e.begin()
	always := fold.Is(e.F.Int(0), ir.Eq, e.F.Int(0)) // simplification removes the loop itself
	e.ways = []way{{e.branch(always, 0), e.carried}}
	header := e.openLoop(e.trips/float64(copies), true)
	for range copies {
		e.copyTrip(false)
	}
	e.closeLoop(header)
	e.end(1)
	return true
}

// smallCounter returns the index of a phi that cannot come round to the same value within a strip, or -1.
func (s *shape) smallCounter() int {
	const largest = 1 << 14
	return slices.IndexFunc(s.Header.Phis, func(phi *ir.Value) bool {
		stride := phi.Step()
		return stride != 0 && stride >= -largest && stride <= largest
	})
}

// shareIndices has the accesses of a later trip use the indices of the first, with a larger displacement.
// Neither index is negative, so the small difference between them is not one that overflow has made.
func (e *editor) shareIndices(first, later *trip, distance int) {
	const largest = 1 << 12
	for _, v := range e.work() {
		if v.Op != ir.Load && v.Op != ir.Store || v.Index() == nil {
			continue
		}
		index, offset := splitConstant(v.Index())
		stride, moves := e.stride(index)
		if !e.isCarried(index) || index.Type.Min < 0 {
			index, offset, moves = v.Index(), 0, moves && e.onEveryTrip(v)
		}
		if access := later.copyOf(v); moves && stride >= -largest && stride <= largest {
			access.Args[len(access.Args)-1] = first.copyOf(index)
			access.Access.Offset += int32(offset+stride*int64(distance)) << v.Access.Shift
		}
	}
}

// splitConstant writes an index as another plus a small constant.
func splitConstant(index *ir.Value) (rest *ir.Value, constant int64) {
	return index.SplitConstant(1 << 16)
}

// UnrollFully replaces each small loop that has a constant number of trips, and no more than most, by that many copies.
func UnrollFully(b *fold.Builder, most int) (changed bool) {
	return eachLoop(b, func(e *editor) bool { return e.unrollFully(most) })
}

// UnrollOverNewArrays is UnrollFully for the loops, with calls too, that index a small new array, as of variable arguments.
// The array may then need no allocation.
func UnrollOverNewArrays(b *fold.Builder, most int) (changed bool) {
	indexesNewArray := func(v *ir.Value) bool {
		return v.Op.IsAccess() && v.Index() != nil && v.Args[0].Op == ir.NewArray && !v.Args[0].IsPinned()
	}
	return eachAnyLoop(b, func(e *editor) bool { return slices.ContainsFunc(e.work(), indexesNewArray) && e.unrollFully(most) })
}

func (e *editor) unrollFully(most int) (changed bool) {
	const largest = 192 // values in all the copies
	at := slices.IndexFunc(e.bounds, func(b bound) bool { return b.at.Op == ir.If && b.speed != 0 && b.exact })
	if at < 0 || !e.startsConstant(e.bounds[at].X) || !e.startsConstant(e.bounds[at].Y) {
		return false
	}
	limit := e.bounds[at]
	e.begin()
	trips := e.passingTrips(limit)
	if trips.Op != ir.Const || uint64(trips.Aux) > uint64(max(min(most, largest/e.size), 0)) {
		return false
	}
	// The other bounds stay in the copies, like any other test.
	e.otherExits = e.otherExits || slices.ContainsFunc(e.bounds, func(b bound) bool { return b.at.Op == ir.If && b.at != limit.at })
	if e.bounds = []bound{limit}; e.otherExits {
		e.sealExits()
	}
	for range trips.Aux {
		e.copyTrip(true)
	}
	e.end(1)
	e.dissolve(limit)
	return true
}

// startsConstant reports whether a value is a constant in the first trip, in one of the usual ways.
func (s *shape) startsConstant(v *ir.Value) bool {
	v, _ = splitConstant(v)
	return v.Op == ir.Const || s.isCarried(v) && v.Args[0].Op == ir.Const
}
