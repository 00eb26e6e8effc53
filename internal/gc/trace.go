package gc

import (
	"sync/atomic"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

const (
	entryBytes = 8
	// chunkBytes of a long array are pushed at a time, which keeps the stack short and in the cache.
	chunkBytes = 256 * object.RefBytes
)

// refRange is a range of references that one comparison tests. It never holds null.
type refRange struct{ first, count object.Ref }

func refsBetween(start, end mem.Addr) refRange {
	return refRange{object.RefAt(start), object.RefAt(end - start)}
}

func (r refRange) contains(ref object.Ref) bool { return ref-r.first < r.count }

// slotRange is adjacent slots.
type slotRange struct{ start, end mem.Addr }

// tracer is the work list of a collection: slots whose referents are condemned and have yet to be visited.
// Each slot is pushed at most once. Working depth first puts an object next to those it refers to.
type tracer struct {
	condemned   refRange
	bottom, top mem.Addr    // a stack of object.Slot
	deferred    []slotRange // long ranges that are yet to be pushed
}

// collector is what the processing of references needs from either kind of collection.
type collector interface {
	// drain keeps alive everything that the tracer's slots lead to.
	drain()
	// survivor returns the present place of a condemned object, or null if it has not been reached.
	survivor(object.Ref) object.Ref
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

// prefetch starts loading an object's header. Go has no such instruction, but never drops an atomic load.
func prefetch(ref object.Ref) { atomic.LoadUint32(ref.Mark()) }

// push adds slots to the work list.
func (t *tracer) push(start, end mem.Addr) {
	if end > start+chunkBytes {
		t.deferred = append(t.deferred, slotRange{start, end})
		return
	}
	t.top = t.condemned.pushSlots(t.top, start, end)
}

func (t *tracer) pushSlot(s object.Slot) { t.push(mem.Addr(s), mem.Addr(s)+object.RefBytes) }

// refill reports whether there is work, having put some of it on the stack.
func (t *tracer) refill() bool {
	for t.top == t.bottom && len(t.deferred) > 0 {
		last := &t.deferred[len(t.deferred)-1]
		end := min(last.start+chunkBytes, last.end)
		t.top = t.condemned.pushSlots(t.top, last.start, end)
		if last.start = end; end == last.end {
			t.deferred = t.deferred[:len(t.deferred)-1]
		}
	}
	return t.top != t.bottom
}

// runAt returns the slots of an object that a class's i-th run describes.
func runAt(class *meta.Class, i uint32, at mem.Addr) (start, end mem.Addr) {
	run := mem.At[meta.RefRun](class.RefRuns.Addr() + mem.Addr(i)*8)
	start = at + mem.Addr(run.Offset)
	return start, start + mem.Addr(run.Count)*object.RefBytes
}

// elements returns the slots of a reference array.
func elements(array object.Ref) (start, end mem.Addr) {
	return mem.Addr(array.Element(0)), mem.Addr(array.Element(array.Length()))
}

// sizeOf is Ref.Bytes for inner loops, which have the class at hand.
func sizeOf(ref object.Ref, class *meta.Class) mem.Addr {
	size := mem.Addr(class.InstanceBytes)
	if class.Shape-meta.PrimitiveArray <= meta.ObjectArray-meta.PrimitiveArray {
		size = (size + mem.Addr(ref.Length())<<(class.ElementShift&3) + object.Alignment - 1) &^ (object.Alignment - 1)
	}
	return size
}

// scan pushes the strong slots of a newly reached object. The inner loops deal with plain instances themselves.
func (h *Heap) scan(ref object.Ref, class *meta.Class) {
	if class.Shape == meta.ObjectArray {
		h.tracer.push(elements(ref))
		return
	}
	for i := range class.RefRunCount {
		h.tracer.push(runAt(class, i, ref.Addr()))
	}
	if class.Shape >= meta.SoftReference {
		h.references.scan(&h.tracer, ref, class.Shape)
	}
}

// rootSet is a copy of the runtime's roots. Collections update the copy, so a slot reported twice does no harm.
type rootSet struct {
	slots  []object.Slot
	values []object.Ref
}

func (r *rootSet) gather(runtime Runtime) {
	r.slots, r.values = r.slots[:0], r.values[:0]
	runtime.Roots(func(s object.Slot) {
		if ref := s.Load(); ref != 0 {
			r.slots, r.values = append(r.slots, s), append(r.values, ref)
		}
	})
}

func (r *rootSet) bounds() (start, end mem.Addr) {
	if len(r.values) == 0 {
		return 0, 0
	}
	start = mem.Of(&r.values[0])
	return start, start + mem.Addr(len(r.values))*object.RefBytes
}

func (r *rootSet) writeBack() {
	for i, s := range r.slots {
		*s.Ptr() = r.values[i]
	}
}

// rootArea returns the slots of mem.Roots.
func rootArea() (start, end mem.Addr) {
	return mem.RootsStart, mem.RootsStart + mem.Addr(mem.Roots.Used())
}
