package vm

import (
	"sync"
	"sync/atomic"
)

// table numbers Go values, so that memory outside Go's heap can refer to them. Reading takes no lock.
// Index 0 is nil.
type table[T any] struct {
	mu      sync.Mutex
	entries atomic.Pointer[[]*T]
}

func (t *table[T]) add(value *T) uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	entries := []*T{nil}
	if old := t.entries.Load(); old != nil {
		entries = *old
	}
	entries = append(entries, value)
	t.entries.Store(&entries)
	return uint32(len(entries) - 1)
}

func (t *table[T]) at(index uint32) *T {
	if index == 0 {
		return nil
	}
	return (*t.entries.Load())[index]
}
