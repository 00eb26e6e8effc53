package lang

import (
	"dewar/internal/object"
	"dewar/internal/vm"
)

// findScopedValues is Thread.findScopedValueBindings.
func findScopedValues(t *vm.Thread) object.Handle {
	locals := t.InnermostLocals(func(m *vm.Method) bool {
		return m.Name == "runWith" && (m.Class.Name == "java/lang/Thread" || m.Class.Name == "java/lang/ScopedValue$Carrier")
	}, 1)
	if locals == nil || locals[0].IsNull() || vm.ClassOf(locals[0]) == vm.ClassClass { // a class stands for none in a new thread
		return 0
	}
	return locals[0]
}
