package jni

// The native half of java.lang.foreign.Linker. The JDK has already decided where each value goes.

import (
	"fmt"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	linkerPackage   = "jdk/internal/foreign/abi/"
	entryPointClass = linkerPackage + "NativeEntryPoint"
)

var (
	storageKind    = vm.KnownField{Class: linkerPackage + "VMStorage", Name: "type"}
	storageIndex   = vm.KnownField{Class: linkerPackage + "VMStorage", Name: "indexOrOffset"}
	entryPointStub = vm.KnownField{Class: entryPointClass, Name: "downcallStubAddress"}

	typeDescriptor = vm.KnownMethod{Class: "java/lang/invoke/MethodType", Name: "toMethodDescriptorString", Descriptor: "()Ljava/lang/String;"}
)

// Native returns the implementation of one of the linker's native methods, or nil.
func (j *Interface) Native(m *vm.Method) vm.Native {
	switch m.Class.Name {
	case entryPointClass, linkerPackage + "UpcallLinker", linkerPackage + "UpcallStubs", "jdk/internal/vm/ForeignLinkerSupport":
	case linkerPackage + "ProgrammableInvoker", upcallHandlerClass, "jdk/internal/invoke/NativeEntryPoint":
		return j.incubatorNative(m.Name)
	default:
		return nil
	}
	switch m.Name {
	case "makeDowncallStub":
		return j.makeDowncall
	case "makeUpcallStub":
		return j.makeUpcall
	case "freeUpcallStub0":
		return func(_ *vm.Thread, args []vm.Value) vm.Value { return vm.Bool(j.upcalls.free(mem.Addr(args[0]))) }
	case "isSupported0", "registerNatives", "freeDowncallStub0": // all calls of one shape share their code for good
		return convert.Constant(vm.Bool(true))
	}
	return nil
}

func storagesIn(t *vm.Thread, array object.Handle) []glue.Storage {
	storages := make([]glue.Storage, array.Ref().Length())
	for i := range storages {
		storages[i].Kind = glue.Nowhere
		if s := t.Element(array, i); !s.IsNull() {
			storages[i] = glue.Storage{Kind: glue.StorageKind(storageKind.Get(t, s).Int()), Index: storageIndex.Get(t, s).Int()}
		}
	}
	return storages
}

// makeDowncall is makeDowncallStub(type, abi, arguments, results, needsReturnBuffer, capturedState, needsTransition).
func (j *Interface) makeDowncall(t *vm.Thread, args []vm.Value) vm.Value {
	if entryPointStub.Field().Offset != object.EntryPointStubOffset {
		t.Throw(vm.InternalError, "NativeEntryPoint has fields that dewar does not know")
	}
	d := glue.Downcall{
		Params:    parameterLetters(vm.GoString(typeDescriptor.Call(t, args[0]).Handle())),
		Arguments: storagesIn(t, args[2].Handle()), Results: storagesIn(t, args[3].Handle()),
		Critical: !args[6].Bool(),
		Method:   t.LookUpMethod(nil, handleClass.Get(t), "linkToNative", "()V").ID(),
		Wait:     awaitSafepoint.stub(), ErrnoAddress: host.Builtin("errno"),
	}
	return vm.Value(j.sharedCode(d, func() mem.Addr { return code.Install(glue.WrapDowncall(d)).Start }))
}

func parameterLetters(descriptor string) string {
	var letters []byte
	for kind := range classfile.ArgKinds(descriptor) {
		letters = append(letters, byte(kind))
	}
	return string(letters)
}

// sharedCode installs the code for a shape of call once.
func (j *Interface) sharedCode(shape any, install func() mem.Addr) mem.Addr {
	key := fmt.Sprintf("%T%[1]v", shape)
	entry, found := j.shapes.Load(key)
	if !found {
		entry, _ = j.shapes.LoadOrStore(key, install())
	}
	return entry.(mem.Addr)
}
