package gc

import (
	"sync"

	"dewar/internal/mem"
	"dewar/internal/object"
)

const maxWeakHandles = 1 << 28

// handles are the global ones. Strong handles are ordinary slots of mem.Roots; weak ones have a table of their own.
type handles struct {
	mu                   sync.Mutex
	freeStrong, freeWeak []object.Slot
	weakStart, weakTop   mem.Addr
	youngWeak            []object.Slot // includes every weak handle whose object is young
}

// NewGlobal returns a handle that keeps its object alive until it is freed.
func (h *Heap) NewGlobal(ref object.Ref) object.Handle {
	t := &h.handles
	t.mu.Lock()
	defer t.mu.Unlock()
	slot := reuse(&t.freeStrong)
	if slot == 0 {
		slot = object.NewRoots(1)
	}
	slot.Store(ref)
	return object.Handle(slot)
}

// NewWeak returns a handle that becomes null when a phantom reference to its object would be cleared.
// It must not be stored into.
func (h *Heap) NewWeak(ref object.Ref) object.Handle {
	t := &h.handles
	t.mu.Lock()
	defer t.mu.Unlock()
	slot := reuse(&t.freeWeak)
	if slot == 0 {
		if t.weakTop == t.weakStart+maxWeakHandles*object.RefBytes {
			panic(mem.Exhausted("Weak handle table"))
		}
		slot = object.Slot(t.weakTop)
		t.weakTop += object.RefBytes
	}
	*slot.Ptr() = ref
	if ref.Addr() >= h.youngStart() {
		t.youngWeak = append(t.youngWeak, slot)
	}
	return object.Handle(slot)
}

// IsWeak reports whether a handle came from NewWeak.
func (h *Heap) IsWeak(handle object.Handle) bool {
	return mem.Addr(handle)-h.handles.weakStart < maxWeakHandles*object.RefBytes
}

// Free releases a handle from NewGlobal or NewWeak, cleared or not. Freeing the zero handle does nothing.
func (h *Heap) Free(handle object.Handle) {
	if handle == 0 {
		return
	}
	t, slot := &h.handles, object.Slot(handle)
	t.mu.Lock()
	defer t.mu.Unlock()
	*slot.Ptr() = 0
	if h.IsWeak(handle) {
		t.freeWeak = append(t.freeWeak, slot)
	} else {
		t.freeStrong = append(t.freeStrong, slot)
	}
}

func reuse(free *[]object.Slot) (slot object.Slot) {
	if last := len(*free) - 1; last >= 0 {
		slot, *free = (*free)[last], (*free)[:last]
	}
	return slot
}

func (t *handles) weak() []object.Ref {
	return mem.Slice[object.Ref](t.weakStart, int(t.weakTop-t.weakStart)/object.RefBytes)
}

func (t *handles) sweepYoung(s scavenge) {
	t.mu.Lock()
	defer t.mu.Unlock()
	stillYoung := t.youngWeak[:0]
	for _, slot := range t.youngWeak {
		if ref := slot.Ptr(); s.copier.condemned.contains(*ref) {
			if *ref = s.survivor(*ref); ref.Addr() >= s.youngStart() {
				stillYoung = append(stillYoung, slot)
			}
		}
	}
	t.youngWeak = stillYoung
}

// sweep gives each weak handle the present place of its object, or null.
func (t *handles) sweep(survivor func(object.Ref) object.Ref) {
	t.mu.Lock()
	defer t.mu.Unlock()
	weak := t.weak()
	for i, ref := range weak {
		if ref != 0 {
			weak[i] = survivor(ref)
		}
	}
}
