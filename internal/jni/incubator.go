package jni

// The native half of JDK 17's jdk.incubator.foreign.CLinker. Its calls all go through Go, in a glue.RegisterFile.

import (
	"unsafe"

	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

const upcallHandlerClass = linkerPackage + "ProgrammableUpcallHandler"

var (
	layoutBytes    = vm.KnownField{Class: linkerPackage + "BufferLayout", Name: "size"}
	invokeWithFile = vm.KnownMethod{Class: upcallHandlerClass, Name: "invoke", Descriptor: "(Ljava/lang/invoke/MethodHandle;J)V"}
)

func (j *Interface) incubatorNative(name string) vm.Native {
	switch name {
	case "generateAdapter": // (abi, layout)
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			checkLayout(t, args[1])
			return vm.Value(j.sharedCode(glue.RegisterFile{}, glue.InstallFileCaller))
		}
	case "invokeNative": // (adapter, file)
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.CallC(mem.Addr(args[0]), uint64(args[1]))
			return 0
		}
	case "allocateUpcallStub": // (handle, abi, layout)
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			checkLayout(t, args[2])
			up := upcall{invoker: invokeWithFile.Get(t), takesFile: true}
			up.handle = vm.Heap.NewGlobal(args[0].Handle().Ref())
			return vm.Value(j.upcalls.add(up, serveUpcall.stub()))
		}
	case "registerNatives", "supportsOptimizedUpcalls", "vmStorageToVMReg": // the last is for a compiler that expands downcalls
		return convert.Nothing
	}
	return nil
}

func checkLayout(t *vm.Thread, layout vm.Value) {
	if layoutBytes.Get(t, layout.Handle()).Long() != int64(unsafe.Sizeof(glue.RegisterFile{})) {
		t.Throw(vm.InternalError, "the linker passes registers in a way that dewar does not know")
	}
}

func (c call) serveFileUpcall(up upcall) {
	block := c.allocate(int(unsafe.Sizeof(glue.RegisterFile{})))
	defer host.Free(block)
	file := mem.At[glue.RegisterFile](block)
	file.Capture(c.ctx)
	c.runUpcall(up, vm.Object(up.handle), vm.Value(block))
	file.Deliver(c.ctx)
}
