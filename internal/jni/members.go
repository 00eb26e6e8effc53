package jni

import (
	"bytes"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/natives/lang"
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var loadingClass = vm.KnownMethod{Class: "jdk/internal/loader/NativeLibraries", Name: "getFromClass", Descriptor: "()Ljava/lang/Class;"}

// nativeMethod returns the method whose C code is running, or nil on a thread that has only been attached.
func (c call) nativeMethod() *vm.Method {
	for position := range c.t.Stack {
		return position.Method
	}
	return nil
}

// contextLoader is the loader of the running native method or, in JNI_OnLoad, of the class that loads the library.
func (c call) contextLoader() *vm.Loader {
	m := c.nativeMethod()
	switch {
	case m == nil:
		return c.t.LoaderOf(lang.SystemLoader(c.t))
	case m.Class.Loader == vm.BootLoader && m.Class.Name == loadingClass.Class:
		if from := vm.ClassFromMirror(loadingClass.Call(c.t).Handle()); from != nil {
			return from.Loader
		}
		return c.t.LoaderOf(lang.SystemLoader(c.t))
	}
	return m.Class.Loader
}

func (c call) findClass(name string) *vm.Class {
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // not specified, but libraries rely on it
		name = name[1 : len(name)-1]
	}
	if !classfile.IsClassName(name) {
		c.t.Throw(vm.NoClassDefFoundError, name)
	}
	class := c.t.LoadClass(c.contextLoader(), name)
	c.t.Initialise(class)
	return class
}

func (c call) defineClass() *vm.Class {
	data := bytes.Clone(mem.Slice[byte](c.addr(3), max(c.int(4), 0)))
	return c.t.DefineClass(vm.Definition{Loader: c.t.LoaderOf(c.handle(2)), Name: c.text(1), Bytes: data})
}

// methodOf is FindMethod for names that C has chosen. No initialiser is inherited, and no signature is polymorphic.
func methodOf(class *vm.Class, name, descriptor string) *vm.Method {
	m := class.FindMethod(name, descriptor)
	if m == nil || m.Descriptor != descriptor || name[0] == '<' && m.Class != class {
		return nil
	}
	return m
}

func (c call) findMethod(static bool) *vm.Method {
	class, name, descriptor := c.class(1), c.text(2), c.text(3)
	if c.addr(2) == 0 { // not specified, but what HotSpot takes it for
		name = classfile.ConstructorName
	}
	c.t.Initialise(class)
	m := methodOf(class, name, descriptor)
	if m == nil || m.Flags.IsStatic() != static {
		wanted := class.Descriptor() + "." + name + descriptor
		if static {
			wanted = "static " + wanted
		}
		c.t.Throw(vm.NoSuchMethodError, wanted)
	}
	return m
}

// findField looks past a field of the other kind, since a static field hides no instance field here, nor the reverse.
func (c call) findField(static bool) *vm.Field {
	class, name, descriptor := c.class(1), c.text(2), c.text(3)
	c.t.Initialise(class)
	for from := class; from != nil && descriptor != ""; from = from.Super {
		if f := from.FindField(name, descriptor); f != nil && f.Flags.IsStatic() == static {
			if f.Class.IsInterface() { // which the class has not initialised
				c.t.Initialise(f.Class)
			}
			return f
		}
	}
	if !static {
		name = class.String() + "." + name + " " + descriptor
	}
	c.t.Throw(vm.NoSuchFieldError, name)
	return nil
}

// fieldID is a jfieldID: the declaring meta.ClassID, above the field's vm.Field.Offset.
type fieldID uint64

func idOf(f *vm.Field) fieldID { return fieldID(f.Class.ID())<<32 | fieldID(f.Offset) }

func (id fieldID) field() *vm.Field { return vm.ClassByID(meta.ClassID(id >> 32)).FieldAt(uint32(id)) }

func (id fieldID) addr(holder object.Handle) mem.Addr {
	return holder.Ref().Addr() + mem.Addr(uint32(id))
}

func (c call) getField(kind classfile.Kind, holder object.Handle) (vm.Value, object.Handle) {
	return split(kind, c.t.Load(kind, fieldID(c.addr(2)).addr(holder)))
}

func (c call) setField(kind classfile.Kind, holder object.Handle) {
	value := vm.Value(c.addr(3))
	if kind.IsFloating() {
		value = vm.Value(c.ctx.Floats[0])
	}
	vm.Store(kind, fieldID(c.addr(2)).addr(holder), value)
}

func (c call) unreflectMethod(reflected object.Handle) *vm.Method {
	m := members.ReflectedMethod(c.t, reflected)
	c.t.Initialise(m.Class)
	return m
}

func (c call) unreflectField(reflected object.Handle) *vm.Field {
	f := members.ReflectedField(c.t, reflected)
	c.t.Initialise(f.Class)
	return f
}
