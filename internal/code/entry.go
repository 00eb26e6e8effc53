package code

import (
	"slices"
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

// unbindCalls forgets the direct calls in code that is about to be freed.
func unbindCalls(dead []*Installed) {
	fields, callees := map[mem.Low]bool{}, map[meta.MethodID]bool{}
	for _, c := range dead {
		for _, r := range c.Relocations {
			if r.Kind == RelocDirectCall {
				fields[mem.Low(c.Start)+mem.Low(r.Offset)], callees[meta.MethodID(r.Target)] = true, true
			}
		}
	}
	directCalls.Lock()
	defer directCalls.Unlock()
	for callee := range callees {
		directCalls.to[callee] = slices.DeleteFunc(directCalls.to[callee], func(field mem.Low) bool { return fields[field] })
		if len(directCalls.to[callee]) == 0 {
			delete(directCalls.to, callee)
		}
	}
}

func aim(field mem.Low, entry mem.Addr) {
	atomic.StoreUint32(mem.At[uint32](field.Addr()), uint32(entry-field.Addr()-4))
}
