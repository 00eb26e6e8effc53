package vm

import "dewar/internal/object"

var scopedBindings = KnownField{Class: threadClassName, Name: "scopedValueBindings"}

// forgetScopedValues makes the library look for its bindings on the stack, since the call that has overflowed
// may be the one that ends a binding.
func (t *Thread) forgetScopedValues() {
	if t.ABI.Scoped = 0; scopedBindings.Exists() && t.ABI.Current != 0 {
		scopedBindings.Slot(t.ABI.Current).Clear()
	}
}

// FindScopedValues is Thread.findScopedValueBindings.
func (t *Thread) FindScopedValues() object.Handle {
	locals := t.InnermostLocals(func(m *Method) bool {
		return m.Name == "runWith" && (m.Class.Name == threadClassName || m.Class.Name == "java/lang/ScopedValue$Carrier")
	}, 1)
	if locals == nil || locals[0].IsNull() || ClassOf(locals[0]) == ClassClass { // a class stands for none in a new thread
		return 0
	}
	return locals[0]
}
