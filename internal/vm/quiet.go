package vm

import (
	"cmp"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// Stored code is bound before the program has run all that it covers. Binding may do ahead only what no program can
// tell from doing it later, and such work is called quiet. It runs no Java code, loads no named class, interns no
// string and adds no loader constraint: a program may still define a class of that name, or intern a string of its own.

// FindQuietly returns the class that a loader has under a QuietName, or nil. It makes the class of a call site.
func (t *Thread) FindQuietly(l *Loader, name string) *Class {
	if l == nil {
		return nil
	}
	if host, site, isSpun := strings.Cut(name, SiteSeparator); isSpun {
		return t.spinQuietly(l.Find(host), site)
	}
	return l.Find(name)
}

// Quietly runs a function until it needs more than quiet work, which includes making an exception, or finds no memory.
func (t *Thread) Quietly(f func()) {
	defer t.Release(t.Scope())
	was := t.quiet
	t.quiet = true
	t.Try(f)
	t.quiet = was
}

// refuseIfQuiet throws an error that nothing remembers as the outcome of linking.
// Until the library has started far enough to make one, any object serves, since only Quietly catches it.
func (t *Thread) refuseIfQuiet() {
	if t.quiet {
		t.Rethrow(cmp.Or(spareOutOfMemory, ObjectClass.Mirror()))
	}
}

// LinkQuietly links a class if that is quiet work, and reports whether it is linked.
func (t *Thread) LinkQuietly(c *Class) bool {
	if c.State() == meta.Loaded {
		t.Quietly(func() { t.Link(c) })
	}
	return c.State() != meta.Loaded
}

// InitialiseQuietly initialises a class if nothing can tell when that happens, because neither it nor any supertype
// has an initialiser left to run or a string constant left to intern. It reports whether the class is initialised.
func (t *Thread) InitialiseQuietly(c *Class) bool {
	if !c.IsInitialised() && c.hasNothingToRun() && t.LinkQuietly(c) {
		t.Initialise(c)
	}
	return c.IsInitialised()
}

func (c *Class) hasNothingToRun() bool {
	if c.IsInitialised() {
		return true
	}
	if c.State() > meta.Linked || c.DeclaredMethod(classfile.InitializerName, "()V") != nil {
		return false
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Flags.IsStatic() && f.Kind() == classfile.Reference && f.ConstantValue() != 0 && !c.hasString(f.ConstantValue()) {
			return false
		}
	}
	for super := range c.interfacesWithBodies {
		if !super.hasNothingToRun() {
			return false
		}
	}
	return c.Super == nil || c.Super.hasNothingToRun()
}

// hasString reports whether resolving a String entry is quiet work.
func (c *Class) hasString(index int) bool {
	return c.IsSpun() || internedStrings.Find(c.File.Pool.String(index)) != 0
}
