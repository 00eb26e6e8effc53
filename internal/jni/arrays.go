package jni

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// elementBytes views the elements of a primitive array.
func elementBytes(array object.Ref) []byte {
	class := array.Class()
	return mem.Slice[byte](array.Addr()+mem.Addr(class.InstanceBytes), array.Length()<<class.ElementShift)
}

func (c call) getElements() vm.Value {
	block := c.allocate(len(elementBytes(c.object(1).Ref())))
	elements := elementBytes(c.handle(1).Ref())
	copy(mem.Slice[byte](block, len(elements)), elements)
	answer(c.addr(2), true)
	return vm.Value(block)
}

func (c call) releaseElements() {
	block, mode := c.addr(2), c.int(3)
	if mode != glue.Abort {
		elements := elementBytes(c.object(1).Ref())
		copy(elements, mem.Slice[byte](block, len(elements)))
	}
	if mode != glue.Commit {
		host.Free(block)
	}
}

func (c call) region() (elements, buffer []byte) {
	convert.CheckRegion(c.t, c.handle(1), c.int(2), c.int(3))
	array, start, count := c.handle(1).Ref(), c.int(2), c.int(3)
	if count == 0 {
		return nil, nil
	}
	shift := array.Class().ElementShift
	return elementBytes(array)[start<<shift:][:count<<shift], mem.Slice[byte](c.addr(4), count<<shift)
}

func (c call) enterCritical() vm.Value {
	array := c.object(1).Ref()
	answer(c.addr(2), false)
	c.t.ABI.Critical++
	return vm.Value(array.Addr() + mem.Addr(array.Class().InstanceBytes))
}

func (c call) newObjectArray() object.Handle {
	array := c.t.NewArray(c.class(2), c.int(1))
	if initial := c.handle(3); !initial.IsNull() {
		for i := range c.int(1) {
			vm.SetElement(array, i, initial)
		}
	}
	return array
}

func (c call) element() object.Slot {
	array, index := c.object(1).Ref(), c.int(2)
	if index < 0 || index >= array.Length() {
		c.t.Throwf(vm.ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, array.Length())
	}
	return array.Element(index)
}

func (c call) setElement() {
	slot, value := c.element(), c.handle(3)
	if element := vm.ClassOf(c.handle(1)).Element; !value.IsNull() && !element.IsInstance(value) {
		c.t.Throwf(vm.ArrayStoreException, "type mismatch: can not store %s to %s[%d]%s",
			vm.ClassOf(value), element.Innermost(), c.int(2), strings.Repeat("[]", classfile.Dimensions(element.Name)))
	}
	slot.Store(value.Ref())
}

var directBuffer = vm.KnownClass{Name: "sun/nio/ch/DirectBuffer"}

// bufferField reads a field of a direct buffer. The first to come shows that the classes are there for machine code.
func (c call) bufferField(field *vm.KnownField, otherwise vm.Value) vm.Value {
	direct := directBuffer.Get(c.t)
	if !direct.IsInstance(c.handle(1)) {
		return otherwise
	}
	c.fastBuffers.Do(func() {
		var fast glue.Fast
		fast.BufferField(&c.functions[getDirectBufferAddress], direct.ID(), 'J', convert.BufferAddress.Field().Offset)
		fast.BufferField(&c.functions[getDirectBufferCapacity], direct.ID(), 'I', convert.BufferCapacity.Field().Offset)
		fast.Install()
	})
	return field.Get(c.t, c.handle(1))
}
