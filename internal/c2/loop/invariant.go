package loop

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// largestDoubled bounds the values of a loop that is copied whole for the sake of one test or load.
const largestDoubled = 80

// Peel copies the first trip out of each loop that still repeats an invariant check or load, because moving it would
// have been a guess. Simplification then finds that the later trips need not. It also peels brief loops.
// The loop entries must have been dropped.
func Peel(b *fold.Builder) (changed bool) {
	return eachLoop(b, func(e *editor) bool {
		if !e.isBrief() && (e.trips < longTrips || e.size > largestDoubled || !e.repeatsItself()) {
			return false
		}
		e.sealExits()
		e.begin()
		e.copyTrip(false)
		e.end(e.trips - 1)
		return true
	})
}

// isBrief reports whether a tiny loop is entered often and left soon. Its first trip then gains by needing no poll.
func (s *shape) isBrief() bool {
	const tiny, fewestTrips = 12, 1.2
	return s.size <= tiny && s.poll != nil && s.entries >= hotFreq && s.trips >= fewestTrips && s.trips < longTrips/2
}

func (s *shape) repeatsItself() bool {
	var written ir.AliasSet
	var values []*ir.Value
	for _, b := range s.Blocks {
		for _, v := range b.Values {
			written |= v.Written()
		}
		if values = append(values, b.Values...); b.Control.Op == ir.If && s.leaves(b) {
			values = append(values, b.Control)
		}
	}
	return slices.ContainsFunc(values, func(v *ir.Value) bool {
		switch {
		case !s.onEveryTrip(v) || !s.hasInvariantArgs(v):
			return false
		case v.Op == ir.Load:
			return !v.Access.Ordered && v.Access.Alias.Set()&written == 0
		case v.Op == ir.Guard || v.Op == ir.If: // a counted loop tests its bounds once for each strip anyway
			return !v.Args[0].Kind.IsFloat() && (!s.isCounted() || !s.isBound(v))
		}
		return v.Op.IsPure() && v.Op.Has(ir.Checked)
	})
}

// Unswitch makes two loops of each that branches on an invariant, with the branch before them. Simplification then
// finds which way it goes in each.
func Unswitch(b *fold.Builder) (changed bool) {
	return eachLoop(b, func(e *editor) bool {
		const often = 0.25 // of the trips
		at := slices.IndexFunc(e.Blocks, func(b *ir.Block) bool {
			v := b.Control
			return v.Op == ir.If && !e.leaves(b) && e.hasInvariantArgs(v) && !v.Args[0].Kind.IsFloat() && b.Freq >= often*e.Header.Freq
		})
		if at < 0 || e.trips < longTrips || e.size > largestDoubled {
			return false
		}
		fork, preheader := e.Blocks[at], e.Preheader()
		e.sealExits()
		e.begin()
		share := min(max(fork.Succs[1].Freq/fork.Freq, unlikely), 1-unlikely)
		e.ways = []way{{e.branch(fold.TestOf(fork.Control), share), e.carried}}
		e.copyLoopEntry(preheader)
		header := e.openLoop(e.trips, e.poll != nil)
		e.copyTrip(false)
		e.closeLoop(header)
		e.end(e.trips)
		e.copyLoopEntry(preheader)
		return true
	})
}

// copyLoopEntry lets guards move here, as nothing has happened since the end of the old preheader.
func (e *editor) copyLoopEntry(preheader *ir.Block) {
	for _, v := range slices.Backward(preheader.Values) {
		if v.Op == ir.LoopEntry {
			e.Block.Append(e.F.CopyValue(v))
			return
		}
	}
}
