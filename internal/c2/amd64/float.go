package amd64

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
)

var (
	floatOps = [...]x.FloatOp{
		ir.Add: x.FADD, ir.Sub: x.FSUB, ir.Mul: x.FMUL, ir.Div: x.FDIV, ir.Min: x.FMIN, ir.Max: x.FMAX,
	}
	roundings = [...]x.Rounding{ir.Floor: x.RoundDown, ir.Ceil: x.RoundUp, ir.Rint: x.RoundEven}
)

func (c *compilation) floatArithmetic(v *ir.Value) {
	w := width(v)
	c.flag(regalloc.TwoAddress)
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		left, right := c.ordered(v)
		if first, second, dst := c.reg(left), c.any(right), c.def(v); c.emitting {
			c.Float(floatOps[v.Op], w, dst, first, second)
		}
	case ir.Rem:
		c.floatRemainder(v)
	case ir.Min, ir.Max:
		if first, second, dst := c.reg(v.Args[0]), c.reg(v.Args[1]), c.def(v); c.emitting {
			c.FloatMinMax(floatOps[v.Op], w, dst, first, second)
		}
	case ir.Fma:
		if sum, first, second, dst := c.any(v.Args[2]), c.regAt(v.Args[0], late), c.anyAt(v.Args[1], late), c.def(v); c.emitting {
			c.copy(w, dst, sum)
			c.Fma(w, dst, first, second)
		}
	default:
		switch src, dst := c.reg(v.Args[0]), c.def(v); {
		case !c.emitting:
		case v.Op == ir.Neg:
			c.FloatNegate(w, dst, src, scratch)
		case v.Op == ir.Abs:
			c.FloatAbs(w, dst, src, scratch)
		case v.Op == ir.Sqrt:
			c.Float(x.FSQRT, w, dst, src, src)
		default:
			c.Round(roundings[v.Op], w, dst, src)
		}
	}
}

// floatRemainder tries a - trunc(a/b)*b with one rounding. That is exact if it has the sign of a and is nearer zero than b.
func (c *compilation) floatRemainder(v *ir.Value) {
	a, b, got, wanted, dst, w := c.regAt(v.Args[0], late), c.regAt(v.Args[1], late), c.temp(), c.temp(), c.def(v), width(v)
	if !c.emitting {
		return
	}
	done := c.NewLabel()
	slow := c.OutOfLine(func() {
		c.FloatRemainder(w, dst, a, b)
		c.Jmp(done)
	})
	wrongSign := c.OutOfLine(func() { // a negative multiple of b leaves 0, where Java has -0
		c.Test(w, got, got)
		c.Jcc(x.NotZero, slow)
		c.FloatNegate(w, dst, dst, scratch)
		c.Jmp(done)
	})
	c.Float(x.FDIV, w, scratch, a, b)
	c.Round(x.RoundToZero, w, scratch, scratch)
	c.FloatNegate(w, scratch, scratch, dst)
	c.copy(w, dst, a)
	c.Fma(w, dst, scratch, b)
	c.Fmov(w, got, dst)
	c.Fmov(w, wanted, a)
	c.Xor(w, wanted, got)
	c.Jcc(x.Sign, wrongSign)
	c.Fmov(w, wanted, b)
	c.Add(w, got, got)
	c.Add(w, wanted, wanted)
	c.Cmp(w, got, wanted)
	c.Jcc(x.AboveEqual, slow)
	c.Bind(done)
}

func (c *compilation) threeWay(v *ir.Value) {
	switch left, right, dst, w := c.reg(v.Args[0]), c.reg(v.Args[1]), c.def(v), width(v.Args[0]); {
	case !c.emitting:
	case v.Args[0].Kind.IsFloat():
		c.FloatCompare(w, dst, left, right, int(v.Aux))
	default:
		c.Compare(w, dst, left, right)
	}
}

func (c *compilation) convertHalf(v *ir.Value) {
	switch src, dst := c.reg(v.Args[0]), c.def(v); {
	case !c.emitting:
	case v.Op == ir.ToHalf:
		c.FloatToHalf(dst, src, scratch)
	default:
		c.HalfToFloat(dst, src)
	}
}
