package vm

import (
	"slices"
	"sync"
	"sync/atomic"
)

// table numbers Go values, so that memory outside Go's heap can refer to them. Reading takes no lock.
// Index 0 is nil.
type table[T any] struct {
	mu      sync.Mutex
	entries atomic.Pointer[[]*T]
	free    []uint32
}

func (t *table[T]) add(value *T) uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		index := t.free[last]
		t.free, (*t.entries.Load())[index] = t.free[:last], value
		return index
	}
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

// remove frees an index, which nobody may be reading, for a later value.
func (t *table[T]) remove(index uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.free, (*t.entries.Load())[index] = append(t.free, index), nil
}

// removeFunc must not race with add.
func (t *table[T]) removeFunc(isGone func(*T) bool) {
	for index, value := range *t.entries.Load() {
		if value != nil && isGone(value) {
			t.remove(uint32(index))
		}
	}
}

func (t *table[T]) values() []*T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(*t.entries.Load()), func(value *T) bool { return value == nil })
}
