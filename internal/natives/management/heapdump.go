package management

import (
	"dewar/internal/classfile"
	"dewar/internal/hprof"
	"dewar/internal/vm"
)

const diagnosticClass = "com/sun/management/internal/HotSpotDiagnostic"

// dumpHeap takes (receiver, file, live). Only a collected heap can be walked, so it never dumps dead objects.
func dumpHeap(t *vm.Thread, args []vm.Value) vm.Value {
	t.CheckNotNull(args[1].Handle())
	if _, err := hprof.Write(t, classfile.ToUTF8(vm.GoString(args[1].Handle()))); err != nil {
		t.Throw("java/io/IOException", classfile.FromUTF8(err.Error()))
	}
	return 0
}
