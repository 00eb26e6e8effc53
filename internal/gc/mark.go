package gc

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// marker sets the bits of the live map: for the whole heap in a full collection, for the old space in an incremental cycle.
//
// A cycle marks by incremental update, with the card mark as its only barrier. Whatever enters the old space meanwhile
// is marked at once. Its cards, and those that were written to, are revisited. Marking is complete when one pause has
// followed the roots, the survivors and all such cards to their end. A pause that runs out of time leaves the rest to
// the background, and a later one tries again. The unmarked objects only become fewer, so one of them succeeds.
type marker struct {
	*worker
	// shaded holds copies of references whose own slots will move, or be hidden, before the marker comes to them.
	shaded stack
	stop   func() bool
}

func (m *marker) begin(kind Kind, condemned refRange) {
	m.rules, m.keptSoft = m.heap.rulesFor(kind, condemned), false
	m.work.clear()
	m.found.clear()
	m.heap.config.Unloader.BeginMarking()
}

// finish tries to complete marking with the world stopped, and then deals with references and classes.
func (m *marker) finish(stop func() bool) bool {
	h, unloader := m.heap, m.heap.config.Unloader
	if m.stop = stop; m.work.isEmpty() {
		m.shaded.clear()
	}
	unloader.HideRoots()
	m.shade(h.roots.bounds())
	m.shade(rootArea())
	if !m.condemned.contains(object.RefAt(h.from.start)) {
		for ref, class := range h.survivors {
			noteInstance(class)
			for start, end := range h.slotsOf(ref, class, everywhere()) {
				m.shade(start, end)
			}
		}
	}
	if !m.drain() || !h.references.process(m.worker, m) {
		unloader.ShowRoots()
		return false
	}
	unloader.EndMarking(m.isMarked)
	return true
}

func (m *marker) shade(start, end mem.Addr) {
	for ; start < end; start += object.RefBytes {
		if ref := object.Slot(start).Load(); !m.isMarked(ref) {
			m.work.push(uint64(m.shaded.top))
			m.shaded.push(uint64(ref))
		}
	}
}

// isMarked is true of whatever is not condemned, null included.
func (w *worker) isMarked(ref object.Ref) bool {
	return !w.condemned.contains(ref) || w.heap.live.isMarked(ref)
}

func (m *marker) survivor(ref object.Ref) object.Ref {
	if !m.isMarked(ref) {
		return 0
	}
	return ref
}

func (m *marker) drain() bool {
	for {
		m.heap.config.Unloader.Reach(m.isMarked, func(s object.Slot) { m.shade(mem.Addr(s), mem.Addr(s)+object.RefBytes) })
		if m.work.isEmpty() && !m.revisitCards() {
			return true
		}
		for more := true; more; more = m.revisitCards() {
			if m.stop() || !m.trace(m.stop) {
				return false
			}
		}
	}
}

func (m *marker) trace(stop func() bool) bool {
	return m.heap.crew.trace(m.worker, (*worker).markSome, stop)
}

// revisitCards pushes the slots of some cards that have changed, and reports whether there were any.
func (m *marker) revisitCards() (some bool) {
	const enoughBytes = 256 * kib
	h := m.heap
	if h.cycle.phase != marking {
		return false
	}
	var batch cardBatch
	for bytes := 0; bytes < enoughBytes; some = true {
		runs := h.cycle.revisit.take(&batch, h.old.starts)
		if len(runs) == 0 {
			break
		}
		for _, run := range runs {
			bytes += run.bytes()
			for ref, class := range h.objectsIn(run, true) {
				if noteInstance(class); class.Shape >= meta.SoftReference {
					m.scan(ref, class)
					continue
				}
				for start, end := range h.slotsOf(ref, class, run) {
					m.pushUnmarked(start, end)
				}
			}
		}
	}
	return some
}

// pushUnmarked is for slots most of whose referents are marked.
func (w *worker) pushUnmarked(start, end mem.Addr) {
	for condemned, live := w.condemned, w.heap.live; start < end; start += object.RefBytes {
		if ref := object.Slot(start).Load(); condemned.contains(ref) && !live.isMarked(ref) {
			w.work.push(uint64(start))
		}
	}
}

// markSome is a step of marking. It takes objects in batches, so that their cache misses overlap.
// Running threads may have changed a slot since it was pushed.
func (w *worker) markSome() {
	var batch [16]object.Ref
	live, top := w.heap.live, w.work.top
	for budget := stepEntries; budget > 0 && top != w.work.bottom; {
		count := 0
		for ; count < len(batch) && top != w.work.bottom && budget > 0; budget-- {
			top -= entryBytes
			if slot := *mem.At[mem.Addr](top); slot&rangeFlag != 0 {
				w.work.top = top
				w.unfold(slot)
				top, budget = w.work.top, budget-chunkBytes/lineBytes
			} else if ref := object.Slot(slot).Load(); w.condemned.contains(ref) && !live.isMarked(ref) {
				prefetch(ref)
				batch[count] = ref
				count++
			}
		}
		for count > 0 {
			count--
			ref := batch[count]
			if live.isMarked(ref) {
				continue
			}
			class := ref.Class()
			if size := sizeOf(ref, class); !w.shares {
				live.mark(ref, size)
			} else if !live.claim(ref, size) {
				continue
			}
			noteInstance(class)
			if class.Shape == meta.Instance {
				for i := class.RefRunCount; i > 0; i-- {
					start, end := runAt(class, i-1, ref.Addr())
					top = w.condemned.pushSlots(top, start, end)
				}
			} else if class.Shape != meta.PrimitiveArray {
				w.work.top = top
				w.scan(ref, class)
				top = w.work.top
			}
		}
	}
	w.work.top = top
}
