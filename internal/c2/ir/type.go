package ir

import (
	"math"

	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// Kind is how a value is held in a machine.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Int
	Long
	Float
	Double
	Ref  // the collector must know of it
	Meta // an address below 2 GiB: a class, a method, a root slot
)

// MetaLetter stands for Meta among the descriptor letters of Access.Kind.
const MetaLetter classfile.Kind = 'M'

// KindOf returns the kind that holds values of a descriptor letter.
func KindOf(letter classfile.Kind) Kind {
	switch letter {
	case classfile.Void:
		return Void
	case classfile.Long:
		return Long
	case classfile.Float:
		return Float
	case classfile.Double:
		return Double
	case classfile.Reference:
		return Ref
	case MetaLetter:
		return Meta
	}
	return Int
}

// IsFloat reports whether values live in vector registers.
func (k Kind) IsFloat() bool { return k == Float || k == Double }

// IsWide reports whether values have 64 bits, and so take two JVM slots.
func (k Kind) IsWide() bool { return k == Long || k == Double }

// Letter is the inverse of KindOf.
func (k Kind) Letter() classfile.Kind { return classfile.Kind("VIJFDLM"[k]) }

func (k Kind) String() string {
	return [...]string{"void", "int", "long", "float", "double", "ref", "meta"}[k]
}

// Type is what is known of a value beyond its kind.
type Type struct {
	// Min and Max bound an Int or a Long.
	Min, Max int64
	// Class is a supertype of a Ref that is not null, or zero for Object. It is an interface only if that was checked:
	// the verifier does not hold declared interface types to their word.
	Class meta.ClassID
	// Claimed is the declared class of an array of interfaces, which is likewise good only for guesses.
	Claimed meta.ClassID
	Exact   bool // no subclass of Class
	NonNull bool
}

// AnyOf returns the type that says nothing of a kind.
func AnyOf(k Kind) Type {
	switch k {
	case Int:
		return Type{Min: math.MinInt32, Max: math.MaxInt32}
	case Long:
		return Type{Min: math.MinInt64, Max: math.MaxInt64}
	}
	return Type{}
}

// RangeOf returns the type of the values of a descriptor letter.
func RangeOf(letter classfile.Kind) Type {
	switch letter {
	case classfile.Boolean:
		return Type{Max: 1}
	case classfile.Byte:
		return Type{Min: math.MinInt8, Max: math.MaxInt8}
	case classfile.Char:
		return Type{Max: math.MaxUint16}
	case classfile.Short:
		return Type{Min: math.MinInt16, Max: math.MaxInt16}
	}
	return AnyOf(KindOf(letter))
}

// Within reports whether t's range lies inside other's.
func (t Type) Within(other Type) bool { return t.Min >= other.Min && t.Max <= other.Max }

// IsSubtypeOf reports whether every object of the type is an instance of class.
func (t Type) IsSubtypeOf(class meta.ClassID) bool {
	return t.Class != 0 && t.Class.Get().IsSubtypeOf(class.Get())
}

// Meet returns what is known of a value that has both types. Of two unrelated classes it keeps other's.
func (t Type) Meet(other Type) Type {
	t.Min, t.Max, t.NonNull = max(t.Min, other.Min), min(t.Max, other.Max), t.NonNull || other.NonNull
	if other.Class != 0 && !t.Exact && (other.Exact || !t.IsSubtypeOf(other.Class)) {
		t.Class, t.Claimed, t.Exact = other.Class, other.Claimed, other.Exact
	}
	return t
}

// Join returns what is known of a value that has one type or the other.
func (t Type) Join(other Type) Type {
	t.Min, t.Max, t.NonNull = min(t.Min, other.Min), max(t.Max, other.Max), t.NonNull && other.NonNull
	t.Exact = t.Exact && other.Exact && t.Class == other.Class
	if t.Claimed != other.Claimed {
		t.Claimed = 0
	}
	switch {
	case t.Class == other.Class || t.Class == 0:
	case other.Class == 0 || t.IsSubtypeOf(other.Class):
		t.Class = other.Class
	case !other.IsSubtypeOf(t.Class):
		t.Class = commonSuperclass(t.Class.Get(), other.Class.Get())
	}
	return t
}

func commonSuperclass(a, b *meta.Class) (common meta.ClassID) {
	for depth := 1; depth < meta.DisplayDepth && a.Display[depth] != 0 && a.Display[depth] == b.Display[depth]; depth++ {
		common = a.Display[depth]
	}
	return common
}
