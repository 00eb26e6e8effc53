package ir

import (
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// Access describes the memory that an operation reads or writes.
type Access struct {
	Offset int32
	Alias  Alias
	// Holder is the class that the base must be an instance of: the one that declares the field. It is zero otherwise.
	Holder    meta.ClassID
	Kind      classfile.Kind // a descriptor letter or MetaLetter; a Boolean is an unsigned byte
	Shift     uint8
	NoBarrier bool
	// Ordered accesses are made just where and as often as the program says.
	Ordered bool
	// Alone marks an Ordered access that does not keep other accesses in their order.
	Alone bool
}

// Bytes returns the size of a field or an element.
func (a Access) Bytes() int32 { return 1 << classfile.SizeShift(a.Kind) }

// End returns the offset after a field or an element.
func (a Access) End() int32 { return a.Offset + a.Bytes() }

// Alias is a class of memory places. Accesses of different classes never overlap, unless one IsWide.
type Alias uint32

// The fixed classes. Func.AliasOf numbers the rest.
const (
	Immutable Alias = iota // never changes while it can be reached: an object's class, an array's length, metadata
	AnyAlias
	// BulkAlias overlaps all that Func.BulkAliasOf numbers, and memory outside the heap.
	BulkAlias Alias = 1 << 30
)

// AliasSet is a superset of some alias classes.
type AliasSet uint64

// AllAliases is every class that can change.
const AllAliases = ^AliasSet(0)

// Set returns a set that holds every class that a overlaps.
func (a Alias) Set() AliasSet {
	switch a {
	case Immutable:
		return 0
	case AnyAlias:
		return AllAliases
	case BulkAlias:
		return 0x5555_5555_5555_5555 // the even classes
	}
	return 1 << (a % 64)
}

// Overlaps reports whether accesses of two classes may be to the same bytes.
func (a Alias) Overlaps(other Alias) bool {
	return a == other || (a.IsWide() || other.IsWide()) && a.Set()&other.Set() != 0
}

// IsWide reports whether the class overlaps others.
func (a Alias) IsWide() bool { return a == AnyAlias || a == BulkAlias }
