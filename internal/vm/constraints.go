package vm

// Where linking imposes loader constraints (JVMS 5.3.4 and 5.4.2).

import (
	"fmt"

	"dewar/internal/classfile"
	"dewar/internal/vm/constraints"
)

// loaderConstraints is guarded by dictionary.
var loaderConstraints constraints.Table[Loader, Class]

func (t *Thread) throwLoadViolation(l *Loader, c *Class) {
	dictionary.RLock()
	rival := loaderConstraints.Required(l, c.Name)
	dictionary.RUnlock()
	t.Throwf(LinkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded by %s. (%s)",
		l.NameAndID, c.kindWord(), c, rival.kindWord(), rival.Loader.NameAndID, rival.whereabouts())
}

// constrainSignature makes two loaders agree on each class in the descriptor of a field or method.
func (t *Thread) constrainSignature(descriptor string, a, b *Loader, member fmt.Stringer) {
	if a == b {
		return
	}
	if t.quiet && !needsNoConstraint(descriptor, a, b) {
		t.refuseIfQuiet()
	}
	for name := range constraints.Names(descriptor) {
		dictionary.Lock()
		agree := loaderConstraints.Add(name, a, b, a.classes[name], b.classes[name])
		dictionary.Unlock()
		if !agree {
			t.Throwf(LinkageError, "loader constraint violation: when linking '%s' the class loaders %s and %s have different Class objects for the type %s used in the signature",
				member, a.NameAndID, b.NameAndID, classfile.ExternalName(name))
		}
	}
}

// needsNoConstraint reports whether two loaders are sure to agree on each class in a descriptor.
func needsNoConstraint(descriptor string, a, b *Loader) bool {
	if a == b {
		return true
	}
	for name := range constraints.Names(descriptor) {
		if c := a.Find(name); c == nil || c != b.Find(name) {
			return false
		}
	}
	return true
}

func (t *Thread) constrainOverrides(c *Class) {
	if c.Super == nil || c.Loader == BootLoader {
		return
	}
	for i, inherited := range c.Super.virtuals {
		if m := c.virtuals[i]; m != inherited {
			t.constrainSignature(m.Descriptor, c.Loader, inherited.Class.Loader, m)
		}
	}
}

// constrainImplementations makes the loader of each interface method agree with that of the method that c selects for it
// (JVMS 5.4.2). If they differ, one of the two methods is in a supertype from another loader than c's.
func (t *Thread) constrainImplementations(c *Class) {
	if c.IsInterface() || c.Loader == BootLoader {
		return
	}
	for super := range c.Supertypes {
		if super.Loader != c.Loader {
			for _, m := range super.constrainedMethods() {
				t.constrainSelections(c, m)
			}
		}
	}
}

func (t *Thread) constrainSelections(c *Class, like *Method) {
	for _, s := range c.secondaries {
		declared := s.DeclaredMethod(like.Name, like.Descriptor)
		if !s.IsInterface() || declared == nil || !declared.isDispatched() {
			continue
		}
		if m := c.Select(declared); m != nil && !m.Flags.IsAbstract() { // a call of any other throws
			t.constrainSignature(m.Descriptor, m.Class.Loader, s.Loader, m)
		}
	}
}

// constrainedMethods returns those whose descriptors two loaders could disagree on.
func (c *Class) constrainedMethods() []*Method {
	if known := c.constrained.Load(); known != nil {
		return *known
	}
	var methods []*Method
	for i := range c.Methods {
		for range constraints.Names(c.Methods[i].Descriptor) {
			if c.Methods[i].isDispatched() {
				methods = append(methods, &c.Methods[i])
			}
			break
		}
	}
	c.constrained.Store(&methods)
	return methods
}
