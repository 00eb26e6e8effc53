package gc

import (
	"iter"
	"sync/atomic"
	"time"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// ReferenceLayout locates the fields of java.lang.ref that the collector uses.
type ReferenceLayout struct {
	Referent, Discovered, Next uint32   // offsets in Reference
	Timestamp                  uint32   // offset in SoftReference
	Clock                      mem.Addr // the static SoftReference.clock
}

// softMillisPerMiB is how long an unused soft referent lives, for each MiB of the heap that is free.
const softMillisPerMiB = 1000

// references gives java.lang.ref its meaning. Tracing sets aside each Reference whose referent is condemned, in
// worker.found; once all that is strongly reachable is known, those with unreached referents join the pending list.
// During a cycle one may be found twice, or be cleared by the program after it was found.
type references struct {
	ReferenceLayout
	pending object.Slot // head of the list, which is linked through Reference.discovered and ends in null
}

// collector is what the processing of references needs from either kind of trace.
type collector interface {
	// drain keeps alive everything that the work list leads to. It returns false if time ran out first.
	drain() bool
	// survivor returns the present place of a condemned object, or null if it has not been reached.
	survivor(object.Ref) object.Ref
}

// SetReferenceLayout must be called before a collection meets a Reference. It starts the soft references' clock.
func (h *Heap) SetReferenceLayout(layout ReferenceLayout) {
	h.references.ReferenceLayout = layout
	h.tickSoftClock()
}

// HasPending reports whether references are waiting to be enqueued.
func (h *Heap) HasPending() bool { return atomic.LoadUint32(h.references.head()) != 0 }

// TakePending empties the pending list and returns its first Reference, or null.
func (h *Heap) TakePending() object.Ref { return object.Ref(atomic.SwapUint32(h.references.head(), 0)) }

func (r *references) head() *uint32 { return (*uint32)(r.pending.Ptr()) }

// slots returns those of a Reference that its class's runs leave out.
func (r *references) slots(ref object.Ref) [2]object.Slot {
	return [...]object.Slot{ref.Slot(r.Referent), ref.Slot(r.Discovered)}
}

// tickSoftClock advances the clock that SoftReference.get stamps its object with.
func (h *Heap) tickSoftClock() {
	if clock := h.references.Clock; clock != 0 {
		*mem.At[int64](clock) = time.Since(h.born).Milliseconds()
	}
}

func (h *Heap) rulesFor(kind Kind, condemned refRange) rules {
	r := rules{condemned: condemned, tenure: uint32(h.policy.Tenure), softIdleMillis: -1}
	if kind != LastResort {
		r.softIdleMillis = int64(max(h.policy.MaxBytes-h.old.occupied(), 0)/mib) * softMillisPerMiB
	}
	return r
}

func (r *references) scan(w *worker, ref object.Ref, shape meta.Shape) {
	if ref.Addr() < w.youngStart {
		w.oldReferences++
	}
	w.pushSlot(ref.Slot(r.Discovered))
	if referent := ref.Slot(r.Referent); w.condemned.contains(referent.Load()) && !r.discover(w, ref, shape) {
		w.pushSlot(referent)
	}
}

// discover sets a Reference aside, unless its referent is to be kept alive.
func (r *references) discover(w *worker, ref object.Ref, shape meta.Shape) bool {
	switch shape {
	case meta.SoftReference:
		if r.idleMillis(ref) <= w.softIdleMillis {
			w.keptSoft = true
			return false
		}
		shape = meta.WeakReference
	case meta.FinalReference:
		if w.reviving || ref.Slot(r.Next).Load() != 0 {
			return false // its finalizer is due, and needs the object
		}
	}
	w.found.push(uint64(shape)<<32 | uint64(ref))
	return true
}

func (r *references) idleMillis(soft object.Ref) int64 {
	return max(*mem.At[int64](r.Clock)-*object.Field[int64](soft, r.Timestamp), 0)
}

// takeFound removes and yields the references of one shape that a worker has found.
func (w *worker) takeFound(shape meta.Shape) iter.Seq[object.Ref] {
	return func(yield func(object.Ref) bool) {
		found := w.found.entries()
		w.found.clear()
		for i, entry := range found {
			const ahead = 16
			prefetchLines(object.Ref(found[min(i+ahead, len(found)-1)]).Addr()+object.HeaderBytes, 1)
			if meta.Shape(entry>>32) != shape {
				w.found.push(entry)
			} else if !yield(object.Ref(entry)) {
				return
			}
		}
	}
}

// process follows the order that the package java.lang.ref specifies: soft and weak, final, phantom.
// If it returns false, it is to be called again once tracing has gone on.
func (r *references) process(w *worker, c collector) bool {
	r.clearUnreached(w, c, meta.WeakReference)

	// Every object that is due is chosen before any is revived, so that a dead cycle is finalized at once.
	w.reviving = true
	for ref := range w.takeFound(meta.FinalReference) {
		referent := ref.Slot(r.Referent)
		if referent.Load() == 0 || ref.Slot(r.Next).Load() != 0 {
			continue
		}
		if c.survivor(referent.Load()) == 0 {
			ref.Slot(r.Next).Store(ref) // inactive
			r.enqueue(w, ref)
		}
		w.pushSlot(referent)
	}
	if !w.work.isEmpty() && !c.drain() {
		return false
	}

	r.clearUnreached(w, c, meta.WeakReference) // those that only revived objects lead to
	r.clearUnreached(w, c, meta.PhantomReference)
	return true
}

func (r *references) clearUnreached(w *worker, c collector, shape meta.Shape) {
	for ref := range w.takeFound(shape) {
		slot := ref.Slot(r.Referent)
		referent := slot.Load()
		if referent == 0 {
			continue
		}
		if survivor := c.survivor(referent); survivor == 0 {
			slot.Clear()
			r.enqueue(w, ref)
		} else if survivor != referent {
			w.redirect(mem.Addr(slot), survivor)
		}
	}
}

// enqueue marks no card for a link between old objects, which would lengthen the next pause. A cycle needs none:
// each is marked, and remembered sets are made later, or from what this pause promotes.
func (r *references) enqueue(w *worker, ref object.Ref) {
	w.redirect(mem.Addr(ref.Slot(r.Discovered)), r.pending.Load())
	w.redirect(mem.Addr(r.pending), ref)
}

// forgetReached drops some of the found references whose referents have been marked since, which spares a pause.
// It starts at an index, and returns the next.
func (r *references) forgetReached(w *worker, from int) int {
	for range stepEntries {
		found := w.found.entries()
		if from >= len(found) {
			break
		}
		if w.isMarked(object.Ref(found[from]).Slot(r.Referent).Load()) {
			found[from] = w.found.pop()
		} else {
			from++
		}
	}
	return from
}
