package ids

import "sync/atomic"

// Slots is a row of pointers that are each set once, by the first to try. Most never are, so its pages are made as needed.
type Slots[T any] []atomic.Pointer[page[T]]

const slotsPerPage = 8

type page[T any] [slotsPerPage]atomic.Pointer[T]

// NewSlots returns a row that is all nil.
func NewSlots[T any](count int) Slots[T] { return make(Slots[T], count/slotsPerPage+1) }

// At returns nil for a slot that is not set.
func (s Slots[T]) At(index int) *T {
	if p := s[index/slotsPerPage].Load(); p != nil {
		return p[index%slotsPerPage].Load()
	}
	return nil
}

// Settle sets a slot unless it is set, and reports whether it did.
func (s Slots[T]) Settle(index int, value *T) bool {
	p := &s[index/slotsPerPage]
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(page[T]))
	}
	return p.Load()[index%slotsPerPage].CompareAndSwap(nil, value)
}
