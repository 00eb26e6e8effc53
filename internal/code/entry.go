package code

import (
	"sync"
	"sync/atomic"

	"dewar/internal/mem"
	"dewar/internal/meta"
)

// directCalls lists, for each method, the displacements of the calls that go straight to its entry.
// A processor finds the target of such a call much sooner than that of a call through the Method.
var directCalls struct {
	sync.Mutex
	to map[meta.MethodID][]mem.Low
}

// SetEntry changes where the calls of a method go. Other threads may be running them.
func SetEntry(m *meta.Method, entry mem.Addr) {
	directCalls.Lock()
	defer directCalls.Unlock()
	if m.Entry == entry {
		return
	}
	m.Entry = entry
	for _, field := range directCalls.to[m.ID()] {
		aim(field, entry)
	}
}

func bindCall(field mem.Low, callee meta.MethodID) {
	directCalls.Lock()
	defer directCalls.Unlock()
	if directCalls.to == nil {
		directCalls.to = map[meta.MethodID][]mem.Low{}
	}
	directCalls.to[callee] = append(directCalls.to[callee], field)
	aim(field, callee.Get().Entry)
}

func aim(field mem.Low, entry mem.Addr) {
	atomic.StoreUint32(mem.At[uint32](field.Addr()), uint32(entry-field.Addr()-4))
}
