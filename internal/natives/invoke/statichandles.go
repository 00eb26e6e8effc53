package invoke

// JDK 17's VarHandle for a static field holds only a base and an offset, and expects the base to be the field's Class.
// Here the base is null, so the runtime keeps that class alive in a hidden field, and supplies it where it is asked for.

import (
	"strings"

	"dewar/internal/vm"
)

const varHandleClass = "java/lang/invoke/VarHandle"

var handleDeclaringClass = vm.KnownField{Class: varHandleClass, Name: "declaringClass"}

func staticHandlePrelude(m *vm.Method) vm.Prelude {
	switch {
	case !strings.HasPrefix(m.Class.Name, varHandleClass) || !vm.Release.Hides(varHandleClass, handleDeclaringClass.Name):
	case m.IsConstructor() && strings.HasSuffix(m.Class.Name, "$FieldStaticReadOnly"): // handle, base, offset, and more
		return vm.Before(func(_ *vm.Thread, args []vm.Value) {
			handleDeclaringClass.Set(args[0].Handle(), mirrorWithStatic(args[2]))
		})
	case m.Name == "getStaticFieldFromBaseAndOffset":
		return vm.Before(func(_ *vm.Thread, args []vm.Value) { args[0] = mirrorWithStatic(args[1]) })
	}
	return nil
}

func mirrorWithStatic(offset vm.Value) vm.Value {
	if c := vm.ClassWithStatic(offset.Long()); c != nil {
		return vm.Object(c.Mirror())
	}
	return 0
}
