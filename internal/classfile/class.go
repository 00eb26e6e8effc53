// Package classfile reads class files (JVMS chapter 4).
//
// Parse finds the constant pool entries and the members; everything else is decoded from the
// file's bytes when asked for. Strings are modified UTF-8 and share memory with those bytes, which
// must therefore never change. A parsed class is immutable and safe for concurrent use.
package classfile

// Major versions at which the format or its rules changed.
const (
	Java1  = 45
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java25 = 69

	// PreviewMinor is the minor version of a class that uses preview features.
	PreviewMinor = 0xffff
)

// Names that the specification gives a meaning.
const (
	ObjectName      = "java/lang/Object"
	ConstructorName = "<init>"
	InitializerName = "<clinit>"
)

// Class is a parsed class file. Class names are in internal form (java/lang/String).
type Class struct {
	Attributes
	Bytes        []byte
	Pool         Pool
	Major, Minor uint16
	Flags        Flags
	ThisIndex    uint16
	Name         string
	SuperName    string // empty for java/lang/Object
	Interfaces   []string
	Fields       []Field
	Methods      []Method
}

// Member is what fields and methods have in common.
type Member struct {
	Attributes
	Name, Descriptor string
	Flags            Flags
}

// Field is a field_info.
type Field struct{ Member }

// Method is a method_info.
type Method struct {
	Member
	code uint32 // offset of the Code attribute's body, or 0
}

// Class returns the class that declares the member.
func (m *Member) Class() *Class { return m.class }

// Method returns the declared method with this name and descriptor, or nil.
func (c *Class) Method(name, descriptor string) *Method {
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// Field returns the declared field with this name and descriptor, or nil.
func (c *Class) Field(name, descriptor string) *Field {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Name == name && f.Descriptor == descriptor {
			return f
		}
	}
	return nil
}

// Kind returns the kind of the field's type.
func (f *Field) Kind() Kind { return KindOf(f.Descriptor) }

// ArgSlots returns the local variable slots that the arguments take, the receiver included.
func (m *Method) ArgSlots() int {
	if m.Flags.IsStatic() {
		return ArgSlots(m.Descriptor)
	}
	return ArgSlots(m.Descriptor) + 1
}

// String names the method as in java/lang/String.length()I.
func (m *Method) String() string { return m.class.Name + "." + m.Name + m.Descriptor }
