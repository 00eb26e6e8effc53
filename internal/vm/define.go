package vm

import (
	"strings"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/ids"
	"dewar/internal/warm/classes"
	"dewar/internal/warm/contentkey"
)

// Definition is a class file on its way into a loader.
type Definition struct {
	Loader *Loader
	Name   string // expected internal name; empty accepts any, and a hidden class takes this one
	Bytes  []byte // kept with the class: not a view of the Java heap
	Source string // for -verbose:class

	ProtectionDomain, ClassData object.Handle
	Hidden                      bool
	Weak                        bool   // a hidden class that may be unloaded before its loader
	NestHost                    *Class // of a hidden class that joins a nest

	// Redefined is the loaded class that the file is for, and Retransformed says that the file is its Base.
	Redefined     *Class
	Retransformed bool
	// Base is set by a Transformer that has gone on from there in a way that retransformation is to undo.
	Base []byte

	Trusted bool   // needs no format check and no verification
	Shared  bool   // losing a race to define the class is no error
	Origin  Origin // if the StandIn is doing the loader's work

	site  CallSite
	known classes.Known
}

// storedClasses is the warm cache's side of loading and linking.
var storedClasses *classes.Records

// Unpack sets Bytes from an entry of a class path. Any goroutine may call it.
func (d *Definition) Unpack(packed classpath.Packed) (err error) {
	d.Bytes, d.known, err = storedClasses.Unpack(packed)
	return err
}

// ReadFromImage sets Bytes from a module of the JDK's image.
func (d *Definition) ReadFromImage(module string) (err error) {
	d.Bytes, d.known, err = storedClasses.FromImage(Image, module, d.Name)
	return err
}

// LoadedClassCount counts the classes defined so far.
var LoadedClassCount atomic.Int64

var loaderAddClass = KnownMethod{Class: "java/lang/ClassLoader", Name: "addClass", Descriptor: "(Ljava/lang/Class;)V"}

// DefineClass derives a class from its bytes (JVMS 5.3.5). The caller must Keep a Weak class before the next safepoint.
func (t *Thread) DefineClass(d Definition) *Class {
	defer t.Release(t.Scope())
	if t.transform(&d); d.known.Content == (contentkey.Key{}) {
		d.known.Content = contentkey.Of(d.Bytes, d.Trusted)
	}
	file := t.parse(&d)
	c := &Class{Name: file.Name, File: file, Flags: file.Flags, Kind: classfile.Reference, Loader: d.Loader, Content: d.known.Content, Origin: d.Origin, site: d.site, trusted: d.Trusted}
	if d.Hidden && d.Name != "" {
		c.Name = d.Name
	}
	t.checkMetadataLimit(d.Loader)
	if c.cohort = d.Loader.cohort; d.Weak {
		c.cohort = newCohort()
		defer c.anchorOwnCohort()
	}
	t.weigh(c)
	c.Package = d.Loader.packageOf(classfile.PackageName(c.Name), d.Source, d.Origin)
	c.pool = ids.NewSlots[constant](file.Pool.Len())
	if base := d.Base; base != nil {
		c.ownHistory().base.Store(&base)
	}
	t.loadSupertypes(c, d.Hidden)
	if earlier := d.Loader.Recorded(c.Name); earlier != nil && !d.Hidden { // what follows takes memory that only unloading frees
		return t.yieldTo(earlier, c, &d)
	}

	t.buildMethods(c)
	c.layOutFields()
	c.buildSupertypes(c.Super, c.inheritedSecondaries(), !c.IsInterface())
	c.Meta.Shape, c.Meta.Flags = c.shape(), c.metaFlags(d.Hidden)
	t.createMirror(c, d.ProtectionDomain, d.ClassData)

	if d.Hidden {
		c.nestHost.Store(c)
		if d.NestHost != nil {
			c.nestHost.Store(t.NestHost(d.NestHost))
			c.need(c.nestHost.Load())
		}
	}
	if recorded := t.publish(c, &d); recorded != c {
		return recorded
	}
	c.counted.Store(true)
	LoadedClassCount.Add(1)
	ClassLoads.Emit(ClassLoad{c, d.Source})
	return c
}

func (t *Thread) parse(d *Definition) *classfile.Class {
	trusted := d.Trusted || d.Loader == BootLoader && d.Hidden || storedClasses.PassedFormatChecks(d.known.Content)
	unverified := !d.Loader.verifies()
	file, err := classfile.Parse(d.Bytes, classfile.Options{
		Name: d.Name, Trusted: trusted && !Options.VerifyLocal, EnablePreview: Options.EnablePreview || d.Trusted,
		MaxMajor: uint16(Release.ClassVersion()), PoolIndex: d.known.PoolIndex, Unverified: unverified,
	})
	t.throwIfError(err)
	storedClasses.Remember(&d.known, file)
	if !trusted && !unverified {
		storedClasses.NoteFormatChecks(d.known.Content)
	}
	if d.Name != "" && d.Name != file.Name && !d.Hidden {
		t.Throwf(NoClassDefFoundError, "%s (wrong name: %s)", d.Name, file.Name)
	}
	if !d.Loader.IsPrivileged() && strings.HasPrefix(file.Name, "java/") {
		t.Throw("java/lang/SecurityException", "Prohibited package name: "+classfile.ExternalName(classfile.PackageName(file.Name)))
	}
	return file
}

func (c *Class) metaFlags(hidden bool) meta.ClassFlags {
	var flags meta.ClassFlags
	if c.Super != nil {
		flags = c.Super.Meta.Flags & (meta.Cloneable | meta.Finalizable)
	}
	if c.Loader == BootLoader && c.Name == "java/lang/Cloneable" {
		flags |= meta.Cloneable
	}
	for _, super := range c.Interfaces {
		flags |= super.Meta.Flags & meta.Cloneable
	}
	if m := c.DeclaredMethod("finalize", "()V"); m != nil && m.isDispatched() && !Options.NoFinalization {
		if flags &^= meta.Finalizable; len(m.Code().Bytes) != 1 { // more than a return
			flags |= meta.Finalizable
		}
	}
	if c.IsInterface() {
		flags |= meta.Interface
	}
	if c.Flags.Has(classfile.AccInterface | classfile.AccAbstract) {
		flags |= meta.Abstract
	}
	if hidden {
		flags |= meta.Hidden
	}
	return flags
}

// publish gives c its Key, unless another thread has won a race to define it.
func (t *Thread) publish(c *Class, d *Definition) *Class {
	if c.IsSpun() {
		return c.publishSpun(d.NestHost)
	} else if d.Hidden {
		c.assignKey(d.NestHost)
		return c
	}
	recorded, violated := c.Loader.record(c)
	switch {
	case violated:
		t.throwLoadViolation(c.Loader, c)
	case recorded != c:
		return t.yieldTo(recorded, c, d)
	case c.Loader != BootLoader && c.Origin == nil:
		loaderAddClass.Call(t, Object(c.Loader.Object), Object(c.Mirror()))
	}
	return c
}

// yieldTo ends the definition of c, whose loader has a class of that name already.
func (t *Thread) yieldTo(earlier, c *Class, d *Definition) *Class {
	if !d.Shared {
		t.Throwf(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)", c.Loader.NameAndID, c.kindWord(), c, earlier.whereabouts())
	}
	return earlier
}
