package gc

import (
	"math/bits"

	"dewar/internal/mem"
	"dewar/internal/object"
)

// sweeper turns what is not marked into gaps and holes. It goes down, so that the lowest holes are filled first
// and the top of the space can fall.
type sweeper struct {
	run   span // the hole that is growing
	ended []span
	// The bytes that were holes before: in run, and in all else that has been passed.
	relistedInRun, relisted int

	surplusBytes int      // yet to be given back to the system
	discardedTo  mem.Addr // in run
}

// sweep passes over whole cards.
func (s *sweeper) sweep(h *Heap, cards span) {
	for card := cards.end - cardBytes; card >= cards.start; card -= cardBytes {
		word := *h.live.word(object.RefAt(card))
		if word != 0 {
			h.writeGaps(card, ^word)
			continue
		}
		if s.run.start != card+cardBytes {
			s.endRun()
			s.run.end, s.discardedTo = card+cardBytes, card+cardBytes
		}
		s.run.start = card
		if entry := h.old.starts.entry(card); *entry == 0 {
			s.relistedInRun += cardBytes
		} else if *entry = 0; h.config.Poison {
			poisonAll(span{card, card + cardBytes})
		}
		if card%mem.HugePageBytes == 0 && s.surplusBytes > 0 && card+mem.HugePageBytes <= s.discardedTo {
			mem.Discard(card, mem.HugePageBytes)
			s.surplusBytes, s.discardedTo = s.surplusBytes-mem.HugePageBytes, card
		}
	}
}

func (h *Heap) writeGaps(card mem.Addr, dead uint64) {
	for dead != 0 {
		first := bits.TrailingZeros64(dead)
		end := first + bits.TrailingZeros64(^(dead >> first))
		gap := span{card + mem.Addr(first)*object.Alignment, card + mem.Addr(end)*object.Alignment}
		if h.config.Poison {
			poisonAll(gap)
		}
		h.old.writeGap(gap)
		dead &= ^uint64(0) << end
	}
}

func (s *sweeper) endRun() {
	if !s.run.isEmpty() {
		s.ended = append(s.ended, s.run)
	}
	s.run, s.relisted, s.relistedInRun = span{}, s.relisted+s.relistedInRun, 0
}

// withhold passes over a region that is to be evacuated. Nothing may be allocated in it meanwhile.
func (s *sweeper) withhold(h *Heap, region span) {
	s.endRun()
	for _, entry := range h.old.starts.entries(region) {
		if entry == 0 {
			s.relisted += cardBytes
		}
	}
}

func (s *sweeper) publish(old *oldSpace) {
	for _, hole := range s.ended {
		old.addHole(hole)
	}
	s.ended = s.ended[:0]
}

func (h *Heap) sweepSome() {
	s, e := &h.sweeper, &h.evacuation
	end := h.old.unsweptEnd
	region := span{max((end-1)&^(e.regionBytes()-1), h.old.start), end}
	if e.isChosen(region.start) {
		s.withhold(h, region)
	} else {
		s.sweep(h, region)
	}
	last := region.start == h.old.start
	if last {
		s.endRun()
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	h.old.unsweptEnd = region.start
	h.old.holeBytes, s.relisted = h.old.holeBytes-s.relisted, 0
	s.publish(&h.old)
	if !last {
		return
	}
	h.old.endSweep()
	if e.isDone() {
		h.enter(clearing)
	} else {
		h.enter(evacuating)
		h.cycle.revisit.add(h.old.filled())
	}
}

// sweepNow frees, in a pause, what is not marked in cards that no hole lists.
func (h *Heap) sweepNow(cards span) {
	s := &h.sweeper
	s.sweep(h, cards)
	s.endRun()
	s.publish(&h.old)
}
