// Package natives finds the Go implementation of the JDK's native methods that are the VM's own business.
// The rest are in the JDK's libraries.
package natives

import (
	"dewar/internal/natives/instrument"
	"dewar/internal/natives/invoke"
	"dewar/internal/natives/lang"
	"dewar/internal/natives/management"
	"dewar/internal/natives/misc"
	"dewar/internal/natives/reflection"
	"dewar/internal/vm"
)

// Lookup is vm.Extensions.Natives.
func Lookup(m *vm.Method) vm.Native {
	for _, lookup := range [...]func(*vm.Method) vm.Native{
		lang.Lookup,
		misc.Lookup,
		invoke.Lookup,
		reflection.Lookup,
		management.Lookup,
		instrument.Lookup,
	} {
		if native := lookup(m); native != nil {
			return native
		}
	}
	return nil
}
