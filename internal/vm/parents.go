package vm

// Loading and checking the direct supertypes of a class that is being defined (JVMS 5.3.5, steps 3 and 4).

import "slices"

const classCircularityError = "java/lang/ClassCircularityError"

// maxLoadingDepth is more than HotSpot's default stack allows.
const maxLoadingDepth = 1000

func (t *Thread) loadSupertypes(c *Class, hidden bool) {
	if !hidden {
		key := definingClass{c.Loader, c.Name}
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
	t.checkMayExtend(c, c.Super, hidden, "superclass")
	for _, super := range c.Interfaces {
		t.checkMayExtend(c, super, hidden, "superinterface")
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

func (t *Thread) checkMayExtend(c, super *Class, hidden bool, role string) {
	switch permitted := super.File.PermittedSubclasses(); {
	case permitted == nil:
	case c.Module() != super.Module():
		t.Throwf(IncompatibleClassChangeError, "Failed same module check: sealed class %s is not in the module of subclass %s (%s)", super, c, Whereabouts(super, c))
	case !c.Flags.IsPublic() && c.Package != super.Package:
		t.Throwf(IncompatibleClassChangeError, "Failed same package check: non-public subclass %s is not in the package of sealed class %s", c, super)
	case hidden || !slices.ContainsFunc(permitted, func(i int) bool { return super.File.Pool.ClassName(i) == c.Name }):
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

type definingClass struct {
	loader *Loader
	name   string
}
