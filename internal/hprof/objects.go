package hprof

import (
	"iter"
	"math/bits"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// typeOf returns the format's code for a kind of value, and its size in the file.
func typeOf(kind classfile.Kind) (code byte, size int) {
	const objectCode, firstPrimitiveCode = 2, 4
	i := strings.IndexByte("ZCFDBSIJ", byte(kind))
	if i < 0 {
		return objectCode, idBytes
	}
	return firstPrimitiveCode + byte(i), [...]int{1, 2, 4, 8, 1, 2, 4, 8}[i]
}

func (d *dump) value(kind classfile.Kind, at mem.Addr) {
	if kind == classfile.Reference {
		d.u8(idOf(object.Slot(at).Load()))
		return
	}
	_, size := typeOf(kind)
	d.number(uint64(vm.LoadPrimitive(kind, at)), size)
}

func fieldsOf(c *vm.Class, static bool) iter.Seq[*vm.Field] {
	return func(yield func(*vm.Field) bool) {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Flags.IsStatic() == static && !yield(f) {
				return
			}
		}
	}
}

// instanceFields is in the order of an instance's values: its own class's first.
func instanceFields(c *vm.Class) iter.Seq[*vm.Field] {
	return func(yield func(*vm.Field) bool) {
		for owner := c; owner != nil; owner = owner.Super {
			for f := range fieldsOf(owner, false) {
				if !yield(f) {
					return
				}
			}
		}
	}
}

func valuesBytes(c *vm.Class) (total int) {
	for f := range instanceFields(c) {
		_, size := typeOf(f.Kind())
		total += size
	}
	return total
}

func (d *dump) writeClass(c *vm.Class) {
	d.entry(classEntry, classID(c), 0)
	d.u4(noTrace)
	const signers, reserved = 0, 0
	for _, id := range [...]uint64{classID(c.Super), idOf(c.Loader.Object.Ref()), signers, idOf(c.ProtectionDomain()), reserved, reserved} {
		d.u8(id)
	}
	d.u4(valuesBytes(c))
	d.u2(0) // constant pool entries
	for _, static := range [...]bool{true, false} {
		count := 0
		for range fieldsOf(c, static) {
			count++
		}
		d.u2(count)
		for f := range fieldsOf(c, static) {
			code, _ := typeOf(f.Kind())
			d.u8(d.name(f.Name))
			if d.u1(code); static {
				d.value(f.Kind(), f.Addr(0))
			}
		}
	}
}

func (d *dump) writeObject(r object.Ref) {
	c := vm.ClassByID(r.ClassID())
	switch {
	case c.IsArray():
		d.writeArray(r, c)
	case c == vm.ClassClass && !vm.ClassByID(*object.Field[meta.ClassID](r, object.MirrorClassOffset)).IsPrimitive():
		// Its class's entry stands for it.
	default:
		d.entry(instanceEntry, idOf(r), 0)
		d.u4(noTrace)
		d.u8(classID(c))
		d.u4(valuesBytes(c))
		for f := range instanceFields(c) {
			d.value(f.Kind(), f.Addr(r))
		}
	}
}

func (d *dump) writeArray(r object.Ref, c *vm.Class) {
	kind, tag := c.Element.Kind, byte(primitiveArrayEntry)
	code, size := typeOf(kind)
	length, stride := min(r.Length(), maxElementsBytes/size), size
	if kind == classfile.Reference {
		tag, stride = objectArrayEntry, object.RefBytes
	}
	d.entry(tag, idOf(r), length*size)
	d.u4(noTrace)
	if d.u4(length); kind == classfile.Reference {
		d.u8(classID(c))
	} else {
		d.u1(code)
	}
	if size == 1 {
		d.bytes(object.Elements[byte](r)[:length])
		return
	}
	first := r.Addr() + mem.Addr(object.ElementsOffset(uint8(bits.TrailingZeros(uint(stride)))))
	for i := range length {
		d.value(kind, first+mem.Addr(i*stride))
	}
}
