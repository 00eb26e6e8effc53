package vm

// What a Security Manager needs of the runtime, on the releases that can have one.

import (
	"sync/atomic"

	"dewar/internal/object"
)

// secured is set once a Security Manager is about to be installed. The built-in loaders then do their own work.
var secured atomic.Bool

var checkPackageAccess = KnownMethod{Class: "java/lang/ClassLoader", Name: "checkPackageAccess", Descriptor: "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"}

// BecomeSecured comes before a Security Manager is installed, and reports whether that is the first.
func BecomeSecured() bool { return !secured.Swap(true) }

// DomainOf returns the ProtectionDomain of a class, which is null for the core of the class library.
func (t *Thread) DomainOf(c *Class) object.Handle {
	if c.Origin != nil {
		builtIn.standIn.SettleDomain(t, c)
	}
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
