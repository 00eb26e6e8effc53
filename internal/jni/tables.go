package jni

import (
	"unsafe"

	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/vm"
	"dewar/internal/vm/frames"
)

func (f function) stub() mem.Addr { return host.ForeignStub(int(f)) }

// newTable returns pointers that C may read.
func newTable(entries ...mem.Addr) []mem.Addr {
	table := mem.Slice[mem.Addr](mem.Meta.Allocate(len(entries)*int(unsafe.Sizeof(entries[0]))).Addr(), len(entries))
	copy(table, entries)
	return table
}

func (j *Interface) buildTables() {
	j.functions = newTable(make([]mem.Addr, tableLength)...)
	for f := firstFunction; f < tableLength; f++ {
		j.functions[f] = f.stub()
	}
	j.addFastFunctions()

	invocation := newTable(0, 0, 0, destroyJavaVM.stub(), attachCurrentThread.stub(), detachCurrentThread.stub(),
		host.Builtin("GetEnv"), attachCurrentThreadAsDaemon.stub())
	j.javaVM = mem.Of(&newTable(mem.Of(&invocation[0]))[0])
}

func (j *Interface) addFastFunctions() {
	table := j.functions
	fast := glue.Fast{
		Memmove: host.Builtin("memmove"), Malloc: host.Builtin("malloc"), Free: host.Builtin("free"),
		String: vm.StringClass.ID(), Bytes: vm.PrimitiveArrayClass(classfile.Byte).ID(),
		StringValue: int32(vm.BootFieldOffset(vm.StringClass.Name, "value")),
		StringCoder: int32(vm.BootFieldOffset(vm.StringClass.Name, "coder")),
	}
	for i := range fieldFamily {
		kind := byte(fieldKind(i))
		fast.GetField(&table[getFields+i], kind, false)
		fast.SetField(&table[setFields+i], kind, false)
		fast.GetField(&table[getStaticFields+i], kind, true)
	}
	for i := range arrayFamily {
		kind := elementKind(i)
		fast.ArrayRegion(&table[getRegions+i], byte(kind), false)
		fast.ArrayRegion(&table[setRegions+i], byte(kind), true)
		fast.NewArray(&table[newArrays+i], byte(kind), vm.PrimitiveArrayClass(kind).ID())
		fast.GetElements(&table[getElements+i], byte(kind))
		fast.ReleaseElements(&table[releaseElements+i], byte(kind))
	}
	for _, f := range [...]function{releaseStringChars, releaseStringUTFChars, releaseStringCritical} {
		fast.ReleaseString(&table[f])
	}
	fast.GetStringUTFChars(&table[getStringUTFChars])
	fast.NewStringUTF(&table[newStringUTF])
	fast.NewObjectArray(&table[newObjectArray])
	fast.SetObjectArrayElement(&table[setObjectArrayElement])
	fast.GetArrayLength(&table[getArrayLength])
	fast.GetObjectArrayElement(&table[getObjectArrayElement])
	fast.GetPrimitiveArrayCritical(&table[getPrimitiveArrayCritical])
	fast.ReleasePrimitiveArrayCritical(&table[releasePrimitiveArrayCritical])
	fast.GetStringLength(&table[getStringLength])
	fast.GetObjectClass(&table[getObjectClass])
	fast.IsInstanceOf(&table[isInstanceOf])
	fast.IsSameObject(&table[isSameObject])
	fast.NewLocalRef(&table[newLocalRef])
	fast.DeleteLocalRef(&table[deleteLocalRef])
	fast.EnsureLocalCapacity(&table[ensureLocalCapacity])
	fast.GlobalRefs(&table[newGlobalRef], &table[deleteGlobalRef])
	fast.ExceptionCheck(&table[exceptionCheck])
	fast.ExceptionOccurred(&table[exceptionOccurred])
	fast.Install()
}

// addCallbacks waits for the first call from C to Java, which many programs never make.
func (j *Interface) addCallbacks() {
	fast := glue.Fast{Mirror: vm.ClassClass.ID()}
	families := [...]function{glue.Virtual: virtualCalls, glue.Nonvirtual: nonvirtualCalls, glue.Static: staticCalls, glue.Constructor: newObject}
	fast.Callbacks(kinds, func(family glue.CallFamily, form glue.CallForm, kind int) *mem.Addr {
		return &j.functions[families[family]+function(kind)*callForms+function(form)]
	}, serveUpcall.stub(), &j.callbackCall, &frames.CallbackReturn)
	fast.Install()
}
