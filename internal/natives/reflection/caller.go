package reflection

import (
	"dewar/internal/classfile"
	"dewar/internal/vm"
)

func reflectionNative(name string) vm.Native {
	switch name {
	case "getCallerClass":
		return callerClass
	case "getClassAccessFlags":
		return accessFlags
	case "areNestMates":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Bool(t.NestHost(classArg(t, args[0])) == t.NestHost(classArg(t, args[1])))
		}
	}
	return nil
}

func callerClass(t *vm.Thread, _ []vm.Value) vm.Value {
	const ownFrames = 2 // getCallerClass and the caller-sensitive method
	depth := 0
	for p := range t.Stack {
		if depth++; depth > ownFrames && !isPlumbing(p.Method) {
			return vm.Object(p.Method.Class.Mirror())
		}
	}
	return 0
}

var methodAccessor = vm.KnownClass{Name: "jdk/internal/reflect/MethodAccessorImpl"}

// isPlumbing reports whether a method only carries a reflective or method-handle call to its target.
func isPlumbing(m *vm.Method) bool {
	c := m.Class
	switch {
	case !c.Loader.IsPrivileged() && !c.Loader.IsReflective():
		return false
	case c.Name == "java/lang/reflect/Method":
		return m.Name == "invoke"
	case methodAccessor.IsSupertypeOf(c):
		return true
	}
	return m.HasVMAnnotation(classfile.LambdaFormCompiled)
}
