package vector

import (
	"math"
	"math/bits"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
)

var laneOps = [ir.OpCount]ir.LaneOp{
	ir.Add: ir.LaneAdd, ir.Sub: ir.LaneSub, ir.Mul: ir.LaneMul, ir.Div: ir.LaneDiv, ir.And: ir.LaneAnd, ir.Or: ir.LaneOr, ir.Xor: ir.LaneXor,
	ir.Shl: ir.LaneShl, ir.Shr: ir.LaneShr, ir.Ushr: ir.LaneUshr, ir.Min: ir.LaneMin, ir.Max: ir.LaneMax,
	ir.Sqrt: ir.LaneSqrt, ir.Floor: ir.LaneFloor, ir.Ceil: ir.LaneCeil, ir.Rint: ir.LaneRint,
}

// signedBytes returns the narrowest lane, of at least some bytes, that holds every value of a type as a signed number.
func signedBytes(typ ir.Type, least uint8) uint8 {
	for least < 8 && !typ.Within(ir.Type{Min: -1 << (8*least - 1), Max: 1<<(8*least-1) - 1}) {
		least *= 2
	}
	return least
}

// unsignedBytes is signedBytes for a type that has no negative value.
func unsignedBytes(typ ir.Type, least uint8) uint8 {
	return signedBytes(ir.Type{Max: typ.Max >> 1}, least)
}

func (t *translator) integer(v *ir.Value, bytes uint8) *node {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
		return t.binary(laneOps[v.Op], t.value(x, bytes), t.value(y, bytes))
	case ir.Neg:
		return t.binary(ir.LaneSub, t.constant(ir.Lane{Bytes: bytes}, 0), t.value(x, bytes))
	case ir.Mul:
		return t.resize(t.multiply(t.value(x, max(bytes, 2)), t.value(y, max(bytes, 2))), bytes, false)
	case ir.Narrow:
		kept := uint8(1) << classfile.SizeShift(classfile.Kind(v.Aux))
		n, dropped := t.value(x, bytes), 8*(int64(bytes)-int64(kept))
		switch {
		case dropped <= 0:
			return n
		case classfile.Kind(v.Aux) == classfile.Char:
			return t.binary(ir.LaneAnd, n, t.constant(n.Lane, math.MaxUint16))
		}
		return t.shift(ir.LaneShr, t.shift(ir.LaneShl, n, dropped), dropped)
	case ir.Shl, ir.Shr, ir.Ushr, ir.RotateLeft:
		if y.Op == ir.Const {
			return t.resize(t.constantShift(v, bytes), bytes, false)
		}
		return t.resize(t.variableShift(v.Op, t.whole(x), t.value(y, laneOf(v.Kind).Bytes)), bytes, false)
	case ir.Div, ir.Rem:
		if y.Op == ir.Const && y.Aux > 1 && v.Kind == ir.Int && (v.Op == ir.Rem || y.Aux&(y.Aux-1) != 0) {
			n := t.quotient(x, y.Aux)
			if v.Op == ir.Rem {
				n = t.binary(ir.LaneSub, t.whole(x), t.multiply(n, t.whole(y)))
			}
			return t.resize(n, bytes, false)
		}
		if v.Op == ir.Div && y.Op == ir.Const && y.Aux > 1 && y.Aux&(y.Aux-1) == 0 { // a negative number is first moved up, to round towards zero
			n := t.value(x, signedBytes(x.Type, signedBytes(y.Type, max(bytes, 2))))
			bias := t.binary(ir.LaneAnd, t.shift(ir.LaneShr, n, 8*int64(n.Lane.Bytes)-1), t.constant(n.Lane, y.Aux-1))
			return t.resize(t.shift(ir.LaneShr, t.binary(ir.LaneAdd, n, bias), int64(bits.TrailingZeros64(uint64(y.Aux)))), bytes, false)
		}
	case ir.ToHalf:
		return t.resize(t.add(ir.Step{Op: ir.LaneToHalf, Lane: ir.Lane{Bytes: 2}}, t.whole(x)), bytes, false)
	case ir.ReverseBytes:
		return t.resize(t.add(ir.Step{Op: ir.LaneReverseBytes, Lane: laneOf(x.Kind)}, t.whole(x)), bytes, false)
	case ir.BitCount:
		if t.countsBits {
			return t.resize(t.add(ir.Step{Op: ir.LaneBitCount, Lane: laneOf(x.Kind)}, t.whole(x)), bytes, false)
		}
	}
	return t.fail(bytes)
}

// quotient divides an Int by multiplying with a reciprocal that is just precise enough for its range.
func (t *translator) quotient(x *ir.Value, divisor int64) *node {
	precision, lane := 31, ir.Lane{Bytes: 8}
	if x.Type.Min >= 0 && x.Type.Max < 1<<15 {
		precision, lane.Bytes = 15, 4
	}
	shift := int64(precision + bits.Len64(uint64(divisor-1)))
	product := t.multiply(t.value(x, lane.Bytes), t.constant(lane, 1<<shift/divisor+1))
	if x.Type.Min >= 0 {
		return t.resize(t.shift(ir.LaneUshr, product, shift), 4, false)
	}
	return t.binary(ir.LaneSub, t.resize(t.shift(ir.LaneShr, product, shift), 4, false), t.shift(ir.LaneShr, t.whole(x), 31))
}

// multiply builds what the processor lacks from what it has.
func (t *translator) multiply(x, y *node) *node {
	switch {
	case x.Lane.Bytes == 1:
		return t.resize(t.binary(ir.LaneMul, t.resize(x, 2, false), t.resize(y, 2, false)), 1, false)
	case x.Lane == ir.Lane{Bytes: 8} && !t.wide:
		crossed := t.binary(ir.LaneAdd,
			t.binary(ir.LaneMulHalves, t.shift(ir.LaneUshr, x, 32), y), t.binary(ir.LaneMulHalves, x, t.shift(ir.LaneUshr, y, 32)))
		return t.binary(ir.LaneAdd, t.binary(ir.LaneMulHalves, x, y), t.shift(ir.LaneShl, crossed, 32))
	}
	return t.binary(ir.LaneMul, x, y)
}

// constantShift returns at least the given low bytes of a shift or a rotation.
func (t *translator) constantShift(v *ir.Value, bytes uint8) *node {
	x, width := v.Args[0], 8*int64(laneOf(v.Kind).Bytes)
	count, least := v.Args[1].Aux&(width-1), max(bytes, 2)
	switch {
	case v.Op == ir.Shl:
		return t.shift(ir.LaneShl, t.value(x, least), count)
	case v.Op == ir.RotateLeft:
		return t.binary(ir.LaneOr, t.shift(ir.LaneShl, t.whole(x), count), t.shift(ir.LaneUshr, t.whole(x), width-count))
	case x.Type.Min >= 0:
		return t.shift(ir.LaneUshr, t.value(x, unsignedBytes(x.Type, least)), count)
	case v.Op == ir.Shr || count+8*int64(bytes) <= width && int64(signedBytes(x.Type, least))*8 < width: // no zero comes down far enough
		return t.shift(ir.LaneShr, t.value(x, signedBytes(x.Type, least)), count)
	}
	return t.shift(ir.LaneUshr, t.whole(x), count)
}

func (t *translator) shift(op ir.LaneOp, x *node, count int64) *node {
	if op == ir.LaneShr && x.Lane.Bytes == 8 && !t.wide {
		return t.extendSign(t.shift(ir.LaneUshr, x, count), t.constant(x.Lane, int64(uint64(1<<63)>>count)))
	}
	return t.add(ir.Step{Op: op, Lane: x.Lane, Aux: count}, x)
}

// extendSign copies upwards the bit of x that sign marks.
func (t *translator) extendSign(x, sign *node) *node {
	return t.binary(ir.LaneSub, t.binary(ir.LaneXor, x, sign), sign)
}

func (t *translator) variableShift(op ir.Op, x, count *node) *node {
	width := 8 * int64(x.Lane.Bytes)
	count = t.binary(ir.LaneAnd, count, t.constant(x.Lane, width-1))
	switch {
	case op == ir.RotateLeft:
		return t.binary(ir.LaneOr, t.binary(ir.LaneShl, x, count), t.binary(ir.LaneUshr, x, t.binary(ir.LaneSub, t.constant(x.Lane, width), count)))
	case op == ir.Shr && width == 64 && !t.wide:
		return t.extendSign(t.binary(ir.LaneUshr, x, count), t.binary(ir.LaneUshr, t.signBit(x.Lane), count))
	}
	return t.binary(laneOps[op], x, count)
}

func (t *translator) signBit(lane ir.Lane) *node { return t.constant(lane, -1<<(8*lane.Bytes-1)) }

func (t *translator) number(lane ir.Lane, f float64) *node {
	if lane.Bytes == 4 {
		return t.constant(lane, ir.BitsOf(ir.Float, f))
	}
	return t.constant(lane, ir.BitsOf(ir.Double, f))
}

func (t *translator) floating(v *ir.Value) *node {
	if v.Op == ir.FromHalf {
		return t.add(ir.Step{Op: ir.LaneFromHalf, Lane: laneOf(ir.Float)}, t.value(v.Args[0], 2))
	}
	x := t.whole(v.Args[0])
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		return t.binary(laneOps[v.Op], x, t.whole(v.Args[1]))
	case ir.Min, ir.Max:
		return t.extreme(v.Op, x, t.whole(v.Args[1]))
	case ir.Neg:
		return t.binary(ir.LaneXor, x, t.signBit(x.Lane))
	case ir.Abs:
		return t.binary(ir.LaneAnd, x, t.constant(x.Lane, ^t.signBit(x.Lane).Aux))
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.Rint:
		return t.add(ir.Step{Op: laneOps[v.Op], Lane: x.Lane}, x)
	case ir.Fma:
		return t.add(ir.Step{Op: ir.LaneFma, Lane: x.Lane}, x, t.whole(v.Args[1]), t.whole(v.Args[2]))
	}
	return t.fail(x.Lane.Bytes)
}

// extreme is Math.min or Math.max.
func (t *translator) extreme(op ir.Op, x, y *node) *node {
	switch {
	case x.Lane.Float:
		// The two orders differ only for zeros of both signs, and for NaN, which is then passed on as it is.
		p, q, join := t.binary(laneOps[op], x, y), t.binary(laneOps[op], y, x), ir.LaneOr
		if op == ir.Max {
			join = ir.LaneAnd
		}
		return t.choose(ir.Eq, x, x, t.choose(ir.Eq, y, y, t.binary(join, p, q), y), x)
	case x.Lane.Bytes < 8 || t.wide:
		return t.binary(laneOps[op], x, y)
	case op == ir.Min:
		return t.choose(ir.Lt, x, y, x, y)
	}
	return t.choose(ir.Lt, x, y, y, x)
}

// extremeOf returns Min or Max for a Select between the two integers that it compares, and otherwise Invalid.
func (t *translator) extremeOf(v *ir.Value) ir.Op {
	if v.Op != ir.Select || v.Kind.IsFloat() || v.Cond < ir.Lt || v.Cond > ir.NotLe {
		return ir.Invalid
	}
	x, y, yes, no := v.Args[0], v.Args[1], v.Args[2], v.Args[3]
	if v.Cond.IsNegated() {
		yes, no = no, yes
	}
	switch {
	case yes == x && no == y:
		return ir.Min
	case yes == y && no == x:
		return ir.Max
	}
	return ir.Invalid
}

func (t *translator) choice(v *ir.Value, bytes uint8) *node {
	if op := t.extremeOf(v); op != ir.Invalid {
		size := signedBytes(v.Args[0].Type, signedBytes(v.Args[1].Type, bytes))
		return t.resize(t.extreme(op, t.value(v.Args[0], size), t.value(v.Args[1], size)), bytes, false)
	}
	return t.chooseBy(v, bytes, func(i int, size uint8) *node { return t.value(v.Args[2+i], size) })
}

// chooseBy chooses by the test of a Select between two arms, in lanes that are wide enough for the test too.
func (t *translator) chooseBy(v *ir.Value, bytes uint8, arm func(i int, size uint8) *node) *node {
	x, y := v.Args[0], v.Args[1]
	size := max(laneOf(x.Kind).Bytes, bytes)
	if !x.Kind.IsFloat() {
		size = signedBytes(x.Type, signedBytes(y.Type, bytes))
	}
	operand := func(v *ir.Value) *node {
		if v.Kind == ir.Float && size == 8 {
			return t.convert(t.whole(v), ir.Lane{Bytes: 8, Float: true})
		}
		return t.value(v, size)
	}
	return t.resize(t.choose(v.Cond, operand(x), operand(y), arm(0, size), arm(1, size)), bytes, false)
}

// choose brings any comparison down to those that a Step has.
func (t *translator) choose(cond ir.Cond, x, y, yes, no *node) *node {
	switch {
	case cond.IsNegated():
		return t.choose(cond.Negate(), x, y, no, yes)
	case cond == ir.Gt || cond == ir.Ge:
		return t.choose(cond.Swap(ir.Float), y, x, yes, no)
	case cond == ir.BelowEq || cond == ir.Le && !x.Lane.Float:
		return t.choose(cond.Swap(ir.Int), y, x, yes, no)
	case cond == ir.Below:
		return t.choose(ir.Lt, t.binary(ir.LaneXor, x, t.signBit(x.Lane)), t.binary(ir.LaneXor, y, t.signBit(x.Lane)), yes, no)
	}
	return t.add(ir.Step{Op: ir.LaneSelect, Lane: yes.Lane, Cond: cond}, x, y, yes, no)
}

func (t *translator) conversion(v *ir.Value, bytes uint8) *node {
	x, to := v.Args[0], laneOf(v.Kind)
	switch {
	case !x.Kind.IsFloat() && !to.Float:
		return t.value(x, bytes)
	case !t.wide && (x.Kind == ir.Long || v.Kind == ir.Long):
		return t.fail(bytes)
	case to.Float:
		return t.convert(t.whole(x), to)
	}
	// NaN gives zero, and a number that is too large gives the greatest integer (JVMS 6.5, d2i).
	n := t.whole(x)
	if n.Lane.Bytes < to.Bytes {
		n = t.convert(n, ir.Lane{Bytes: 8, Float: true})
	}
	n = t.choose(ir.Eq, n, n, n, t.constant(n.Lane, 0))
	greatest := ir.AnyOf(v.Kind).Max
	limit := t.number(n.Lane, float64(greatest))
	if n.Lane.Bytes > to.Bytes {
		return t.resize(t.convert(t.binary(ir.LaneMin, n, limit), to), bytes, false)
	}
	return t.resize(t.choose(ir.Lt, n, limit, t.convert(n, to), t.constant(to, greatest)), bytes, false)
}

func (t *translator) convert(x *node, to ir.Lane) *node {
	return t.add(ir.Step{Op: ir.LaneConvert, Lane: to}, x)
}

// resize truncates or extends integers.
func (t *translator) resize(x *node, bytes uint8, isUnsigned bool) *node {
	switch {
	case x.Lane.Bytes == bytes:
		return x
	case isUnsigned && bytes > x.Lane.Bytes:
		return t.add(ir.Step{Op: ir.LaneZeroExtend, Lane: ir.Lane{Bytes: bytes}}, x)
	}
	return t.convert(x, ir.Lane{Bytes: bytes})
}
