package vm

import "dewar/internal/classfile"

// Core reflection makes an accessor at the first call of a method or constructor. Its way of doing so generates several
// classes in Java, which takes a short program half of its run. The runtime offers two quicker ways.

const (
	reflectPackage       = "jdk/internal/reflect/"
	accessorFactoryClass = reflectPackage + "MethodHandleAccessorFactory"
	handleAccessClass    = "java/lang/invoke/MethodHandleImpl$1" // the JavaLangInvokeAccess
	methodHandleType     = "Ljava/lang/invoke/MethodHandle;"
)

var (
	needsNativeAccessor    = KnownMethod{Class: accessorFactoryClass, Name: "useNativeAccessor", Descriptor: "(Ljava/lang/reflect/Executable;)Z"}
	newConstructorAccessor = KnownMethod{
		Class: reflectPackage + "DirectConstructorHandleAccessor", Name: "constructorAccessor",
		Descriptor: "(Ljava/lang/reflect/Constructor;" + methodHandleType + ")L" + reflectPackage + "ConstructorAccessorImpl;",
	}
)

// accessorPrelude takes the name of a method of accessorFactoryClass or handleAccessClass. All of them come after
// any initialiser has run, since its stack trace shows the library's frames.
func accessorPrelude(name string) prelude {
	switch name {
	case needsNativeAccessor.Name:
		return func(t *Thread, args []Value) (Value, bool) {
			return Bool(true), t.MethodFromReflection(args[0].Handle()).isReflectedByLibrary()
		}
	case "getDirectMethod":
		return func(t *Thread, args []Value) (Value, bool) {
			callerSensitive := args[1].Bool()
			return t.spinTarget(args[0], func(*Method) bool { return !callerSensitive })
		}
	case "newConstructorAccessor":
		return func(t *Thread, args []Value) (Value, bool) {
			target, made := t.spinTarget(args[0], func(m *Method) bool { return m.Class.IsInitialised() && !needsNativeAccessor.Call(t, args[0]).Bool() })
			if !made {
				return 0, false
			}
			return newConstructorAccessor.Call(t, args[0], target), true
		}
	case "unreflectConstructor": // whose caller leaves alone only a handle that takes the arguments one by one
		return func(t *Thread, args []Value) (Value, bool) {
			return t.spinTarget(args[1], func(m *Method) bool { return classfile.ArgCount(m.Descriptor) <= MostSeparateArguments })
		}
	}
	return nil
}

// MostSeparateArguments is how many an accessor passes to its handle one by one. More come in an array.
const MostSeparateArguments = 3

func (t *Thread) spinTarget(reflected Value, applies func(*Method) bool) (target Value, made bool) {
	if m := t.MethodFromReflection(reflected.Handle()); applies(m) {
		target = Object(extensions.Dynamic.Accessor(t, m))
	}
	return target, target != 0
}

// isReflectedByLibrary reports whether the library itself calls m by reflection, once or rarely: an enum's values, or the
// constructor of a hidden provider. A plain call spares a short program the start of method handles, which is half its run.
func (m *Method) isReflectedByLibrary() bool {
	c := m.Class
	if !m.IsConstructor() {
		return m.Name == "values" && m.Meta.ArgSlots == 0 && c.Flags.Has(classfile.AccEnum)
	}
	dictionary.RLock()
	defer dictionary.RUnlock()
	return m.Meta.ArgSlots == 1 && c.trusted && !c.IsHidden() && !c.Package.exported
}
