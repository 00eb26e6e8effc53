// Package loaders does the work of the platform and application loaders wherever it is sure of their answer.
// It leaves them the rest: patched modules, the module path, signed jars, anything damaged.
package loaders

import (
	"io/fs"
	"slices"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/vm"
)

const (
	builtInLoaderClass = "jdk/internal/loader/BuiltinClassLoader"
	urlClassPathClass  = "jdk/internal/loader/URLClassPath"
)

var (
	platformLoaderField    = vm.KnownField{Class: "jdk/internal/loader/ClassLoaders", Name: "PLATFORM_LOADER"}
	applicationLoaderField = vm.KnownField{Class: "jdk/internal/loader/ClassLoaders", Name: "APP_LOADER"}
	loaderClassPath        = vm.KnownField{Class: builtInLoaderClass, Name: "ucp"}
	classPathURLs          = vm.KnownField{Class: urlClassPathClass, Name: "path"}
	listElements           = vm.KnownField{Class: "java/util/ArrayList", Name: "elementData"}
	listSize               = vm.KnownField{Class: "java/util/ArrayList", Name: "size"}
	urlFile                = vm.KnownField{Class: "java/net/URL", Name: "file"}
)

// What Adopt sets up.
var (
	platform, application *vm.Loader

	search   *classpath.Search // nil if the class library must do the searching
	urlCount int32             // of the class path that search was made from
)

// standIn is the vm.StandIn.
type standIn struct{}

// Adopt must follow the start of the module system.
func Adopt(t *vm.Thread) {
	platform, application = t.LoaderOf(platformLoaderField.Object(t, 0)), t.LoaderOf(applicationLoaderField.Object(t, 0))
	urls, count := classPathURLsOf(t)
	paths := make([]string, count)
	for i := range paths {
		paths[i] = vm.GoString(urlFile.Object(t, t.Element(urls, i)))
	}
	if urlCount = count; !slices.ContainsFunc(vm.Options.Properties, changesSearch) {
		search = classpath.NewSearch(paths, vm.JDK.Feature)
	}
	vm.AdoptBuiltInLoaders(platform, application, standIn{})
}

func changesSearch(p options.Property) bool {
	return strings.HasPrefix(p.Key, "jdk.util.jar.") || strings.HasPrefix(p.Key, "jdk.util.zip.") || strings.Contains(p.Key, ".URLClassPath.")
}

func classPathURLsOf(t *vm.Thread) (urls object.Handle, count int32) {
	if path := loaderClassPath.Object(t, application.Object); !path.IsNull() {
		list := classPathURLs.Object(t, path)
		return listElements.Object(t, list), listSize.Get(t, list).Int()
	}
	return 0, 0
}

// Load is BuiltinClassLoader.loadClassOrNull.
func (standIn) Load(t *vm.Thread, l *vm.Loader, name string) (c *vm.Class, sure bool) {
	if !classfile.IsClassName(name) || name[0] == '[' {
		return nil, false
	}
	switch m := l.ModuleFor(classfile.PackageName(name)); {
	case m == nil:
		return loadOutsideModules(t, l, name)
	case m.Loader == vm.BootLoader:
		return t.FindClass(vm.BootLoader, name), true
	default:
		return loadFromImage(t, m, name)
	}
}

func loadFromImage(t *vm.Thread, m *vm.Module, name string) (c *vm.Class, sure bool) {
	if c = m.Loader.Recorded(name); c != nil {
		return c, true
	}
	if m.Location != m.Source || vm.Options.PatchPaths(m.Name) != nil {
		return nil, false
	}
	// jlink puts applications in images too, and those are checked.
	trusted := strings.HasPrefix(m.Name, "java.") || strings.HasPrefix(m.Name, "jdk.")
	d := vm.Definition{Loader: m.Loader, Name: name, Source: m.Source, Trusted: trusted, Shared: true, Origin: m}
	if err := d.ReadFromImage(m.Name); err != nil {
		return nil, err == fs.ErrNotExist
	}
	return t.DefineClass(d), true
}

func loadOutsideModules(t *vm.Thread, l *vm.Loader, name string) (c *vm.Class, sure bool) {
	for _, asked := range [...]*vm.Loader{l, platform, vm.BootLoader} {
		if c = asked.Recorded(name); c != nil {
			return c, true
		}
	}
	if len(vm.Options.BootClassPathAppend) > 0 {
		c = t.FindClass(vm.BootLoader, name)
	}
	if c != nil || l == platform {
		return c, true
	}
	return loadFromClassPath(t, name)
}

func loadFromClassPath(t *vm.Thread, name string) (c *vm.Class, sure bool) {
	if search == nil || strings.HasPrefix(name, "java/") {
		return nil, false
	}
	var found classpath.Found
	var err error
	d := vm.Definition{Loader: application, Name: name, Shared: true}
	t.Blocking(func() {
		if found, err = search.Class(name); err == nil {
			err = d.Unpack(found.Packed)
		}
	})
	if err == fs.ErrNotExist {
		_, count := classPathURLsOf(t) // an agent or reflection may have added to it
		return nil, count == urlCount
	}
	if err != nil || !mayJoinPackage(classfile.PackageName(name), found.Source) {
		return nil, false
	}
	if d.Origin = found.Source; vm.ClassLoads.On() {
		d.Source = "file:" + found.Source.Path
	}
	return t.DefineClass(d), true
}

// mayJoinPackage is false where the loader would check a seal or signers.
func mayJoinPackage(name string, from *classpath.Source) bool {
	origin, exists := application.PackageOrigin(name)
	first, _ := origin.(*classpath.Source)
	return !exists || first == from || first != nil && !first.Sealed && !from.Sealed
}
