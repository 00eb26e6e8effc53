package vm

// What a Security Manager needs of the runtime, on the releases that can have one.

import (
	"sync/atomic"

	"dewar/internal/object"
)

// secured is set once a Security Manager is about to be installed. The built-in loaders then do their own work.
var secured atomic.Bool

var checkPackageAccess = KnownMethod{Class: loaderClass, Name: "checkPackageAccess", Descriptor: "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"}

// expectSecurityManager does the work that the runtime has put off for the built-in loaders, while that needs no permission.
func (t *Thread) expectSecurityManager() {
	if secured.Swap(true) {
		return
	}
	for _, c := range DefinedClasses() {
		scope := t.Scope()
		t.settleDomain(c)
		t.settlePackage(c.Loader, c.Package)
		t.Release(scope)
	}
}

// DomainOf returns the ProtectionDomain of a class, which is null for the core of the class library.
func (t *Thread) DomainOf(c *Class) object.Handle {
	t.settleDomain(c)
	return t.NewHandle(c.ProtectionDomain())
}

func needsPackageCheck(from *Class, through *Loader) bool {
	return secured.Load() && through != BootLoader && from.ProtectionDomain() != 0
}

// CheckPackageAccess asks any Security Manager whether a class may use another that it has named through a loader.
func (t *Thread) CheckPackageAccess(from *Class, through *Loader, named *Class) {
	if named = named.Innermost(); !named.IsPrimitive() && needsPackageCheck(from, through) {
		t.refuseIfQuiet()
		checkPackageAccess.Call(t, Object(through.Object), Object(named.Mirror()), Object(t.DomainOf(from)))
	}
}
