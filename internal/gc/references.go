package gc

import (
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

// references gives java.lang.ref its meaning. Tracing sets aside each Reference whose referent is condemned;
// once all that is strongly reachable is known, those with unreached referents join the pending list.
type references struct {
	ReferenceLayout
	pending object.Slot // head of the list, which is linked through Reference.discovered and ends in null

	discovering          bool
	softIdleMillis       int64 // soft references unused for longer are cleared
	keptSoft             bool  // the last collection took a soft reference for a strong one
	weak, final, phantom []object.Ref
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

func (r *references) begin(kind Kind, freeBytes int) {
	r.discovering, r.keptSoft = true, false
	r.weak, r.final, r.phantom = r.weak[:0], r.final[:0], r.phantom[:0]
	r.softIdleMillis = int64(freeBytes/mib) * softMillisPerMiB
	if kind == LastResort {
		r.softIdleMillis = -1
	}
}

func (r *references) scan(t *tracer, ref object.Ref, shape meta.Shape) {
	t.pushSlot(ref.Slot(r.Discovered))
	if referent := ref.Slot(r.Referent); t.condemned.contains(referent.Load()) && !r.discover(ref, shape) {
		t.pushSlot(referent)
	}
}

// discover sets a Reference aside, unless its referent is to be kept alive.
func (r *references) discover(ref object.Ref, shape meta.Shape) bool {
	switch {
	case shape == meta.SoftReference && r.idleMillis(ref) <= r.softIdleMillis:
		r.keptSoft = true
		return false
	case shape == meta.PhantomReference:
		r.phantom = append(r.phantom, ref)
	case shape != meta.FinalReference:
		r.weak = append(r.weak, ref)
	case r.discovering && ref.Slot(r.Next).Load() == 0:
		r.final = append(r.final, ref)
	default:
		return false // its finalizer is due, and needs the object
	}
	return true
}

func (r *references) idleMillis(soft object.Ref) int64 {
	return max(*mem.At[int64](r.Clock)-*object.Field[int64](soft, r.Timestamp), 0)
}

// process follows the order that the package java.lang.ref specifies: soft and weak, final, phantom.
func (r *references) process(t *tracer, c collector) {
	r.clearUnreached(c, r.weak)
	r.weak = r.weak[:0]

	// Every object that is due is chosen before any is revived, so that a dead cycle is finalized at once.
	r.discovering = false
	for _, ref := range r.final {
		referent := ref.Slot(r.Referent)
		if c.survivor(referent.Load()) == 0 {
			ref.Slot(r.Next).Store(ref) // inactive
			r.enqueue(ref)
		}
		t.pushSlot(referent)
	}
	c.drain()

	r.clearUnreached(c, r.weak) // those that only revived objects lead to
	r.clearUnreached(c, r.phantom)
}

func (r *references) clearUnreached(c collector, list []object.Ref) {
	for _, ref := range list {
		referent := ref.Slot(r.Referent)
		survivor := c.survivor(referent.Load())
		referent.Store(survivor)
		if survivor == 0 {
			r.enqueue(ref)
		}
	}
}

func (r *references) enqueue(ref object.Ref) {
	ref.Slot(r.Discovered).Store(r.pending.Load())
	r.pending.Store(ref)
}
