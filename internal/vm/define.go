package vm

import (
	"slices"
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

type classKey struct {
	loader *Loader
	name   string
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

const classCircularityError = "java/lang/ClassCircularityError"

// maxLoadingDepth is more than HotSpot's default stack allows.
const maxLoadingDepth = 1000

func (t *Thread) loadSupertypes(c *Class, hidden bool) {
	if !hidden {
		key := classKey{c.Loader, c.Name}
		if slices.Contains(t.defining, key) {
			t.Throw(classCircularityError, c.Name)
		}
		if len(t.defining) >= maxLoadingDepth && !c.trusted { // throwing may load the JDK's classes
			t.Throwf(StackOverflowError, "loading %s needs a chain of more than %d supertypes", t.defining[0].name, maxLoadingDepth)
		}
		t.defining = append(t.defining, key)
		// Delete clears the place, which would otherwise keep an unloaded loader in memory for as long as the thread.
		defer func() { t.defining = slices.Delete(t.defining, len(t.defining)-1, len(t.defining)) }()
	}
	c.Interfaces = make([]*Class, len(c.File.Interfaces))
	for i, interfaceName := range c.File.Interfaces {
		super := t.loadSupertype(c, interfaceName, hidden)
		if c.Interfaces[i] = super; !super.IsInterface() {
			t.Throwf(IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)", c, super, super.whereabouts())
		}
	}
	if c.File.SuperName == "" {
		return
	}
	c.Super = t.loadSupertype(c, c.File.SuperName, hidden)
	switch {
	case c.Super.IsInterface():
		t.Throwf(IncompatibleClassChangeError, "class %s has interface %s as super class", c, c.Super)
	case c.Super.Flags.IsFinal():
		t.Throwf(IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c, c.Super)
	}
	t.checkMayExtend(c, c.Super, "superclass")
	for _, super := range c.Interfaces {
		t.checkMayExtend(c, super, "superinterface")
	}
}

// loadSupertype finds a circle of classes that several threads have each begun to define, before they deadlock
// on the loader's locks for those names.
func (t *Thread) loadSupertype(c *Class, name string, hidden bool) *Class {
	l := c.Loader
	if super := l.Find(name); super != nil {
		return super
	}
	if !hidden && l != BootLoader {
		if !l.awaitSupertype(c.Name, name) {
			t.Throw(classCircularityError, c.Name)
		}
		defer l.stopAwaiting(c.Name)
	}
	return t.LoadClass(l, name)
}

// awaitSupertype notes that a definition waits for a supertype, unless that would close a circle.
func (l *Loader) awaitSupertype(class, super string) bool {
	dictionary.Lock()
	defer dictionary.Unlock()
	for name := super; name != ""; name = l.awaited[name] {
		if name == class {
			return false
		}
	}
	if l.awaited == nil {
		l.awaited = map[string]string{}
	}
	l.awaited[class] = super
	return true
}

func (l *Loader) stopAwaiting(class string) {
	dictionary.Lock()
	defer dictionary.Unlock()
	delete(l.awaited, class)
}

func (t *Thread) checkMayExtend(c, super *Class, role string) {
	switch permitted := super.File.PermittedSubclasses(); {
	case permitted == nil:
	case c.Module() != super.Module():
		t.Throwf(IncompatibleClassChangeError, "Failed same module check: sealed class %s is not in the module of subclass %s (%s)", super, c, Whereabouts(super, c))
	case !c.Flags.IsPublic() && c.Package != super.Package:
		t.Throwf(IncompatibleClassChangeError, "Failed same package check: non-public subclass %s is not in the package of sealed class %s", c, super)
	case !slices.ContainsFunc(permitted, func(i int) bool { return super.File.Pool.ClassName(i) == c.Name }):
		t.Throwf(IncompatibleClassChangeError, "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", c, super)
	}
	if c.Loader.reflects {
		return
	}
	if !super.Flags.IsPublic() && c.Package != super.Package {
		if super.Flags.IsAbstract() && !super.IsInterface() {
			role = "abstract " + role
		}
		t.Throwf(IllegalAccessError, "class %s cannot access its %s %s (%s)", c, role, super, Whereabouts(c, super))
	}
	if reason := moduleObstacle(c, super); reason != "" {
		t.Throwf(IllegalAccessError, "%s access check failed: %s", role, reason)
	}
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
	case recorded != c && !d.Shared:
		t.Throwf(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)", c.Loader.NameAndID, c.kindWord(), c, recorded.whereabouts())
	case c.Loader != BootLoader && c.Origin == nil:
		loaderAddClass.Call(t, Object(c.Loader.Object), Object(c.Mirror()))
	}
	return recorded
}
