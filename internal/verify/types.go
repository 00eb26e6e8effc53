package verify

import (
	"fmt"
	"slices"
	"strings"

	"dewar/internal/classfile"
)

// Type is a verification type (JVMS 4.10.1.2): a sort in the low byte and a number above it.
// Equal types have equal values.
type Type uint32

// Sorts. Those up to uninitializedThis are complete types.
const (
	top Type = iota
	integer
	float
	long
	double
	secondHalf // of a long or double
	null
	uninitializedThis
	uninitialized // numbered by the index of its new instruction
	returnAddress // numbered by the start of its subroutine
	named         // a class or array, numbered by its place in typeTable.names
	union         // any of several named types, numbered by its place in typeTable.unions

	sortBits = 8

	// The first two names of every table.
	object  = named
	current = named | 1<<sortBits
)

func numbered(sort Type, number int) Type { return sort | Type(number)<<sortBits }

func (t Type) sort() Type   { return t & (1<<sortBits - 1) }
func (t Type) number() int  { return int(t >> sortBits) }
func (t Type) isWide() bool { return t == long || t == double }

// isObject reports whether t is null or an initialised reference.
func (t Type) isObject() bool { return t == null || t.sort() >= named }

func (t Type) isReference() bool {
	return t.isObject() || t == uninitializedThis || t.sort() == uninitialized
}

// typeOfKind returns the type that holds a primitive kind; references give Object and void gives top.
func typeOfKind(kind classfile.Kind) Type {
	switch kind {
	case classfile.Void:
		return top
	case classfile.Long:
		return long
	case classfile.Float:
		return float
	case classfile.Double:
		return double
	case classfile.Reference:
		return object
	}
	return integer
}

// typeTable numbers the types that one class mentions and remembers what was learnt about them.
type typeTable struct {
	names   []string
	byName  map[string]Type
	unions  [][]Type // of the method being verified; each sorted
	answers map[[2]Type]bool

	// entries holds, by constant pool index, a Class entry's type or a reference's place in members.
	entries  []uint32
	members  []member
	argTypes []Type // storage for members
}

// member is a field, method or call site as the rules need it.
type member struct {
	name, descriptor string
	class            Type // top for a call site
	result           Type // a field's type, or a method's result
	args             []Type
	protection       protection
}

type protection uint8

const (
	notAsked protection = iota
	unrestricted
	protected
)

func (v *verifier) initTypes(ownName string) {
	v.names = append(v.names, classfile.ObjectName, ownName)
	v.byName[ownName] = current
	v.byName[classfile.ObjectName] = object
	v.entries = append(v.entries, make([]uint32, v.pool.Len())...)
	v.members = append(v.members, member{})
}

func (v *verifier) typeNamed(name string) Type {
	t, ok := v.byName[name]
	if !ok {
		t = numbered(named, len(v.names))
		v.names, v.byName[name] = append(v.names, name), t
	}
	return t
}

func (v *verifier) nameOf(t Type) string { return v.names[t.number()] }

// thisType is current, except in Object itself.
func (v *verifier) thisType() Type { return v.classAt(int(v.class.ThisIndex)) }

func (v *verifier) typeOfDescriptor(descriptor string) Type {
	if kind := classfile.KindOf(descriptor); kind != classfile.Reference {
		return typeOfKind(kind)
	}
	return v.typeNamed(classfile.ClassNameOf(descriptor))
}

// classAt returns the type of a Class entry.
func (v *verifier) classAt(index int) Type {
	if v.entries[index] == 0 {
		name := v.pool.ClassName(index)
		if name == v.class.Name {
			name = v.nameOf(current)
		}
		v.entries[index] = uint32(v.typeNamed(name))
	}
	return Type(v.entries[index])
}

// memberAt describes a member reference or InvokeDynamic entry, until the next call.
func (v *verifier) memberAt(index int) *member {
	if v.entries[index] == 0 {
		v.entries[index] = uint32(len(v.members))
		v.members = append(v.members, v.readMember(index))
	}
	return &v.members[v.entries[index]]
}

func (v *verifier) readMember(index int) (m member) {
	if ref := v.pool.MemberRef(index); ref.ClassIndex != 0 {
		m = member{name: ref.Name, descriptor: ref.Descriptor, class: v.classAt(ref.ClassIndex)}
	} else {
		m.name, m.descriptor = v.pool.NameAndType(v.pool.NameAndTypeIndex(index))
	}
	result := m.descriptor
	if v.pool.Tag(index) != classfile.TagFieldref {
		first := len(v.argTypes)
		for arg := range classfile.Args(m.descriptor) {
			v.argTypes = append(v.argTypes, v.typeOfDescriptor(arg))
		}
		m.args, result = v.argTypes[first:], classfile.ReturnType(m.descriptor)
	}
	m.result = v.typeOfDescriptor(result)
	return m
}

// alternatives lists the named types that an object type stands for; null has none.
func (v *verifier) alternatives(t Type, buffer *[1]Type) []Type {
	switch t.sort() {
	case union:
		return v.unions[t.number()]
	case named:
		buffer[0] = t
		return buffer[:]
	}
	return nil
}

// join returns the type of a value that is a or b, or top if there is none. Keeping both names,
// where the specification takes their first common superclass, loads no class.
func (v *verifier) join(a, b Type) Type {
	switch {
	case a == b:
		return a
	case !a.isObject() || !b.isObject():
		return top
	case a == null || b == object:
		return b
	case b == null || a == object:
		return a
	}
	both := slices.Concat(v.alternatives(a, new([1]Type)), v.alternatives(b, new([1]Type)))
	slices.Sort(both)
	both = slices.Compact(both)
	known := slices.IndexFunc(v.unions, func(u []Type) bool { return slices.Equal(u, both) })
	v.spend(len(both) + len(v.unions))
	if known < 0 {
		v.spendOnStorage(cap(both))
		known, v.unions = len(v.unions), append(v.unions, both)
	}
	return numbered(union, known)
}

// isAssignable reports whether a value of type from may be used as a to, which is never a union.
func (v *verifier) isAssignable(from, to Type) bool {
	return from == to || to == top || v.isSubtype(from, to)
}

func (v *verifier) isSubtype(from, to Type) bool {
	if to.sort() != named || !from.isObject() {
		return false
	}
	if to == object {
		return true
	}
	for _, t := range v.alternatives(from, new([1]Type)) {
		if t != to && !v.isNamedSubtype(t, to) {
			// The common superclass of a union would be assignable to any interface.
			return from.sort() == union && !v.isArray(to) && v.isInterface(to)
		}
	}
	return true
}

func (v *verifier) isNamedSubtype(from, to Type) bool {
	fromName, toName := v.nameOf(from), v.nameOf(to)
	switch {
	case v.isArray(to):
		return v.isArray(from) && classfile.KindOf(fromName[1:]) == classfile.Reference &&
			v.isAssignable(v.typeOfDescriptor(fromName[1:]), v.typeOfDescriptor(toName[1:]))
	case v.isArray(from): // HotSpot's inference takes an array of primitives for any interface
		return toName == "java/lang/Cloneable" || toName == "java/io/Serializable" ||
			v.inferring && classfile.KindOf(fromName[1:]) != classfile.Reference && v.isInterface(to)
	case from == current && (toName == v.class.SuperName || slices.Contains(v.class.Interfaces, toName)):
		return true
	}
	// Interfaces are checked when they are used, at run time.
	return v.isInterface(to) || v.remember(from, to, func() bool { return v.hierarchy.IsSubclass(fromName, toName) })
}

func (v *verifier) isArray(t Type) bool { return v.nameOf(t)[0] == '[' }

func (v *verifier) isInterface(t Type) bool {
	if t == current {
		return v.class.Flags.IsInterface()
	}
	return v.remember(t, top, func() bool { return v.hierarchy.IsInterface(v.nameOf(t)) })
}

// remember asks the hierarchy each question once.
func (v *verifier) remember(a, b Type, ask func() bool) bool {
	answer, known := v.answers[[2]Type{a, b}]
	if !known {
		if v.answers == nil {
			v.answers = map[[2]Type]bool{}
		}
		answer = ask()
		v.answers[[2]Type{a, b}] = answer
	}
	return answer
}

func (v *verifier) describe(t Type) string {
	switch t.sort() {
	case uninitialized:
		return fmt.Sprint("uninitialized ", t.number())
	case named, union:
		var names []string
		for _, alternative := range v.alternatives(t, new([1]Type)) {
			names = append(names, "'"+v.nameOf(alternative)+"'")
		}
		return strings.Join(names, " or ")
	}
	return [...]string{top: "top", integer: "integer", float: "float", long: "long", double: "double",
		secondHalf: "second half of a long or double", null: "null", uninitializedThis: "uninitializedThis",
		returnAddress: "returnAddress"}[t.sort()]
}
