package jni

import (
	"unsafe"

	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/vm"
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
	var fast glue.Fast
	table, memmove := j.functions, host.Builtin("memmove")
	for i := range fieldFamily {
		kind := byte(fieldKind(i))
		fast.GetField(&table[getFields+i], kind, false)
		fast.SetField(&table[setFields+i], kind, false)
		fast.GetField(&table[getStaticFields+i], kind, true)
	}
	for i := range arrayFamily {
		fast.ArrayRegion(&table[getRegions+i], byte(elementKind(i)), false, memmove)
		fast.ArrayRegion(&table[setRegions+i], byte(elementKind(i)), true, memmove)
	}
	fast.GetArrayLength(&table[getArrayLength])
	fast.GetObjectArrayElement(&table[getObjectArrayElement])
	fast.GetPrimitiveArrayCritical(&table[getPrimitiveArrayCritical])
	fast.ReleasePrimitiveArrayCritical(&table[releasePrimitiveArrayCritical])
	fast.GetStringLength(&table[getStringLength],
		vm.BootFieldOffset(vm.StringClass.Name, "value"), vm.BootFieldOffset(vm.StringClass.Name, "coder"))
	fast.GetObjectClass(&table[getObjectClass])
	fast.IsInstanceOf(&table[isInstanceOf])
	fast.IsSameObject(&table[isSameObject])
	fast.NewLocalRef(&table[newLocalRef])
	fast.DeleteLocalRef(&table[deleteLocalRef])
	fast.EnsureLocalCapacity(&table[ensureLocalCapacity])
	fast.ExceptionCheck(&table[exceptionCheck])
	fast.ExceptionOccurred(&table[exceptionOccurred])
	fast.Install()
}
