package amd64

import (
	"math"
	"math/bits"

	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
)

func (c *compilation) divide(v *ir.Value) {
	divisor, w := v.Args[1], width(v)
	signed := v.Op == ir.Div || v.Op == ir.Rem
	if d := max(divisor.Aux, -divisor.Aux); signed && divisor.Op == ir.Const && d > 1 && (w == x.W64 || d <= math.MaxInt32) {
		c.divideByConstant(v, d)
		return
	}
	result := x.RAX
	if v.Op == ir.Rem || v.Op == ir.UnsignedRem {
		result = x.RDX
	}
	c.clobber(1<<x.RAX | 1<<x.RDX)
	left, right := c.argument(v.Args[0], x.NoReg), c.any(divisor)
	if c.defIn(v, result); !c.emitting {
		return
	}
	c.moveTo(x.RAX, left)
	switch {
	case !signed || v.Args[0].Type.Min >= 0 && divisor.Type.Min >= 0:
		c.Clear(x.RDX)
		c.Div(w, right)
	default:
		c.Divide(w, right)
	}
}

// divideByConstant divides by d or -d with shifts or a multiplication, after Granlund and Montgomery,
// "Division by invariant integers using multiplication".
func (c *compilation) divideByConstant(v *ir.Value, d int64) {
	w, negative := width(v), v.Args[0].Type.Min < 0
	n := c.regAt(v.Args[0], late)
	var q, tmp x.Reg
	if w == x.W64 && !ir.IsPowerOfTwo(d) {
		c.clobber(1 << x.RAX)
		q, tmp = c.defIn(v, x.RDX), x.RAX
	} else {
		q, tmp = c.def(v), c.temp()
	}
	if !c.emitting {
		return
	}
	size, ceiling := int(w)*8, bits.Len64(uint64(d-1))
	switch {
	case ir.IsPowerOfTwo(d):
		c.Mov(w, q, n)
		if negative { // add d-1 to a negative dividend, so as to round towards zero
			if d > 2 {
				c.Sar(w, q, size-1)
			}
			c.Shr(w, q, size-ceiling)
			c.Add(w, q, n)
		}
		if v.Op == ir.Rem && fits32(-d) {
			c.And(w, q, x.Imm(int32(-d)))
			c.Neg(w, q)
			c.Add(w, q, n)
			return
		}
		c.Sar(w, q, ceiling)
	case w == x.W32:
		c.Movsx(x.W64, w, q, n)
		c.MovConst(tmp, 1<<(31+ceiling)/d+1)
		c.Imul(x.W64, q, tmp)
		c.Sar(x.W64, q, 31+ceiling)
	default:
		magic, _ := bits.Div64(1<<(ceiling-1), 0, uint64(d))
		c.MovConst(tmp, int64(magic+1))
		c.ImulWide(w, n)
		c.Add(w, q, n)
		c.Sar(w, q, ceiling-1)
	}
	if negative && !ir.IsPowerOfTwo(d) {
		c.Mov(w, tmp, n)
		c.Sar(w, tmp, size-1)
		c.Sub(w, q, tmp)
	}
	switch {
	case v.Op == ir.Div && v.Args[1].Aux < 0:
		c.Neg(w, q)
	case v.Op == ir.Div:
	case fits32(-d):
		c.ImulImm(w, q, q, int32(-d))
		c.Add(w, q, n)
	default:
		c.MovConst(tmp, -d)
		c.Imul(w, q, tmp)
		c.Add(w, q, n)
	}
}
