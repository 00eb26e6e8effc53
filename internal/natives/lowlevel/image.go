package lowlevel

import (
	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

// imageBuffer gives the class library the runtime's own mapping of lib/modules, or null for another file.
func imageBuffer(t *vm.Thread, args []vm.Value) vm.Value {
	if convert.Text(args[0].Handle()) != vm.JDK.ImagePath() {
		return 0
	}
	image := vm.Image.Bytes()
	return vm.Object(convert.NewBuffer(t, mem.Of(&image[0]), int64(len(image))))
}
