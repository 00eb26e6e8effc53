package reflection

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// widen applies a widening primitive conversion (JLS 5.1.2), and throws if there is none.
func widen(t *vm.Thread, v vm.Value, from, to classfile.Kind) vm.Value {
	// A Value holds an integer of any width already extended to 64 bits.
	switch {
	case !convert.Widens(from, to):
		throwMismatch(t)
	case from == to:
	case from == classfile.Float:
		return vm.Double(float64(v.Float()))
	case to == classfile.Float:
		return vm.Float(float32(v.Long()))
	case to == classfile.Double:
		return vm.Double(float64(v.Long()))
	}
	return v
}

func unboxAs(t *vm.Thread, box object.Handle, to classfile.Kind) vm.Value {
	if box.IsNull() {
		t.Throw(vm.IllegalArgumentException, "")
	}
	v, from := t.Unbox(box)
	return widen(t, v, from, to)
}

func throwMismatch(t *vm.Thread) { t.Throw(vm.IllegalArgumentException, "argument type mismatch") }
