package vm

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/object"
)

// constant is a resolved entry of a constant pool.
type constant struct {
	class   *Class
	field   *Field
	method  *Method
	value   object.Handle // a root slot: a loadable constant, boxed if need be, or an adapter's appendix
	adapter *Method       // of a signature-polymorphic call
	failure object.Handle // the LinkageError that every later attempt repeats
}

var linkageError = KnownClass{Name: LinkageError}

// resolveEntry resolves a pool entry once: all threads get the same result, or the same error (JVMS 5.4.3).
func (t *Thread) resolveEntry(c *Class, index int, resolve func() constant) *constant {
	entry := c.pool.At(index)
	if entry == nil {
		var fresh constant
		exception := t.Try(func() { fresh = resolve() })
		if exception != 0 {
			if !linkageError.Get(t).IsInstance(exception) {
				t.Rethrow(exception)
			}
			fresh.failure = c.cohort.NewRoot(exception)
		}
		if c.pool.Settle(index, &fresh) && exception != 0 {
			t.Rethrow(exception)
		}
		entry = c.pool.At(index)
	}
	if entry.failure != 0 {
		t.repeatFailure(entry.failure)
	}
	return entry
}

// repeatFailure throws an error like an earlier one, with the present stack trace.
func (t *Thread) repeatFailure(earlier object.Handle) {
	if c := ClassOf(earlier); c.Loader == BootLoader {
		cause := throwableCause.Object(t, earlier)
		if cause.Ref() == earlier.Ref() {
			cause = 0
		}
		t.Rethrow(t.NewThrowable(c.Name, GoString(throwableMessage.Object(t, earlier)), cause))
	}
	t.Rethrow(earlier)
}

// ResolveClass resolves a Class entry of c's pool (JVMS 5.4.3.1).
func (t *Thread) ResolveClass(c *Class, index int) *Class {
	if named := c.ResolvedClass(index); named != nil {
		return named
	}
	return t.resolveEntry(c, index, func() constant {
		named := t.LoadClass(c.Loader, c.File.Pool.ClassName(index))
		t.CheckPackageAccess(c, c.Loader, named)
		t.CheckClassAccess(c, named)
		return constant{class: named}
	}).class
}

// ResolvedClass is ResolveClass if that needs no class loader and succeeds, and otherwise nil. Any goroutine may call it.
func (c *Class) ResolvedClass(index int) *Class {
	if entry := c.pool.At(index); entry != nil {
		return entry.class
	}
	named := c.self()
	if name := c.File.Pool.ClassName(index); name != c.File.Name {
		if named = c.Loader.Find(name); named == nil || classObstacle(c, named) != "" || needsPackageCheck(c, c.Loader) {
			return nil
		}
	}
	c.pool.Settle(index, &named.named)
	return c.pool.At(index).class
}

// ResolveField resolves a Fieldref of c's pool (JVMS 5.4.3.2).
func (t *Thread) ResolveField(c *Class, index int) *Field {
	return t.resolveEntry(c, index, func() constant {
		ref := c.File.Pool.MemberRef(index)
		named := t.ResolveClass(c, ref.ClassIndex)
		return constant{class: named, field: t.LookUpField(c, named, ref.Name, ref.Descriptor)}
	}).field
}

// LookUpField finds a field as the class from sees it, with access checks and loader constraints unless from is nil.
func (t *Thread) LookUpField(from, named *Class, name, descriptor string) *Field {
	f := named.FindField(name, descriptor)
	if f == nil {
		t.Throwf(NoSuchFieldError, "Class %s does not have member field '%s %s'", named, classfile.SourceType(descriptor), name)
	}
	if from != nil {
		if !t.mayAccess(from, named, f.Class, f.Flags) {
			t.throwInaccessible(from, f.Class, f.Flags, "field "+f.String())
		}
		t.constrainSignature(descriptor, from.Loader, f.Class.Loader, f)
	}
	return f
}

// FindField returns the field that c declares or inherits, or nil.
func (c *Class) FindField(name, descriptor string) *Field {
	for ; c != nil; c = c.Super {
		if f := c.DeclaredField(name, descriptor); f != nil {
			return f
		}
		for super := range c.superinterfaces(true) {
			if f := super.DeclaredField(name, descriptor); f != nil {
				return f
			}
		}
	}
	return nil
}

// ResolveMethod resolves a Methodref or InterfaceMethodref of c's pool (JVMS 5.4.3.3, 5.4.3.4).
// It also returns the class that the entry names.
func (t *Thread) ResolveMethod(c *Class, index int) (*Method, *Class) {
	entry := t.resolveMethodEntry(c, index)
	return entry.method, entry.class
}

func (t *Thread) resolveMethodEntry(c *Class, index int) *constant {
	return t.resolveEntry(c, index, func() constant {
		ref := c.File.Pool.MemberRef(index)
		named := t.ResolveClass(c, ref.ClassIndex)
		t.CheckInterface(named, c.File.Pool.Tag(index) == classfile.TagInterfaceMethodref)
		entry := constant{class: named, method: t.LookUpMethod(c, named, ref.Name, ref.Descriptor)}
		if entry.method.IsPolymorphic() {
			adapter, appendix := extensions.Dynamic.PolymorphicCall(t, c, entry.method, ref.Descriptor)
			entry.adapter, entry.value = adapter, c.cohort.NewRoot(appendix)
			c.need(adapter.Class)
		}
		return entry
	})
}

// LookUpMethod finds a method as the class from sees it, with access checks and loader constraints unless from is nil.
func (t *Thread) LookUpMethod(from, named *Class, name, descriptor string) *Method {
	m := named.FindMethod(name, descriptor)
	if m == nil {
		t.Throwf(NoSuchMethodError, "'%s'", classfile.SourceMethod(named.Name, name, descriptor))
	}
	if from != nil {
		if !t.mayAccess(from, named, m.Class, m.flagsThrough(named)) {
			t.throwInaccessible(from, m.Class, m.Flags, "method '"+m.String()+"'")
		}
		t.constrainSignature(m.Descriptor, from.Loader, m.Class.Loader, m)
	}
	return m
}

// flagsThrough makes clone public for arrays.
func (m *Method) flagsThrough(named *Class) classfile.Flags {
	if named.IsArray() && m.Name == "clone" {
		return classfile.AccPublic
	}
	return m.Flags
}

// FindMethod returns the method that a reference through c resolves to, or nil.
func (c *Class) FindMethod(name, descriptor string) *Method {
	if name == classfile.ConstructorName {
		return c.DeclaredMethod(name, descriptor)
	}
	for k := c; k != nil; k = k.Super {
		if m := k.polymorphicMethod(name, descriptor); m != nil {
			return m
		}
		m := k.DeclaredMethod(name, descriptor)
		if m != nil && (k == c || !c.IsInterface() || m.Flags.IsPublic() && !m.Flags.IsStatic()) {
			return m
		}
	}
	return c.superinterfaceMethod(name, descriptor)
}

// superinterfaceMethod returns a maximally-specific method, by preference one that is not abstract, or nil.
func (c *Class) superinterfaceMethod(name, descriptor string) *Method {
	candidates := c.maximallySpecific(name, descriptor)
	for _, m := range candidates {
		if !m.Flags.IsAbstract() {
			return m
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return candidates[0]
}

// CheckInterface throws IncompatibleClassChangeError unless the class is an interface or not, as wanted.
func (t *Thread) CheckInterface(c *Class, wanted bool) {
	switch {
	case c.IsInterface() == wanted:
	case wanted:
		t.Throwf(IncompatibleClassChangeError, "Found class %s, but interface was expected", c)
	default:
		t.Throwf(IncompatibleClassChangeError, "Found interface %s, but class was expected", c)
	}
}

// CheckStatic throws IncompatibleClassChangeError unless the method is static or not, as wanted.
func (t *Thread) CheckStatic(m *Method, wanted bool) {
	switch {
	case m.Flags.IsStatic() == wanted:
	case wanted:
		t.Throwf(IncompatibleClassChangeError, "Expected static method '%s'", m)
	default:
		t.Throwf(IncompatibleClassChangeError, "Expecting non-static method '%s'", m)
	}
}

// ResolveConstant returns a loadable constant that is not a plain number, as a handle that lasts as long as c.
// A dynamic constant of a primitive type comes boxed.
func (t *Thread) ResolveConstant(c *Class, index int) object.Handle {
	pool := &c.File.Pool
	switch pool.Tag(index) {
	case classfile.TagClass:
		return t.ResolveClass(c, index).Mirror()
	case classfile.TagString:
		if c.IsSpun() { // its texts are no literals of the program's
			return t.resolveEntry(c, index, func() constant { return constant{value: c.cohort.NewRoot(t.NewString(pool.String(index)))} }).value
		}
		if c.cohort == nil {
			return t.Intern(pool.String(index))
		}
		return t.resolveEntry(c, index, func() constant {
			return constant{value: c.cohort.NewRoot(t.InternWeakly(pool.String(index)))}
		}).value
	}
	return t.resolveEntry(c, index, func() constant {
		return constant{value: c.cohort.NewRoot(extensions.Dynamic.Constant(t, c, index))}
	}).value
}

// isHandleClass reports whether c may declare signature-polymorphic methods (JVMS 2.9.3).
func (c *Class) isHandleClass() bool {
	rest, ok := strings.CutPrefix(c.Name, "java/lang/invoke/")
	return ok && (rest == "MethodHandle" || rest == "VarHandle")
}
