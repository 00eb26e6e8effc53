// Package lang implements the native methods of threads, loaders, modules, exceptions, references and the process.
package lang

import (
	"dewar/internal/jdk"
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

// Lookup returns the implementation of a native method, or nil.
func Lookup(m jdk.Member) vm.Native {
	if m.Name == "registerNatives" && registersOnlyVMFunctions(m.Class) {
		return convert.Nothing
	}
	switch m.Class {
	case "java/lang/Object":
		return objectNative(m.Name)
	case "java/lang/Thread":
		return threadNative(m.Name)
	case "java/lang/System", "java/lang/Runtime", "java/lang/Shutdown", "java/lang/String", "jdk/internal/util/SystemProps$Raw":
		return systemNative(m.Name)
	case "java/lang/ClassLoader", "jdk/internal/loader/BootLoader":
		return loaderNative(m.Name)
	case "java/lang/VirtualThread", "jdk/internal/vm/Continuation", "jdk/internal/vm/ContinuationSupport":
		return continuationNative(m.Name)
	case "java/lang/Module":
		return moduleNative(m.Name)
	case "java/lang/Throwable", "java/lang/StackTraceElement", "java/lang/NullPointerException":
		return throwableNative(m.Name)
	case "java/lang/ref/Reference", "java/lang/ref/Finalizer":
		return referenceNative(m.Name)
	}
	return nil
}

// registersOnlyVMFunctions lists the classes whose registerNatives would bind methods that are bound to Go by name.
func registersOnlyVMFunctions(class string) bool {
	switch class {
	case "java/lang/Class", "java/lang/ClassLoader", "java/lang/System", "java/lang/Thread", "java/lang/VirtualThread",
		"java/lang/invoke/MethodHandleNatives", "jdk/internal/misc/Unsafe", "jdk/internal/misc/ScopedMemoryAccess",
		"jdk/internal/perf/Perf", "jdk/internal/vm/Continuation":
		return true
	}
	return false
}
