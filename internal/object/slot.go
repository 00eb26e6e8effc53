package object

import (
	"sync/atomic"

	"dewar/internal/mem"
)

// Slot is the address of a place that holds a Ref.
type Slot mem.Addr

// Ptr gives raw access, for the collector and for slots in frames and handle stacks, which need no barrier.
func (s Slot) Ptr() *Ref { return mem.At[Ref](mem.Addr(s)) }

// Load reads the slot.
func (s Slot) Load() Ref { return *s.Ptr() }

// Store writes a slot in the heap or in mem.Roots, with the collector's barrier.
func (s Slot) Store(r Ref) {
	*s.Ptr() = r
	mem.MarkCard(mem.Addr(s))
}

// Clear is Store of null.
func (s Slot) Clear() { *s.Ptr() = 0 }

// CompareAndSwap is an atomic Store, if the slot holds old.
func (s Slot) CompareAndSwap(old, r Ref) bool {
	swapped := atomic.CompareAndSwapUint32((*uint32)(s.Ptr()), uint32(old), uint32(r))
	mem.MarkCard(mem.Addr(s))
	return swapped
}

// Written is the barrier for a bulk copy into count slots from s on.
func (s Slot) Written(count int) {
	end := mem.Addr(s) + mem.Addr(count)*RefBytes
	for a := mem.Addr(s) &^ (1<<mem.CardShift - 1); a < end; a += 1 << mem.CardShift {
		mem.MarkCard(a)
	}
}

// NewRoots returns the first of count null slots in mem.Roots, which the collector treats as strong for ever.
func NewRoots(count int) Slot { return Slot(mem.Roots.Allocate(count * RefBytes)) }

// Handle is a reference that survives collections: the address of a slot that the collector updates.
// It is also JNI's jobject. The zero Handle is null.
type Handle mem.Addr

// Ref returns the object's present reference.
func (h Handle) Ref() Ref {
	if h == 0 {
		return 0
	}
	return Slot(h).Load()
}

// IsNull reports whether the handle refers to no object.
func (h Handle) IsNull() bool { return h.Ref() == 0 }

// Roots yields every slot that NewRoots has handed out.
func Roots(yield func(Slot) bool) {
	for offset := 0; offset < mem.Roots.Span(); offset += RefBytes {
		if !yield(Slot(mem.RootsStart + mem.Addr(offset))) {
			return
		}
	}
}
