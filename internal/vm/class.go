package vm

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/cohort"
	"dewar/internal/vm/ids"
	"dewar/internal/vm/layout"
	"dewar/internal/warm/contentkey"
)

// Class is a class, an interface, an array class or a primitive type. Its exported fields never change.
type Class struct {
	Meta *meta.Class
	// Name is in internal form: "a/B", "[La/B;", "int". A hidden class has the name in its class file.
	Name  string
	File  *classfile.Class // nil for arrays and primitive types
	Flags classfile.Flags
	Kind  classfile.Kind // Reference, unless it is a primitive type

	// Content names the class file. Key names the class: in this run only it has that key,
	// and a class that has it in another run has the same layout, methods and supertypes.
	Content, Key contentkey.Key

	Loader     *Loader
	Package    *Package // of the innermost element, for an array
	Super      *Class   // Object for interfaces and arrays
	Interfaces []*Class // direct
	Origin     Origin   // nil unless the StandIn has loaded it
	Element    *Class   // of an array
	Fields     []Field
	Methods    []Method

	secondaries []*Class  // every supertype that is not in the display, this one included
	virtuals    []*Method // as in Meta
	// The signatureKey of each of those, and the like for fields. A search reads little else.
	methodKeys, virtualKeys, fieldKeys []uint32
	depth                              int // the number of superclasses, or the like for arrays
	instance                           layout.Instance
	twins                              uint32 // later classes that would have had the same Key
	selectors                          []meta.MethodID
	constrained                        atomic.Pointer[[]*Method] // see constrainedMethods

	cohort      *cohort.Cohort
	counted     atomic.Bool   // in LoadedClassCount
	site        CallSite      // that it was made for, if any
	layoutPrint atomic.Uint64 // see Layout
	trusted     bool          // needs no verification

	lateAssigned atomic.Pointer[[]string] // see namesAssignedLate

	named    constant // the resolved entry that names the class
	pool     ids.Slots[constant]
	nestHost atomic.Pointer[Class]
	subtypes []*Class // guarded by hierarchy
	initialisation

	history   atomic.Pointer[history]
	editionOf *Class
}

var classTable ids.Table[Class]

// ClassByID returns the class that generated code knows by an id.
func ClassByID(id meta.ClassID) *Class { return classTable.At(id.Get().Index) }

// DefinedClasses lists the classes that are never unloaded, but for arrays and primitive types, in the order in which they were defined.
func DefinedClasses() []*Class {
	keyedClasses.RLock()
	defer keyedClasses.RUnlock()
	return keyedClasses.inOrder
}

// ClassOf returns the class of an object, which is not null.
func ClassOf(h object.Handle) *Class { return ClassByID(h.Ref().ClassID()) }

// ID is how generated code knows the class.
func (c *Class) ID() meta.ClassID { return c.Meta.ID() }

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags.IsInterface() }

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Element != nil }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Kind != classfile.Reference }

// IsHidden reports whether c was defined by Lookup.defineHiddenClass.
func (c *Class) IsHidden() bool { return c.Meta.Flags&meta.Hidden != 0 }

// IsSubtypeOf reports whether an instance of c may be assigned to super.
func (c *Class) IsSubtypeOf(super *Class) bool { return c == super || c.Meta.IsSubtypeOf(super.Meta) }

// isSubclassOf is IsSubtypeOf without interfaces, whose only superclass is Object.
func (c *Class) isSubclassOf(super *Class) bool {
	return c == super || !super.IsInterface() && c.IsSubtypeOf(super)
}

// IsInstance reports whether h is an instance of c. Null is not.
func (c *Class) IsInstance(h object.Handle) bool {
	return !h.IsNull() && h.Ref().Class().IsSubtypeOf(c.Meta)
}

// Innermost returns the element type that is no array, or c itself.
func (c *Class) Innermost() *Class {
	for c.Element != nil {
		c = c.Element
	}
	return c
}

// Module returns the module that c belongs to.
func (c *Class) Module() *Module { return c.Package.Module() }

// String is the name as Class.getName gives it, in modified UTF-8.
func (c *Class) String() string {
	name := classfile.ExternalName(c.Name)
	if inner := c.Innermost(); inner.Meta != nil && inner.IsHidden() { // a class that is being defined has no Meta
		base, isArray := strings.CutSuffix(name, ";")
		if name = fmt.Sprintf("%s/0x%016x", base, inner.ID()); isArray {
			name += ";"
		}
	}
	return name
}

// Descriptor returns the field descriptor of the type.
func (c *Class) Descriptor() string {
	if c.IsPrimitive() {
		return string(rune(c.Kind))
	}
	return classfile.DescriptorOf(c.Name)
}

func (c *Class) kindWord() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.IsAbstract() && !c.IsArray():
		return "abstract class"
	}
	return "class"
}

// DeclaredField returns a field that c itself declares, or nil. An empty descriptor matches any.
func (c *Class) DeclaredField(name, descriptor string) *Field {
	key := signatureKey(name, "")
	for i, other := range c.fieldKeys {
		if other != key {
			continue
		}
		if f := &c.Fields[i]; f.Name == name && (f.Descriptor == descriptor || descriptor == "") {
			return f
		}
	}
	return nil
}

// FieldAt returns the field that c declares or inherits with an Offset, or nil.
func (c *Class) FieldAt(offset uint32) *Field {
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Offset == offset {
				return f
			}
		}
	}
	return nil
}

// DeclaredMethod returns a method that c itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	key := signatureKey(name, descriptor)
	for i, other := range c.methodKeys {
		if other != key {
			continue
		}
		if m := &c.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// ClassWithStatic returns the class that has a static field with an Offset, or nil. It starts with the latest
// classes, since most ask for their own fields as they are initialised.
func ClassWithStatic(offset int64) *Class {
	for _, c := range slices.Backward(classTable.Values()) {
		if c.IsUnloaded() || c.State() == meta.Loaded {
			continue
		}
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Flags.IsStatic() && int64(f.Offset) == offset {
				return c
			}
		}
	}
	return nil
}
