package vm

import (
	"slices"
	"sync"

	"dewar/internal/object"
)

// internedString is weak until the runtime itself needs the string.
type internedString struct {
	handle object.Handle
	strong bool
}

var interned struct {
	sync.Mutex
	byText  map[string]internedString
	purgeAt int
}

// Intern returns the canonical String of a text, as a handle in mem.Roots that is valid for good.
func (t *Thread) Intern(text string) object.Handle {
	interned.Lock()
	entry := interned.byText[text]
	interned.Unlock()
	if entry.strong {
		return entry.handle
	}
	t.refuseIfQuiet()
	defer t.Release(t.Scope())
	fresh := t.NewString(text)

	interned.Lock()
	defer interned.Unlock()
	entry, known := interned.byText[text]
	if !entry.strong {
		if !entry.handle.IsNull() {
			fresh = entry.handle
		}
		root := NewRoot(fresh)
		if known {
			Heap.Free(entry.handle)
		}
		entry = internedString{handle: root, strong: true}
		interned.byText[text] = entry
	}
	return entry.handle
}

// InternWeakly is Intern for a string that need not last. It returns a handle like any new one.
func (t *Thread) InternWeakly(text string) object.Handle {
	interned.Lock()
	known := interned.byText[text].handle.Ref()
	interned.Unlock()
	if known != 0 {
		return t.NewHandle(known)
	}
	t.refuseIfQuiet()
	return t.InternString(t.NewString(text))
}

// IsInterned reports whether a String is the canonical one. No object may move meanwhile.
func IsInterned(s object.Ref) bool {
	var buffer [128]byte
	text := AppendString(buffer[:0], s)
	interned.Lock()
	defer interned.Unlock()
	return interned.byText[string(text)].handle.Ref() == s
}

func hasInterned(text string) bool {
	interned.Lock()
	defer interned.Unlock()
	return !interned.byText[text].handle.IsNull()
}

// InternString is String.intern.
func (t *Thread) InternString(s object.Handle) object.Handle {
	var buffer [128]byte
	text := AppendString(buffer[:0], s.Ref())
	interned.Lock()
	defer interned.Unlock()
	entry := interned.byText[string(text)]
	if !entry.handle.IsNull() {
		return t.NewHandle(entry.handle.Ref())
	}
	Heap.Free(entry.handle)
	interned.byText[string(text)] = internedString{handle: Heap.NewWeak(s.Ref())}
	if len(interned.byText) > interned.purgeAt {
		purgeInterned()
	}
	return s
}

func purgeInterned() {
	for text, entry := range interned.byText {
		if entry.handle.IsNull() {
			Heap.Free(entry.handle)
			delete(interned.byText, text)
		}
	}
	interned.purgeAt = 2*len(interned.byText) + 1<<14
}

// Literals lists the strings that the runtime has interned for good, by address. No object may move meanwhile.
func Literals() []object.Ref {
	interned.Lock()
	defer interned.Unlock()
	literals := make([]object.Ref, 0, len(interned.byText))
	for _, entry := range interned.byText {
		if entry.strong {
			literals = append(literals, entry.handle.Ref())
		}
	}
	slices.Sort(literals)
	return literals
}
