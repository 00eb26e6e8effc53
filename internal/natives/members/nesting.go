package members

import (
	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Names reports whether a Class entry of from's pool stands for c. It loads nothing that has another name.
func Names(t *vm.Thread, from *vm.Class, index int, c *vm.Class) bool {
	return index != 0 && from.File.Pool.ClassName(index) == c.File.Name && t.ResolveClass(from, index) == c
}

// OwnEntry returns what c's InnerClasses attribute says of c, which is zero for a top-level class.
func OwnEntry(c *vm.Class) classfile.InnerClass {
	for entry := range c.File.InnerClasses {
		if c.File.Pool.ClassName(entry.Inner) == c.File.Name {
			return entry
		}
	}
	return classfile.InnerClass{}
}

// DeclaringClass is Class.getDeclaringClass. It throws unless both classes say that one is a member of the other.
func DeclaringClass(t *vm.Thread, c *vm.Class) object.Handle {
	index := OwnEntry(c).Outer
	if index == 0 {
		return 0
	}
	outer := t.ResolveClass(c, index)
	if outer.File == nil || !hasMember(t, outer, c) {
		t.Throwf(vm.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer, c)
	}
	return outer.Mirror()
}

func hasMember(t *vm.Thread, outer, inner *vm.Class) bool {
	for entry := range outer.File.InnerClasses {
		if Names(t, outer, entry.Outer, outer) && Names(t, outer, entry.Inner, inner) {
			return true
		}
	}
	return false
}
