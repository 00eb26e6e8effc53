package lowlevel

import (
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/vm"
)

// imageBuffer gives the class library the runtime's own mapping of lib/modules, or null for another file.
func imageBuffer(t *vm.Thread, args []vm.Value) vm.Value {
	if classfile.ToUTF8(vm.GoString(args[0].Handle())) != vm.JDK.ImagePath() {
		return 0
	}
	image := vm.Image.Bytes()
	return vm.Object(newDirectBuffer.New(t, vm.Long(int64(mem.Of(&image[0]))), vm.Long(int64(len(image)))))
}
