package vm

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/object"
	"dewar/internal/options"
)

// The runtime does the work of the platform and application loaders itself wherever it is sure of their answer,
// and calls them for the rest: patched modules, the module path, signed jars, anything damaged.

const (
	builtInLoaderClass = "jdk/internal/loader/BuiltinClassLoader"
	urlClassPathClass  = "jdk/internal/loader/URLClassPath"
)

var (
	platformLoaderField    = KnownField{Class: "jdk/internal/loader/ClassLoaders", Name: "PLATFORM_LOADER"}
	applicationLoaderField = KnownField{Class: "jdk/internal/loader/ClassLoaders", Name: "APP_LOADER"}
	loaderClassPath        = KnownField{Class: builtInLoaderClass, Name: "ucp"}
	classPathURLs          = KnownField{Class: urlClassPathClass, Name: "path"}
	listElements           = KnownField{Class: "java/util/ArrayList", Name: "elementData"}
	listSize               = KnownField{Class: "java/util/ArrayList", Name: "size"}
	urlFile                = KnownField{Class: "java/net/URL", Name: "file"}
)

// builtIn is set once the module system is up, under dictionary.
var builtIn struct {
	loaders  [Application + 1]*Loader
	search   *classpath.Search // nil if the class library must do the searching
	urlCount int32             // of the class path that search was made from
}

// AdoptBuiltInLoaders must follow the start of the module system.
func (t *Thread) AdoptBuiltInLoaders() {
	platform, application := t.LoaderOf(platformLoaderField.Object(t, 0)), t.LoaderOf(applicationLoaderField.Object(t, 0))
	urls, count := t.classPathOf(application)
	paths := make([]string, count)
	for i := range paths {
		paths[i] = GoString(urlFile.Object(t, t.Element(urls, i)))
	}
	dictionary.Lock()
	defer dictionary.Unlock()
	builtIn.loaders, builtIn.urlCount = [...]*Loader{Boot: BootLoader, Platform: platform, Application: application}, count
	if !slices.ContainsFunc(Options.Properties, changesSearch) {
		builtIn.search = classpath.NewSearch(paths, JDK.Feature)
	}
}

func changesSearch(p options.Property) bool {
	return strings.HasPrefix(p.Key, "jdk.util.jar.") || strings.HasPrefix(p.Key, "jdk.util.zip.") || strings.Contains(p.Key, ".URLClassPath.")
}

func (t *Thread) classPathOf(l *Loader) (urls object.Handle, count int32) {
	if path := loaderClassPath.Object(t, l.Object); !path.IsNull() {
		list := classPathURLs.Object(t, path)
		return listElements.Object(t, list), listSize.Get(t, list).Int()
	}
	return 0, 0
}

// Loader returns nil until the module system is up, except for Boot.
func (b BuiltInLoader) Loader() *Loader {
	if b == Boot {
		return BootLoader
	}
	dictionary.RLock()
	defer dictionary.RUnlock()
	return builtIn.loaders[b]
}

// moduleFor returns the module in which the platform and application loaders both look for a package, or nil.
// ready is false if l is neither of them, or the module system is not up.
func (l *Loader) moduleFor(pkg string) (m *Module, ready bool) {
	if l.BuiltIn < Platform {
		return nil, false
	}
	dictionary.RLock()
	defer dictionary.RUnlock()
	if builtIn.loaders[l.BuiltIn] != l {
		return nil, false
	}
	for _, owner := range builtIn.loaders[Boot:] {
		if p := owner.packages[pkg]; p != nil && p.module.Location != "" { // a proxy's module has none
			return p.module, true
		}
	}
	return nil, true
}

// findDelegated returns the class that l would get from another built-in loader, if that one has it already.
func (l *Loader) findDelegated(name string) (c *Class) {
	if m, _ := l.moduleFor(classfile.PackageName(name)); m != nil && m.Loader != l {
		if c = m.Loader.Recorded(name); c != nil {
			c, _ = l.record(c)
		}
	}
	return c
}

// loadBuiltIn is BuiltinClassLoader.loadClassOrNull. If it is not sure, the loader itself must be asked.
func (t *Thread) loadBuiltIn(l *Loader, name string) (c *Class, sure bool) {
	m, ready := l.moduleFor(classfile.PackageName(name))
	switch {
	case !ready || hasAgent() || secured.Load() || !classfile.IsClassName(name) || name[0] == '[':
		return nil, false
	case m == nil:
		return t.loadOutsideModules(l, name)
	case m.Loader == BootLoader:
		return t.FindClass(BootLoader, name), true
	}
	if c = m.Loader.Recorded(name); c != nil {
		return c, true
	}
	if m.Location != m.source || Options.PatchPaths(m.Name) != nil {
		return nil, false
	}
	// jlink puts applications in images too, and those are checked.
	trusted := strings.HasPrefix(m.Name, "java.") || strings.HasPrefix(m.Name, "jdk.")
	d := Definition{Loader: m.Loader, Name: name, Source: m.source, trusted: trusted, shared: true, origin: &m.origin}
	if err := d.readFromImage(m.Name); err != nil {
		return nil, err == fs.ErrNotExist
	}
	return t.DefineClass(d), true
}

func (t *Thread) loadOutsideModules(l *Loader, name string) (c *Class, sure bool) {
	for _, asked := range [...]*Loader{l, builtIn.loaders[Platform], BootLoader} {
		if c = asked.Recorded(name); c != nil {
			return c, true
		}
	}
	if len(Options.BootClassPathAppend) > 0 {
		c = t.FindClass(BootLoader, name)
	}
	if c != nil || l.BuiltIn == Platform {
		return c, true
	}
	return t.loadFromClassPath(l, name)
}

func (t *Thread) loadFromClassPath(l *Loader, name string) (c *Class, sure bool) {
	if builtIn.search == nil || strings.HasPrefix(name, "java/") {
		return nil, false
	}
	var found classpath.Found
	var err error
	d := Definition{Loader: l, Name: name, shared: true}
	t.Blocking(func() {
		if found, err = builtIn.search.Class(name); err == nil {
			d.Bytes, d.known, err = storedClasses.Unpack(found.Packed)
		}
	})
	if err == fs.ErrNotExist {
		_, count := t.classPathOf(l) // an agent or reflection may have added to it
		return nil, count == builtIn.urlCount
	}
	if err != nil {
		return nil, false
	}
	d.origin = originOf(found.Source)
	if d.Source = d.origin.url; !l.mayJoinPackage(classfile.PackageName(name), d.origin) {
		return nil, false
	}
	return t.DefineClass(d), true
}

// mayJoinPackage is false where the loader would check a seal or signers.
func (l *Loader) mayJoinPackage(name string, from *origin) bool {
	dictionary.RLock()
	defer dictionary.RUnlock()
	p := l.packages[name]
	return p == nil || p.origin == from || p.origin != nil && !p.origin.source.Sealed && !from.source.Sealed
}

var origins sync.Map // by *classpath.Source

func originOf(source *classpath.Source) *origin {
	o, known := origins.Load(source)
	if !known {
		o, _ = origins.LoadOrStore(source, &origin{source: source, url: "file:" + source.Path})
	}
	return o.(*origin)
}

// answerLoader answers for a method of BuiltinClassLoader that returns a class or null.
// If mustDefine, the method does not delegate.
func (t *Thread) answerLoader(loader, externalName Value, mustDefine bool) (Value, bool) {
	text := GoString(externalName.Handle())
	if strings.Contains(text, "/") {
		return 0, false
	}
	l := t.LoaderOf(loader.Handle())
	c, sure := t.loadBuiltIn(l, strings.ReplaceAll(text, ".", "/"))
	if c == nil {
		return 0, sure
	}
	return Object(c.Mirror()), !mustDefine || c.Loader == l
}
