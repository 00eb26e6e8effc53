// Package members finds the member that an object of java.lang.reflect stands for, and the class that a class is a member of.
package members

import (
	"dewar/internal/object"
	"dewar/internal/vm"
)

// The slot of a reflective object is the member's index in Class.Fields or Class.Methods.
var (
	fieldOwner       = vm.KnownField{Class: "java/lang/reflect/Field", Name: "clazz"}
	fieldSlot        = vm.KnownField{Class: "java/lang/reflect/Field", Name: "slot"}
	methodOwner      = vm.KnownField{Class: "java/lang/reflect/Method", Name: "clazz"}
	methodSlot       = vm.KnownField{Class: "java/lang/reflect/Method", Name: "slot"}
	constructorOwner = vm.KnownField{Class: "java/lang/reflect/Constructor", Name: "clazz"}
	constructorSlot  = vm.KnownField{Class: "java/lang/reflect/Constructor", Name: "slot"}
)

// ReflectedField returns the field that a java.lang.reflect.Field stands for.
func ReflectedField(t *vm.Thread, h object.Handle) *vm.Field {
	return &vm.ClassFromMirror(fieldOwner.Object(t, h)).Fields[fieldSlot.Get(t, h).Int()]
}

// ReflectedMethod returns the method that a java.lang.reflect.Method or Constructor stands for.
func ReflectedMethod(t *vm.Thread, h object.Handle) *vm.Method {
	owner, slot := &methodOwner, &methodSlot
	if vm.ClassOf(h).Name == constructorOwner.Class {
		owner, slot = &constructorOwner, &constructorSlot
	}
	return &vm.ClassFromMirror(owner.Object(t, h)).Methods[slot.Get(t, h).Int()]
}
