package gc

import (
	"sync/atomic"

	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// An entry of a work list is the address of a slot, or a long range of slots:
//
//	| 1 | count: 28 | address of the first: 35 |
const (
	rangeFlag       = 1 << 63
	rangeCountShift = 35
	maxRangeBytes   = 1 << 27 * object.RefBytes

	// chunkBytes of a long range are pushed at a time, which keeps the list short and in the cache.
	chunkBytes = 256 * object.RefBytes
	// stepEntries are taken between looks at the clock and at other workers.
	stepEntries = 1024
)

// refRange is a range of references that one comparison tests. It never holds null.
type refRange struct{ first, count object.Ref }

func refsBetween(start, end mem.Addr) refRange {
	return refRange{object.RefAt(start), object.RefAt(end - start)}
}

func (r refRange) contains(ref object.Ref) bool { return ref-r.first < r.count }

// rules are what all workers of one trace agree on.
type rules struct {
	condemned      refRange
	softIdleMillis int64 // soft references unused for longer are cleared
	reviving       bool  // objects to finalize have been chosen
	tenure         uint32
}

// worker is one thread's part in copying or marking. Working depth first puts an object next to those it refers to.
type worker struct {
	heap       *Heap
	youngStart mem.Addr
	rules
	work     stack // slots whose referents are condemned and have yet to be visited
	found    stack // see references
	keptSoft bool  // it took a soft reference for a strong one
	shares   bool  // other workers may reach the same objects

	survivors, promoted buffer
	sizing.Survival
	dirtyCards, oldReferences int // that it has scanned

	_ [64]byte // keeps workers out of each other's cache lines
}

// pushSlots pushes those slots from start to end that refer into r, the first on top, and returns the new top.
func (r refRange) pushSlots(top, start, end mem.Addr) mem.Addr {
	for end > start {
		end -= object.RefBytes
		if r.contains(*mem.At[object.Ref](end)) {
			*mem.At[mem.Addr](top) = end
			top += entryBytes
		}
	}
	return top
}

// prefetch starts loading an object's header. Go cannot inline such an instruction, but never drops an atomic load.
func prefetch(ref object.Ref) { atomic.LoadUint32(ref.Mark()) }

func prefetchLines(at mem.Addr, lines int)

// push adds slots of the heap or of mem.Roots to the work list.
func (w *worker) push(start, end mem.Addr) {
	for end > start+chunkBytes {
		bytes := min(end-start, maxRangeBytes)
		w.pushRange(start, start+bytes)
		start += bytes
	}
	w.work.top = w.condemned.pushSlots(w.work.top, start, end)
}

func (w *worker) pushRange(start, end mem.Addr) {
	w.work.push(rangeFlag | uint64(end-start)/object.RefBytes<<rangeCountShift | uint64(start))
}

func (w *worker) pushSlot(s object.Slot) {
	w.work.top = w.condemned.pushSlots(w.work.top, mem.Addr(s), mem.Addr(s)+object.RefBytes)
}

// unfold pushes the first chunk of a range, above halves of the rest that other workers can take.
func (w *worker) unfold(entry mem.Addr) {
	start := entry & (1<<rangeCountShift - 1)
	end := start + entry&^rangeFlag>>rangeCountShift*object.RefBytes
	for end > start+chunkBytes {
		middle := start + max((end-start)/2&^(chunkBytes-1), chunkBytes)
		w.push(middle, end)
		end = middle
	}
	w.push(start, end)
}

// scan pushes the strong slots of a newly reached object. The inner loops deal with plain instances themselves.
func (w *worker) scan(ref object.Ref, class *meta.Class) {
	if class.Shape == meta.ObjectArray {
		w.push(elements(ref))
		return
	}
	for i := range class.RefRunCount {
		w.push(runAt(class, i, ref.Addr()))
	}
	if class.Shape >= meta.SoftReference {
		w.heap.references.scan(w, ref, class.Shape)
	}
}

// absorb takes over what a helper has left.
func (w *worker) absorb(helper *worker) {
	helper.work.give(&w.work, helper.work.len())
	helper.found.give(&w.found, helper.found.len())
	w.keptSoft, helper.keptSoft = w.keptSoft || helper.keptSoft, false
	w.AddSurvival(helper.Survival)
	w.dirtyCards, w.oldReferences = w.dirtyCards+helper.dirtyCards, w.oldReferences+helper.oldReferences
	helper.Survival, helper.dirtyCards, helper.oldReferences = sizing.Survival{}, 0, 0
}
