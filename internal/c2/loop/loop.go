// Package loop restructures hot innermost loops.
//
// Every transformation works in the same way. It leaves the loop as it is, and builds in front of it something that
// runs some of the first trips faster: a copy, an unrolled loop, vector code, a formula. The loop itself then goes on
// from where that stopped, so it remains the one place that handles the last trips, failing checks and overflow.
//
//	counted.go     which values move by a constant on each trip, and which tests they decide
//	front.go       building in front of a loop; strips
//	copy.go        copying a trip, and keeping SSA form at the exits
//	invariant.go   peeling and unswitching
//	unroll.go      partial and full unrolling
//	closedform.go  sums as formulas
//	idiom.go       fills and copies
//	elements.go    walks through arrays, and checks that they do not overlap
//	reroll.go      loops that were unrolled by hand
//	sink.go        counters that only exits need
//	vectorise.go   which loops can run in vector registers; package vector writes their code
//
// A pass takes a graph that has been analysed and simplified. If it reports a change, the graph must be simplified again.
package loop

import (
	"cmp"
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/loop/vector"
)

// Settings says what Accelerate may do.
type Settings struct {
	MaxUnroll  int // copies of a body
	StripTrips int // trips between two polls
	Vectors    vector.Target
	Fills      bool
	Copies     bool
}

// Only loops that the profile shows to be worth it are transformed, and only so many, which keeps compile time linear.
const (
	hotFreq      = 2   // trips for each call of the method
	longTrips    = 8   // trips for each entry to the loop
	largestBody  = 160 // values
	loopsPerPass = 12
)

func isCandidate(l *ir.Loop) bool { return l.Header.Freq >= hotFreq && l.IsInnermost() }

// eachLoop offers the hot innermost loops to transform, hottest first.
func eachLoop(b *fold.Builder, transform func(*editor) bool) (changed bool) {
	return eachAnyLoop(b, func(e *editor) bool { return !e.takesLong && transform(e) })
}

// eachAnyLoop is eachLoop with the loops that call or allocate.
func eachAnyLoop(b *fold.Builder, transform func(*editor) bool) (changed bool) {
	var headers []*ir.Block
	for _, l := range b.F.Loops {
		if isCandidate(l) {
			headers = append(headers, l.Header)
		}
	}
	slices.SortStableFunc(headers, func(x, y *ir.Block) int { return cmp.Compare(y.Freq, x.Freq) })
	left := loopsPerPass
	for _, header := range headers {
		if left == 0 || !header.IsLoopHeader() {
			continue
		}
		if s := survey(header.Loop); s != nil && transform(&editor{Builder: b, shape: s}) {
			b.F.Analyse()
			changed, left = true, left-1
		}
	}
	return changed
}

// Accelerate gives each long loop the fastest form that suits it.
func Accelerate(b *fold.Builder, s Settings) (changed bool) {
	return eachLoop(b, func(e *editor) bool {
		switch {
		case e.trips < longTrips:
			return false
		case e.isCounted():
			return e.vectorise(s) || e.replaceIdiom(s) || e.unroll(s)
		}
		return e.sharePoll(s)
	})
}
