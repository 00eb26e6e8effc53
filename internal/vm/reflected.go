package vm

import "dewar/internal/object"

// The slot of a reflective object is the member's index in Class.Fields or Class.Methods.
var (
	fieldOwner       = KnownField{Class: "java/lang/reflect/Field", Name: "clazz"}
	fieldSlot        = KnownField{Class: "java/lang/reflect/Field", Name: "slot"}
	methodOwner      = KnownField{Class: "java/lang/reflect/Method", Name: "clazz"}
	methodSlot       = KnownField{Class: "java/lang/reflect/Method", Name: "slot"}
	constructorOwner = KnownField{Class: "java/lang/reflect/Constructor", Name: "clazz"}
	constructorSlot  = KnownField{Class: "java/lang/reflect/Constructor", Name: "slot"}
)

// FieldFromReflection returns the field that a java.lang.reflect.Field stands for.
func (t *Thread) FieldFromReflection(h object.Handle) *Field {
	return &ClassFromMirror(fieldOwner.Object(t, h)).Fields[fieldSlot.Get(t, h).Int()]
}

// MethodFromReflection returns the method that a java.lang.reflect.Method or Constructor stands for.
func (t *Thread) MethodFromReflection(h object.Handle) *Method {
	owner, slot := &methodOwner, &methodSlot
	if ClassOf(h).Name == constructorOwner.Class {
		owner, slot = &constructorOwner, &constructorSlot
	}
	return &ClassFromMirror(owner.Object(t, h)).Methods[slot.Get(t, h).Int()]
}

// IsTrustedFinal reports whether not even reflection may change the field.
func (f *Field) IsTrustedFinal() bool {
	c := f.Class
	return f.Flags.IsFinal() && (f.Flags.IsStatic() || c.IsHidden() || c.Flags.IsFinal() && c.Super.Name == "java/lang/Record")
}
