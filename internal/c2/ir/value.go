package ir

import (
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// Value is an operation and its result.
type Value struct {
	ID     int32
	Op     Op
	Kind   Kind
	Cond   Cond
	Reason code.TrapReason
	Args   []*Value
	Aux    int64
	Access Access
	Type   Type // holds wherever the value is defined
	State  *State
	Block  *Block // nil for a constant
	Uses   int32  // as of the last Func.CountUses
	Origin code.Origin

	replacement *Value
	inlineArgs  [3]*Value
}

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

// Written returns the memory that the value may change, or must be taken to.
func (v *Value) Written() AliasSet {
	switch {
	case v.Op.Has(Clobbers) || v.Access.Ordered && !v.Access.Alone && v.Op == Load:
		return AllAliases
	case v.Op.Has(Writes):
		return v.Access.Alias.Set()
	}
	return 0
}

// IsPinned reports whether the value must stay where it is, even if nothing uses it.
func (v *Value) IsPinned() bool {
	const smallArray = 64 // any other length may make the allocation throw
	return v.Op.Has(Pinned) || v.Access.Ordered || v.Op == NewArray && (v.Args[1].Op != Const || uint64(v.Args[1].Aux) > smallArray)
}

// Index returns the index of an access, or nil.
func (v *Value) Index() *Value {
	if n := v.Op.Info().Args; len(v.Args) > n {
		return v.Args[n]
	}
	return nil
}

// IsConst reports whether the value is the Const with these bits.
func (v *Value) IsConst(bits int64) bool { return v.Op == Const && v.Aux == bits }

// IsNull reports whether the value is the null constant.
func (v *Value) IsNull() bool { return v.Op == Const && v.Kind == Ref }

// IsAllocation reports whether the value is a new object or array that is all zero.
func (v *Value) IsAllocation() bool { return v.Op == New || v.Op == NewArray }

// HasConst reports whether the value applies an operation to something and a Const.
func (v *Value) HasConst(op Op) bool { return v.Op == op && v.Args[1].Op == Const }

// SplitConstant writes an integer as another plus a constant, which is zero unless it is at most largest either way.
func (v *Value) SplitConstant(largest int64) (rest *Value, constant int64) {
	if v.HasConst(Add) && v.Args[1].Aux >= -largest && v.Args[1].Aux <= largest {
		return v.Args[0], v.Args[1].Aux
	}
	return v, 0
}

// StepFrom returns c if the value is the integer from + c, and otherwise zero.
func (v *Value) StepFrom(from *Value) int64 {
	if v.HasConst(Add) && !v.Kind.IsFloat() && v.Args[0].Resolve() == from {
		return v.Args[1].Aux
	}
	return 0
}

// Step returns what each trip adds to a phi of a loop header, or zero if that is not one constant.
func (v *Value) Step() int64 {
	if v.Op != Phi || !v.Block.IsLoopHeader() || len(v.Args) < 2 {
		return 0
	}
	step := v.Args[1].Resolve().StepFrom(v)
	for _, next := range v.Args[2:] {
		if next.Resolve().StepFrom(v) != step {
			return 0
		}
	}
	return step
}

// IsCounter reports whether the value has a Step.
func (v *Value) IsCounter() bool { return v.Step() != 0 }

// Class returns the class of a ConstClass, and zero for any other value.
func (v *Value) Class() meta.ClassID {
	if v.Op != ConstClass {
		return 0
	}
	return meta.ClassID(v.Aux)
}

// InterfaceMethod returns the operands that a CallInterface holds in Aux.
func (v *Value) InterfaceMethod() (iface meta.ClassID, offset int32) {
	return meta.ClassID(v.Aux >> 32), int32(v.Aux)
}

// ReplaceWith redirects every use of v. Uses change as they are next read through Resolve, or by Func.ResolveAll.
// The caller takes v out of its block.
func (v *Value) ReplaceWith(other *Value) { v.replacement = other }

// IsReplaced reports whether ReplaceWith was called.
func (v *Value) IsReplaced() bool { return v.replacement != nil }

// Resolve returns the value that now stands for v.
func (v *Value) Resolve() *Value {
	for v.replacement != nil {
		if next := v.replacement.replacement; next != nil {
			v.replacement = next
		}
		v = v.replacement
	}
	return v
}

// ResolveArgs applies replacements to the operands.
func (v *Value) ResolveArgs() {
	for i, arg := range v.Args {
		if arg.replacement != nil {
			v.Args[i] = arg.Resolve()
		}
	}
}

// IsPowerOfTwo reports whether a constant is a positive power of two.
func IsPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }
