package vm

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/object"
)

// boxes lists the field of the wrapper class of each of primitiveKinds.
var boxes = [...]KnownField{
	{Class: "java/lang/Boolean", Name: "value"},
	{Class: "java/lang/Byte", Name: "value"},
	{Class: "java/lang/Character", Name: "value"},
	{Class: "java/lang/Short", Name: "value"},
	{Class: "java/lang/Integer", Name: "value"},
	{Class: "java/lang/Long", Name: "value"},
	{Class: "java/lang/Float", Name: "value"},
	{Class: "java/lang/Double", Name: "value"},
}

// WrapperName names the class that boxes a primitive.
func WrapperName(kind classfile.Kind) string {
	return boxes[strings.IndexByte(primitiveKinds, byte(kind))].Class
}

// Box wraps a primitive in a new object. A reference comes back as it is, and void as null.
func (t *Thread) Box(kind classfile.Kind, v Value) object.Handle {
	switch kind {
	case classfile.Void:
		return 0
	case classfile.Reference:
		return v.Handle()
	}
	value := &boxes[strings.IndexByte(primitiveKinds, byte(kind))]
	if value.field.Load() == nil {
		t.LoadClass(BootLoader, value.Class)
	}
	box := t.NewObject(value.Field().Class)
	value.Set(box, v)
	return box
}

// Unbox returns the primitive in a wrapper and its kind. Anything else comes back as a Reference.
func (t *Thread) Unbox(h object.Handle) (Value, classfile.Kind) {
	if !h.IsNull() {
		name := ClassOf(h).Name
		for i := range boxes {
			if value := &boxes[i]; value.Class == name {
				return value.Get(t, h), classfile.Kind(primitiveKinds[i])
			}
		}
	}
	return Object(h), classfile.Reference
}
