package mem

import "sync"

// Ledger lists allocations in Meta that are freed together. The nil Ledger allocates for good.
type Ledger struct {
	mu      sync.Mutex
	extents []Extent
}

// Allocate is Meta.Allocate.
func (l *Ledger) Allocate(bytes int) Low {
	at := Meta.Allocate(bytes)
	if l == nil || bytes == 0 {
		return at
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	e := Meta.ExtentOf(at, bytes)
	if last := len(l.extents) - 1; last >= 0 && l.extents[last].end() == at {
		l.extents[last].Bytes += e.Bytes
	} else {
		l.extents = append(l.extents, e)
	}
	return at
}

// Close returns what Meta.Free needs to take everything back.
func (l *Ledger) Close() (extents []Extent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	extents, l.extents = l.extents, nil
	return extents
}
