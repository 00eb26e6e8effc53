package spin

import (
	"strings"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Core reflection calls through a method handle that takes and returns Objects. The library makes it by adapting a direct
// handle, and generates classes for the adapters. A direct handle on one static method, which converts as they would, needs none.

// accessor is the class of that method, while it is written.
type accessor struct {
	body
	t     *vm.Thread
	named map[int]*vm.Class // by pool index
}

// Accessor returns the handle for a method or a constructor, or null to leave that to the library.
func Accessor(t *vm.Thread, m *vm.Method) object.Handle {
	if m.Class.IsHidden() || m.ArgSlots() >= maxSlots || strings.HasPrefix(m.Class.Name, "java/lang/invoke/") {
		return 0
	}
	site := vm.CallSite{Method: m, BCI: vm.Reflected}
	a := &accessor{body{class: newClass(m.Class.Name + accessorSuffix)}, t, map[int]*vm.Class{}}
	descriptor := a.write(m)
	own := a.class.Ref(classfile.TagMethodref, a.class.Name, adapterName, descriptor)
	handle := a.class.Entry(classfile.TagMethodHandle, []byte{byte(classfile.RefInvokeStatic), byte(own >> 8), byte(own)})
	c := t.DefineForCallSite(site, identified(a.class, site), true)
	for index, named := range a.named {
		c.Resolve(index, named)
	}
	t.Initialise(c)
	return t.ResolveConstant(c, handle)
}

// name puts a class in the pool. Its entry is resolved beforehand, so that the program's loader is asked for nothing.
func (a *accessor) name(c *vm.Class) string {
	a.named[a.class.Class(c.Name)] = c
	return c.Name
}

func (a *accessor) nameOfBoot(class string) string {
	return a.name(a.t.LoadClass(vm.BootLoader, class))
}

func (a *accessor) write(m *vm.Method) (descriptor string) {
	a.name(m.Class)
	first, count := 1, classfile.ArgCount(m.Descriptor)
	switch {
	case m.IsConstructor():
		a.allocate(m.Class.Name)
		first = 0
	case !m.Flags.IsStatic():
		a.loadObject(0)
		a.withClass(bytecode.Checkcast, m.Class.Name)
	}
	parameters, i := strings.Repeat(objectType, first+count), 0
	if count > MostSeparateArguments {
		parameters = strings.Repeat(objectType, first) + "[" + objectType
	}
	for parameter := range classfile.Args(m.Descriptor) {
		a.passArgument(a.t.LoadType(m.Class.Loader, parameter), func() {
			if count <= MostSeparateArguments {
				a.loadObject(first + i)
				return
			}
			a.loadObject(first)
			a.pushInt(i)
			a.op(bytecode.Aaload)
		})
		i++
	}
	a.callMethod(m.Class, m)
	switch result := classfile.ReturnKind(m.Descriptor); {
	case m.IsConstructor(), result == classfile.Reference:
	case result == classfile.Void:
		a.op(bytecode.AconstNull)
	default:
		a.nameOfBoot(vm.WrapperName(result))
		a.box(result)
	}
	a.op(bytecode.Areturn)
	descriptor = "(" + parameters + ")" + objectType
	a.finishAdapter(descriptor, m.ArgSlots()+4, classfile.ArgSlots(descriptor))
	return descriptor
}

// passArgument uses the library's own conversions, whose exceptions reflection knows by their stack traces.
func (a *accessor) passArgument(to *vm.Class, load func()) {
	switch {
	case to == vm.ObjectClass:
		load()
	case to.IsPrimitive():
		load()
		a.op(bytecode.Iconst0)
		wrapper := strings.TrimPrefix(vm.WrapperName(to.Kind), "java/lang/")
		a.call(bytecode.Invokestatic, a.nameOfBoot(vm.ConversionsName), "unbox"+wrapper, "("+objectType+"Z)"+to.Descriptor())
	default:
		a.withClass(bytecode.LdcW, a.name(to))
		load()
		a.call(bytecode.Invokevirtual, a.name(vm.ClassClass), "cast", "("+objectType+")"+objectType)
	}
}

const accessorSuffix = "$$Accessor"

// IsAccessor reports whether a class only carries core reflection's calls.
func IsAccessor(c *vm.Class) bool { return c.IsHidden() && strings.HasSuffix(c.Name, accessorSuffix) }

// MostSeparateArguments is how many an accessor passes to its handle one by one. More come in an array.
const MostSeparateArguments = 3
