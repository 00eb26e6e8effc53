package invoke

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/invoke/spin"
	"dewar/internal/natives/members"
	"dewar/internal/vm"
)

// Core reflection makes an accessor at the first call of a method or constructor. Its way of doing so generates several
// classes in Java, which takes a short program half of its run. The runtime offers two quicker ways.

const (
	reflectPackage       = "jdk/internal/reflect/"
	accessorFactoryClass = reflectPackage + "MethodHandleAccessorFactory"
	handleAccessClass    = "java/lang/invoke/MethodHandleImpl$1" // the JavaLangInvokeAccess
	methodHandleType     = "Ljava/lang/invoke/MethodHandle;"
)

var (
	needsNativeAccessor    = vm.KnownMethod{Class: accessorFactoryClass, Name: "useNativeAccessor", Descriptor: "(Ljava/lang/reflect/Executable;)Z"}
	newConstructorAccessor = vm.KnownMethod{
		Class: reflectPackage + "DirectConstructorHandleAccessor", Name: "constructorAccessor",
		Descriptor: "(Ljava/lang/reflect/Constructor;" + methodHandleType + ")L" + reflectPackage + "ConstructorAccessorImpl;",
	}
)

// Prelude returns the Go code that comes before a method of core reflection or of a VarHandle, or nil.
func Prelude(m *vm.Method) vm.Prelude {
	if m.Class.Name == accessorFactoryClass || m.Class.Name == handleAccessClass {
		return accessorPrelude(m.Name)
	}
	return staticHandlePrelude(m)
}

// accessorPrelude takes the name of a method of accessorFactoryClass or handleAccessClass. All of them come after
// any initialiser has run, since its stack trace shows the library's frames.
func accessorPrelude(name string) vm.Prelude {
	switch name {
	case needsNativeAccessor.Name:
		return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) {
			return vm.Bool(true), isReflectedByLibrary(members.ReflectedMethod(t, args[0].Handle()))
		}
	case "getDirectMethod":
		return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) {
			callerSensitive := args[1].Bool()
			return spinTarget(t, args[0], func(*vm.Method) bool { return !callerSensitive })
		}
	case "newConstructorAccessor":
		return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) {
			target, made := spinTarget(t, args[0], func(m *vm.Method) bool {
				return m.Class.IsInitialised() && !needsNativeAccessor.Call(t, args[0]).Bool()
			})
			if !made {
				return 0, false
			}
			return newConstructorAccessor.Call(t, args[0], target), true
		}
	case "unreflectConstructor": // whose caller leaves alone only a handle that takes the arguments one by one
		return func(t *vm.Thread, args []vm.Value) (vm.Value, bool) {
			return spinTarget(t, args[1], func(m *vm.Method) bool { return classfile.ArgCount(m.Descriptor) <= spin.MostSeparateArguments })
		}
	}
	return nil
}

func spinTarget(t *vm.Thread, reflected vm.Value, applies func(*vm.Method) bool) (target vm.Value, made bool) {
	if m := members.ReflectedMethod(t, reflected.Handle()); applies(m) && vm.Options.SpinCallSites {
		target = vm.Object(spin.Accessor(t, m))
	}
	return target, target != 0
}

// isReflectedByLibrary reports whether the library itself calls m by reflection, once or rarely: an enum's values, or the
// constructor of a hidden provider. A plain call spares a short program the start of method handles, which is half its run.
func isReflectedByLibrary(m *vm.Method) bool {
	c := m.Class
	if !m.IsConstructor() {
		return m.Name == "values" && m.Meta.ArgSlots == 0 && c.Flags.Has(classfile.AccEnum)
	}
	return m.Meta.ArgSlots == 1 && !c.IsHidden() && c.IsInternal()
}
