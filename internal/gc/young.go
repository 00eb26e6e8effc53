package gc

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// scavenge is a young collection: it copies what is alive in eden and the survivor space to the other survivor
// space or the old space. A copied object's header is replaced by its new reference, so its class reads as zero.
type scavenge struct {
	*Heap
	tenure uint32
	survival
}

func (h *Heap) collectYoung() survival {
	s := &scavenge{Heap: h, tenure: uint32(h.policy.tenure)}
	t := &h.tracer
	t.condemned = refsBetween(min(h.eden.start, h.from.start), max(h.eden.top, h.from.top))
	h.to.end = h.to.start + mem.Addr(h.policy.survivorBytes())
	oldTop := h.old.top

	// Objects allocated straight in the old space may lack card marks, so they are scanned whole. This also takes
	// the card that promotion is about to fill, before it gains marks that must stay.
	unmarked := h.cardsValidTo &^ (cardBytes - 1)
	if unmarked < oldTop {
		clear(cardsOf(unmarked, oldTop))
		h.pushOldSlots(unmarked, oldTop)
	}
	t.push(h.roots.bounds())
	s.drain()
	rootsStart, rootsEnd := rootArea()
	takeDirtyCards(rootsStart, rootsEnd, func(start, end mem.Addr) {
		t.push(start, end)
		s.drainBatch()
	})
	takeDirtyCards(h.old.start, unmarked, func(start, end mem.Addr) {
		h.pushOldSlots(start, end)
		s.drainBatch()
	})
	s.drain()
	h.references.process(t, s)
	h.handles.sweepYoung(s)

	h.old.filledTo(h.old.top)
	h.to.filledTo(h.to.top)
	h.stats.PromotedBytes += int(h.old.top - oldTop)
	h.stats.CopiedBytes += int(h.old.top-oldTop) + h.to.used()
	h.emptyYoung()
	h.from, h.to = h.to, h.from
	return s.survival
}

func (h *Heap) emptyYoung() {
	h.eden.truncate(h.eden.start, h.config.Poison)
	h.from.truncate(h.from.start, h.config.Poison)
}

func (s *scavenge) survivor(ref object.Ref) object.Ref {
	if ref.ClassID() != 0 {
		return 0
	}
	return object.Ref(*ref.Mark())
}

// drainBatch drains once there are enough slots for their cache misses to overlap.
func (s *scavenge) drainBatch() {
	const batchSlots = 64
	if t := &s.tracer; t.top-t.bottom >= batchSlots*entryBytes || len(t.deferred) > 0 {
		s.drain()
	}
}

func (s *scavenge) drain() {
	for t := &s.tracer; t.refill(); {
		for at := t.bottom; at < t.top; at += entryBytes {
			prefetch(mem.At[object.Slot](at).Load())
		}
		s.drainStack()
	}
}

func (s *scavenge) drainStack() {
	h := s.Heap
	top := h.tracer.top
	for top != h.tracer.bottom {
		top -= entryBytes
		slot := *mem.At[mem.Addr](top)
		ref := *mem.At[object.Ref](slot)
		header := *mem.At[uint64](ref.Addr())
		id := meta.ClassID(header >> 32)
		if id == 0 {
			h.redirect(slot, object.Ref(header))
			continue
		}
		class := id.Get()
		size := sizeOf(ref, class)

		age := uint32(header) & object.AgeMask >> object.AgeShift
		s.alive[age] += int(size)
		to := h.to.top
		if age < s.tenure && to+size <= h.to.end {
			h.to.top = to + size
			s.kept[age] += int(size)
			header += 1 << object.AgeShift
		} else {
			to = h.old.top
			h.old.top = to + size
			h.starts.record(to, to+size)
		}
		from := ref.Addr()
		*mem.At[uint64](from) = uint64(object.RefAt(to))
		*mem.At[uint64](to) = header
		h.redirect(slot, object.RefAt(to))
		if size > maxInlineCopyBytes {
			h.tracer.top = top
			s.finishLarge(to, from, size)
			top = h.tracer.top
			continue
		}
		copySmall(to, from, size)
		if class.Shape == meta.Instance {
			for i := class.RefRunCount; i > 0; i-- {
				start, end := runAt(class, i-1, to)
				top = h.tracer.condemned.pushSlots(top, start, end)
			}
		} else if class.Shape != meta.PrimitiveArray {
			h.tracer.top = top
			h.scan(object.RefAt(to), class)
			top = h.tracer.top
		}
	}
	h.tracer.top = top
}

func (s *scavenge) finishLarge(to, from, size mem.Addr) {
	move(to+object.HeaderBytes, from+object.HeaderBytes, size-object.HeaderBytes)
	s.scan(object.RefAt(to), object.RefAt(to).Class())
}

// redirect points a slot at an object's copy, and marks the card of an old or root-area slot if that is young.
func (h *Heap) redirect(slot mem.Addr, copied object.Ref) {
	*mem.At[object.Ref](slot) = copied
	if young := h.youngStart(); slot-mem.RootsStart < young-mem.RootsStart && copied.Addr() >= young {
		mem.MarkCard(slot)
	}
}

// maxInlineCopyBytes is the size up to which a loop beats a call.
const maxInlineCopyBytes = 256

// copySmall copies an object but for its header. It goes in whole steps, since branches cost more than overruns.
func copySmall(to, from, size mem.Addr) {
	for at := mem.Addr(object.HeaderBytes); at < size; at += overrunBytes {
		*mem.At[[16]byte](to + at) = *mem.At[[16]byte](from + at)
		*mem.At[[16]byte](to + at + 16) = *mem.At[[16]byte](from + at + 16)
	}
}

func move(to, from, bytes mem.Addr) {
	copy(mem.Slice[byte](to, int(bytes)), mem.Slice[byte](from, int(bytes)))
}
