package vm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm/ids"
)

// Module is a run-time module. What can change is guarded by dictionary.
type Module struct {
	Name, Version, Location string // empty for an unnamed module
	Loader                  *Loader
	Object                  object.Handle // a root slot; zero early in the boot
	Source                  string        // of its classes, if they are read from the image

	open         bool
	packageNames []string
	reads        moduleSet
}

// Package is a run-time package.
type Package struct {
	Name string
	// source is where the boot loader found a class of the package; empty until it has.
	source     string
	hasClasses bool
	origin     Origin // of its first class

	module  *Module
	exports moduleSet
}

// Audience says to whom a package is exported.
type Audience struct {
	Module          *Module
	All, AllUnnamed bool
}

// moduleSet is the modules that one reads, or to which a package is exported.
type moduleSet struct {
	all, allUnnamed bool
	members         map[*Module]bool
}

func (s *moduleSet) add(a Audience) {
	if s.all, s.allUnnamed = s.all || a.All, s.allUnnamed || a.AllUnnamed; a.Module == nil {
		return
	}
	if s.members == nil {
		s.members = map[*Module]bool{}
	}
	s.members[a.Module] = true
}

func (s *moduleSet) has(m *Module) bool { return s.all || s.allUnnamed && !m.IsNamed() || s.members[m] }

func (s *moduleSet) list() []*Module { return slices.Collect(maps.Keys(s.members)) }

func (s *moduleSet) forgetUnloaded() {
	maps.DeleteFunc(s.members, func(m *Module, _ bool) bool { return m.isUnloaded() })
}

func (m *Module) isUnloaded() bool { return m.Loader.isUnloaded() }

var (
	javaBase    *Module
	moduleTable ids.Table[Module]

	moduleName   = KnownField{Class: "java/lang/Module", Name: "name"}
	moduleLoader = KnownField{Class: "java/lang/Module", Name: "loader"}
)

// Module returns the module that holds the package.
func (p *Package) Module() *Module { return p.module }

// IsNamed reports whether m is not a loader's unnamed module.
func (m *Module) IsNamed() bool { return m.Name != "" }

func (m *Module) String() string {
	if m.IsNamed() {
		return "module " + m.Name
	}
	return "unnamed module"
}

func (m *Module) bind(h object.Handle) {
	if !h.IsNull() {
		m.Object = m.Loader.cohort.NewRoot(h)
		*injectedIndex(h) = moduleTable.Add(m)
	}
}

// ModuleOf returns the module that a java.lang.Module stands for.
func (t *Thread) ModuleOf(h object.Handle) *Module {
	t.CheckNotNull(h)
	if m := moduleTable.At(*injectedIndex(h)); m != nil {
		return m
	}
	if !moduleName.Object(t, h).IsNull() {
		t.Throw(IllegalArgumentException, "module has not been defined")
	}
	return t.LoaderOf(moduleLoader.Object(t, h)).Unnamed
}

// SetBootUnnamedModule gives the boot loader its unnamed module.
func SetBootUnnamedModule(h object.Handle) { BootLoader.Unnamed.bind(h) }

// bootModuleOf returns the named module from which the boot loader reads a package, or nil.
func bootModuleOf(name string) *Module {
	dictionary.RLock()
	defer dictionary.RUnlock()
	if p := BootLoader.packages[name]; p != nil && p.module.IsNamed() {
		return p.module
	}
	if javaBase.Object == 0 {
		return javaBase
	}
	return nil
}

func (l *Loader) packageOf(name, source string, from Origin) *Package {
	dictionary.Lock()
	defer dictionary.Unlock()
	p := l.packages[name]
	if p == nil {
		p = &Package{Name: name, module: l.Unnamed}
		if l == BootLoader && javaBase.Object == 0 {
			p.module = javaBase
		}
		l.packages[name] = p
	}
	if !p.hasClasses {
		p.origin, p.hasClasses = from, true
	}
	if l == BootLoader && p.source == "" {
		p.source = source
	}
	return p
}

// BootPackages maps each package from which the boot loader has loaded a class to where it found that class.
func BootPackages() map[string]string {
	dictionary.RLock()
	defer dictionary.RUnlock()
	sources := map[string]string{}
	for name, p := range BootLoader.packages {
		if p.source != "" {
			sources[name] = p.source
		}
	}
	return sources
}

// DefineModule registers a java.lang.Module with its packages, which are in internal form.
func (t *Thread) DefineModule(h object.Handle, open bool, version, location string, packages []string) {
	m := &Module{Name: GoString(moduleName.Object(t, h)), Loader: t.LoaderOf(moduleLoader.Object(t, h))}
	if m.Name == javaBase.Name {
		if m.Loader != BootLoader {
			t.Throw(IllegalArgumentException, "Class loader must be the boot class loader")
		}
		m = javaBase
	}
	for _, name := range packages {
		if !m.Loader.IsPrivileged() && (name == "java" || strings.HasPrefix(name, "java/")) {
			t.Throwf(IllegalArgumentException, "Class loader %s tried to define prohibited package name: %s", m.Loader.NameAndID, classfile.ExternalName(name))
		}
	}
	m.open, m.Version, m.Location, m.Source = open, version, location, "jrt:/"+m.Name
	m.packageNames = packages
	t.throwIfError(m.claim(h, packages))
	if m == javaBase {
		t.giveEarlyMirrorsTheirModule()
	}
}

func (m *Module) claim(h object.Handle, packages []string) error {
	dictionary.Lock()
	defer dictionary.Unlock()
	if m.Loader.modules[m.Name] {
		return javaError(IllegalStateException, "Module %s is already defined", m.Name)
	}
	for _, name := range packages {
		if p := m.Loader.packages[name]; p != nil && p.module != m {
			return javaError(IllegalStateException, "Package %s for module %s is already in %s defined to the class loader",
				classfile.ExternalName(name), m.Name, p.module)
		}
	}
	m.Loader.modules[m.Name] = true
	for _, name := range packages {
		if m.Loader.packages[name] == nil {
			m.Loader.packages[name] = &Package{Name: name, module: m}
		}
	}
	m.bind(h)
	return nil
}

// AddReads lets m read another module or, for nil, every unnamed module.
func (m *Module) AddReads(other *Module) {
	dictionary.Lock()
	defer dictionary.Unlock()
	m.reads.add(Audience{Module: other, AllUnnamed: other == nil})
}

// Export exports a package of m, given in internal form.
func (t *Thread) Export(m *Module, name string, to Audience) {
	if !m.IsNamed() || m.open {
		return
	}
	dictionary.Lock()
	p := m.Loader.packages[name]
	found := p != nil && p.module == m
	if found {
		p.exports.add(to)
	}
	dictionary.Unlock()
	if !found {
		t.Throwf(IllegalArgumentException, "Package %s not found in from_module %s", name, m.Name)
	}
}

// moduleObstacle says why the module system keeps a class from using a public one, or returns "".
func moduleObstacle(from, to *Class) string {
	user, owner, p := from.Module(), to.Module(), to.Package
	if user == owner {
		return ""
	}
	dictionary.RLock()
	reads := !user.IsNamed() || owner == javaBase || user.reads.has(owner)
	exports := !owner.IsNamed() || owner.open || p.exports.has(user)
	dictionary.RUnlock()
	if reads && exports {
		return ""
	}
	reason := fmt.Sprintf("%s does not export %s to %s", owner, classfile.ExternalName(p.Name), user)
	if !reads {
		reason = fmt.Sprintf("%s does not read %s", user, owner)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", from, user, to, owner, reason)
}

// ModuleState is a copy of what the runtime has been told of a named module. Its sets are in no order.
type ModuleState struct {
	*Module
	Open, ReadsUnnamed bool
	Reads              []*Module
	Packages           []PackageState // as DefineModule had them
}

// PackageState says to whom a package is exported.
type PackageState struct {
	Name                      string
	Exported, ExportedUnnamed bool
	ExportedTo                []*Module
}

// NamedModules describes the named modules of all loaders.
func NamedModules() (states []ModuleState) {
	dictionary.RLock()
	defer dictionary.RUnlock()
	for _, m := range moduleTable.Values() {
		if !m.IsNamed() {
			continue
		}
		packages := make([]PackageState, len(m.packageNames))
		for i, name := range m.packageNames {
			p := m.Loader.packages[name]
			packages[i] = PackageState{name, p.exports.all, p.exports.allUnnamed, p.exports.list()}
		}
		states = append(states, ModuleState{m, m.open, m.reads.allUnnamed, m.reads.list(), packages})
	}
	return states
}

// IsInternal reports whether c is a class of the JDK's own, in a package that its module does not export to all.
func (c *Class) IsInternal() bool {
	dictionary.RLock()
	defer dictionary.RUnlock()
	return c.trusted && !c.Package.exports.all
}
