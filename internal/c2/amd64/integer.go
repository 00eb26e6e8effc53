package amd64

import (
	"math/bits"

	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
)

// ordered returns the operands of v, with a constant or a folded one last if v commutes.
func (c *compilation) ordered(v *ir.Value) (left, right *ir.Value) {
	left, right = v.Args[0], v.Args[1]
	if v.Op.Has(ir.Commutes) && (left.Op.IsConstant() || c.values[left.ID].folded ||
		right.Op == ir.Phi && left.Op != ir.Phi) { // a sum that a loop carries should keep its register
		return right, left
	}
	return left, right
}

func (c *compilation) addition(v *ir.Value) {
	left, right := c.ordered(v)
	if right.Op != ir.Shl || !c.values[right.ID].folded {
		c.twoAddress(v)
		return
	}
	c.flag(regalloc.TwoAddress)
	base, index, dst := c.reg(left), c.reg(right.Args[0]), c.def(v)
	if c.emitting {
		c.Lea(width(v), dst, x.Indexed(base, index, 1<<right.Args[1].Aux, 0))
	}
}

// twoAddress makes the operations whose instruction overwrites its first operand.
func (c *compilation) twoAddress(v *ir.Value) {
	left, right := c.ordered(v)
	if _, narrows := narrowing(v); narrows {
		c.convert(v)
		return
	}
	when := early
	if v.Op == ir.Sub || c.values[right.ID].folded {
		when = late
	}
	c.flag(regalloc.TwoAddress)
	var first x.Operand
	if v.Op == ir.Sub && isImmediate(left) {
		first = c.constant(left)
	} else if right.Op.IsConstant() {
		first = c.any(left)
	} else {
		first = c.reg(left)
	}
	second, dst, w := c.source(right, when), c.def(v), width(v)
	if !c.emitting {
		return
	}
	if dst == second {
		first, second = second, first
	}
	switch {
	case v.Op == ir.Add && dst != first && first.IsReg() && second.IsReg():
		c.Lea(w, dst, x.Indexed(first, second, 1, 0))
	case v.Op == ir.Add && dst != first && first.IsReg() && isSmall(right):
		c.Lea(w, dst, x.At(first, second.Value()))
	case v.Op == ir.Mul:
		c.copy(w, dst, first)
		c.Imul(w, dst, second)
	default:
		c.copy(w, dst, first)
		c.ALU([...]x.ALUOp{ir.Add: x.ADD, ir.Sub: x.SUB, ir.And: x.AND, ir.Or: x.OR, ir.Xor: x.XOR}[v.Op], w, dst, second)
		c.flags = flagSource{v, c.Offset()}
	}
}

func log2(n int64) int { return bits.TrailingZeros64(uint64(n)) }

func (c *compilation) multiply(v *ir.Value) {
	left, right := c.ordered(v)
	if !isSmall(right) {
		c.twoAddress(v)
		return
	}
	n, w := right.Aux, width(v)
	if n > 3 && ir.IsPowerOfTwo(n+1) { // two cycles where a multiplication takes three, as in a hash's 31*h
		if src, dst := c.regAt(left, late), c.def(v); c.emitting {
			c.Mov(w, dst, src)
			c.Shl(w, dst, log2(n+1))
			c.Sub(w, dst, src)
		}
		return
	}
	c.flag(regalloc.TwoAddress)
	switch src, dst := c.reg(left), c.def(v); {
	case !c.emitting:
	case n == 2 || n == 3 || n == 5 || n == 9:
		c.Lea(w, dst, x.Indexed(src, src, int(n-1), 0))
	case ir.IsPowerOfTwo(n):
		c.copy(w, dst, src)
		c.Shl(w, dst, log2(n))
	default:
		c.ImulImm(w, dst, src, int32(n))
	}
}

func (c *compilation) multiplyHigh(v *ir.Value) {
	c.clobber(1 << x.RAX)
	left, right := c.argument(v.Args[0], x.NoReg), c.any(v.Args[1])
	if c.defIn(v, x.RDX); !c.emitting {
		return
	}
	c.moveTo(x.RAX, left)
	if v.Op == ir.MulHigh {
		c.ImulWide(x.W64, right)
	} else {
		c.Mul(x.W64, right)
	}
}

func (c *compilation) shift(v *ir.Value) {
	op := [...]x.ShiftOp{ir.Shl: x.SHL, ir.Shr: x.SAR, ir.Ushr: x.SHR, ir.RotateLeft: x.ROL}[v.Op]
	count, w := v.Args[1], width(v)
	c.flag(regalloc.TwoAddress)
	src := c.any(v.Args[0])
	switch {
	case count.Op == ir.Const:
		size := int(w) * 8
		dst, n := c.def(v), int(count.Aux)&(size-1)
		switch {
		case !c.emitting:
		case op == x.ROL || n == 0:
			c.Rorx(w, dst, src, -n&(size-1))
		default:
			c.copy(w, dst, src)
			c.Shift(op, w, dst, x.Imm(int32(n)))
		}
	case op == x.ROL:
		c.clobber(1 << x.RCX)
		if n, dst := c.any(count), c.def(v); c.emitting {
			c.Mov(x.W32, x.RCX, n)
			c.Mov(w, dst, src)
			c.Shift(op, w, dst, x.RCX)
		}
	default:
		if n, dst := c.reg(count), c.def(v); c.emitting {
			c.Shiftx(op, w, dst, src, n)
		}
	}
}

func (c *compilation) inPlace(v *ir.Value) {
	c.flag(regalloc.TwoAddress)
	src, dst := c.any(v.Args[0]), c.def(v)
	if !c.emitting {
		return
	}
	c.copy(width(v), dst, src)
	if v.Op == ir.Neg {
		c.Neg(width(v), dst)
	} else {
		c.Bswap(width(v), dst)
	}
}

func (c *compilation) countBits(v *ir.Value) {
	switch src, dst, w := c.any(v.Args[0]), c.def(v), width(v.Args[0]); {
	case !c.emitting:
	case v.Op == ir.BitCount:
		c.Popcnt(w, dst, src)
	case v.Op == ir.LeadingZeros:
		c.Lzcnt(w, dst, src)
	default:
		c.Tzcnt(w, dst, src)
	}
}

func (c *compilation) gatherBits(v *ir.Value) {
	switch src, mask, dst := c.reg(v.Args[0]), c.any(v.Args[1]), c.def(v); {
	case !c.emitting:
	case v.Op == ir.CompressBits:
		c.Pext(width(v), dst, src, mask)
	default:
		c.Pdep(width(v), dst, src, mask)
	}
}

func (c *compilation) convert(v *ir.Value) {
	arg := v.Args[0]
	to, from := width(v), width(arg)
	if v.Op == ir.Convert && arg.Kind.IsFloat() {
		switch src, dst := c.regAt(arg, early), c.def(v); {
		case !c.emitting:
		case v.Kind.IsFloat():
			c.CvtFloat(from, dst, src)
		default:
			c.FloatToInt(to, from, dst, src)
		}
		return
	}
	c.flag(regalloc.TwoAddress)
	kind, narrows := narrowing(v)
	switch src, dst := c.any(arg), c.def(v); {
	case !c.emitting:
	case narrows:
		c.Load(kind, dst, src)
	case v.Op == ir.Reinterpret:
		c.Move(to, dst, src)
	case v.Kind.IsFloat():
		c.IntToFloat(to, from, dst, src)
	case to == x.W64 && arg.Type.Min < 0:
		c.Movsx(to, from, dst, src)
	default:
		c.Mov(x.W32, dst, src)
	}
}
