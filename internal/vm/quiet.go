package vm

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// BuiltInLoader names one of the JDK's own three loaders, whose work a program cannot observe.
type BuiltInLoader uint32

// The built-in loaders.
const (
	NotBuiltIn BuiltInLoader = iota
	Boot
	Platform
	Application
)

// LoadQuietly returns the class that a built-in loader defines under a name, loading it ahead of the program
// if that needs no Java code. Otherwise it returns nil.
func (t *Thread) LoadQuietly(loader BuiltInLoader, name string) (c *Class) {
	if host, site, isSpun := strings.Cut(name, siteSeparator); isSpun && name[0] != '[' {
		return t.spinQuietly(t.LoadQuietly(loader, host), site)
	}
	l := loader.Loader()
	if l == nil || l == BootLoader && (bootModuleOf(classfile.PackageName(name)) == nil || len(bootPatches) > 0) {
		return nil
	}
	t.quietly(func() { c = t.FindClass(l, name) })
	return c
}

// quietly runs a function until it needs Java code, which includes making an exception.
func (t *Thread) quietly(f func()) {
	if spareOutOfMemory == 0 && hasAgent() { // so early, a class could not be refused
		return
	}
	defer t.Release(t.Scope())
	was := t.quiet
	t.quiet = true
	t.Try(f)
	t.quiet = was
}

// refuseIfQuiet throws an error that nothing remembers as the outcome of linking.
func (t *Thread) refuseIfQuiet() {
	if t.quiet {
		t.Rethrow(spareOutOfMemory)
	}
}

// LinkQuietly links a class if that needs no Java code, and reports whether it is linked.
func (t *Thread) LinkQuietly(c *Class) bool {
	if c.State() == meta.Loaded && c.Loader.BuiltIn != NotBuiltIn {
		t.quietly(func() { t.Link(c) })
	}
	return c.State() != meta.Loaded
}

// InitialiseQuietly initialises a class if nothing can tell when that happens, because neither it nor any supertype
// has an initialiser left to run. It reports whether the class is initialised.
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
	for super := range c.interfacesWithBodies {
		if !super.hasNothingToRun() {
			return false
		}
	}
	return c.Super == nil || c.Super.hasNothingToRun()
}
