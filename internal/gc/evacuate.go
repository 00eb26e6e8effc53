package gc

import (
	"bytes"
	"math"
	"time"

	"dewar/internal/mem"
	"dewar/internal/object"
)

const (
	regionShift       = 17
	stressRegionShift = 13
	// maxReferringCards bounds the time that one region takes. One that more cards refer to stays where it is.
	maxReferringCards = 6000
)

// evacuation empties the chosen regions, a few in each pause. An object belongs to the region that its header is in.
//
// Each region has a rank, and the highest goes first. Each card that refers into any of them is listed with just
// the highest, so the remembered sets together have about one entry for a card. When that region moves, the card is
// updated and listed with the next. The background first visits every card, and then those that pauses find dirty.
type evacuation struct {
	heap        *Heap
	regionShift uint8
	rankTable   mem.Addr // for each region of the address space; zero if it is not chosen
	listedTable mem.Addr // for each card, the rank that it is listed with

	chosen []chosenRegion // by rank, less one
	// Regions of a higher rank have moved in this pause, and their objects' headers say where to.
	unmoved rank
}

type rank uint16

type chosenRegion struct {
	index     uint32
	referrers []uint32 // cards
}

const (
	rankBytes        = 2
	rankTableBytes   = mem.HeapEnd >> stressRegionShift * rankBytes
	listedTableBytes = cardCount * rankBytes
)

func (e *evacuation) regionBytes() mem.Addr { return 1 << e.regionShift }

func (e *evacuation) rankAt(a mem.Addr) *rank {
	return mem.At[rank](e.rankTable + a>>(e.regionShift&63)*rankBytes)
}

func (e *evacuation) listedWith(card mem.Addr) *rank {
	return mem.At[rank](e.listedTable + card/cardBytes*rankBytes)
}

func (e *evacuation) isChosen(a mem.Addr) bool { return *e.rankAt(a) != 0 }
func (e *evacuation) isDone() bool             { return len(e.chosen) == 0 }

func (e *evacuation) spanOf(r chosenRegion) span {
	start := mem.Addr(r.index) << e.regionShift
	return span{start, start + e.regionBytes()}
}

// choose takes regions in the order in which they are to go.
func (e *evacuation) choose(regions []uint32) {
	e.forget()
	e.unmoved = rank(min(len(regions), math.MaxUint16))
	e.chosen = make([]chosenRegion, e.unmoved)
	for i := range e.chosen {
		e.chosen[i].index = regions[len(e.chosen)-1-i]
		*e.rankAt(e.spanOf(e.chosen[i]).start) = rank(i + 1)
	}
}

func (e *evacuation) forget() {
	mem.Discard(e.rankTable, rankTableBytes)
	mem.Discard(e.listedTable, listedTableBytes)
	e.chosen, e.unmoved = nil, 0
}

// update points slots at the objects that have moved, and returns the highest rank that they still refer into.
func (e *evacuation) update(start, end mem.Addr) (highest rank) {
	for ranks, shift, unmoved := e.rankTable, (e.regionShift-object.RefShift)&31, e.unmoved; start < end; start += object.RefBytes {
		slot := mem.At[object.Ref](start)
		if r := *mem.At[rank](ranks + mem.Addr(*slot>>shift)*rankBytes); r > unmoved {
			*slot = object.Ref(*slot.Mark())
		} else {
			highest = max(highest, r)
		}
	}
	return highest
}

// revisitCards updates and lists some of the cards that are due, and reports whether there were any.
func (e *evacuation) revisitCards() bool {
	h := e.heap
	var batch cardBatch
	runs := h.cycle.revisit.take(&batch, h.old.starts)
	for _, run := range runs {
		for card := (span{run.start, run.start + cardBytes}); card.start < run.end; card = (span{card.end, card.end + cardBytes}) {
			var highest rank
			for ref, class := range h.objectsIn(card, true) {
				for start, end := range h.slotsOf(ref, class, card) {
					highest = max(highest, e.update(start, end))
				}
			}
			if listed := e.listedWith(card.start); *listed != highest {
				e.list(card.start, listed, highest)
			}
		}
	}
	return len(runs) != 0
}

// list leaves alone a card that an earlier region will bring up again.
func (e *evacuation) list(card mem.Addr, listed *rank, highest rank) {
	if *listed > highest && *listed <= e.unmoved {
		return
	}
	if *listed = highest; highest != 0 {
		region := &e.chosen[highest-1]
		region.referrers = append(region.referrers, uint32(card/cardBytes))
	}
}

// step evacuates regions while they are likely to be done by a deadline, and reports whether it came to any. Eden is empty.
func (e *evacuation) step(deadline time.Duration) bool {
	h, first := e.heap, e.unmoved
	for e.revisitCards() {
		if h.now() > deadline {
			return false
		}
	}
	for began, took := h.now(), time.Duration(0); e.unmoved == first || e.unmoved > 0 && began+took < deadline; began += took {
		region := e.chosen[e.unmoved-1]
		popular := len(region.referrers) > maxReferringCards
		moves := !popular && e.move(e.spanOf(region))
		e.unmoved--
		for _, card := range region.referrers {
			h.cycle.revisit.add(span{mem.Addr(card) * cardBytes, mem.Addr(card+1) * cardBytes})
		}
		if !moves {
			e.release(region)
		}
		if popular {
			break // its cards are left to the background
		}
		for e.revisitCards() {
		}
		took = h.now() - began
	}

	e.update(h.roots.bounds())
	e.update(rootArea())
	for ref, class := range h.survivors {
		for start, end := range h.slotsOf(ref, class, everywhere()) {
			e.update(start, end)
		}
	}
	e.update(h.handles.weakStart, h.handles.weakTop)
	for _, region := range e.chosen[e.unmoved:first] {
		if e.isChosen(e.spanOf(region).start) {
			e.release(region)
		}
	}
	clear(e.chosen[e.unmoved:])
	e.chosen = e.chosen[:e.unmoved]
	return true
}

func (e *evacuation) release(region chosenRegion) {
	*e.rankAt(e.spanOf(region).start) = 0
	e.heap.sweepNow(e.spanOf(region))
}

// move copies a region's objects, unless the last is very long or the heap too full.
func (e *evacuation) move(region span) bool {
	h, w := e.heap, e.heap.copier
	own := span{region.end, region.end}
	for ref, class := range h.objectsIn(span{region.end - cardBytes, region.end}, true) {
		own.end = max(own.end, ref.Addr()+sizeOf(ref, class))
	}
	if own.end > region.end+e.regionBytes() || h.room() < 2*region.bytes() {
		return false
	}
	own.end = region.start
	for ref, class := range h.objectsIn(region, true) {
		from, size := ref.Addr(), sizeOf(ref, class)
		if from < region.start {
			continue
		}
		to := w.oldRoom(size)
		move(to, from, size)
		if cards := cardsOf(from, from+size); cards[0] == mem.CardDirty || len(cards) > 1 && bytes.IndexByte(cards, mem.CardDirty) >= 0 {
			dirtyCards(to, to+size)
		}
		*mem.At[uint64](from) = uint64(object.RefAt(to))
		own = span{min(own.start, from), from + size}
		h.stats.EvacuatedBytes += int(size)
	}
	h.retirePromoted(&w.promoted)
	h.live.unmark(own)
	h.movedOld = span{min(h.movedOld.start, region.start), max(h.movedOld.end, region.end)}
	if own.end > region.end && !e.isChosen(region.end) {
		h.sweepNow(span{region.end, cardEnd(own.end)})
	}
	return true
}
