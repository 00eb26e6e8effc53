// Package members finds the member that an object of java.lang.reflect stands for, and the class that a class is a member of.
package members

import (
	"dewar/internal/object"
	"dewar/internal/vm"
)

// link is the two fields by which a reflective object knows its member. The slot is an index in Class.Fields or Class.Methods.
type link struct{ owner, slot vm.KnownField }

const (
	fieldName       = "java/lang/reflect/Field"
	methodName      = "java/lang/reflect/Method"
	constructorName = "java/lang/reflect/Constructor"
)

var (
	fieldLink       = link{vm.KnownField{Class: fieldName, Name: "clazz"}, vm.KnownField{Class: fieldName, Name: "slot"}}
	methodLink      = link{vm.KnownField{Class: methodName, Name: "clazz"}, vm.KnownField{Class: methodName, Name: "slot"}}
	constructorLink = link{vm.KnownField{Class: constructorName, Name: "clazz"}, vm.KnownField{Class: constructorName, Name: "slot"}}
)

func linkOf(reflected object.Handle) *link {
	switch vm.ClassOf(reflected).Name {
	case fieldName:
		return &fieldLink
	case methodName:
		return &methodLink
	}
	return &constructorLink
}

// Bind makes a new Field, Method or Constructor stand for the member of a class at an index.
func Bind(reflected object.Handle, owner *vm.Class, index int32) {
	l := linkOf(reflected)
	l.owner.SetObject(reflected, owner.Mirror())
	l.slot.Set(reflected, vm.Int(index))
}

func (l *link) read(t *vm.Thread, reflected object.Handle) (owner *vm.Class, index int32) {
	return vm.ClassFromMirror(l.owner.Object(t, reflected)), l.slot.Get(t, reflected).Int()
}

// IsField tells a java.lang.reflect.Field from a Method or a Constructor.
func IsField(reflected object.Handle) bool { return linkOf(reflected) == &fieldLink }

// ReflectedField returns the field that a java.lang.reflect.Field stands for.
func ReflectedField(t *vm.Thread, h object.Handle) *vm.Field {
	owner, index := fieldLink.read(t, h)
	return &owner.Fields[index]
}

// ReflectedMethod returns the method that a java.lang.reflect.Method or Constructor stands for.
func ReflectedMethod(t *vm.Thread, h object.Handle) *vm.Method {
	owner, index := linkOf(h).read(t, h)
	return &owner.Methods[index]
}
