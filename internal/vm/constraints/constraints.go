// Package constraints keeps the sets of class loaders that must agree on a name (JVMS 5.3.4).
package constraints

import (
	"iter"
	"slices"
	"strings"
)

// Table is for loaders of type L and classes of type C. Its user guards it. The zero value is empty.
type Table[L, C any] struct {
	sets map[key[L]]*set[L, C]
}

type key[L any] struct {
	loader *L
	name   string
}

type set[L, C any] struct {
	class   *C // nil until one of the loaders has loaded it
	loaders []*L
}

// Admit reports whether a loader may load a class under a name, and if so binds the others of its set to that class.
func (t *Table[L, C]) Admit(loader *L, name string, class *C) bool {
	s := t.sets[key[L]{loader, name}]
	if s != nil && s.class == nil {
		s.class = class
	}
	return s == nil || s.class == class
}

// Required returns the only class that a loader may load under a name, or nil if any will do.
func (t *Table[L, C]) Required(loader *L, name string) *C { return t.setOf(loader, name, nil).class }

// Add makes two loaders agree on a name from now on, or reports that they already differ.
// It is told the class that each has under that name, if any.
func (t *Table[L, C]) Add(name string, a, b *L, ofA, ofB *C) bool {
	if ofA != nil && ofA == ofB {
		return true
	}
	large, small := t.setOf(a, name, ofA), t.setOf(b, name, ofB)
	switch {
	case large == small:
		return true
	case large.class != nil && small.class != nil && large.class != small.class:
		return false
	case len(large.loaders) < len(small.loaders):
		large, small = small, large
	}
	if large.class == nil {
		large.class = small.class
	}
	if t.sets == nil {
		t.sets = map[key[L]]*set[L, C]{}
	}
	t.sets[key[L]{large.loaders[0], name}] = large // it may be new
	for _, l := range small.loaders {
		t.sets[key[L]{l, name}] = large
	}
	large.loaders = append(large.loaders, small.loaders...)
	return true
}

func (t *Table[L, C]) setOf(loader *L, name string, loaded *C) *set[L, C] {
	if s := t.sets[key[L]{loader, name}]; s != nil {
		return s
	}
	return &set[L, C]{class: loaded, loaders: []*L{loader}}
}

// Forget drops the loaders and classes that have been unloaded.
func (t *Table[L, C]) Forget(loaderIsGone func(*L) bool, classIsGone func(*C) bool) {
	shrunk := map[*set[L, C]]bool{}
	for k, s := range t.sets {
		if s.class != nil && classIsGone(s.class) {
			s.class = nil
		}
		if loaderIsGone(k.loader) {
			delete(t.sets, k)
			shrunk[s] = true
		}
	}
	for s := range shrunk {
		s.loaders = slices.DeleteFunc(s.loaders, loaderIsGone)
	}
}

// Names yields the classes in a descriptor, but for those in java/: only the JDK's own loaders
// define these, so there is one of each.
func Names(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := descriptor; ; {
			_, after, found := strings.Cut(rest, "L")
			if !found {
				return
			}
			var name string
			if name, rest, _ = strings.Cut(after, ";"); !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}
