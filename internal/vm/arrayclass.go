package vm

import (
	"slices"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
)

const maxDimensions = 255

const primitiveKinds = "ZBCSIJFDV"

var (
	primitiveClasses ['Z' + 1]*Class
	arrayInterfaces  []*Class
)

// PrimitiveClass returns the class of a primitive kind or void, and nil for any other letter.
func PrimitiveClass(kind classfile.Kind) *Class {
	if int(kind) >= len(primitiveClasses) {
		return nil
	}
	return primitiveClasses[kind]
}

// PrimitiveArrayClass returns the class of arrays of a primitive kind.
func PrimitiveArrayClass(kind classfile.Kind) *Class { return primitiveClasses[kind].ExistingArray() }

func (t *Thread) createPrimitiveClasses() {
	arrayInterfaces = []*Class{t.LoadClass(BootLoader, "java/lang/Cloneable"), t.LoadClass(BootLoader, "java/io/Serializable")}
	for _, letter := range primitiveKinds {
		kind := classfile.Kind(letter)
		c := &Class{
			Name: kind.String(), Kind: kind, Loader: BootLoader, Package: ObjectClass.Package,
			Flags: classfile.AccPublic | classfile.AccFinal | classfile.AccAbstract,
		}
		c.allocateMetaClass()
		c.buildSupertypes(nil, nil, true)
		c.Meta.Flags, c.Meta.State = meta.Primitive|meta.Abstract, meta.Initialised
		t.createMirror(c, 0, 0)
		if primitiveClasses[kind] = c; kind != classfile.Void {
			t.ArrayOf(c)
		}
	}
}

// ExistingArray returns the class of arrays of c if it has been created, or nil.
func (c *Class) ExistingArray() *Class {
	if id := atomic.LoadUint32((*uint32)(&c.Meta.ArrayClass)); id != 0 {
		return ClassByID(meta.ClassID(id))
	}
	return nil
}

// ArrayOf returns the class of arrays of element.
func (t *Thread) ArrayOf(element *Class) *Class {
	if c := element.ExistingArray(); c != nil {
		return c
	}
	c := &Class{
		Name: "[" + element.Descriptor(), Kind: classfile.Reference, Element: element,
		Flags:  element.Flags&classfile.AccPublic | classfile.AccFinal | classfile.AccAbstract,
		Loader: element.Loader, Package: element.Package, cohort: element.cohort,
		Super: ObjectClass, Interfaces: arrayInterfaces, virtuals: ObjectClass.virtuals,
	}
	c.allocateMetaClass()
	m := c.Meta
	m.Shape, m.Flags, m.State = meta.ObjectArray, meta.Array|meta.Cloneable|meta.Abstract, meta.Initialised
	if element.IsPrimitive() {
		m.Shape = meta.PrimitiveArray
	}
	m.Element, m.ElementKind, m.ElementShift = element.ID(), uint8(element.Kind), classfile.SizeShift(element.Kind)
	m.InstanceBytes = object.ElementsOffset(m.ElementShift)

	// Arrays are covariant: the supertypes of S[] are the arrays of S's supertypes, and those of every array.
	parent, secondaries := ObjectClass, slices.Clip(arrayInterfaces)
	if super := element.displayParent(); super != nil {
		parent = t.ArrayOf(super)
		secondaries = slices.Clip(parent.secondaries)
		for _, s := range element.secondaries {
			if s != element && !super.IsSubtypeOf(s) {
				secondaries = append(secondaries, t.ArrayOf(s))
			}
		}
	}
	c.buildSupertypes(parent, secondaries, element.Meta.DisplayOffset != 0)
	t.createMirror(c, 0, 0)
	atomic.CompareAndSwapUint32((*uint32)(&element.Meta.ArrayClass), 0, uint32(c.ID()))
	return element.ExistingArray()
}

// displayParent returns the nearest proper supertype that is in c's display, or nil.
func (c *Class) displayParent() *Class {
	for depth := meta.DisplayDepth - 1; depth >= 0; depth-- {
		if id := c.Meta.Display[depth]; id != 0 && id != c.ID() {
			return ClassByID(id)
		}
	}
	return nil
}
