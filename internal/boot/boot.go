// Package boot starts the class library, and keeps its graph of modules in the warm cache.
package boot

import (
	"dewar/internal/boot/loaders"
	"dewar/internal/vm"
)

// StartLibrary is vm.Extensions.StartLibrary: the three phases of System's initialisation.
func StartLibrary(t *vm.Thread) {
	t.InitialiseNamed("java/lang/reflect/Method", "java/lang/ref/Finalizer")
	callSystem(t, "initPhase1", "()V")

	// The runtime must never be the first to need these, when the stack or the heap is full or another thread is in their cycle.
	t.InitialiseNamed("java/lang/Error", "java/lang/VirtualMachineError", vm.LinkageError, vm.NullPointerException,
		"java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName", "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives")
	t.HashApart(func() { // however many hashes the graph takes
		restoreBootGraph(t)
		if callSystem(t, "initPhase2", "(ZZ)I", vm.Bool(false), vm.Bool(false)).Int() != 0 {
			vm.Exit(1) // it has said why
		}
	})
	loaders.Adopt(t)
	callSystem(t, "initPhase3", "()V")
}

func callSystem(t *vm.Thread, name, descriptor string, args ...vm.Value) vm.Value {
	phase := vm.KnownMethod{Class: "java/lang/System", Name: name, Descriptor: descriptor}
	return phase.Call(t, args...)
}
