package vm

// The platform and application loaders, as far as the runtime must know them.

import "dewar/internal/classfile"

// BuiltInLoader names one of the JDK's own three loaders.
type BuiltInLoader uint32

// The built-in loaders.
const (
	NotBuiltIn BuiltInLoader = iota
	Boot
	Platform
	Application
)

// StandIn does the work of the platform and application loaders without running their Java code.
type StandIn interface {
	// Load returns the class that a loader would, or nil. If it is not sure, the loader itself must be asked.
	Load(t *Thread, l *Loader, name string) (c *Class, sure bool)
	// SettleDomain gives a class that has an Origin its ProtectionDomain, unless it has one.
	SettleDomain(t *Thread, c *Class)
}

// Origin is the StandIn's own record of where it found a class.
type Origin any

// builtIn is set once the module system is up, under dictionary.
var builtIn struct {
	loaders [Application + 1]*Loader
	standIn StandIn
}

// AdoptBuiltInLoaders must follow the start of the module system.
func AdoptBuiltInLoaders(platform, application *Loader, standIn StandIn) {
	dictionary.Lock()
	defer dictionary.Unlock()
	builtIn.standIn, builtIn.loaders = standIn, [...]*Loader{Boot: BootLoader, Platform: platform, Application: application}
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

// HasStandIn is false while an agent or a Security Manager must see the loader at work.
func (l *Loader) HasStandIn() bool {
	return l.BuiltIn >= Platform && !hasAgent() && !secured.Load() && l.BuiltIn.Loader() == l
}

// ModuleFor returns the module in which the platform and application loaders both look for a package.
// It is nil if there is none, if l is neither of them, or if the module system is not up.
func (l *Loader) ModuleFor(pkg string) *Module {
	if l.BuiltIn < Platform {
		return nil
	}
	dictionary.RLock()
	defer dictionary.RUnlock()
	if builtIn.loaders[l.BuiltIn] != l {
		return nil
	}
	for _, owner := range builtIn.loaders[Boot:] {
		if p := owner.packages[pkg]; p != nil && p.module.Location != "" { // a proxy's module has none
			return p.module
		}
	}
	return nil
}

// findDelegated returns the class that l would get from another built-in loader, if that one has it already.
func (l *Loader) findDelegated(name string) (c *Class) {
	if m := l.ModuleFor(classfile.PackageName(name)); m != nil && m.Loader != l {
		if c = m.Loader.Recorded(name); c != nil {
			c, _ = l.record(c)
		}
	}
	return c
}

// PackageOrigin reports whether l has a package, and returns the Origin of its first class, which may be nil.
func (l *Loader) PackageOrigin(name string) (first Origin, exists bool) {
	dictionary.RLock()
	defer dictionary.RUnlock()
	if p := l.packages[name]; p != nil {
		return p.origin, true
	}
	return nil, false
}

// PackagesWithOrigin names those of l's packages that have an Origin, in no order.
func (l *Loader) PackagesWithOrigin() (names []string) {
	dictionary.RLock()
	defer dictionary.RUnlock()
	for name, p := range l.packages {
		if p.origin != nil {
			names = append(names, name)
		}
	}
	return names
}
