package fold

import (
	"math/bits"

	"dewar/internal/bytecode"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/semantics"
)

// simplify returns a simpler value for a pure one, or nil. It may also put v's operands in their usual order.
// Each rule makes the expression smaller or moves a constant outwards, so the rules end.
func (b *Builder) simplify(v *ir.Value) *ir.Value {
	if v.Op == ir.Select {
		return b.simplifySelect(v)
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if result := b.Evaluate(v, x, y); result != nil {
		return result
	}
	if v.Op.Has(ir.Commutes) && y.Op != ir.Const && (x.Op == ir.Const || x.ID > y.ID) {
		x, y = y, x
		v.Args[0], v.Args[1] = x, y
	}
	switch {
	case len(v.Args) == 1:
		return b.simplifyUnary(v, x)
	case v.Op == ir.Div && x.Kind.IsFloat() && y.Op == ir.Const:
		return b.multiplyByReciprocal(x, y)
	case !isInteger(x.Kind):
		return nil
	case y.Op == ir.Const:
		return b.simplifyWithConst(v.Op, x, y.Aux)
	}
	return b.simplifyBinary(v.Op, x, y)
}

// intOpcodes are followed by their long, float and double forms, as far as there are any.
var intOpcodes = [ir.OpCount]bytecode.Op{
	ir.Add: bytecode.Iadd, ir.Sub: bytecode.Isub, ir.Mul: bytecode.Imul, ir.Div: bytecode.Idiv, ir.Rem: bytecode.Irem,
	ir.Neg: bytecode.Ineg, ir.Shl: bytecode.Ishl, ir.Shr: bytecode.Ishr, ir.Ushr: bytecode.Iushr,
	ir.And: bytecode.Iand, ir.Or: bytecode.Ior, ir.Xor: bytecode.Ixor,
}

// Arithmetic adds the operation of an arithmetic, conversion or comparison opcode.
func (b *Builder) Arithmetic(op bytecode.Op, args ...*ir.Value) *ir.Value {
	result := classfile.Kind(op.Info().Pushes[0])
	v := b.F.NewValue(ir.Convert, ir.KindOf(result), args...)
	switch {
	case op >= bytecode.Lcmp:
		if v.Op = ir.Compare; op != bytecode.Lcmp {
			v.Aux = int64(semantics.Unordered(op))
		}
	case op >= bytecode.I2b:
		v.Op, v.Aux = ir.Narrow, int64("BCS"[op-bytecode.I2b])
	case op < bytecode.I2l:
		for v.Op = ir.Add; intOpcodes[v.Op]+bytecode.Op(v.Kind-ir.Int) != op; {
			v.Op++
		}
	}
	return b.Add(v)
}

// Narrow truncates an Int to a descriptor letter and extends it again. It leaves other kinds alone.
func (b *Builder) Narrow(letter classfile.Kind, x *ir.Value) *ir.Value {
	switch letter {
	case classfile.Boolean:
		return b.WithConst(ir.And, x, 0xff)
	case classfile.Byte, classfile.Char, classfile.Short:
		v := b.F.NewValue(ir.Narrow, ir.Int, x)
		v.Aux = int64(letter)
		return b.Add(v)
	}
	return x
}

// Evaluate returns the constant that a pure value would be if x were its first operand and y its last, or nil.
func (b *Builder) Evaluate(v, x, y *ir.Value) *ir.Value {
	if x.Op == ir.Const && y.Op == ir.Const {
		if result, ok := evaluate(v, x.Aux, y.Aux); ok {
			return b.F.Const(v.Kind, result)
		}
	}
	return nil
}

func evaluate(v *ir.Value, x, y int64) (result int64, ok bool) {
	from := v.Args[0].Kind
	unused := 64 - width(from)
	switch op := intOpcodes[v.Op]; v.Op {
	case ir.Convert:
		op = bytecode.I2l + bytecode.Op(3*(from-ir.Int)+v.Kind-ir.Int)
		if v.Kind > from {
			op--
		}
		return semantics.Fold(op, x, 0)
	case ir.Narrow:
		return semantics.Fold([...]bytecode.Op{'B': bytecode.I2b, 'C': bytecode.I2c, 'S': bytecode.I2s}[v.Aux], x, 0)
	case ir.Compare:
		op = [...]bytecode.Op{ir.Int: bytecode.Lcmp, ir.Long: bytecode.Lcmp, ir.Float: bytecode.Fcmpl, ir.Double: bytecode.Dcmpl}[from]
		return semantics.Fold(op+bytecode.Op(max(v.Aux, 0)), x, y)
	case ir.Reinterpret:
		return x, true
	case ir.BitCount:
		return int64(bits.OnesCount64(uint64(x) << unused)), true
	case ir.LeadingZeros:
		return min(int64(bits.LeadingZeros64(uint64(x)<<unused)), width(from)), true
	case ir.TrailingZeros:
		return min(int64(bits.TrailingZeros64(uint64(x))), width(from)), true
	default:
		if op == 0 {
			return 0, false
		}
		return semantics.Fold(op+bytecode.Op(from-ir.Int), x, y)
	}
}

func (b *Builder) simplifyUnary(v, x *ir.Value) *ir.Value {
	undoes := x.Op == v.Op && x.Args[0].Kind == v.Kind
	switch {
	case undoes && (v.Op == ir.Neg || v.Op == ir.Reinterpret || v.Op == ir.ReverseBytes),
		undoes && v.Op == ir.Convert && v.Kind == ir.Int && x.Kind == ir.Long,
		undoes && v.Op == ir.Convert && v.Kind == ir.Long && x.Kind == ir.Int && b.TypeOf(x.Args[0]).Within(ir.AnyOf(ir.Int)):
		return x.Args[0]
	case v.Op == ir.Narrow && b.TypeOf(x).Within(ir.RangeOf(classfile.Kind(v.Aux))):
		return x
	}
	return nil
}

// multiplyByReciprocal returns nil unless the divisor is a power of two whose reciprocal is a normal number too.
func (b *Builder) multiplyByReciprocal(x, divisor *ir.Value) *ir.Value {
	fractionBits, bias := 52, int64(1023)
	if x.Kind == ir.Float {
		fractionBits, bias = 23, 127
	}
	exponent := divisor.Aux >> fractionBits // beyond the range if the sign is set
	if exponent<<fractionBits != divisor.Aux || exponent <= 0 || exponent >= 2*bias {
		return nil
	}
	return b.WithConst(ir.Mul, x, (2*bias-exponent)<<fractionBits)
}

// missesMask reports whether a value is a multiple of a power of two that is above the mask.
func missesMask(v *ir.Value, mask int64) bool {
	return v.HasConst(ir.Shl) && mask >= 0 && mask>>(v.Args[1].Aux&(width(v.Kind)-1)) == 0
}

func (b *Builder) simplifyWithConst(op ir.Op, x *ir.Value, c int64) *ir.Value {
	isShift := op >= ir.Shl && op <= ir.RotateLeft
	if isShift && c != c&(width(x.Kind)-1) {
		return b.WithConst(op, x, c&(width(x.Kind)-1))
	}
	isPowerOfTwo, log := ir.IsPowerOfTwo(c), int64(bits.TrailingZeros64(uint64(c)))
	switch {
	case c == 0 && (op == ir.Add || op == ir.Or || op == ir.Xor || isShift), c == -1 && op == ir.And:
		return x
	case op == ir.Sub:
		return b.WithConst(ir.Add, x, -c)
	case op == ir.And && c&(c+1) == 0 && b.TypeOf(x).Within(ir.Type{Max: c}):
		return x
	case op == ir.And && x.Op == ir.Add && missesMask(x.Args[1], c): // as in a test of alignment
		return b.WithConst(op, x.Args[0], c)
	case op == ir.And && x.Op == ir.Add && missesMask(x.Args[0], c):
		return b.WithConst(op, x.Args[1], c)
	case op == ir.And && missesMask(x, c):
		return b.F.Const(x.Kind, 0)
	case op.Has(ir.Commutes) && intOpcodes[op] != 0 && x.HasConst(op):
		return b.Binary(op, x.Args[0], b.WithConst(op, x.Args[1], c))
	case op == ir.Mul && isPowerOfTwo:
		return b.WithConst(ir.Shl, x, log)
	case isPowerOfTwo && (op == ir.UnsignedDiv || op == ir.Div && (c == 1 || b.TypeOf(x).Min >= 0)):
		return b.WithConst(ir.Ushr, x, log)
	case isPowerOfTwo && (op == ir.UnsignedRem || op == ir.Rem && b.TypeOf(x).Min >= 0):
		return b.WithConst(ir.And, x, c-1)
	case c == -1 && (op == ir.Mul || op == ir.Div):
		return b.Emit(ir.Neg, x.Kind, x)
	case isShift && x.HasConst(op) && c+x.Args[1].Aux < width(x.Kind):
		return b.WithConst(op, x.Args[0], c+x.Args[1].Aux)
	}
	return nil
}

func (b *Builder) simplifyBinary(op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case x == y && (op == ir.Sub || op == ir.Xor):
		return b.F.Const(x.Kind, 0)
	case x == y && (op == ir.And || op == ir.Or), x.IsConst(0) && op >= ir.Shl && op <= ir.RotateLeft:
		return x
	case op == ir.Sub && x.IsConst(0):
		return b.Emit(ir.Neg, y.Kind, y)
	case op == ir.Sub && x.Op == ir.Add && x.Args[0] == y:
		return x.Args[1]
	case op == ir.Sub && x.Op == ir.Add && x.Args[1] == y, op == ir.Add && x.Op == ir.Sub && x.Args[1] == y:
		return x.Args[0]
	case op == ir.Add && y.Op == ir.Sub && y.Args[1] == x:
		return y.Args[0]
	case op == ir.Or && x.Op == ir.Ushr && y.Op == ir.Shl:
		return b.simplifyBinary(op, y, x)
	case op == ir.Or && x.Op == ir.Shl && y.Op == ir.Ushr && x.Args[0] == y.Args[0] && complementary(x.Args[1], y.Args[1], width(x.Kind)):
		return b.Binary(ir.RotateLeft, x.Args[0], x.Args[1])
	}
	return nil
}

// complementary reports whether two shift counts add up to a multiple of the width.
func complementary(x, y *ir.Value, width int64) bool {
	negates := func(v, of *ir.Value) bool {
		return v.Op == ir.Neg && v.Args[0] == of || v.Op == ir.Sub && v.Args[0].IsConst(width) && v.Args[1] == of
	}
	return x.Op == ir.Const && y.IsConst(width-x.Aux) || negates(x, y) || negates(y, x)
}

func (b *Builder) simplifySelect(v *ir.Value) *ir.Value {
	t, yes, no := b.Canonical(TestOf(v)), v.Args[2], v.Args[3]
	t.Into(v)
	switch verdict := b.Decide(t); {
	case verdict == Always || yes == no:
		return yes
	case verdict == Never:
		return no
	case t.X.Kind == ir.Int && v.Kind == ir.Int && t.Y.IsConst(0) && b.TypeOf(t.X).Within(ir.Type{Max: 1}) &&
		(t.Cond == ir.Ne && yes.IsConst(1) && no.IsConst(0) || t.Cond == ir.Eq && yes.IsConst(0) && no.IsConst(1)):
		return t.X
	}
	return nil
}
