package fold

import (
	"math"
	"math/bits"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
)

// inferType returns the type of a pure value from those of its operands here. The range of an Add is the whole
// of its kind exactly if it may overflow, which the search for induction variables relies on.
func (b *Builder) inferType(v *ir.Value) ir.Type {
	whole := ir.AnyOf(v.Kind)
	switch {
	case v.Op == ir.Select:
		return b.selectType(v)
	case !isInteger(v.Kind):
		return whole
	}
	x, y := b.TypeOf(v.Args[0]), ir.Type{}
	if len(v.Args) > 1 {
		y = b.TypeOf(v.Args[1])
	}
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul:
		if t, fits := exactRange(v.Op, v.Kind, x, y); fits {
			return t
		}
	case ir.Neg:
		if t, fits := exactRange(ir.Sub, v.Kind, ir.Type{}, x); fits {
			return t
		}
	case ir.Div:
		if y.Min > 0 {
			return ir.Type{Min: min(x.Min/y.Min, 0), Max: max(x.Max/y.Min, 0)}
		}
	case ir.Rem:
		if y.Min >= 0 && y.Max > 0 {
			return ir.Type{Min: max(min(x.Min, 0), 1-y.Max), Max: min(max(x.Max, 0), y.Max-1)}
		}
	case ir.And:
		return whole.Meet(maskRange(x, whole)).Meet(maskRange(y, whole))
	case ir.Or, ir.Xor:
		if x.Min >= 0 && y.Min >= 0 {
			return ir.Type{Max: 1<<bits.Len64(uint64(x.Max|y.Max)) - 1}
		}
	case ir.Shl, ir.Shr, ir.Ushr:
		return shiftRange(v, x)
	case ir.BitCount, ir.LeadingZeros, ir.TrailingZeros:
		return ir.Type{Max: width(v.Args[0].Kind)}
	case ir.Compare:
		return ir.Type{Min: -1, Max: 1}
	case ir.Narrow:
		return ir.RangeOf(classfile.Kind(v.Aux))
	case ir.Convert:
		if isInteger(v.Args[0].Kind) && x.Within(whole) {
			return x
		}
	}
	return whole
}

func (b *Builder) selectType(v *ir.Value) ir.Type {
	t := TestOf(v)
	return b.join(v.Args[2:], func(i int) ir.Type {
		chosen, typ := v.Args[2+i], b.TypeOf(v.Args[2+i])
		possible := outcomesOf(t.Cond)
		if i == 1 {
			possible = anyOutcome &^ possible
		}
		switch {
		case !isInteger(chosen.Kind):
		case chosen == t.X:
			return narrowed(typ, possible, b.TypeOf(t.Y))
		case chosen == t.Y:
			return narrowed(typ, possible.mirrored(), b.TypeOf(t.X))
		}
		return typ
	})
}

func width(k ir.Kind) int64 {
	if k == ir.Long {
		return 64
	}
	return 32
}

func maskRange(mask, whole ir.Type) ir.Type {
	if mask.Min >= 0 {
		return ir.Type{Max: mask.Max}
	}
	return whole
}

func shiftRange(v *ir.Value, x ir.Type) ir.Type {
	whole, count := ir.AnyOf(v.Kind), v.Args[1].Aux&(width(v.Kind)-1)
	switch keepsSign := v.Op == ir.Shr || v.Op == ir.Ushr && x.Min >= 0; {
	case v.Args[1].Op != ir.Const:
		if keepsSign {
			return ir.Type{Min: min(x.Min, 0), Max: max(x.Max, 0)}
		}
	case keepsSign:
		return ir.Type{Min: x.Min >> count, Max: x.Max >> count}
	case v.Op == ir.Ushr && count > 0:
		return ir.Type{Max: whole.Max >> (count - 1)}
	case v.Op == ir.Shl && x.Min >= whole.Min>>count && x.Max <= whole.Max>>count:
		return ir.Type{Min: x.Min << count, Max: x.Max << count}
	}
	return whole
}

// exactRange returns the range of a sum, a difference or a product, if no operands make it overflow.
func exactRange(op ir.Op, k ir.Kind, x, y ir.Type) (t ir.Type, fits bool) {
	t = ir.Type{Min: math.MaxInt64, Max: math.MinInt64}
	for _, a := range [...]int64{x.Min, x.Max} {
		for _, b := range [...]int64{y.Min, y.Max} {
			result, ok := exact(op, a, b)
			if !ok {
				return t, false
			}
			t.Min, t.Max = min(t.Min, result), max(t.Max, result)
		}
	}
	return t, t.Within(ir.AnyOf(k))
}

func exact(op ir.Op, a, b int64) (result int64, ok bool) {
	switch op {
	case ir.Add:
		return a + b, (a+b < a) == (b < 0)
	case ir.Sub:
		return a - b, (a-b > a) == (b < 0)
	}
	return a * b, mulHigh(a, b) == (a*b)>>63
}

func mulHigh(a, b int64) int64 {
	high, _ := bits.Mul64(uint64(a), uint64(b))
	return int64(high) - a>>63&b - b>>63&a
}
