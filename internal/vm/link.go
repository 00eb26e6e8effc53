package vm

import (
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/verify"
)

// Link verifies and prepares a class and its supertypes (JVMS 5.4). A class that fails does so again at each attempt.
func (t *Thread) Link(c *Class) {
	if c.State() != meta.Loaded {
		return
	}
	if c.Super != nil {
		t.Link(c.Super)
	}
	for _, super := range c.Interfaces {
		t.Link(super)
	}
	switch {
	case !c.needsVerifying():
	case c.IsHidden():
		t.throwIfError(verify.Hidden(c.File, verifierView{t, c}))
	default:
		t.throwIfError(storedClasses.Verify(c.File, c.Content, verifierView{t, c}))
	}
	t.constrainOverrides(c)
	t.constrainImplementations(c)

	c.join()
	// Each thread that races to link c waits for this, so that none makes an instance under stale code.
	if extensions.Compiler != nil {
		extensions.Compiler.ClassLinked(t, c)
	}
	c.initLock.Lock()
	if c.State() == meta.Loaded {
		c.setState(meta.Linked)
	}
	c.initLock.Unlock()
}

// join may find the metadata full, and is then tried again.
func (c *Class) join() {
	c.initLock.Lock()
	defer c.initLock.Unlock()
	if !c.joined {
		c.buildInterfaceTables()
		c.joinHierarchy()
		c.joined = true
	}
}

func (c *Class) needsVerifying() bool {
	switch {
	case c.IsSpun() || c.Loader.reflects:
		return false
	case c.trusted:
		return Options.VerifyLocal
	}
	return c.Loader.verifies()
}

func (l *Loader) verifies() bool {
	if l == BootLoader {
		return Options.VerifyLocal
	}
	return Options.VerifyRemote
}

// verifierView answers the verifier's questions about a class.
type verifierView struct {
	t *Thread
	c *Class
}

func (v verifierView) load(name string) *Class {
	own := v.c.File.Name
	if v.c.IsHidden() {
		own = verify.HiddenName(v.c.File)
	}
	if name == own {
		return v.c
	}
	return v.t.LoadClass(v.c.Loader, name)
}

func (v verifierView) IsInterface(name string) bool { return v.load(name).IsInterface() }

func (v verifierView) IsSubclass(class, super string) bool {
	to := v.load(super)
	return v.load(class).IsSubtypeOf(to)
}

func (v verifierView) IsProtectedAccess(class, name, descriptor string) bool {
	super := v.c.Super
	for super != nil && super.Name != class {
		super = super.Super
	}
	var flags classfile.Flags
	var owner *Class
	switch {
	case super == nil:
	case descriptor[0] == '(':
		if m := super.FindMethod(name, descriptor); m != nil {
			flags, owner = m.Flags, m.Class
		}
	default:
		if f := super.FindField(name, descriptor); f != nil {
			flags, owner = f.Flags, f.Class
		}
	}
	return flags.IsProtected() && owner.Package != v.c.Package
}
