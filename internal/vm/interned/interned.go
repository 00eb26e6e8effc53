// Package interned is the table of canonical strings, by their text in modified UTF-8.
// No object may move during a call, and nothing here reaches a safepoint.
package interned

import (
	"slices"
	"sync"

	"dewar/internal/object"
)

// Handles gives out slots that the collector clears when nothing else keeps their objects.
type Handles interface {
	NewWeak(object.Ref) object.Handle
	Free(object.Handle)
}

// entry is weak until the runtime itself needs the string.
type entry struct {
	handle  object.Handle
	lasting bool
}

// Table is safe for concurrent use.
type Table struct {
	handles Handles
	mu      sync.Mutex
	byText  map[string]entry
	purgeAt int
}

// leastGrowth is how many entries are added, at least, before those of dead strings are dropped.
const leastGrowth = 1 << 14

// New returns a table with room for the strings of the class library's start.
func New(handles Handles) *Table {
	return &Table{handles: handles, byText: make(map[string]entry, 2048), purgeAt: leastGrowth}
}

// Find returns the canonical string of a text, or null.
func (t *Table) Find(text string) object.Ref {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byText[text].handle.Ref()
}

// Is reports whether a string, which has this text, is the canonical one.
func (t *Table) Is(text []byte, s object.Ref) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byText[string(text)].handle.Ref() == s
}

// Add makes a string the canonical one of its text, unless there is one, and returns that.
func (t *Table) Add(text []byte, s object.Ref) object.Ref {
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.byText[string(text)].handle
	if !old.IsNull() {
		return old.Ref()
	}
	t.byText[string(text)] = entry{handle: t.handles.NewWeak(s)}
	t.handles.Free(old)
	if len(t.byText) > t.purgeAt {
		t.purge()
	}
	return s
}

func (t *Table) purge() {
	for text, e := range t.byText {
		if e.handle.IsNull() {
			t.handles.Free(e.handle)
			delete(t.byText, text)
		}
	}
	t.purgeAt = 2*len(t.byText) + leastGrowth
}

// FindLasting returns what AddLasting has for a text, or zero.
func (t *Table) FindLasting(text string) object.Handle {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.byText[text]; e.lasting {
		return e.handle
	}
	return 0
}

// AddLasting is Add that keeps the canonical string for good, and returns its slot in mem.Roots.
func (t *Table) AddLasting(text string, s object.Ref) object.Handle {
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.byText[text]
	if old.lasting {
		return old.handle
	}
	if !old.handle.IsNull() {
		s = old.handle.Ref()
	}
	root := object.NewRoots(1)
	root.Store(s)
	t.handles.Free(old.handle)
	t.byText[text] = entry{object.Handle(root), true}
	return object.Handle(root)
}

// Lasting lists the strings that are kept for good, by address.
func (t *Table) Lasting() []object.Ref {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := make([]object.Ref, 0, len(t.byText))
	for _, e := range t.byText {
		if e.lasting {
			all = append(all, e.handle.Ref())
		}
	}
	slices.Sort(all)
	return all
}
