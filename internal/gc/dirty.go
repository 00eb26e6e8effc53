package gc

import (
	"math/bits"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// cardStripeBytes of the old space are one worker's to search for dirty cards.
const cardStripeBytes = 8 * mib

// pushDirtyCards gives the leading worker the old space's slots that refer to young objects.
// The referent of an old Reference is strong here, since the Reference itself may be dead.
func (h *Heap) pushDirtyCards() {
	top, revisits := h.old.top, h.cycle.phase.followsStores()
	h.crew.each(h.copier, (h.old.used()+cardStripeBytes-1)/cardStripeBytes, func(w *worker, i int) {
		var batch cardBatch
		start := h.old.start + mem.Addr(i)*cardStripeBytes
		for rest := (span{start, min(start+cardStripeBytes, top)}); !rest.isEmpty(); {
			for _, run := range batch.takeDirty(&rest, h.old.starts) {
				if revisits {
					h.cycle.revisit.add(run)
				}
				for card := run.start; card < run.end; card += cardBytes {
					w.pushCard(span{card, min(card+cardBytes, top)})
				}
			}
		}
	})
}

// matchCard sets a bit for each 4 bytes of a card that, read as a reference, are at most lastOffset past first.
func matchCard(card mem.Addr, first, lastOffset object.Ref) (low, high uint64)

// pushCard looks at the raw words first. Objects are walked only to tell which of those that match are slots.
func (w *worker) pushCard(card span) {
	const denseSlots = 32
	w.dirtyCards++
	low, high := matchCard(card.start, w.condemned.first, w.condemned.count-1)
	if low|high == 0 {
		return
	}
	h, first, last := w.heap, bits.TrailingZeros64(low), 127-bits.LeadingZeros64(high)
	if low == 0 {
		first += bits.TrailingZeros64(high)
	} else if high == 0 {
		last -= bits.LeadingZeros64(low)
	}
	matches := span{card.start + mem.Addr(first)*object.RefBytes, min(card.start+mem.Addr(last+1)*object.RefBytes, card.end)}
	for ref, class := range h.objectsIn(span{card.start, matches.end}, h.cycle.phase.knowsTheDead()) {
		if ref.Addr()+sizeOf(ref, class) <= matches.start {
			continue
		}
		for start, end := range h.slotsOf(ref, class, matches) {
			switch {
			case class.Shape != meta.ObjectArray || start != matches.start || end != matches.end:
				w.work.top = w.condemned.pushSlots(w.work.top, start, end)
			case bits.OnesCount64(low)+bits.OnesCount64(high) > denseSlots:
				w.pushRange(start, end)
			default:
				w.pushMatches(card.start, low, end)
				w.pushMatches(card.start+cardBytes/2, high, end)
			}
		}
	}
}

func (w *worker) pushMatches(start mem.Addr, matches uint64, end mem.Addr) {
	for ; matches != 0; matches &= matches - 1 {
		if slot := start + mem.Addr(bits.TrailingZeros64(matches))*object.RefBytes; slot < end {
			w.work.push(uint64(slot))
		}
	}
}
