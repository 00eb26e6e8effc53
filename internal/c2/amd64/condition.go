package amd64

import (
	"math"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
)

// outcome says how to read a condition from the flags.
type outcome struct {
	cond x.Cond
	// parity marks a floating-point Equal, which also needs NoParity, or its opposite.
	parity bool
}

func (o outcome) not() outcome { return outcome{o.cond.Not(), o.parity} }

// flagSource says that the flags were set by computing a value, if no code has been emitted since.
type flagSource struct {
	value  *ir.Value
	offset int
}

// target is where a jump goes: a block, or else a label.
type target struct {
	block *ir.Block
	label x.Label
}

var integerConds = [...]x.Cond{ir.Eq: x.Equal, ir.Lt: x.Less, ir.Le: x.LessEqual, ir.Below: x.Below, ir.BelowEq: x.BelowEqual}

// compare sets the flags for the comparison that v holds.
func (c *compilation) compare(v *ir.Value) outcome {
	var result outcome
	if v.Args[0].Kind.IsFloat() {
		result = c.compareFloats(v.Cond&^1, v.Args[0], v.Args[1])
	} else {
		result.cond = c.compareIntegers(integerConds[v.Cond&^1], v.Args[0], v.Args[1])
	}
	if v.Cond.IsNegated() {
		return result.not()
	}
	return result
}

func (c *compilation) compareFloats(cond ir.Cond, left, right *ir.Value) outcome {
	if cond == ir.Lt || cond == ir.Le { // only Above and AboveEqual are false for NaN
		left, right = right, left
	}
	if first, second := c.reg(left), c.any(right); c.emitting {
		c.Ucomis(width(left), first, second)
	}
	switch cond {
	case ir.Eq:
		return outcome{x.Equal, true}
	case ir.Lt, ir.Gt:
		return outcome{cond: x.Above}
	}
	return outcome{cond: x.AboveEqual}
}

func (c *compilation) compareIntegers(cond x.Cond, left, right *ir.Value) x.Cond {
	if left.Op == ir.And && c.values[left.ID].folded {
		if c.testBits(left); !right.IsConst(0) { // the mask's one bit is set
			return cond.Not()
		}
		return cond
	}
	if isImmediate(left) || c.values[left.ID].folded && !isImmediate(right) {
		left, right, cond = right, left, cond.Swapped()
	}
	w := width(left)
	if !isImmediate(right) {
		if first, second := c.reg(left), c.any(right); c.emitting {
			c.Cmp(w, first, second)
		}
		return cond
	}
	if c.values[left.ID].folded {
		w = accessWidth(left)
	}
	switch first := c.any(left); {
	case !c.emitting:
	case right.IsConst(0) && c.flags == (flagSource{left, c.Offset()}) && (cond == x.Equal || left.Op != ir.Add && left.Op != ir.Sub):
	case right.IsConst(0) && first.IsReg():
		c.Test(w, first, first)
	default:
		c.Cmp(w, first, c.constant(right))
	}
	return cond
}

func (c *compilation) testBits(and *ir.Value) {
	left, right := c.ordered(and)
	if c.values[right.ID].folded {
		left, right = right, left
	}
	w := width(and)
	if isSmall(right) && uint64(right.Aux) <= math.MaxUint8 {
		w = x.W8
	}
	if first, second := c.any(left), c.regOrImm(right, early); c.emitting {
		c.Test(w, first, second)
	}
}

func (c *compilation) jumpOn(o outcome, to target) {
	switch {
	case !c.emitting:
	case !o.parity:
		c.jumpIf(o.cond, to)
	case o.cond == x.NotEqual:
		c.jumpIf(x.NotEqual, to)
		c.jumpIf(x.Parity, to)
	default:
		unordered := c.NewLabel()
		c.JccShort(x.Parity, unordered)
		c.jumpIf(x.Equal, to)
		c.Bind(unordered)
	}
}

// jumpWhen jumps if the condition that v holds has the given truth, and falls through if not.
func (c *compilation) jumpWhen(v *ir.Value, truth bool, to target) {
	base, left, right := v.Cond&^1, v.Args[0], v.Args[1]
	var flags outcome
	switch {
	case base.IsComparison():
		flags = c.compare(v)
	case base >= ir.AddFits:
		flags.cond = c.overflow(base, left, right)
	case base == ir.Subtype && right.Class() != 0 && right.Class().Get().DisplayOffset != 0:
		if class := c.reg(left); c.emitting {
			c.Cmp(x.W32, x.At(class, int32(right.Class().Get().DisplayOffset)), c.constant(right))
		}
		flags.cond = x.Equal
	default:
		c.jumpOnCheck(v, truth != v.Cond.IsNegated(), to)
		return
	}
	if !base.IsComparison() && v.Cond.IsNegated() {
		truth = !truth
	}
	if !truth {
		flags = flags.not()
	}
	c.jumpOn(flags, to)
}

func (c *compilation) overflow(cond ir.Cond, left, right *ir.Value) x.Cond {
	first, second, tmp, w := c.source(left, early), c.source(right, early), c.temp(), width(left)
	if !c.emitting {
		return x.NoOverflow
	}
	c.Mov(w, tmp, first)
	switch cond {
	case ir.AddFits:
		c.Add(w, tmp, second)
	case ir.SubFits:
		c.Sub(w, tmp, second)
	default:
		c.Imul(w, tmp, second)
	}
	return x.NoOverflow
}

// jumpOnCheck is jumpWhen for the conditions whose code falls through if they hold.
func (c *compilation) jumpOnCheck(v *ir.Value, ifPassed bool, to target) {
	if !c.emitting {
		c.check(v, 0)
		return
	}
	if !ifPassed {
		c.check(v, c.labelOf(to))
		return
	}
	failed := c.NewLabel()
	c.check(v, failed)
	c.Jmp(c.labelOf(to))
	c.Bind(failed)
}

func (c *compilation) check(v *ir.Value, fail x.Label) {
	left, right := v.Args[0], v.Args[1]
	switch v.Cond &^ 1 {
	case ir.Initialised:
		if class := c.regOrImm(left, early); c.emitting {
			c.CheckInitialised(class, fail)
		}
	case ir.Storable:
		if array, value, t1, t2, t3 := c.reg(left), c.reg(right), c.temp(), c.temp(), c.temp(); c.emitting {
			c.CheckArrayStore(array, value, t1, t2, t3, fail)
		}
	case ir.Subtype:
		if class, super, tmp := c.reg(left), c.regOrImm(right, early), c.temp(); c.emitting {
			c.checkSubtype(class, right, super, tmp, fail)
		}
	default:
		object, super, class, tmp := c.reg(left), c.regOrImm(right, early), c.temp(), x.NoReg
		if right.Class() == 0 || right.Class().Get().DisplayOffset == 0 {
			tmp = c.temp()
		}
		if !c.emitting {
			return
		}
		null := c.NewLabel()
		if !left.Type.NonNull {
			c.Test(x.W32, object, object)
			c.JccShort(x.Zero, null)
		}
		c.Mov(x.W32, class, macro.ClassOf(object))
		c.checkSubtype(class, right, super, tmp, fail)
		c.Bind(null)
	}
}

func (c *compilation) checkSubtype(class x.Reg, superValue *ir.Value, super x.Operand, tmp x.Reg, fail x.Label) {
	if known := superValue.Class(); known != 0 {
		c.CheckSubtypeOf(class, known, tmp, fail)
	} else {
		c.CheckSubtype(class, super, tmp, fail)
	}
}

func (c *compilation) guard(v *ir.Value) {
	c.jumpWhen(v, false, target{label: c.trapLabel(v.State, v.Reason)})
}

func (c *compilation) conditionalMove(v *ir.Value) {
	flags, yes, no, w := c.compare(v), v.Args[2], v.Args[3], width(v)
	if flags.parity && flags.cond == x.NotEqual || !flags.parity && yes.IsConst(0) {
		flags, yes, no = flags.not(), no, yes
	}
	if !flags.parity && yes.IsConst(1) && no.IsConst(0) {
		if dst := c.def(v); c.emitting {
			c.SetBool(flags.cond, dst)
		}
		return
	}
	when := early
	if flags.parity {
		when = regalloc.Late
	}
	first, second, dst := c.any(yes), c.anyAt(no, when), c.def(v)
	if !c.emitting {
		return
	}
	if dst == second {
		flags, first, second = flags.not(), second, first
	}
	c.copy(w, dst, first)
	c.Cmov(flags.cond.Not(), w, dst, second)
	if flags.parity {
		c.Cmov(x.Parity, w, dst, second)
	}
}
