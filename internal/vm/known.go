package vm

import (
	"fmt"
	"strings"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/object"
)

// KnownClass names a boot class that Go code uses. Declare it, like KnownField and KnownMethod,
// as a package-level variable: that costs nothing until first use.
type KnownClass struct {
	Name  string
	class atomic.Pointer[Class]
}

// Get loads the class.
func (k *KnownClass) Get(t *Thread) *Class {
	c := k.class.Load()
	if c == nil {
		c = t.LoadClass(BootLoader, k.Name)
		k.class.Store(c)
	}
	return c
}

// New initialises the class and allocates an instance, without running a constructor.
func (k *KnownClass) New(t *Thread) object.Handle { return t.NewObject(k.Get(t)) }

// KnownField names a field of a boot class, which must be loaded by the time the field is used.
type KnownField struct {
	Class, Name string
	field       atomic.Pointer[Field]
}

// Field returns the field.
func (k *KnownField) Field() *Field {
	f := k.field.Load()
	if f == nil {
		f = bootField(k.Class, k.Name)
		k.field.Store(f)
	}
	return f
}

func bootField(class, name string) *Field {
	f := BootLoader.Find(class).FindField(name, "")
	if f == nil {
		panic(fmt.Sprintf("the class library has no loaded field %s.%s", class, name))
	}
	return f
}

// Get reads the field of an object, or of zero if it is static.
func (k *KnownField) Get(t *Thread, h object.Handle) Value { return k.Field().Get(t, h) }

// Set writes the field.
func (k *KnownField) Set(h object.Handle, v Value) { k.Field().Set(h, v) }

// Object reads a reference field.
func (k *KnownField) Object(t *Thread, h object.Handle) object.Handle { return k.Get(t, h).Handle() }

// SetObject writes a reference field.
func (k *KnownField) SetObject(h, value object.Handle) { k.Set(h, Object(value)) }

// Slot returns the place of a reference field.
func (k *KnownField) Slot(r object.Ref) object.Slot { return object.Slot(k.Field().Addr(r)) }

// KnownMethod names a method or constructor of a boot class.
type KnownMethod struct {
	Class, Name, Descriptor string
	method                  atomic.Pointer[Method]
}

// Get loads the method's class and returns the method.
func (k *KnownMethod) Get(t *Thread) *Method {
	m := k.method.Load()
	if m == nil {
		m = t.LookUpMethod(nil, t.LoadClass(BootLoader, k.Class), k.Name, k.Descriptor)
		k.method.Store(m)
	}
	return m
}

// Call calls the method as invokestatic or invokevirtual would.
func (k *KnownMethod) Call(t *Thread, args ...Value) Value {
	m := k.Get(t)
	if m.Flags.IsStatic() {
		t.Initialise(m.Class)
		return t.Call(m, args...)
	}
	return t.CallVirtual(m, args...)
}

// New makes an instance with this constructor.
func (k *KnownMethod) New(t *Thread, args ...Value) object.Handle {
	return t.Construct(k.Get(t), args...)
}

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
