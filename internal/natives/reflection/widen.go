package reflection

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// widen applies a widening primitive conversion (JLS 5.1.2), and reports whether there is one.
func widen(v vm.Value, from, to classfile.Kind) (vm.Value, bool) {
	if from == to {
		return v, true
	}
	const narrowestFirst = "BSIJFD"
	rank := strings.IndexByte(narrowestFirst, byte(from))
	if from == classfile.Char {
		rank = strings.IndexByte(narrowestFirst, byte(classfile.Short))
	}
	if rank < 0 || rank >= strings.IndexByte(narrowestFirst, byte(to)) {
		return 0, false
	}
	// A Value holds an integer of any width already extended to 64 bits.
	switch {
	case from == classfile.Float:
		return vm.Double(float64(v.Float())), true
	case to == classfile.Float:
		return vm.Float(float32(v.Long())), true
	case to == classfile.Double:
		return vm.Double(float64(v.Long())), true
	}
	return v, true
}

func mustWiden(t *vm.Thread, v vm.Value, from, to classfile.Kind) vm.Value {
	wide, ok := widen(v, from, to)
	if !ok {
		throwMismatch(t)
	}
	return wide
}

func unboxAs(t *vm.Thread, box object.Handle, to classfile.Kind) vm.Value {
	if box.IsNull() {
		t.Throw(vm.IllegalArgumentException, "")
	}
	v, from := t.Unbox(box)
	return mustWiden(t, v, from, to)
}

func throwMismatch(t *vm.Thread) { t.Throw(vm.IllegalArgumentException, "argument type mismatch") }
