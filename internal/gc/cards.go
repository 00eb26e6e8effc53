package gc

import (
	"bytes"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

const (
	cardBytes = 1 << mem.CardShift
	// maxRunCards are visited at a time, so that their slots are still in the cache when they are updated.
	maxRunCards = 16
)

// cardsOf returns the cards that cover start to end.
func cardsOf(start, end mem.Addr) []byte {
	first := start >> mem.CardShift
	return mem.Slice[byte](mem.CardsStart+first, int(mem.AlignUp(end, cardBytes)>>mem.CardShift-first))
}

// takeDirtyCards cleans each run of dirty cards from start, which begins a card, to end, and then visits it.
func takeDirtyCards(start, end mem.Addr, visit func(start, end mem.Addr)) {
	cards := cardsOf(start, end)
	for at := 0; ; {
		clean := bytes.IndexByte(cards[at:], mem.CardDirty)
		if clean < 0 {
			return
		}
		first := at + clean
		for at = first; at < len(cards) && at < first+maxRunCards && cards[at] == mem.CardDirty; at++ {
			cards[at] = 0
		}
		visit(start+mem.Addr(first)*cardBytes, min(start+mem.Addr(at)*cardBytes, end))
	}
}

// objectStarts is a table that holds, for each card of the old space, the object that covers its first byte.
type objectStarts mem.Addr

func (t objectStarts) entry(a mem.Addr) *object.Ref {
	return mem.At[object.Ref](mem.Addr(t) + a>>mem.CardShift*object.RefBytes)
}

func (t objectStarts) record(start, end mem.Addr) {
	for card := (start + cardBytes - 1) &^ (cardBytes - 1); card < end; card += cardBytes {
		*t.entry(card) = object.RefAt(start)
	}
}

// pushOldSlots pushes the old space's slots from start, which begins a card, to end.
// The referent of an old Reference is strong here, since the Reference itself may be dead.
func (h *Heap) pushOldSlots(start, end mem.Addr) {
	t := &h.tracer
	for at := h.starts.entry(start).Addr(); at < end; {
		ref := object.RefAt(at)
		class := ref.Class()
		if class.Shape == meta.ObjectArray {
			first, last := elements(ref)
			t.push(max(first, start), min(last, end))
		}
		for i := range class.RefRunCount {
			first, last := runAt(class, i, at)
			t.top = t.condemned.pushSlots(t.top, max(first, start), min(last, end))
		}
		if class.Shape >= meta.SoftReference {
			for _, slot := range h.references.slots(ref) {
				if start <= mem.Addr(slot) && mem.Addr(slot) < end {
					t.pushSlot(slot)
				}
			}
		}
		at += sizeOf(ref, class)
	}
}
