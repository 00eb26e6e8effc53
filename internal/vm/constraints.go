package vm

import (
	"fmt"
	"iter"
	"strings"

	"dewar/internal/classfile"
)

// constraint is a set of loaders that must agree on a name (JVMS 5.3.4).
type constraint struct {
	class   *Class // nil until one of them has loaded it
	loaders []*Loader
}

// constraints is guarded by dictionary.
var constraints map[classKey]*constraint

func satisfyConstraints(l *Loader, c *Class) bool {
	set := constraints[classKey{l, c.Name}]
	if set != nil && set.class == nil {
		set.class = c
	}
	return set == nil || set.class == c
}

func (t *Thread) throwLoadViolation(l *Loader, c *Class) {
	t.Throwf(LinkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded.",
		l.NameAndID, c.kindWord(), c, c.kindWord())
}

// constrain makes two loaders agree on a name from now on, or reports that they already differ.
func constrain(name string, a, b *Loader) bool {
	dictionary.Lock()
	defer dictionary.Unlock()
	if c := a.classes[name]; c != nil && c == b.classes[name] {
		return true
	}
	setOf := func(l *Loader) *constraint {
		if set := constraints[classKey{l, name}]; set != nil {
			return set
		}
		return &constraint{class: l.classes[name], loaders: []*Loader{l}}
	}
	large, small := setOf(a), setOf(b)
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
	constraints[classKey{large.loaders[0], name}] = large
	for _, l := range small.loaders {
		constraints[classKey{l, name}] = large
	}
	large.loaders = append(large.loaders, small.loaders...)
	return true
}

// constrainSignature makes two loaders agree on each class in the descriptor of a field or method.
func (t *Thread) constrainSignature(descriptor string, a, b *Loader, member fmt.Stringer) {
	if a == b {
		return
	}
	if t.quiet && !needsNoConstraint(descriptor, a, b) {
		t.refuseIfQuiet()
	}
	for name := range constrainedNames(descriptor) {
		if !constrain(name, a, b) {
			t.Throwf(LinkageError, "loader constraint violation: when linking '%s' the class loaders %s and %s have different Class objects for the type %s used in the signature",
				member, a.NameAndID, b.NameAndID, classfile.ExternalName(name))
		}
	}
}

// constrainedNames yields the classes in a descriptor, but for those in java/: only the JDK's own loaders
// define these, so there is one of each.
func constrainedNames(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, found := strings.Cut(descriptor, "L")
			if !found {
				return
			}
			var name string
			if name, descriptor, _ = strings.Cut(rest, ";"); !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

// needsNoConstraint reports whether two loaders are sure to agree on each class in a descriptor.
func needsNoConstraint(descriptor string, a, b *Loader) bool {
	if a == b {
		return true
	}
	for name := range constrainedNames(descriptor) {
		if c := a.Find(name); c == nil || c != b.Find(name) {
			return false
		}
	}
	return true
}
