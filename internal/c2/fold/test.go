package fold

import (
	"dewar/internal/c2/ir"
	"dewar/internal/meta"
)

// Test is a condition with its operands.
type Test struct {
	Cond ir.Cond
	X, Y *ir.Value
}

// Is makes a Test.
func Is(x *ir.Value, c ir.Cond, y *ir.Value) Test { return Test{c, x, y} }

// TestOf returns the test of a conditional operation.
func TestOf(v *ir.Value) Test { return Test{v.Cond, v.Args[0], v.Args[1]} }

// Into is the inverse of TestOf.
func (t Test) Into(v *ir.Value) { v.Cond, v.Args[0], v.Args[1] = t.Cond, t.X, t.Y }

// Not returns the opposite test.
func (t Test) Not() Test { return Test{t.Cond.Negate(), t.X, t.Y} }

func (t Test) swapped() Test { return Test{t.Cond.Swap(t.X.Kind), t.Y, t.X} }

// Verdict says when a test holds.
type Verdict uint8

// The verdicts.
const (
	Sometimes Verdict = iota
	Always
	Never
)

// outcomes is a set of the ways in which two integers can compare, signed and unsigned at once.
type outcomes uint8

const (
	equal outcomes = 1 << iota
	lessBelow
	lessAbove
	greaterBelow
	greaterAbove

	less       = lessBelow | lessAbove
	greater    = greaterBelow | greaterAbove
	below      = lessBelow | greaterBelow
	anyOutcome = equal | less | greater
)

func (o outcomes) mirrored() outcomes {
	return o&equal | o&lessBelow<<3 | o&lessAbove<<1 | o&greaterBelow>>1 | o&greaterAbove>>3
}

// outcomesOf returns when a condition holds. One that is no comparison counts as equality does.
func outcomesOf(c ir.Cond) outcomes {
	switch {
	case c.IsNegated():
		return anyOutcome &^ outcomesOf(c.Negate())
	case c == ir.Lt:
		return less
	case c == ir.Le:
		return less | equal
	case c == ir.Below:
		return below
	case c == ir.BelowEq:
		return below | equal
	}
	return equal
}

func familyOf(c ir.Cond) ir.Cond {
	switch {
	case c.IsComparison():
		return ir.Eq
	case c.IsNegated():
		return c.Negate()
	}
	return c
}

// Holds reports whether a test is known to hold here.
func (b *Builder) Holds(t Test) bool { return b.Decide(b.Canonical(t)) == Always }

// Decide says what is known here of a canonical test.
func (b *Builder) Decide(t Test) Verdict {
	if b.Block == nil || t.X.Kind.IsFloat() {
		return Sometimes
	}
	family := familyOf(t.Cond)
	possible := b.byTypes(family, t.X, t.Y)
	if possible&(possible-1) != 0 {
		possible &= b.relation(family, t.X, t.Y)
	}
	switch holds := outcomesOf(t.Cond); {
	case possible&^holds == 0:
		return Always
	case possible&holds == 0:
		return Never
	}
	return Sometimes
}

func outcomeOf(always, never bool) outcomes {
	switch {
	case always:
		return equal
	case never:
		return anyOutcome &^ equal
	}
	return anyOutcome
}

func (b *Builder) byTypes(family ir.Cond, x, y *ir.Value) outcomes {
	switch family {
	case ir.Eq:
		switch {
		case x == y:
			return equal
		case isInteger(x.Kind):
			return compareRanges(b.TypeOf(x), b.TypeOf(y)) & b.byShape(x, y)
		case x.Kind == ir.Ref:
			return outcomeOf(false, b.distinctObjects(x, y))
		}
		return outcomeOf(false, x.Op.IsConstant() && y.Op.IsConstant() || disjoint(b.classType(x), b.classType(y)))
	case ir.Subtype:
		if super := y.Class(); super != 0 {
			sub := b.classType(x)
			return outcomeOf(sub.IsSubtypeOf(super) || objectOf(x) != nil && isObjectClass(super), disjoint(sub, ir.Type{Class: super}))
		}
		return outcomeOf(x == y, false)
	case ir.Castable:
		return outcomeOf(x.IsNull() || y.Class() != 0 && isInstance(b.TypeOf(x), y.Class()), false)
	case ir.Storable:
		return outcomeOf(y.IsNull() || y.Op == ir.Load && y.Args[0] == x && y.Access.Holder == 0, false)
	case ir.AddFits, ir.SubFits, ir.MulFits:
		_, fits := exactRange(checkedOps[family], x.Kind, b.TypeOf(x), b.TypeOf(y))
		return outcomeOf(fits, false)
	}
	return anyOutcome
}

var checkedOps = [...]ir.Op{ir.AddFits: ir.Add, ir.SubFits: ir.Sub, ir.MulFits: ir.Mul}

func compareRanges(x, y ir.Type) (possible outcomes) {
	// Within one sign the signed and the unsigned order agree.
	sameSign := func(xMin, xMax, yMin, yMax int64) {
		if xMin > xMax || yMin > yMax {
			return
		}
		if xMin < yMax {
			possible |= lessBelow
		}
		if xMax > yMin {
			possible |= greaterAbove
		}
		if xMin <= yMax && yMin <= xMax {
			possible |= equal
		}
	}
	sameSign(max(x.Min, 0), x.Max, max(y.Min, 0), y.Max)
	sameSign(x.Min, min(x.Max, -1), y.Min, min(y.Max, -1))
	if x.Min < 0 && y.Max >= 0 {
		possible |= lessAbove
	}
	if x.Max >= 0 && y.Min < 0 {
		possible |= greaterBelow
	}
	return possible
}

// byShape knows the usual ways to make an index for a length y: y-1, hash & (y-1), and a remainder.
func (b *Builder) byShape(x, y *ir.Value) outcomes {
	isLastIndex := func(v *ir.Value) bool {
		return v.Op == ir.Add && v.Args[0] == y && v.Args[1].Op == ir.Const && v.Args[1].Aux < 0 && b.TypeOf(y).Min+v.Args[1].Aux >= 0 && b.TypeOf(y).Min > 0
	}
	switch {
	case isLastIndex(x),
		x.Op == ir.And && (isLastIndex(x.Args[0]) || isLastIndex(x.Args[1])),
		x.Op == ir.Rem && x.Args[1] == y && b.TypeOf(x.Args[0]).Min >= 0 && b.TypeOf(y).Min >= 0:
		return lessBelow
	}
	return anyOutcome
}

func (b *Builder) distinctObjects(x, y *ir.Value) bool {
	existedBefore := func(v *ir.Value) bool { return v.Op == ir.Param || v.Op.IsConstant() || v.IsAllocation() }
	if x.Op.IsConstant() && y.Op.IsConstant() || x.IsAllocation() && existedBefore(y) || y.IsAllocation() && existedBefore(x) {
		return true
	}
	tx, ty := b.TypeOf(x), b.TypeOf(y)
	return x.IsNull() && ty.NonNull || y.IsNull() && tx.NonNull || (tx.NonNull || ty.NonNull) && disjoint(tx, ty)
}

// isInstance reports whether every object of a type is an instance of class.
func isInstance(t ir.Type, class meta.ClassID) bool {
	return t.IsSubtypeOf(class) || isObjectClass(class)
}

func isObjectClass(class meta.ClassID) bool {
	c := class.Get()
	return c.Display[0] == class && c.Flags&(meta.Primitive|meta.Interface) == 0
}

// disjoint reports whether no object has both types.
func disjoint(x, y ir.Type) bool {
	if x.Class == 0 || y.Class == 0 {
		return false
	}
	down, up := x.IsSubtypeOf(y.Class), y.IsSubtypeOf(x.Class)
	isPlain := func(c *meta.Class) bool { return c.Flags&meta.Interface == 0 && c.Shape != meta.ObjectArray }
	return x.Exact && !down || y.Exact && !up || !down && !up && isPlain(x.Class.Get()) && isPlain(y.Class.Get())
}

// classType returns the type of the instances of a class value.
func (b *Builder) classType(class *ir.Value) ir.Type {
	if object := objectOf(class); object != nil {
		return b.TypeOf(object)
	}
	return ir.Type{Class: class.Class(), Exact: class.Class() != 0}
}

// Assume records that a canonical test holds from here on.
func (b *Builder) Assume(t Test) {
	if b.Block == nil || t.X.Kind.IsFloat() {
		return
	}
	switch object := objectOf(t.X); {
	case t.Cond == ir.Ne && t.Y.IsNull():
		b.Learn(t.X, ir.Type{NonNull: true})
		return
	case t.Cond == ir.Eq && t.X.Kind == ir.Ref && !t.Y.IsNull():
		same := b.TypeOf(t.Y)
		same.NonNull = t.Y.Op.IsConstant() // this test may move ahead of Y's null check, which would then not guard X
		b.Learn(t.X, same)
	case t.Cond == ir.Castable && t.Y.Class() != 0:
		b.Learn(t.X, b.InstancesOf(t.Y.Class()))
	case t.Cond == ir.Subtype && object != nil && t.Y.Class() != 0:
		b.Learn(object, b.InstancesOf(t.Y.Class()))
	case t.Cond == ir.Eq && object != nil:
		b.Learn(object, b.classType(t.Y))
	case t.Cond.IsComparison() && isInteger(t.X.Kind):
		x, y := b.TypeOf(t.X), b.TypeOf(t.Y)
		b.Learn(t.X, narrowed(x, outcomesOf(t.Cond), y))
		b.Learn(t.Y, narrowed(y, outcomesOf(t.Cond).mirrored(), x))
	}
	b.relate(familyOf(t.Cond), t.X, t.Y, outcomesOf(t.Cond))
}

// narrowed returns x's range, given how it compares with a value in y's.
func narrowed(x ir.Type, possible outcomes, y ir.Type) ir.Type {
	possible &= compareRanges(x, y)
	strict := int64(1 - possible&equal)
	if possible&greater == 0 && y.Max > x.Min {
		x.Max = min(x.Max, y.Max-strict)
	}
	if possible&less == 0 && y.Min < x.Max {
		x.Min = max(x.Min, y.Min+strict)
	}
	if y.Min >= 0 && possible&lessAbove == 0 {
		x.Min = max(x.Min, 0)
	}
	return x
}
