package classfile

import "iter"

const attributeHeaderSize = 6

// Attributes is the attribute table of a class, member, record component or Code attribute.
type Attributes struct {
	class  *Class
	offset uint32 // of attributes_count in class.Bytes
}

// attribute is one entry of a table: its name's pool index and the extent of its body in the file.
type attribute struct{ name, start, end int }

func (a Attributes) entries() iter.Seq[attribute] {
	return func(yield func(attribute) bool) {
		data, at := a.class.Bytes, int(a.offset)+2
		for range u2(data, int(a.offset)) {
			start := at + attributeHeaderSize
			end := start + int(u4(data, at+2))
			if !yield(attribute{u2(data, at), start, end}) {
				return
			}
			at = end
		}
	}
}

// introduced gives the first version in which an attribute has a meaning; older files may use its
// name for anything (JVMS table 4.7-B).
func introduced(name string) uint16 {
	switch name {
	case "Signature", "EnclosingMethod", "LocalVariableTypeTable", "AnnotationDefault",
		"RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations",
		"RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations",
		"RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		return Java5
	case "StackMapTable":
		return Java6
	case "BootstrapMethods":
		return Java7
	case "NestHost", "NestMembers":
		return Java11
	case "Record":
		return Java16
	case "PermittedSubclasses":
		return Java17
	}
	return Java1
}

func (a Attributes) find(name string) (attribute, bool) {
	for entry := range a.entries() {
		if a.class.Pool.UTF8(entry.name) == name {
			return entry, a.class.Major >= introduced(name)
		}
	}
	return attribute{}, false
}

// Attribute returns the body of the first attribute with this name, or nil if there is none.
func (a Attributes) Attribute(name string) []byte {
	entry, ok := a.find(name)
	if !ok {
		return nil
	}
	return a.class.Bytes[entry.start:entry.end:entry.end]
}

// index returns an attribute that consists of one pool index, or 0.
func (a Attributes) index(name string) int {
	if body := a.Attribute(name); body != nil {
		return u2(body, 0)
	}
	return 0
}

// indices returns an attribute that lists pool indices, or nil if it is absent.
func (a Attributes) indices(name string) []int {
	if body := a.Attribute(name); body != nil {
		return indexList(body)
	}
	return nil
}

func indexList(counted []byte) []int {
	list := make([]int, u2(counted, 0))
	for i := range list {
		list[i] = u2(counted, 2+2*i)
	}
	return list
}

// Signature returns the generic signature, or "".
func (a Attributes) Signature() string { return a.class.Pool.UTF8(a.index("Signature")) }

// ConstantValue returns the pool index of a static field's initial value, or 0.
func (f *Field) ConstantValue() int {
	if !f.Flags.IsStatic() {
		return 0
	}
	return f.index("ConstantValue")
}

// Exceptions returns the Class entries of the method's throws clause.
func (m *Method) Exceptions() []int { return m.indices("Exceptions") }

// Parameter is an entry of the MethodParameters attribute.
type Parameter struct {
	NameIndex int // 0 for no name; unchecked, since reflection reports a bad one
	Flags     Flags
}

// Parameters returns the MethodParameters attribute, or nil if it is absent.
func (m *Method) Parameters() []Parameter {
	body := m.Attribute("MethodParameters")
	if body == nil {
		return nil
	}
	parameters := make([]Parameter, body[0])
	for i := range parameters {
		parameters[i] = Parameter{u2(body, 1+4*i), Flags(u2(body, 3+4*i))}
	}
	return parameters
}

// SourceFile returns the name of the source file, or "".
func (c *Class) SourceFile() string { return c.Pool.UTF8(c.index("SourceFile")) }

// NestHost returns the Class entry of the nest host, or 0.
func (c *Class) NestHost() int { return c.index("NestHost") }

// NestMembers returns the Class entries of the nest's other members.
func (c *Class) NestMembers() []int { return c.indices("NestMembers") }

// PermittedSubclasses returns Class entries, or nil if the class is not sealed.
func (c *Class) PermittedSubclasses() []int { return c.indices("PermittedSubclasses") }

// EnclosingMethod returns the Class and NameAndType entries of the EnclosingMethod attribute.
// The class is 0 without that attribute, and the method is 0 for a class in an initialiser.
func (c *Class) EnclosingMethod() (class, nameAndType int) {
	if body := c.Attribute("EnclosingMethod"); body != nil {
		return u2(body, 0), u2(body, 2)
	}
	return 0, 0
}

// InnerClass is an entry of the InnerClasses attribute.
type InnerClass struct {
	Inner, Outer int // Class entries; Outer is 0 for a local or anonymous class
	NameIndex    int // the simple name; 0 for an anonymous class
	Flags        Flags
}

// InnerClasses yields the entries of the InnerClasses attribute, of which generated code can have thousands.
func (c *Class) InnerClasses(yield func(InnerClass) bool) {
	body := c.Attribute("InnerClasses")
	for at := 2; at < len(body) && at < 2+8*u2(body, 0); at += 8 {
		flags := classFlagsOf(uint16(u2(body, at+6)), innerClassFlags, c.Major)
		if !yield(InnerClass{u2(body, at), u2(body, at+2), u2(body, at+4), flags}) {
			return
		}
	}
}

// BootstrapMethod is an entry of the BootstrapMethods attribute, as pool indices.
type BootstrapMethod struct {
	Handle    int
	Arguments []int
}

// BootstrapMethod returns entry i of the BootstrapMethods attribute, as named by a DynamicRef.
func (c *Class) BootstrapMethod(i int) BootstrapMethod {
	entry := c.Attribute("BootstrapMethods")[2:]
	for range i {
		entry = entry[4+2*u2(entry, 2):]
	}
	return BootstrapMethod{u2(entry, 0), indexList(entry[2:])}
}

// RecordComponent is an entry of the Record attribute.
type RecordComponent struct {
	Attributes
	Name, Descriptor string
}

// RecordComponents returns the Record attribute, or nil if it is absent.
func (c *Class) RecordComponents() []RecordComponent {
	record, ok := c.find("Record")
	if !ok {
		return nil
	}
	components := make([]RecordComponent, u2(c.Bytes, record.start))
	at := record.start + 2
	for i := range components {
		attributes := Attributes{c, uint32(at + 4)}
		components[i] = RecordComponent{attributes, c.Pool.UTF8(u2(c.Bytes, at)), c.Pool.UTF8(u2(c.Bytes, at+2))}
		at += 6
		for entry := range attributes.entries() {
			at = entry.end
		}
	}
	return components
}
