package jni

// The native half of java.lang.foreign.Linker. The JDK has already decided where each value goes.

import (
	"fmt"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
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
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Bool(true) }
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
	var params []byte
	for kind := range classfile.ArgKinds(vm.GoString(typeDescriptor.Call(t, args[0]).Handle())) {
		params = append(params, byte(kind))
	}
	d := glue.Downcall{
		Params: string(params), Arguments: storagesIn(t, args[2].Handle()), Results: storagesIn(t, args[3].Handle()),
		Critical: !args[6].Bool(),
		Method:   t.LookUpMethod(nil, handleClass.Get(t), "linkToNative", "()V").ID(),
		Wait:     awaitSafepoint.stub(), ErrnoAddress: host.Builtin("errno"),
	}
	shape := fmt.Sprint(d)
	entry, found := j.downcalls.Load(shape)
	if !found {
		entry, _ = j.downcalls.LoadOrStore(shape, code.Install(glue.WrapDowncall(d)).Start)
	}
	return vm.Value(entry.(mem.Addr))
}
