package instrument

// An agent wraps a native method by giving it a prefix, and adding a Java method that has the old name and calls it
// (Instrumentation.setNativeMethodPrefix). C still knows the method by the old name.

import (
	"slices"
	"strings"

	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

// setPrefixes takes (receiver, agent, prefixes, of retransformers). A transformer that has no prefix gives null.
func setPrefixes(t *vm.Thread, args []vm.Value) {
	var prefixes []string
	for _, prefix := range convert.Elements(t, args[2].Handle()) {
		if text := vm.GoString(prefix); text != "" {
			prefixes = append(prefixes, text)
		}
	}
	agentOf(args).transformers(args[3].Bool()).prefixes.Store(&prefixes)
}

// allPrefixes is in the order of transforming, so a name that has several starts with the last.
func allPrefixes() (all []string) {
	for _, retransformers := range [...]bool{false, true} {
		for _, a := range allAgents() {
			if prefixes := a.transformers(retransformers).prefixes.Load(); prefixes != nil {
				all = append(all, *prefixes...)
			}
		}
	}
	return all
}

// Wrapper returns the method that has the name which a native method had before agents gave it prefixes, or nil.
func Wrapper(native *vm.Method) *vm.Method {
	name := native.Name
	for _, prefix := range slices.Backward(allPrefixes()) {
		name = strings.TrimPrefix(name, prefix)
	}
	if name == native.Name || !native.Flags.IsNative() {
		return nil
	}
	if m := native.Class.FindMethod(name, native.Descriptor); m != nil && !m.Flags.IsNative() {
		return m
	}
	return nil
}

// Wrapped is the reverse of Wrapper. A method that is native stands for itself.
func Wrapped(m *vm.Method) *vm.Method {
	for _, prefix := range allPrefixes() {
		if inner := m.Class.FindMethod(prefix+m.Name, m.Descriptor); inner != nil && !m.Flags.IsNative() {
			m = inner
		}
	}
	if !m.Flags.IsNative() {
		return nil
	}
	return m
}
