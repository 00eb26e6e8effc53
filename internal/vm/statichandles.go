package vm

// JDK 17's VarHandle for a static field holds only a base and an offset, and expects the base to be the field's Class.
// Here the base is null, so the runtime keeps that class alive in a hidden field, and supplies it where it is asked for.

import (
	"slices"
	"strings"

	"dewar/internal/meta"
)

const varHandleClass = "java/lang/invoke/VarHandle"

var handleDeclaringClass = KnownField{Class: varHandleClass, Name: "declaringClass"}

func staticHandlePrelude(m *Method) prelude {
	switch {
	case !strings.HasPrefix(m.Class.Name, varHandleClass) || !Release.Hides(varHandleClass, handleDeclaringClass.Name):
	case m.IsConstructor() && strings.HasSuffix(m.Class.Name, "$FieldStaticReadOnly"): // handle, base, offset, and more
		return before(func(_ *Thread, args []Value) { handleDeclaringClass.Set(args[0].Handle(), mirrorWithStatic(args[2])) })
	case m.Name == "getStaticFieldFromBaseAndOffset":
		return before(func(_ *Thread, args []Value) { args[0] = mirrorWithStatic(args[1]) })
	}
	return nil
}

// mirrorWithStatic starts with the latest classes, since most handles are made by their field's class as it is initialised.
func mirrorWithStatic(offset Value) Value {
	for _, c := range slices.Backward(classTable.Values()) {
		if c.State() == meta.Loaded || c.IsUnloaded() {
			continue
		}
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Flags.IsStatic() && Value(f.Offset) == offset {
				return Object(c.Mirror())
			}
		}
	}
	return 0
}
