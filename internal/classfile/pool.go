package classfile

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Tag is the type of a constant pool entry.
type Tag uint8

// Constant pool tags (JVMS table 4.4-B).
const (
	TagInvalid            Tag = 0 // index 0, the slot after a long or double, or an index out of range
	TagUTF8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// RefKind is the behaviour of a method handle (JVMS table 5.4.3.5-A).
type RefKind uint8

// Method handle kinds.
const (
	RefGetField RefKind = 1 + iota
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Pool is a constant pool. Accessors give a zero value for an entry of the wrong type.
type Pool struct {
	bytes   []byte
	offsets []uint32 // of each entry's tag in bytes; 0 where there is no entry
}

// MemberRef is a Fieldref, Methodref or InterfaceMethodref.
type MemberRef struct {
	ClassIndex              int
	Class, Name, Descriptor string
}

// DynamicRef is a Dynamic or InvokeDynamic entry.
type DynamicRef struct {
	Bootstrap        int // index into Class.BootstrapMethods
	Name, Descriptor string
}

func u2(b []byte, at int) int    { return int(binary.BigEndian.Uint16(b[at:])) }
func u4(b []byte, at int) uint32 { return binary.BigEndian.Uint32(b[at:]) }

// Len returns constant_pool_count: one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Index returns where each entry is in the file, and then where the pool ends.
func (p *Pool) Index() []uint32 { return p.offsets[:len(p.offsets)+1] }

// Tag returns the type of entry i.
func (p *Pool) Tag(i int) Tag {
	if uint(i) >= uint(len(p.offsets)) || p.offsets[i] == 0 {
		return TagInvalid
	}
	return Tag(p.bytes[p.offsets[i]])
}

// first and second return the two-byte fields of entry i, which must exist.
func (p *Pool) first(i int) int  { return u2(p.bytes, int(p.offsets[i])+1) }
func (p *Pool) second(i int) int { return u2(p.bytes, int(p.offsets[i])+3) }

// UTF8 returns a Utf8 entry, still in modified UTF-8.
func (p *Pool) UTF8(i int) string {
	if p.Tag(i) != TagUTF8 {
		return ""
	}
	entry := p.bytes[p.offsets[i]+1:]
	text := entry[2 : 2+u2(entry, 0)]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (p *Pool) text(i int, tag Tag) string {
	if p.Tag(i) != tag {
		return ""
	}
	return p.UTF8(p.first(i))
}

// ClassName returns a Class entry: an internal name, or a descriptor for an array class.
func (p *Pool) ClassName(i int) string { return p.text(i, TagClass) }

// String returns the modified UTF-8 text of a String entry.
func (p *Pool) String(i int) string { return p.text(i, TagString) }

// MethodType returns the descriptor of a MethodType entry.
func (p *Pool) MethodType(i int) string { return p.text(i, TagMethodType) }

// Bits returns the bits of an Integer or Float (zero-extended), Long or Double entry.
func (p *Pool) Bits(i int) uint64 {
	switch p.Tag(i) {
	case TagInteger, TagFloat:
		return uint64(u4(p.bytes, int(p.offsets[i])+1))
	case TagLong, TagDouble:
		return binary.BigEndian.Uint64(p.bytes[p.offsets[i]+1:])
	}
	return 0
}

func (p *Pool) Int(i int) int32      { return int32(p.Bits(i)) }
func (p *Pool) Long(i int) int64     { return int64(p.Bits(i)) }
func (p *Pool) Float(i int) float32  { return math.Float32frombits(uint32(p.Bits(i))) }
func (p *Pool) Double(i int) float64 { return math.Float64frombits(p.Bits(i)) }

// NameAndType returns a NameAndType entry.
func (p *Pool) NameAndType(i int) (name, descriptor string) {
	if p.Tag(i) != TagNameAndType {
		return "", ""
	}
	return p.UTF8(p.first(i)), p.UTF8(p.second(i))
}

// MemberRef returns a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) MemberRef(i int) MemberRef {
	if tag := p.Tag(i); tag < TagFieldref || tag > TagInterfaceMethodref {
		return MemberRef{}
	}
	class := p.first(i)
	name, descriptor := p.NameAndType(p.second(i))
	return MemberRef{class, p.ClassName(class), name, descriptor}
}

// DynamicRef returns a Dynamic or InvokeDynamic entry.
func (p *Pool) DynamicRef(i int) DynamicRef {
	if tag := p.Tag(i); tag != TagDynamic && tag != TagInvokeDynamic {
		return DynamicRef{}
	}
	name, descriptor := p.NameAndType(p.second(i))
	return DynamicRef{p.first(i), name, descriptor}
}

// NameAndTypeIndex returns the NameAndType index of a member reference or dynamic entry.
func (p *Pool) NameAndTypeIndex(i int) int {
	switch p.Tag(i) {
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic:
		return p.second(i)
	}
	return 0
}

// Descriptor returns the descriptor of a member reference or dynamic entry.
func (p *Pool) Descriptor(i int) string {
	nameAndType := p.NameAndTypeIndex(i)
	if p.Tag(nameAndType) != TagNameAndType {
		return ""
	}
	return p.UTF8(p.second(nameAndType))
}

// MethodHandle returns the kind of a MethodHandle entry and the index of its member reference.
func (p *Pool) MethodHandle(i int) (kind RefKind, member int) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	at := int(p.offsets[i])
	return RefKind(p.bytes[at+1]), u2(p.bytes, at+2)
}

// ConstantKind returns the kind of value that ldc pushes for entry i, or Void if it is not loadable.
func (p *Pool) ConstantKind(i int) Kind {
	switch p.Tag(i) {
	case TagInteger:
		return Int
	case TagFloat:
		return Float
	case TagLong:
		return Long
	case TagDouble:
		return Double
	case TagClass, TagString, TagMethodHandle, TagMethodType:
		return Reference
	case TagDynamic:
		return KindOf(p.Descriptor(i))
	}
	return Void
}
