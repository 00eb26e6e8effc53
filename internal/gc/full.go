package gc

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// compaction is a full collection. It marks, plans from the marks alone, and then updates and slides every object
// to the start of the old space in one pass. The young spaces end up empty.
type compaction struct {
	*Heap
	// firstMoved is the first gap. The long-lived objects below it stay where they are.
	firstMoved object.Ref
}

func (h *Heap) collectFull() {
	c := &compaction{Heap: h}
	t := &h.tracer
	t.condemned = refsBetween(mem.HeapStart, mem.HeapEnd)
	h.config.Unloader.BeginMarking()
	t.push(h.roots.bounds())
	t.push(rootArea())
	c.drain()
	h.references.process(t, c)
	h.config.Unloader.EndMarking(h.live.isMarked)

	spaces := h.occupied()
	top := h.old.start
	for _, s := range spaces {
		top = h.live.plan(s, top)
	}
	c.firstMoved = object.RefAt(h.live.next(deadBits, h.old.start, h.old.top))
	c.update(h.roots.bounds())
	c.update(rootArea())
	h.handles.sweepAll(h.live)
	for _, s := range spaces {
		c.slide(s)
	}

	h.clearMarks()
	clear(cardsOf(rootArea()))
	clear(cardsOf(h.old.start, h.old.top))
	h.old.truncate(top, h.config.Poison)
	h.old.filledTo(top)
	h.emptyYoung()
}

// occupied returns the spaces that hold objects, from the oldest.
func (h *Heap) occupied() [3]*space { return [...]*space{&h.old, &h.from, &h.eden} }

func (h *Heap) clearMarks() {
	for _, s := range h.occupied() {
		clear(h.live.words(s))
	}
}

func (c *compaction) survivor(ref object.Ref) object.Ref {
	if !c.live.isMarked(ref) {
		return 0
	}
	return ref
}

func (c *compaction) drain() {
	for more := true; more; more = c.tracer.refill() {
		for c.tracer.refill() {
			c.drainStack()
		}
		c.config.Unloader.Reach(c.live.isMarked, c.tracer.pushSlot)
	}
}

// drainStack takes objects in batches, so that their cache misses overlap.
func (c *compaction) drainStack() {
	h := c.Heap
	var batch [16]object.Ref
	for top := h.tracer.top; top != h.tracer.bottom; h.tracer.top = top {
		count := 0
		for count < len(batch) && top != h.tracer.bottom {
			top -= entryBytes
			if ref := mem.At[object.Slot](top).Load(); !h.live.isMarked(ref) {
				prefetch(ref)
				batch[count] = ref
				count++
			}
		}
		for count > 0 {
			count--
			ref := batch[count]
			if h.live.isMarked(ref) {
				continue
			}
			class := ref.Class()
			h.live.mark(ref, sizeOf(ref, class))
			noteInstance(class)
			if class.Shape == meta.Instance {
				for i := class.RefRunCount; i > 0; i-- {
					start, end := runAt(class, i-1, ref.Addr())
					top = h.tracer.condemned.pushSlots(top, start, end)
				}
			} else if class.Shape != meta.PrimitiveArray {
				h.tracer.top = top
				h.scan(ref, class)
				top = h.tracer.top
			}
		}
	}
}

// update points slots at the planned places of their referents.
func (c *compaction) update(start, end mem.Addr) {
	for ; start < end; start += object.RefBytes {
		if slot := mem.At[object.Ref](start); *slot >= c.firstMoved {
			*slot = c.live.forward(*slot)
		}
	}
}

// slide moves a space's marked objects, a run of neighbours at a time.
func (c *compaction) slide(s *space) {
	// Runs are cut short, so that they are still in the cache when they move.
	const maxRunBytes = 16 * kib
	for start := c.live.next(liveBits, s.start, s.top); start < s.top; {
		to := c.live.forward(object.RefAt(start)).Addr()
		end := c.updateObjects(start, c.live.next(deadBits, start, min(start+maxRunBytes, s.top)), to)
		if to != start {
			move(to, start, end-start)
		}
		start = c.live.next(liveBits, end, s.top)
	}
}

// updateObjects prepares the adjacent objects that begin between at and limit for their move to to.
// It returns the end of the last.
func (c *compaction) updateObjects(at, limit, to mem.Addr) mem.Addr {
	for at < limit {
		ref := object.RefAt(at)
		class := ref.Class()
		for i := range class.RefRunCount {
			c.update(runAt(class, i, at))
		}
		if class.Shape == meta.ObjectArray {
			c.update(elements(ref))
		} else if class.Shape >= meta.SoftReference {
			for _, slot := range c.references.slots(ref) {
				c.update(mem.Addr(slot), mem.Addr(slot)+object.RefBytes)
			}
		}
		size := sizeOf(ref, class)
		c.starts.record(to, to+size)
		at, to = at+size, to+size
	}
	return at
}
