package vm

import (
	"errors"
	"io/fs"
	"strings"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/object"
	"dewar/internal/vm/cohort"
	"dewar/internal/vm/ids"
	"dewar/internal/warm/contentkey"
)

// Loader is a class loader.
type Loader struct {
	Object  object.Handle // a root slot; zero for the boot loader
	Unnamed *Module
	// NameAndID is how error messages name the loader: 'app'.
	NameAndID string
	BuiltIn   BuiltInLoader

	reflects bool // it holds an accessor that core reflection has generated, which may break the rules of access
	cohort   *cohort.Cohort
	classes  map[string]*Class // defined or initiated; guarded by dictionary
	packages map[string]*Package
	modules  map[string]bool   // the names of its named ones
	awaited  map[string]string // the supertype that each unfinished definition is loading
}

// dictionary guards every loader's maps, the modules and the loader constraints.
var dictionary sync.RWMutex

// BootLoader loads the core of the class library.
var BootLoader *Loader

var (
	loaderTable ids.Table[Loader]

	loaderNameAndID     = KnownField{Class: "java/lang/ClassLoader", Name: "nameAndId"}
	loaderUnnamedModule = KnownField{Class: "java/lang/ClassLoader", Name: "unnamedModule"}
	loaderLockMap       = KnownField{Class: "java/lang/ClassLoader", Name: "parallelLockMap"}
	loaderLoadClass     = KnownMethod{Class: "java/lang/ClassLoader", Name: "loadClass", Descriptor: "(Ljava/lang/String;)Ljava/lang/Class;"}
	classNotFound       = KnownClass{Name: ClassNotFoundException}
)

func newLoader(nameAndID string, capacity int) *Loader {
	l := &Loader{NameAndID: nameAndID, classes: make(map[string]*Class, capacity), packages: map[string]*Package{}, modules: map[string]bool{}}
	l.Unnamed = &Module{Loader: l}
	return l
}

// injectedIndex is where a ClassLoader or a Module holds its index in the runtime's table.
func injectedIndex(h object.Handle) *uint32 { return object.Field[uint32](h.Ref(), object.HeaderBytes) }

// LoaderOf returns the loader that a ClassLoader, or null, stands for.
func (t *Thread) LoaderOf(h object.Handle) *Loader {
	if h.IsNull() {
		return BootLoader
	}
	if l := loaderTable.At(*injectedIndex(h)); l != nil {
		return l
	}
	nameAndID, unnamed := GoString(loaderNameAndID.Object(t, h)), loaderUnnamedModule.Object(t, h)
	dictionary.Lock()
	defer dictionary.Unlock()
	if *injectedIndex(h) == 0 {
		l := newLoader(nameAndID, 0)
		if c := ClassOf(h); c.Loader == BootLoader {
			switch c.Name {
			case "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
				l.BuiltIn = Platform
			case "jdk/internal/loader/ClassLoaders$AppClassLoader":
				l.BuiltIn = Application
			case "jdk/internal/reflect/DelegatingClassLoader":
				l.reflects = true
			}
		}
		if l.BuiltIn == NotBuiltIn {
			l.cohort = newCohort()
		}
		l.Object = l.cohort.NewRoot(h)
		l.cohort.AnchorAt(l.Object)
		l.Unnamed.bind(unnamed)
		*injectedIndex(h) = loaderTable.Add(l)
	}
	return loaderTable.At(*injectedIndex(h))
}

// IsPrivileged reports whether l is the boot or the platform loader.
func (l *Loader) IsPrivileged() bool { return l.BuiltIn == Boot || l.BuiltIn == Platform }

// IsReflective reports whether l holds an accessor that core reflection has generated.
func (l *Loader) IsReflective() bool { return l.reflects }

// Find returns the class that l loads under a name if that is known without loading anything, or else nil.
func (l *Loader) Find(name string) *Class {
	if strings.HasPrefix(name, "[") {
		element := PrimitiveClass(classfile.KindOf(name[1:]))
		if element == nil {
			element = l.Find(classfile.ClassNameOf(name[1:]))
		}
		if element == nil {
			return nil
		}
		return element.ExistingArray()
	}
	if c := l.Recorded(name); c != nil {
		return c
	}
	return l.findDelegated(name)
}

// Recorded returns the class that l has been recorded as defining or initiating, or nil.
func (l *Loader) Recorded(name string) *Class {
	dictionary.RLock()
	defer dictionary.RUnlock()
	return l.classes[name]
}

// LoadClass loads a class or array class by internal name, and throws NoClassDefFoundError if there is none.
func (t *Thread) LoadClass(l *Loader, name string) *Class {
	if c := l.Find(name); c != nil {
		return c
	}
	var c *Class
	exception := t.Try(func() { c = t.FindClass(l, name) })
	switch {
	case c != nil:
		return c
	case exception != 0 && !classNotFound.IsSupertypeOf(ClassOf(exception)): // loading that class might fail in the same way
		t.Rethrow(exception)
	case exception == 0 && booted:
		exception = t.NewThrowable(ClassNotFoundException, classfile.ExternalName(name), 0)
	}
	t.Rethrow(t.NewThrowable(NoClassDefFoundError, name, exception))
	return nil
}

// FindClass is LoadClass as Class.forName wants it: the loader's own exception is let through, and nil means not found.
func (t *Thread) FindClass(l *Loader, name string) *Class {
	if c := l.Find(name); c != nil {
		return c
	}
	switch {
	case name == "":
		return nil
	case name[0] == '[':
		return t.findArrayClass(l, name)
	}
	if t.refuseIfQuiet(); l == BootLoader {
		return t.findBootClass(name)
	}
	defer t.Release(t.Scope())
	if l.HasStandIn() {
		if c, _ := builtIn.standIn.Load(t, l, name); c != nil {
			return t.recordInitiated(l, c)
		}
	}
	if loaderLockMap.Object(t, l.Object).IsNull() {
		t.Lock(l.Object)
		defer t.Unlock(l.Object)
		if c := l.Find(name); c != nil {
			return c
		}
	}
	mirror := loaderLoadClass.Call(t, Object(l.Object), Object(t.NewString(classfile.ExternalName(name)))).Handle()
	c := ClassFromMirror(mirror)
	if c == nil || c.Name != name || c.IsHidden() || c.IsPrimitive() {
		return nil
	}
	return t.recordInitiated(l, c)
}

func (t *Thread) recordInitiated(l *Loader, c *Class) *Class {
	recorded, violated := l.record(c)
	if violated {
		t.throwLoadViolation(l, c)
	}
	return recorded
}

func (t *Thread) findArrayClass(l *Loader, name string) *Class {
	dimensions := classfile.Dimensions(name)
	var c *Class
	switch element := name[dimensions:]; {
	case dimensions > maxDimensions:
	case len(element) == 1 && element != "V":
		c = PrimitiveClass(classfile.Kind(element[0]))
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && element[len(element)-1] == ';':
		c = t.FindClass(l, element[1:len(element)-1])
	}
	for i := 0; c != nil && i < dimensions; i++ {
		c = t.ArrayOf(c)
	}
	return c
}

// LoadType loads the type that a field descriptor or "V" names.
func (t *Thread) LoadType(l *Loader, descriptor string) *Class {
	if c := PrimitiveClass(classfile.KindOf(descriptor)); c != nil {
		return c
	}
	return t.LoadClass(l, classfile.ClassNameOf(descriptor))
}

// ResolveType is LoadType for a type that a class's constant pool names, with the access check.
func (t *Thread) ResolveType(from *Class, descriptor string) *Class {
	c := t.LoadType(from.Loader, descriptor)
	t.CheckPackageAccess(from, from.Loader, c)
	t.CheckClassAccess(from, c)
	return c
}

// record notes that l loads c, unless it has a class of that name already, which it then returns.
func (l *Loader) record(c *Class) (recorded *Class, violatesConstraint bool) {
	dictionary.Lock()
	defer dictionary.Unlock()
	if earlier := l.classes[c.Name]; earlier != nil {
		return earlier, false
	}
	if !loaderConstraints.Admit(l, c.Name, c) {
		return nil, true
	}
	if c.Key == (contentkey.Key{}) {
		c.assignKey(nil)
	}
	l.classes[c.Name] = c
	l.cohort.Need(c.cohort)
	return c, false
}

var bootPatches map[string]*classpath.Path // by module

func (t *Thread) findBootClass(name string) *Class {
	d := Definition{Loader: BootLoader, Name: name, Shared: true}
	err := d.readBootClass()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		t.Throwf(classfile.ClassFormatError, "%s: %v", name, err)
	}
	return t.DefineClass(d)
}

func (d *Definition) readBootClass() (err error) {
	module := bootModuleOf(classfile.PackageName(d.Name))
	if module == nil {
		d.Bytes, d.Source, err = bootAppendPath.Load().Class(d.Name)
		return err
	}
	if patch := bootPatches[module.Name]; patch != nil {
		if d.Bytes, d.Source, err = patch.Class(d.Name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	d.Source, d.Trusted = module.Source, true
	return d.ReadFromImage(module.Name)
}
