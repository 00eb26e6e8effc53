// Package natives finds the Go implementation of the JDK's native methods that are the VM's own business.
// The rest are in the JDK's libraries.
package natives

import (
	"cmp"
	"slices"

	"dewar/internal/boot"
	"dewar/internal/jdk"
	"dewar/internal/natives/instrument"
	"dewar/internal/natives/invoke"
	"dewar/internal/natives/lang"
	"dewar/internal/natives/lowlevel"
	"dewar/internal/natives/management"
	"dewar/internal/natives/reflection"
	"dewar/internal/vm"
)

// Lookup is vm.Extensions.Natives.
func Lookup(m *vm.Method) vm.Native {
	m = cmp.Or(instrument.Wrapper(m), m)
	change := vm.Release.Recognise(jdk.Member{Class: m.Class.Name, Name: m.Name, Descriptor: m.Descriptor})
	for _, lookup := range [...]func(jdk.Member) vm.Native{lang.Lookup, reflection.Lookup} {
		if native := lookup(change.Newest); native != nil {
			return withArguments(native, change.Arguments)
		}
	}
	for _, lookup := range [...]func(*vm.Method) vm.Native{
		lowlevel.Lookup,
		invoke.Lookup,
		management.Lookup,
		instrument.Lookup,
	} {
		if native := lookup(m); native != nil {
			return native
		}
	}
	return nil
}

// withArguments gives a native its arguments where the newest release has them. The others are zero.
func withArguments(native vm.Native, positions []int) vm.Native {
	if positions == nil {
		return native
	}
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		arranged := make([]vm.Value, slices.Max(positions)+1)
		for i, position := range positions {
			arranged[position] = args[i]
		}
		return native(t, arranged)
	}
}

// Prelude is vm.Extensions.Prelude.
func Prelude(m *vm.Method) vm.Prelude {
	if prelude := boot.Prelude(m); prelude != nil {
		return prelude
	}
	return invoke.Prelude(m)
}
