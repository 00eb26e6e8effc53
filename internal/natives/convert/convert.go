// Package convert passes text, arrays and buffers between Go and Java, and makes native methods of simpler functions.
package convert

import (
	"bytes"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Action makes a native method of a function without a result.
func Action(f func(t *vm.Thread, args []vm.Value)) vm.Native {
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		f(t, args)
		return 0
	}
}

// Constant makes a native method that only returns a primitive.
func Constant(v vm.Value) vm.Native { return func(*vm.Thread, []vm.Value) vm.Value { return v } }

// Nothing is a native method that does nothing, and returns 0, false or null.
func Nothing(*vm.Thread, []vm.Value) vm.Value { return 0 }

// Text returns a String in standard UTF-8, as the operating system takes it. Null is empty.
func Text(s object.Handle) string { return classfile.ToUTF8(vm.GoString(s)) }

// NewText makes a String of standard UTF-8.
func NewText(t *vm.Thread, text string) object.Handle { return t.NewString(classfile.FromUTF8(text)) }

// NewTexts makes a String[] of standard UTF-8.
func NewTexts(t *vm.Thread, texts []string) object.Handle {
	return vm.NewArrayOf(t, vm.StringClass, texts, func(text string) object.Handle { return NewText(t, text) })
}

// Elements returns a handle for each element of a reference array. Null has none.
func Elements(t *vm.Thread, array object.Handle) []object.Handle {
	if array.IsNull() {
		return nil
	}
	elements := make([]object.Handle, array.Ref().Length())
	for i := range elements {
		elements[i] = t.Element(array, i)
	}
	return elements
}

// NewArray makes a reference array of objects that exist.
func NewArray(t *vm.Thread, element *vm.Class, objects []object.Handle) object.Handle {
	return vm.NewArrayOf(t, element, objects, func(h object.Handle) object.Handle { return h })
}

// Bytes copies a byte[] out of the heap.
func Bytes(array object.Handle) []byte { return bytes.Clone(object.Elements[byte](array.Ref())) }

// CheckRegion throws unless an array has count elements from start.
func CheckRegion(t *vm.Thread, array object.Handle, start, count int) {
	t.CheckNotNull(array)
	if count < 0 {
		t.Throwf(vm.ArrayIndexOutOfBoundsException, "Length %d is negative", count)
	}
	if length := array.Ref().Length(); start < 0 || start+count > length {
		t.Throwf(vm.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d", start, start+count, length)
	}
}

// ByteRegion copies part of a byte[] out of the heap, given three arguments: the array, an offset and a length.
func ByteRegion(t *vm.Thread, args []vm.Value) []byte {
	array, start, count := args[0].Handle(), int(args[1].Int()), int(args[2].Int())
	CheckRegion(t, array, start, count)
	return bytes.Clone(object.Elements[byte](array.Ref())[start:][:count])
}

// The fields that say where a direct buffer is.
var (
	BufferAddress  = vm.KnownField{Class: "java/nio/Buffer", Name: "address"}
	BufferCapacity = vm.KnownField{Class: "java/nio/Buffer", Name: "capacity"}
)

var newDirectBuffer = vm.KnownMethod{Class: "java/nio/DirectByteBuffer", Name: "<init>", Descriptor: "(JJ)V"}

// NewBuffer makes a direct ByteBuffer of memory that it does not own.
func NewBuffer(t *vm.Thread, start mem.Addr, bytes int64) object.Handle {
	return newDirectBuffer.New(t, vm.Value(start), vm.Long(bytes))
}
