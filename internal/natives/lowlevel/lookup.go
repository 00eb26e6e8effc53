// Package lowlevel holds the native methods of jdk.internal.misc and its neighbours, jdk.internal.perf and jdk.internal.vm,
// and the rare cases of the copying stubs.
package lowlevel

import (
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

// TemporaryDirectory is where VMs and their tools find each other, whatever their environments say.
const TemporaryDirectory = "/tmp"

// Lookup returns the implementation of a native method, or nil.
func Lookup(m *vm.Method) vm.Native {
	switch m.Class.Name {
	case "java/lang/Object":
		if m.Name == "clone" {
			return clone
		}
	case "java/lang/System":
		if m.Name == "arraycopy" {
			return arrayCopy
		}
	case "jdk/internal/misc/Unsafe":
		return unsafeNative(m.Name)
	case "jdk/internal/misc/VM":
		return vmNative(m.Name)
	case "jdk/internal/perf/Perf":
		return perfNative(m.Name)
	case "jdk/internal/jimage/NativeImageBuffer":
		return imageBuffer
	case "jdk/internal/misc/CDS":
		switch m.Name {
		case "getCDSConfigStatus", "isDumpingArchive0", "isDumpingClassList0", "isSharingEnabled0",
			"initializeFromArchive", "getRandomSeedForDumping": // there is no archive
			return convert.Nothing
		}
	case "jdk/internal/misc/ScopedMemoryAccess":
		if m.Name == "closeScope0" {
			return closeScope
		}
	case "java/util/concurrent/atomic/AtomicLong": // has a long compare-and-set
		return convert.Constant(vm.Bool(true))
	case "jdk/internal/misc/PreviewFeatures":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(vm.Options.EnablePreview) }
	case "jdk/internal/vm/VMSupport":
		if m.Name == "getVMTemporaryDirectory" {
			return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(t.NewString(TemporaryDirectory)) }
		}
	case "jdk/internal/vm/vector/VectorSupport":
		return vectorNative(m.Name)
	}
	return nil
}

// vectorNative tells the Vector API that the compilers know none of its operations, so that it runs them in Java.
func vectorNative(name string) vm.Native {
	switch name {
	case "getMaxLaneCount":
		return convert.Constant(vm.Int(-1))
	case "getCPUFeatures":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(t.NewString("")) }
	}
	return convert.Nothing
}
