package gc

import (
	"sync/atomic"

	"dewar/internal/gc/sizing"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// scavenge is a young collection: it copies what is alive in eden and the survivor space to the other survivor
// space or the old space. A copied object's header is replaced by its new reference, so its class reads as zero.
//
// All dirty cards are read before anything is copied, so that no walk meets a buffer that is being filled.
type scavenge struct{ *Heap }

func (h *Heap) collectYoung() sizing.Survival {
	s, w := scavenge{h}, h.copier
	w.rules = h.rulesFor(Young, refsBetween(min(h.eden.start, h.from.start), max(h.eden.top, h.from.top)))
	w.Survival, w.dirtyCards = sizing.Survival{}, 0
	h.to.end = h.to.start + mem.Addr(h.policy.SurvivorBytes())

	began := threadTime()
	h.pushDirtyCards()
	h.policy.Goal.AfterCards(threadTime()-began, w.dirtyCards)
	w.pushRoots()
	s.drain()
	h.references.process(w, s)
	h.handles.sweepYoung(s)
	h.retireBuffers()

	promoted := w.Alive.Total() - w.Kept.Total()
	h.old.enteredBytes += promoted
	h.stats.PromotedBytes += promoted
	h.stats.CopiedBytes += w.Alive.Total()
	h.emptyYoung()
	h.from, h.to = h.to, h.from
	return w.Survival
}

func (w *worker) pushRoots() {
	var rest span
	var batch cardBatch
	for rest.start, rest.end = rootArea(); !rest.isEmpty(); {
		for _, run := range batch.takeDirty(&rest, w.heap.old.starts) {
			w.push(run.start, run.end)
		}
	}
	start, end := w.heap.roots.bounds()
	w.work.top = w.condemned.pushSlots(w.work.top, start, end)
}

func (h *Heap) emptyYoung() {
	h.eden.truncate(h.eden.start, h.config.Poison)
	h.from.truncate(h.from.start, h.config.Poison)
}

func (scavenge) survivor(ref object.Ref) object.Ref {
	if ref.ClassID() != 0 {
		return 0
	}
	return object.Ref(*ref.Mark())
}

func (s scavenge) drain() bool { return s.crew.trace(s.copier, (*worker).copySome, never) }

// prefetchBatch starts loading what the top entries lead to, so that their cache misses overlap, and returns where they end.
func (w *worker) prefetchBatch() (floor mem.Addr) {
	const batchEntries = 64
	floor = w.work.top - mem.Addr(min(w.work.len(), batchEntries))*entryBytes
	for at := floor; at < w.work.top; at += entryBytes {
		if slot := *mem.At[mem.Addr](at); slot&rangeFlag == 0 {
			prefetch(object.Slot(slot).Load())
		}
	}
	return floor
}

// copySome is a step of a young collection.
func (w *worker) copySome() {
	for budget := stepEntries; budget > 0 && !w.work.isEmpty(); {
		budget = w.copyDownTo(w.prefetchBatch(), budget)
	}
}

// copyDownTo returns what is left of its budget of entries.
func (w *worker) copyDownTo(floor mem.Addr, budget int) int {
	top := w.work.top
	for ; top != floor && budget > 0; budget-- {
		top -= entryBytes
		slot := *mem.At[mem.Addr](top)
		if slot&rangeFlag != 0 {
			w.work.top = top
			w.unfold(slot)
			return budget - chunkBytes/lineBytes
		}
		from := mem.At[object.Ref](slot).Addr()
		header := *mem.At[uint64](from)
		if header>>32 == 0 {
			if header == beingCopied {
				header = awaitCopy(from)
			}
			w.redirect(slot, object.Ref(header))
			continue
		}
		class := meta.ClassID(header >> 32).Get()
		size := sizeOf(object.RefAt(from), class)
		age := uint32(header) & object.AgeMask >> object.AgeShift
		room := &w.promoted
		if age < w.tenure {
			room = &w.survivors
		}
		to := room.top
		if size > maxInlineCopyBytes || to+size+overrunBytes > room.end {
			w.work.top = top
			w.copySlowly(slot, header, size)
			top = w.work.top
			continue
		}
		if !w.shares {
			*mem.At[uint64](from) = uint64(object.RefAt(to))
		} else if !atomic.CompareAndSwapUint64(mem.At[uint64](from), header, uint64(object.RefAt(to))) {
			top += entryBytes // the next turn finds the other worker's copy
			continue
		}
		room.top = to + size
		w.Alive[age] += int(size)
		if age < w.tenure {
			w.Kept[age] += int(size)
			header += 1 << object.AgeShift
		} else {
			w.heap.old.starts.record(to, to+size)
		}
		*mem.At[uint64](to) = header
		w.redirect(slot, object.RefAt(to))
		copySmall(to, from, size)
		if class.Shape == meta.Instance {
			for i := class.RefRunCount; i > 0; i-- {
				start, end := runAt(class, i-1, to)
				top = w.condemned.pushSlots(top, start, end)
			}
		} else if class.Shape != meta.PrimitiveArray {
			w.work.top = top
			w.scan(object.RefAt(to), class)
			top = w.work.top
		}
	}
	w.work.top = top
	return budget
}

// beingCopied is the header of an object that a worker has claimed, and is finding room for.
const beingCopied = 0

func awaitCopy(from mem.Addr) uint64 {
	for {
		if header := atomic.LoadUint64(mem.At[uint64](from)); header != beingCopied {
			return header
		}
		host.Yield()
	}
}

// copySlowly is for a large object, or one at the end of a buffer.
func (w *worker) copySlowly(slot mem.Addr, header uint64, size mem.Addr) {
	from := mem.At[object.Ref](slot).Addr()
	if w.shares && !atomic.CompareAndSwapUint64(mem.At[uint64](from), header, beingCopied) {
		w.redirect(slot, object.Ref(awaitCopy(from)))
		return
	}
	var to mem.Addr
	age := uint32(header) & object.AgeMask >> object.AgeShift
	w.Alive[age] += int(size)
	if age < w.tenure {
		to = w.survivorRoom(size)
	}
	if to != 0 {
		w.Kept[age] += int(size)
		header += 1 << object.AgeShift
	} else {
		to = w.oldRoom(size)
	}
	copied := object.RefAt(to)
	*mem.At[uint64](from), *mem.At[uint64](to) = uint64(copied), header
	w.redirect(slot, copied)
	move(to+object.HeaderBytes, from+object.HeaderBytes, size-object.HeaderBytes)
	w.scan(copied, copied.Class())
}

// redirect points a slot at an object's copy, and marks the card of an old or root-area slot if that is young.
func (w *worker) redirect(slot mem.Addr, copied object.Ref) {
	*mem.At[object.Ref](slot) = copied
	if young := w.youngStart; slot-mem.RootsStart < young-mem.RootsStart && copied.Addr() >= young {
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
