package fold

import (
	"dewar/internal/c2/ir"
)

// Canonical returns the simplest form of a test.
func (b *Builder) Canonical(t Test) Test {
	switch {
	case b.Block == nil:
		return t
	case t.Cond.IsNegated():
		return b.canonical(t.Not()).Not()
	}
	return b.canonical(t)
}

func (b *Builder) canonical(t Test) Test {
	switch t.Cond {
	case ir.Storable:
		if array := b.TypeOf(t.X); array.Exact && array.Class.Get().Element != 0 {
			return b.Canonical(Is(t.Y, ir.Castable, b.F.Class(array.Class.Get().Element)))
		}
	case ir.Castable:
		if b.TypeOf(t.X).NonNull && b.Decide(t) == Sometimes {
			return b.Canonical(Is(b.ClassOf(t.X), ir.Subtype, t.Y))
		}
	case ir.Subtype:
		if super := t.Y.Class(); super != 0 && b.InstancesOf(super).Exact {
			return b.Canonical(Is(t.X, ir.Eq, t.Y))
		}
	}
	if !t.Cond.IsComparison() {
		return t
	}
	if t.X.Op.IsConstant() && !t.Y.Op.IsConstant() {
		return b.Canonical(t.swapped())
	}
	switch x := t.X; {
	case x.Op == ir.Compare && t.Y.IsConst(0) && t.Cond < ir.Below:
		return b.Canonical(unfoldCompare(x, t.Cond))
	case x.Op == ir.Select && t.Y.Op.IsConstant() && x.Args[2].Op.IsConstant() && x.Args[3].Op.IsConstant():
		yes, no := b.Decide(Is(x.Args[2], t.Cond, t.Y)), b.Decide(Is(x.Args[3], t.Cond, t.Y))
		if yes == Always && no == Never {
			return TestOf(x)
		} else if yes == Never && no == Always {
			return TestOf(x).Not()
		}
	case t.Cond == ir.Eq && t.Y.IsConst(0) && (x.Op == ir.Xor || x.Op == ir.Sub) && isInteger(x.Kind):
		return b.Canonical(Is(x.Args[0], ir.Eq, x.Args[1]))
	case t.Cond == ir.Eq && t.Y.IsConst(0) && x.HasConst(ir.Rem) && isInteger(x.Kind) && ir.IsPowerOfTwo(x.Args[1].Aux):
		return b.Canonical(Is(b.WithConst(ir.And, x.Args[0], x.Args[1].Aux-1), ir.Eq, t.Y))
	case t.Cond == ir.Eq && classOfMirror(x) != nil && (classOfMirror(t.Y) != nil || b.isMirror(t.Y)):
		return b.Canonical(Is(classOfMirror(x), ir.Eq, b.MirroredClass(t.Y)))
	case x.Kind == ir.Long && asInt(b.F, x) != nil && asInt(b.F, t.Y) != nil && x.Op != ir.Const:
		return b.Canonical(Is(asInt(b.F, x), t.Cond, asInt(b.F, t.Y)))
	}
	return t
}

// asInt returns the Int that a Long is the extension of, or nil.
func asInt(f *ir.Func, long *ir.Value) *ir.Value {
	switch {
	case long.Op == ir.Convert && long.Args[0].Kind == ir.Int:
		return long.Args[0]
	case long.Op == ir.Const && long.Aux == int64(int32(long.Aux)):
		return f.Const(ir.Int, long.Aux)
	}
	return nil
}

// unfoldCompare turns `compare(x, y) c 0`, for Eq, Lt or Le, into a test of x and y.
func unfoldCompare(compare *ir.Value, c ir.Cond) Test {
	if nanIsLess := compare.Args[0].Kind.IsFloat() && compare.Aux < 0; nanIsLess && c == ir.Lt {
		c = ir.NotGe
	} else if nanIsLess && c == ir.Le {
		c = ir.NotGt
	}
	return Is(compare.Args[0], c, compare.Args[1])
}
