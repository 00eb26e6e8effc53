package ir

import (
	"math"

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

// Written returns the memory that the value may change, or must be taken to.
func (v *Value) Written() AliasSet {
	switch {
	case v.Op.Has(Clobbers) || v.Access.Ordered && !v.Access.Alone && v.Op == Load || v.ChecksInitialisation():
		return AllAliases
	case v.Op.Has(Writes):
		return v.Access.Alias.Set()
	}
	return 0
}

// ChecksInitialisation reports whether the value is the guard that a class is initialised. Another thread may just have
// done that, and all that it wrote must be seen afterwards (JLS 12.4.2).
func (v *Value) ChecksInitialisation() bool { return v.Op == Guard && v.Cond == Initialised }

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

// BitsOf returns the Aux of a Float or Double constant.
func BitsOf(kind Kind, number float64) int64 {
	if kind == Float {
		return int64(math.Float32bits(float32(number)))
	}
	return int64(math.Float64bits(number))
}
