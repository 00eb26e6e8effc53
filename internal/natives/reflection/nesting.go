package reflection

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var virtualMachineError = vm.KnownClass{Name: "java/lang/VirtualMachineError"}

// names reports whether a Class entry of from's pool stands for c. It loads nothing that has another name.
func names(t *vm.Thread, from *vm.Class, index int, c *vm.Class) bool {
	return index != 0 && from.File.Pool.ClassName(index) == c.File.Name && t.ResolveClass(from, index) == c
}

// ownEntry returns what c's InnerClasses attribute says of c, which is zero for a top-level class.
func ownEntry(c *vm.Class) classfile.InnerClass {
	for _, entry := range c.File.InnerClasses() {
		if c.File.Pool.ClassName(entry.Inner) == c.File.Name {
			return entry
		}
	}
	return classfile.InnerClass{}
}

func simpleBinaryName(t *vm.Thread, c *vm.Class) object.Handle {
	index := ownEntry(c).NameIndex
	if index == 0 {
		return 0
	}
	return t.InternWeakly(c.File.Pool.UTF8(index))
}

func declaringClass(t *vm.Thread, c *vm.Class) object.Handle {
	index := ownEntry(c).Outer
	if index == 0 {
		return 0
	}
	outer := t.ResolveClass(c, index)
	if outer.File == nil || !slices.ContainsFunc(outer.File.InnerClasses(), func(entry classfile.InnerClass) bool {
		return names(t, outer, entry.Outer, outer) && names(t, outer, entry.Inner, c)
	}) {
		t.Throwf(vm.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer, c)
	}
	return outer.Mirror()
}

func declaredClasses(t *vm.Thread, c *vm.Class) object.Handle {
	var members []*vm.Class
	if c.File != nil {
		for _, entry := range c.File.InnerClasses() {
			if names(t, c, entry.Outer, c) {
				members = append(members, t.ResolveClass(c, entry.Inner))
			}
		}
	}
	return mirrors(t, members)
}

func enclosingMethod(t *vm.Thread, c *vm.Class) object.Handle {
	class, method := c.File.EnclosingMethod()
	if class == 0 {
		return 0
	}
	info := t.NewArray(vm.ObjectClass, 3)
	vm.SetElement(info, 0, t.ResolveClass(c, class).Mirror())
	if method != 0 {
		name, descriptor := c.File.Pool.NameAndType(method)
		vm.SetElement(info, 1, t.NewString(name))
		vm.SetElement(info, 2, t.NewString(descriptor))
	}
	return info
}

// resolvable resolves Class entries, and leaves out those that fail or name an array.
func resolvable(t *vm.Thread, c *vm.Class, indices []int) []*vm.Class {
	var classes []*vm.Class
	for _, index := range indices {
		exception := t.Try(func() {
			if named := t.ResolveClass(c, index); !named.IsArray() {
				classes = append(classes, named)
			}
		})
		if virtualMachineError.Get(t).IsInstance(exception) {
			t.Rethrow(exception)
		}
	}
	return classes
}

func nestMembers(t *vm.Thread, c *vm.Class) object.Handle {
	host := t.NestHost(c)
	nest := []*vm.Class{host}
	if host.File != nil && !host.IsHidden() {
		for _, member := range resolvable(t, host, host.File.NestMembers()) {
			if t.NestHost(member) == host {
				nest = append(nest, member)
			}
		}
	}
	return mirrors(t, nest)
}

func permittedSubclasses(t *vm.Thread, c *vm.Class) object.Handle {
	indices := c.File.PermittedSubclasses()
	if indices == nil {
		return 0
	}
	return mirrors(t, resolvable(t, c, indices))
}
