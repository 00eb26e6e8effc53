// Package classwriter writes class files. It checks nothing.
package classwriter

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"dewar/internal/classfile"
)

// Builder collects a class. Change its exported fields freely before calling Bytes.
type Builder struct {
	Major, Minor int
	Flags        classfile.Flags
	Name, Super  string
	Interfaces   []string

	pool                        []byte
	poolCount                   int
	indices                     map[string]int
	fields, methods, attributes [][]byte
}

// New starts a public class that extends Object.
func New(major int, name string) *Builder {
	return &Builder{Major: major, Flags: classfile.AccPublic, Name: name, Super: classfile.ObjectName,
		poolCount: 1, pool: make([]byte, 0, 768), indices: make(map[string]int, 48)}
}

// U2 encodes each value in two bytes.
func U2(values ...int) []byte {
	b := make([]byte, 0, 2*len(values))
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// U4 encodes a value in four bytes.
func U4(v int) []byte { return U2(v>>16, v) }

// Table puts a count before rows.
func Table(rows [][]byte) []byte { return append(U2(len(rows)), slices.Concat(rows...)...) }

// Entry returns the index of a constant pool entry, adding it if it is new.
func (b *Builder) Entry(tag classfile.Tag, body []byte) int {
	start := len(b.pool)
	b.pool = append(append(b.pool, byte(tag)), body...)
	return b.keepIfNew(start)
}

// keepIfNew returns the index of the entry at the end of the pool, and takes that off if there is one like it.
func (b *Builder) keepIfNew(start int) int {
	entry, index := b.pool[start:], b.poolCount
	if earlier := b.indices[string(entry)]; earlier != 0 {
		b.pool = b.pool[:start]
		return earlier
	}
	b.indices[unsafe.String(&entry[0], len(entry))] = index // those bytes never change again
	if b.poolCount++; classfile.Tag(entry[0]) == classfile.TagLong || classfile.Tag(entry[0]) == classfile.TagDouble {
		b.poolCount++
	}
	return index
}

// UTF8 returns a Utf8 entry that holds exactly these bytes.
func (b *Builder) UTF8(text string) int {
	start := len(b.pool)
	b.pool = append(binary.BigEndian.AppendUint16(append(b.pool, byte(classfile.TagUTF8)), uint16(len(text))), text...)
	return b.keepIfNew(start)
}

// Class returns a Class entry.
func (b *Builder) Class(name string) int { return b.Entry(classfile.TagClass, U2(b.UTF8(name))) }

// NameAndType returns a NameAndType entry.
func (b *Builder) NameAndType(name, descriptor string) int {
	return b.Entry(classfile.TagNameAndType, U2(b.UTF8(name), b.UTF8(descriptor)))
}

// Ref returns a field or method reference.
func (b *Builder) Ref(tag classfile.Tag, class, name, descriptor string) int {
	return b.Entry(tag, U2(b.Class(class), b.NameAndType(name, descriptor)))
}

// Attribute encodes an attribute for Field, Method or AddAttribute.
func (b *Builder) Attribute(name string, body []byte) []byte {
	return slices.Concat(U2(b.UTF8(name)), U4(len(body)), body)
}

// AddAttribute adds an attribute to the class.
func (b *Builder) AddAttribute(name string, body []byte) {
	b.attributes = append(b.attributes, b.Attribute(name, body))
}

func (b *Builder) member(flags classfile.Flags, name, descriptor string, attributes [][]byte) []byte {
	return append(U2(int(flags), b.UTF8(name), b.UTF8(descriptor)), Table(attributes)...)
}

// Field adds a field.
func (b *Builder) Field(flags classfile.Flags, name, descriptor string, attributes ...[]byte) {
	b.fields = append(b.fields, b.member(flags, name, descriptor, attributes))
}

// Method adds a method.
func (b *Builder) Method(flags classfile.Flags, name, descriptor string, attributes ...[]byte) {
	b.methods = append(b.methods, b.member(flags, name, descriptor, attributes))
}

// Bytes returns the class file.
func (b *Builder) Bytes() []byte {
	header := U2(int(b.Flags), b.Class(b.Name), b.Class(b.Super), len(b.Interfaces))
	for _, name := range b.Interfaces {
		header = append(header, U2(b.Class(name))...)
	}
	return slices.Concat(U2(0xcafe, 0xbabe, b.Minor, b.Major, b.poolCount), b.pool, header,
		Table(b.fields), Table(b.methods), Table(b.attributes))
}
