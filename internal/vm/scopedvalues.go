package vm

var scopedBindings = KnownField{Class: threadClassName, Name: "scopedValueBindings"}

// forgetScopedValues makes the library look for its bindings on the stack, since the call that has overflowed
// may be the one that ends a binding.
func (t *Thread) forgetScopedValues() {
	if t.ABI.Scoped = 0; scopedBindings.Exists() && t.ABI.Current != 0 {
		scopedBindings.Slot(t.ABI.Current).Clear()
	}
}
