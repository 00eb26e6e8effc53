package jni

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/host/memorylimit"
	"dewar/internal/mem"
	"dewar/internal/natives/lowlevel"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// served names the functions from getCreatedJavaVMs on.
var served = [...]string{
	"JNI_GetCreatedJavaVMs", "JNI_CreateJavaVM", "JVM_LoadLibrary", "JVM_UnloadLibrary", "JVM_IsStaticallyLinked",
	"JVM_ActiveProcessorCount", "JVM_GetTemporaryDirectory", "JVM_IsContainerized", "JVM_IsUseContainerSupport",
	"JVM_FindSignal", "JVM_RegisterSignal", "JVM_RaiseSignal", "JVM_GetManagement",
}

var _ [getManagement + 1 - getCreatedJavaVMs]string = served

// builtIn names the functions that package host has in C.
var builtIn = [...]string{
	"jio_vsnprintf", "jio_snprintf", "jio_vfprintf", "jio_fprintf", "jio_printf",
	"JVM_RawMonitorCreate", "JVM_RawMonitorDestroy", "JVM_RawMonitorEnter", "JVM_RawMonitorExit",
	"JVM_NativePath", "JVM_NanoTime", "JVM_FindLibraryEntry", "JVM_IsSupportedJNIVersion", "JNI_GetDefaultJavaVMInitArgs",
}

// Exports names the functions of our libjvm.so: those that work, and those that only let a library load.
func Exports() (working, failing []string) { return slices.Concat(served[:], builtIn[:]), unserved[:] }

// loadLibjava defines our libjvm.so first, so that the loader never looks for the JDK's.
func loadLibjava() (host.Library, error) {
	exports := make([]host.Export, 0, len(served)+len(builtIn)+len(unserved))
	for i, name := range served {
		exports = append(exports, host.Export{Name: name, Address: (getCreatedJavaVMs + function(i)).stub()})
	}
	for _, name := range builtIn {
		exports = append(exports, host.Export{Name: name, Address: host.Builtin(name)})
	}
	for i, name := range unserved {
		exports = append(exports, host.Export{Name: name, Address: (firstUnserved + function(i)).stub()})
	}
	if err := host.DefineLibrary("libjvm.so", "SUNWprivate_1.1", exports); err != nil {
		return 0, err
	}
	return host.Open(filepath.Join(vm.JDK.LibraryDir(), "libjava.so"), host.BindLazily)
}

// exported runs the functions that are not in JNI's table.
func (c call) exported(f function) (vm.Value, object.Handle) {
	switch f {
	case attachCurrentThread, attachCurrentThreadAsDaemon:
		return c.attached(), 0
	case detachCurrentThread, destroyJavaVM: // with Java frames on the stack
		return statusError, 0
	case loadLibrary:
		return c.loadLibrary(), 0
	case unloadLibrary:
		c.t.CallC(host.Builtin("dlclose"), uint64(c.addr(0)))
	case getTemporaryDirectory:
		return 0, c.t.NewString(lowlevel.TemporaryDirectory)
	case isUseContainerSupport:
		return vm.Bool(true), 0
	case isContainerized:
		return vm.Bool(hasContainerLimits()), 0
	case findSignal:
		return signalNamed(c.text(0)), 0
	case registerSignal:
		return c.registerSignal(syscall.Signal(c.int(0)), host.Disposition(c.addr(1))), 0
	case raiseSignal:
		return vm.Bool(syscall.Kill(os.Getpid(), syscall.Signal(c.int(0))) == nil), 0
	case getManagement:
		return managementTable(), 0
	case getManagementVersion:
		return managementVersion, 0
	case otherManagement:
		c.t.Throwf("java/lang/UnsupportedOperationException", "'%s' is not built into dewar", c.nativeMethod())
	default:
		if f >= firstUnserved {
			c.t.Throw(vm.UnsatisfiedLinkError, unserved[f-firstUnserved]+" is not built into dewar")
		}
		return c.unattached(f), 0
	}
	return 0, 0
}

func (c call) loadLibrary() vm.Value {
	library := c.t.CallC(host.Builtin("dlopen"), uint64(c.addr(0)), host.BindLazily)
	if mustThrow := uint8(c.addr(1)) != 0; library == 0 && mustThrow {
		c.t.Throw(vm.UnsatisfiedLinkError, classfile.FromUTF8(c.text(0)+": "+host.LoaderError().Error()))
	}
	return vm.Value(library)
}

func hasContainerLimits() bool {
	var machine unix.Sysinfo_t
	return host.Processors() < runtime.NumCPU() ||
		unix.Sysinfo(&machine) == nil && uint64(memorylimit.Bytes()) < machine.Totalram*uint64(machine.Unit)
}

// managementVersion is 4.0 in the form of the JDK's private management interface.
const managementVersion = 0x2004_0000

// managementTable lets libmanagement load. Its native methods that dewar has are bound straight to Go.
func managementTable() vm.Value {
	const length, versionIndex = 64, 2
	table := newTable(make([]mem.Addr, length)...)
	for i := range table {
		table[i] = otherManagement.stub()
	}
	table[versionIndex] = getManagementVersion.stub()
	return vm.Value(mem.Of(&table[0]))
}
