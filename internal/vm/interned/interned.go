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

// Table is safe for concurrent use. Parsers and stack traces look strings up all the time, on many threads at once,
// so it is in parts that have a lock each.
type Table struct {
	handles Handles
	parts   [partCount]part
}

type part struct {
	mu      sync.Mutex
	byText  map[string]entry
	purgeAt int
	_       [40]byte // fills the cache line
}

const (
	partCount = 32
	// leastGrowth is how many entries a part gains, at least, before those of dead strings are dropped.
	leastGrowth = 512
)

// New returns a table with room for the strings of the class library's start.
func New(handles Handles) *Table {
	t := &Table{handles: handles}
	for i := range t.parts {
		t.parts[i].byText, t.parts[i].purgeAt = make(map[string]entry, 64), leastGrowth
	}
	return t
}

// lockPart returns the part for a text. An uneven spread costs only waiting, so a few of its bytes decide.
func lockPart[Text string | []byte](t *Table, text Text) *part {
	hash := len(text)
	if hash > 0 {
		hash += int(text[0]) + 5*int(text[hash/2]) + 11*int(text[hash-1])
	}
	p := &t.parts[hash%partCount]
	p.mu.Lock()
	return p
}

// Find returns the canonical string of a text, or null.
func (t *Table) Find(text string) object.Ref {
	p := lockPart(t, text)
	defer p.mu.Unlock()
	return p.byText[text].handle.Ref()
}

// Is reports whether a string, which has this text, is the canonical one.
func (t *Table) Is(text []byte, s object.Ref) bool {
	p := lockPart(t, text)
	defer p.mu.Unlock()
	return p.byText[string(text)].handle.Ref() == s
}

// Add makes a string the canonical one of its text, unless there is one, and returns that.
func (t *Table) Add(text []byte, s object.Ref) object.Ref {
	p := lockPart(t, text)
	defer p.mu.Unlock()
	old := p.byText[string(text)].handle
	if !old.IsNull() {
		return old.Ref()
	}
	p.byText[string(text)] = entry{handle: t.handles.NewWeak(s)}
	t.handles.Free(old)
	if len(p.byText) > p.purgeAt {
		t.purge(p)
	}
	return s
}

func (t *Table) purge(p *part) {
	for text, e := range p.byText {
		if e.handle.IsNull() {
			t.handles.Free(e.handle)
			delete(p.byText, text)
		}
	}
	p.purgeAt = 2*len(p.byText) + leastGrowth
}

// FindLasting returns what AddLasting has for a text, or zero.
func (t *Table) FindLasting(text string) object.Handle {
	p := lockPart(t, text)
	defer p.mu.Unlock()
	if e := p.byText[text]; e.lasting {
		return e.handle
	}
	return 0
}

// AddLasting is Add that keeps the canonical string for good, and returns its slot in mem.Roots.
func (t *Table) AddLasting(text string, s object.Ref) object.Handle {
	p := lockPart(t, text)
	defer p.mu.Unlock()
	old := p.byText[text]
	if old.lasting {
		return old.handle
	}
	if !old.handle.IsNull() {
		s = old.handle.Ref()
	}
	root := object.NewRoots(1)
	root.Store(s)
	t.handles.Free(old.handle)
	p.byText[text] = entry{object.Handle(root), true}
	return object.Handle(root)
}

// Lasting lists the strings that are kept for good, by address.
func (t *Table) Lasting() (all []object.Ref) {
	for i := range t.parts {
		p := &t.parts[i]
		p.mu.Lock()
		for _, e := range p.byText {
			if e.lasting {
				all = append(all, e.handle.Ref())
			}
		}
		p.mu.Unlock()
	}
	slices.Sort(all)
	return all
}
