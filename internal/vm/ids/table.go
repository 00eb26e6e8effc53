// Package ids keeps Go values by number, so that memory outside Go's heap can refer to them.
package ids

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Table gives out indices from 1; index 0 is nil. Reading takes no lock.
type Table[T any] struct {
	mu      sync.Mutex
	entries atomic.Pointer[[]*T]
	free    []uint32
}

// Add returns the index that the value now has.
func (t *Table[T]) Add(value *T) uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		index := t.free[last]
		t.free, (*t.entries.Load())[index] = t.free[:last], value
		return index
	}
	entries := append(t.view(), value)
	t.entries.Store(&entries)
	return uint32(len(entries) - 1)
}

// At returns nil for an index that is free.
func (t *Table[T]) At(index uint32) *T {
	if index == 0 {
		return nil
	}
	return (*t.entries.Load())[index]
}

// Remove frees an index, which nobody may be reading, for a later value.
func (t *Table[T]) Remove(index uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.free, (*t.entries.Load())[index] = append(t.free, index), nil
}

// RemoveFunc reports whether it has removed anything. It must not race with Add.
func (t *Table[T]) RemoveFunc(isGone func(*T) bool) (removed bool) {
	for index, value := range t.view() {
		if value != nil && isGone(value) {
			t.Remove(uint32(index))
			removed = true
		}
	}
	return removed
}

func (t *Table[T]) view() []*T {
	if entries := t.entries.Load(); entries != nil {
		return *entries
	}
	return []*T{nil}
}

// Values lists the values in the order of their indices.
func (t *Table[T]) Values() []*T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.view()), func(value *T) bool { return value == nil })
}
