// Package management implements the native methods behind java.lang.management. Those about the operating system
// are the JDK's own. Any other that is missing here throws UnsupportedOperationException.
package management

import (
	"os"
	"strings"
	"sync/atomic"
	"time"

	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

// Lookup returns the implementation of a native method, or nil.
func Lookup(m *vm.Method) vm.Native {
	switch m.Class.Name {
	case runtimeClass:
		return runtimeNative(m.Name)
	case "sun/management/ClassLoadingImpl":
		return func(_ *vm.Thread, args []vm.Value) vm.Value {
			vm.Options.Log.SetVerbose(xlog.Classes, args[0].Bool())
			return 0
		}
	case "sun/management/ThreadImpl":
		return threadNative(m.Name)
	case "sun/management/MemoryImpl":
		return memoryNative(m.Name)
	case poolClass:
		return poolNative(m.Name)
	case managerClass, "sun/management/GarbageCollectorImpl", collectorClass, builderClass:
		return collectorNative(m.Name)
	case dumpClass:
		return dumpThread
	case commandBeanClass:
		return commandNative(m.Name)
	case diagnosticClass:
		return dumpHeap
	case "jdk/internal/vm/VMSupport":
		if m.Name == "initAgentProperties" {
			return initAgentProperties
		}
	case "sun/rmi/transport/GC":
		return long(millisSinceFullCollection)
	case flagClass:
		return flagNative(m.Name)
	}
	return nil
}

const runtimeClass = "sun/management/VMManagementImpl"

func long(get func() int64) vm.Native {
	return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(get()) }
}

func enabled(disabled *atomic.Bool) vm.Native {
	return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(!disabled.Load()) }
}

func runtimeNative(name string) vm.Native {
	switch name {
	case "getVersion0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(t.NewString(vm.Release.ManagementVersion)) }
	case "initOptionalSupportFields":
		return declareSupport
	case "isThreadContentionMonitoringEnabled":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(vm.TimesStalls()) }
	case "isThreadCpuTimeEnabled":
		return enabled(&cpuTimeDisabled)
	case "isThreadAllocatedMemoryEnabled":
		return enabled(&allocationDisabled)
	case "getTotalClassCount":
		return long(vm.LoadedClassCount.Load)
	case "getUnloadedClassCount":
		return long(vm.UnloadedClassCount.Load)
	case "getVerboseClass":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(vm.Options.Log.IsVerbose(xlog.ClassLoad)) }
	case "getVerboseGC":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(vm.Options.Log.IsVerbose(xlog.GC)) }
	case "getProcessId":
		return convert.Constant(vm.Value(os.Getpid()))
	case "getVmArguments0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(convert.NewTexts(t, vm.Options.Arguments)) }
	case "getStartupTime":
		return long(vm.Started.UnixMilli)
	case "getUptime0":
		return long(func() int64 { return vm.Uptime().Milliseconds() })
	case "getTotalCompileTime":
		return long(func() int64 { return vm.CompileTime().Milliseconds() })
	case "getTotalThreadCount":
		return long(vm.ThreadsStarted.Load)
	case "getPeakThreadCount":
		return long(vm.PeakThreads.Load)
	case "getLiveThreadCount":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Value(len(t.Threads())) }
	case "getDaemonThreadCount":
		return countDaemons
	}
	return nil
}

func declareSupport(t *vm.Thread, _ []vm.Value) vm.Value {
	class := t.LoadClass(vm.BootLoader, runtimeClass)
	for _, feature := range []string{
		"compTimeMonitoring", "currentThreadCpuTime", "otherThreadCpuTime", "objectMonitorUsage", "synchronizerUsage", "threadAllocatedMemory",
		"threadContentionMonitoring", "remoteDiagnosticCommands",
	} {
		class.DeclaredField(feature+"Support", "Z").Set(0, vm.Bool(true))
	}
	return 0
}

func millisSinceFullCollection() int64 {
	if full := vm.Heap.Stats().Full; full.Count > 0 {
		return time.Since(full.Last.Start).Milliseconds()
	}
	return vm.Uptime().Milliseconds()
}

var setProperty = vm.KnownMethod{Class: "java/util/Properties", Name: "setProperty", Descriptor: "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;"}

// initAgentProperties fills the table in which the JMX agent keeps its address.
func initAgentProperties(t *vm.Thread, args []vm.Value) vm.Value {
	command, _ := vm.Options.Property("sun.java.command")
	for key, value := range map[string]string{"sun.java.command": command, "sun.jvm.args": strings.Join(vm.Options.Arguments, " ")} {
		setProperty.Call(t, args[0], newText(t, key), newText(t, value))
	}
	return args[0]
}

func newArray(t *vm.Thread, elementClass string, elements []object.Handle) vm.Value {
	return vm.Object(convert.NewArray(t, t.LoadClass(vm.BootLoader, elementClass), elements))
}
