package vm

import (
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

var (
	mirrorName             = KnownField{Class: "java/lang/Class", Name: "name"}
	mirrorLoader           = KnownField{Class: "java/lang/Class", Name: "classLoader"}
	mirrorModule           = KnownField{Class: "java/lang/Class", Name: "module"}
	mirrorComponentType    = KnownField{Class: "java/lang/Class", Name: "componentType"}
	mirrorModifiers        = KnownField{Class: "java/lang/Class", Name: "modifiers"}
	mirrorPrimitive        = KnownField{Class: "java/lang/Class", Name: "primitive"}
	mirrorProtectionDomain = KnownField{Class: "java/lang/Class", Name: "protectionDomain"}
	mirrorClassData        = KnownField{Class: "java/lang/Class", Name: "classData"}
)

// earlyClasses were loaded before java.base had its Module, and the first few before there could be mirrors.
// It is guarded by dictionary.
var earlyClasses []*Class

// Mirror returns c's java.lang.Class, as a handle that lasts as long as c but does not keep c alive.
func (c *Class) Mirror() object.Handle { return object.Handle(c.Meta.Mirror) }

// ClassFromMirror returns the class that a java.lang.Class stands for, or nil for null.
func ClassFromMirror(h object.Handle) *Class {
	if h.IsNull() {
		return nil
	}
	return ClassByID(*object.Field[meta.ClassID](h.Ref(), object.MirrorClassOffset))
}

// NameOf returns what Class.getName gives, and keeps it in the mirror.
func (t *Thread) NameOf(c *Class) object.Handle {
	name := mirrorName.Object(t, c.Mirror())
	if name.IsNull() {
		name = t.InternWeakly(c.String())
		mirrorName.SetObject(c.Mirror(), name)
	}
	return name
}

// ProtectionDomain is null until the domain of a class that the runtime loaded itself has been asked for.
func (c *Class) ProtectionDomain() object.Ref {
	return mirrorProtectionDomain.Slot(c.Mirror().Ref()).Load()
}

func (t *Thread) createMirror(c *Class, protectionDomain, classData object.Handle) {
	c.Meta.Mirror = mem.Low(c.cohort.NewSlot())
	early := javaBase.Object == 0
	if ClassClass != nil {
		t.fillMirror(c, protectionDomain, classData)
	}
	if early {
		dictionary.Lock()
		earlyClasses = append(earlyClasses, c)
		dictionary.Unlock()
		if javaBase.Object != 0 { // another thread has just defined it
			t.giveEarlyMirrorsTheirModule()
		}
	}
}

func (t *Thread) fillMirror(c *Class, protectionDomain, classData object.Handle) {
	mirror := c.Mirror()
	object.Slot(mirror).Store(t.allocateInstance(ClassClass.Meta))
	*object.Field[meta.ClassID](mirror.Ref(), object.MirrorClassOffset) = c.ID()
	mirrorLoader.SetObject(mirror, c.Loader.Object)
	mirrorModule.SetObject(mirror, c.Module().Object)
	mirrorProtectionDomain.SetObject(mirror, protectionDomain)
	mirrorClassData.SetObject(mirror, classData)
	if c.Meta.Modifiers = uint16(c.Modifiers()); mirrorModifiers.Exists() {
		mirrorModifiers.Set(mirror, Int(int32(c.Meta.Modifiers)))
		mirrorPrimitive.Set(mirror, Bool(c.IsPrimitive()))
	}
	if !c.IsArray() {
		c.Meta.AccessFlags = uint16(c.Flags)
	} else {
		mirrorComponentType.SetObject(mirror, c.Element.Mirror())
	}
}

func (t *Thread) giveEarlyMirrorsTheirModule() {
	dictionary.Lock()
	defer dictionary.Unlock()
	for _, c := range earlyClasses {
		mirrorModule.SetObject(c.Mirror(), javaBase.Object)
	}
	earlyClasses = nil
}

// Modifiers is Class.getModifiers: the flags of a nested class are those in its InnerClasses entry.
func (c *Class) Modifiers() classfile.Flags {
	if c.IsArray() {
		const visibility = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
		return c.Element.Modifiers()&visibility | classfile.AccFinal | classfile.AccAbstract
	}
	if c.File != nil {
		for inner := range c.File.InnerClasses {
			if c.File.Pool.ClassName(inner.Inner) == c.File.Name {
				return inner.Flags &^ classfile.AccSuper
			}
		}
	}
	return c.Flags &^ classfile.AccSuper
}
