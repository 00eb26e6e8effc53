package gc

import (
	"sync/atomic"

	"dewar/internal/gc/gang"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// compaction is a full collection. It marks, plans from the marks alone, and then updates and slides every object
// to the start of the old space. The young spaces end up empty.
//
// Workers take stripes in address order. Updating one needs nothing of the others; sliding it waits for the earlier
// ones that lie where it is going.
type compaction struct {
	*Heap
	// firstMoved is the first gap. The long-lived objects below it stay where they are.
	firstMoved object.Ref
	stripes    []span // each of whole objects

	mu      gang.Mutex
	slid    []bool
	vacated atomic.Int64 // all stripes before this one have slid
	news    gang.Signal
}

// stripeBytes are still in the cache when they move.
const stripeBytes = 128 * kib

func (h *Heap) collectFull(kind Kind) {
	h.abandonCycle()
	h.marker.begin(kind, refsBetween(mem.HeapStart, mem.HeapEnd))
	h.marker.finish(never)
	h.copier.oldReferences = 0

	c, top := &compaction{Heap: h}, h.old.start
	for _, s := range h.occupied() {
		top = h.live.plan(s, top)
	}
	c.firstMoved = object.RefAt(h.live.next(deadBits, h.old.start, h.old.top))
	c.update(h.roots.bounds())
	c.update(rootArea())
	h.handles.sweep(func(ref object.Ref) object.Ref {
		if !h.live.isMarked(ref) {
			return 0
		}
		return h.live.forward(ref)
	})
	c.cutStripes()
	h.crew.each(h.marker.worker, len(c.stripes), func(_ *worker, i int) { c.compact(i) })

	for _, s := range h.occupied() {
		clear(h.live.words(s.filled()))
	}
	clear(cardsOf(rootArea()))
	clear(cardsOf(h.old.start, h.old.top))
	h.old.forgetHoles()
	h.old.truncate(top, h.config.Poison)
	h.old.untouched = max(h.old.untouched, top)
	h.emptyYoung()
	h.movedOld = everywhere()
}

// occupied returns the spaces that hold objects, from the oldest.
func (h *Heap) occupied() [3]*space { return [...]*space{&h.old.space, &h.from, &h.eden} }

func (c *compaction) cutStripes() {
	for _, s := range c.occupied() {
		for start := c.live.next(liveBits, s.start, s.top); start < s.top; {
			end := c.boundaryNear(cardEnd(start+stripeBytes), start, s)
			c.stripes = append(c.stripes, span{start, end})
			start = c.live.next(liveBits, end, s.top)
		}
	}
	c.slid = make([]bool, len(c.stripes))
}

// boundaryNear returns an address past start that is inside no marked object.
func (c *compaction) boundaryNear(card, start mem.Addr, s *space) mem.Addr {
	if card >= s.top || s != &c.old.space || !c.live.isMarked(object.RefAt(card)) {
		return c.live.next(deadBits, card, s.top)
	}
	covering := *c.old.starts.entry(card)
	if covering.Addr() > start {
		return covering.Addr()
	}
	return start + mem.Addr(covering.Bytes())
}

func (c *compaction) compact(i int) {
	s := c.stripes[i]
	to := c.live.forward(object.RefAt(s.start)).Addr()
	end := c.updateObjects(s, to)
	if end != s.end {
		c.news.Await(func() bool {
			waitsFor := int(c.vacated.Load())
			return waitsFor == i || c.stripes[waitsFor].start >= end
		})
		c.slide(s, to)
	}
	c.mu.Lock()
	c.slid[i] = true
	vacated := c.vacated.Load()
	for int(vacated) < len(c.slid) && c.slid[vacated] {
		vacated++
	}
	c.vacated.Store(vacated)
	c.mu.Unlock()
	c.news.Raise()
}

// update points slots at the planned places of their referents.
func (c *compaction) update(start, end mem.Addr) {
	for ; start < end; start += object.RefBytes {
		if slot := mem.At[object.Ref](start); *slot >= c.firstMoved {
			*slot = c.live.forward(*slot)
		}
	}
}

func (c *compaction) updateSlots(ref object.Ref, class *meta.Class) {
	for start, end := range c.slotsOf(ref, class, everywhere()) {
		c.update(start, end)
	}
}

// updateObjects prepares the marked objects of a stripe for their move to to, and returns where they will end.
func (c *compaction) updateObjects(s span, to mem.Addr) mem.Addr {
	for at := s.start; at < s.end; at = c.live.next(liveBits, at, s.end) {
		for runEnd := c.live.next(deadBits, at, s.end); at < runEnd; {
			ref := object.RefAt(at)
			class := ref.Class()
			if class.Shape <= meta.PrimitiveArray {
				for i := range class.RefRunCount {
					c.update(runAt(class, i, at))
				}
			} else {
				c.updateSlots(ref, class)
			}
			size := sizeOf(ref, class)
			c.old.starts.record(to, to+size)
			at, to = at+size, to+size
		}
	}
	return to
}

// slide moves a stripe's marked objects, a run of neighbours at a time.
func (c *compaction) slide(s span, to mem.Addr) {
	for start := s.start; start < s.end; {
		end := c.live.next(deadBits, start, s.end)
		if to != start {
			move(to, start, end-start)
		}
		to, start = to+end-start, c.live.next(liveBits, end, s.end)
	}
}
