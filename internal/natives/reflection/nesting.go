package reflection

import (
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var virtualMachineError = vm.KnownClass{Name: "java/lang/VirtualMachineError"}

func simpleBinaryName(t *vm.Thread, c *vm.Class) object.Handle {
	index := members.OwnEntry(c).NameIndex
	if index == 0 {
		return 0
	}
	return t.InternWeakly(c.File.Pool.UTF8(index))
}

func declaredClasses(t *vm.Thread, c *vm.Class) object.Handle {
	var found []*vm.Class
	if c.File != nil {
		for entry := range c.File.InnerClasses {
			if members.Names(t, c, entry.Outer, c) {
				found = append(found, t.ResolveClass(c, entry.Inner))
			}
		}
	}
	return mirrors(t, found)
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
