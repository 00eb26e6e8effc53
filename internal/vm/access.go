package vm

import (
	"fmt"
	"slices"

	"dewar/internal/classfile"
)

// whereabouts tells classes of one name apart in error messages.
func (c *Class) whereabouts() string {
	return c.String() + " is in " + c.Module().String() + " of loader " + c.Loader.NameAndID
}

// Whereabouts describes the modules and loaders of two classes, as error messages do.
func Whereabouts(a, b *Class) string {
	if a.Module() == b.Module() {
		return a.String() + " and " + b.String() + " are in " + a.Module().String() + " of loader " + a.Loader.NameAndID
	}
	return a.whereabouts() + "; " + b.whereabouts()
}

// CheckClassAccess applies JVMS 5.4.4 to a class.
func (t *Thread) CheckClassAccess(from, to *Class) {
	if problem := classObstacle(from, to); problem != "" {
		t.Throw(IllegalAccessError, problem)
	}
}

func classObstacle(from, to *Class) string {
	switch to = to.Innermost(); {
	case to.IsPrimitive() || to.Package == from.Package || from.breaksAccessRules():
		return ""
	case !to.Flags.IsPublic():
		return fmt.Sprintf("failed to access class %s from class %s (%s)", to, from, Whereabouts(to, from))
	}
	return moduleObstacle(from, to)
}

// mayAccess applies JVMS 5.4.4 to a member of owner that was named through the class named.
// A nil thread loads no nest host, and so may refuse what is allowed.
func (t *Thread) mayAccess(from, named, owner *Class, flags classfile.Flags) bool {
	switch from = from.self(); {
	case flags.IsPublic() || from == owner || from.breaksAccessRules():
		return true
	case flags.IsPrivate():
		if t == nil {
			return from.knownNestHost() != nil && from.knownNestHost() == owner.knownNestHost()
		}
		return t.NestHost(from) == t.NestHost(owner)
	case from.Package == owner.Package:
		return true
	case flags.IsProtected() && from.isSubclassOf(owner):
		return flags.IsStatic() || named.isSubclassOf(from) || from.isSubclassOf(named)
	}
	return false
}

func (t *Thread) throwInaccessible(from, owner *Class, flags classfile.Flags, member string) {
	visibility, detail := "", ""
	switch {
	case flags.IsPrivate():
		visibility, detail = "private ", from.nestProblem()+owner.nestProblem()
	case flags.IsProtected():
		visibility = "protected "
	}
	t.Throwf(IllegalAccessError, "class %s tried to access %s%s (%s)%s", from, visibility, member, Whereabouts(from, owner), detail)
}

// nestProblem is a clause that says why c is not in the nest that it claims, if it has been refused.
func (c *Class) nestProblem() string {
	index := c.File.NestHost()
	if index == 0 || c.IsHidden() || c.nestHost.Load() != c {
		return ""
	}
	reason := "does not list it"
	if claimed := c.ResolvedClass(index); claimed == nil {
		reason = "cannot be loaded or accessed"
	} else if claimed.Package != c.Package {
		reason = "is in another run-time package"
	}
	return fmt.Sprintf(", (%s names the nest host %s, which %s)", c, classfile.ExternalName(c.File.Pool.ClassName(index)), reason)
}

// NestHost returns the host of c's nest: c itself if the one it claims does not accept it (JVMS 5.4.4).
func (t *Thread) NestHost(c *Class) *Class {
	if host := c.knownNestHost(); host != nil {
		return host
	}
	var claimed *Class
	exception := t.Try(func() { claimed = t.ResolveClass(c, c.File.NestHost()) })
	if virtualMachineError.Get(t).IsInstance(exception) {
		t.Rethrow(exception)
	}
	return c.settleNestHost(claimed)
}

// knownNestHost is NestHost if that needs no loading, and otherwise nil.
func (c *Class) knownNestHost() *Class {
	if host := c.nestHost.Load(); host != nil {
		return host
	}
	if c.File == nil || c.File.NestHost() == 0 {
		return c.settleNestHost(nil)
	}
	if claimed := c.ResolvedClass(c.File.NestHost()); claimed != nil {
		return c.settleNestHost(claimed)
	}
	return nil
}

func (c *Class) settleNestHost(claimed *Class) *Class {
	if claimed == nil || claimed.Package != c.Package || claimed.File == nil ||
		!slices.ContainsFunc(claimed.File.NestMembers(), func(i int) bool { return claimed.File.Pool.ClassName(i) == c.Name }) {
		claimed = c
	}
	c.nestHost.CompareAndSwap(nil, claimed)
	return c.nestHost.Load()
}
