package amd64

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// early and late say whether an operand may share its register with the result.
const (
	early regalloc.Role = 0
	late                = regalloc.Late
)

func width(v *ir.Value) x.Width {
	if v == nil || v.Kind.IsWide() {
		return x.W64
	}
	return x.W32
}

func fits32(n int64) bool { return n == int64(int32(n)) }

// isImmediate reports whether v can be the immediate of an integer instruction.
func isImmediate(v *ir.Value) bool {
	return v.Op == ir.ConstClass || v.Op == ir.ConstMethod || v.Op == ir.ConstStatic || isSmall(v)
}

// isSmall reports whether v is a plain number of 32 bits.
func isSmall(v *ir.Value) bool { return v.Op == ir.Const && !v.Kind.IsFloat() && fits32(v.Aux) }

func (c *compilation) newValue(origin *ir.Value, info regalloc.ValueInfo) regalloc.Value {
	c.origins = append(c.origins, origin)
	return c.lir.NewValue(info)
}

func (c *compilation) valueOf(v *ir.Value) regalloc.Value {
	info := &c.values[v.ID]
	if info.value == 0 {
		class := regalloc.General
		if v.Kind.IsFloat() {
			class = regalloc.Float
		}
		info.value = c.newValue(v, regalloc.ValueInfo{Class: class, Ref: v.Kind == ir.Ref, Constant: v.Op.IsConstant()})
	}
	return info.value
}

// operand declares the next operand, or returns its place. wish is a register or x.NoReg.
func (c *compilation) operand(v regalloc.Value, role regalloc.Role, wish x.Reg) regalloc.Loc {
	if c.emitting {
		loc := c.operands[0].Loc
		c.operands = c.operands[1:]
		return loc
	}
	fixed := regalloc.NoLoc
	if wish != x.NoReg {
		fixed = regalloc.Loc(wish)
	}
	c.lir.AddOperand(v, role, fixed)
	return 0
}

// place is a register or a frame slot.
func place(l regalloc.Loc) x.Operand {
	if l.IsReg() {
		return x.Reg(l)
	}
	return x.At(x.RSP, int32(l.Slot())*abi.SlotBytes)
}

func (c *compilation) flag(flags regalloc.Flags) {
	if !c.emitting {
		c.lir.Insts[c.current].Flags |= flags
	}
}

func (c *compilation) clobber(regs regalloc.RegSet) { c.lir.Insts[c.current].Clobbers |= regs }

func (c *compilation) regAt(v *ir.Value, when regalloc.Role) x.Reg {
	return x.Reg(c.operand(c.valueOf(v), regalloc.Reg|when, x.NoReg))
}

func (c *compilation) reg(v *ir.Value) x.Reg { return c.regAt(v, early) }

func (c *compilation) def(v *ir.Value) x.Reg { return c.defIn(v, x.NoReg) }

func (c *compilation) defIn(v *ir.Value, r x.Reg) x.Reg {
	if r != x.NoReg {
		c.clobber(1 << r)
	}
	return x.Reg(c.operand(c.valueOf(v), regalloc.Def, r))
}

func (c *compilation) temp() x.Reg { return x.Reg(c.operand(0, regalloc.Temp, x.NoReg)) }

// regOrImm gives an immediate if v can be one.
func (c *compilation) regOrImm(v *ir.Value, when regalloc.Role) x.Operand {
	if isImmediate(v) {
		return c.constant(v)
	}
	return c.regAt(v, when)
}

func (c *compilation) any(v *ir.Value) x.Operand { return c.anyAt(v, early) }

// anyAt gives a register or memory.
func (c *compilation) anyAt(v *ir.Value, when regalloc.Role) x.Operand {
	switch {
	case c.values[v.ID].folded:
		return c.address(v, when)
	case v.Op == ir.ConstObject || v.Op == ir.Const && v.Kind.IsFloat():
		return c.constant(v)
	case v.Op.IsConstant():
		return c.regAt(v, when)
	}
	return place(c.operand(c.valueOf(v), regalloc.Any|when, x.NoReg))
}

// source gives a register, memory or an immediate.
func (c *compilation) source(v *ir.Value, when regalloc.Role) x.Operand {
	if isImmediate(v) {
		return c.constant(v)
	}
	return c.anyAt(v, when)
}

// argument declares a value that is only to be moved somewhere, preferably from wish.
func (c *compilation) argument(v *ir.Value, wish x.Reg) regalloc.Move {
	value := c.valueOf(v)
	return regalloc.Move{Value: value, From: c.operand(value, regalloc.Arg, wish), To: regalloc.Loc(wish)}
}

// constant gives an immediate, or the memory that holds an object or a floating-point number.
func (c *compilation) constant(v *ir.Value) x.Operand {
	if !c.emitting {
		return x.Imm(int32(v.Aux))
	}
	switch {
	case v.Op == ir.ConstClass:
		return c.Class(meta.ClassID(v.Aux))
	case v.Op == ir.ConstMethod:
		return c.Method(meta.MethodID(v.Aux))
	case v.Op == ir.ConstStatic:
		return c.Address(code.RelocStatic, uint32(v.Aux))
	case v.Op == ir.ConstObject:
		return c.Memory(code.RelocRoot, uint32(v.Aux))
	case v.Kind.IsFloat():
		info := &c.values[v.ID]
		if info.label == 0 {
			info.label, c.pool = c.NewLabel(), append(c.pool, v)
		}
		return x.AtLabel(info.label)
	}
	return x.Imm(int32(v.Aux))
}

// copy moves unless there is nothing to move. It keeps the flags.
func (c *compilation) copy(w x.Width, dst, src x.Operand) {
	if dst != src {
		c.Move(w, dst, src)
	}
}

// moveTo copies a value from wherever it is to a register or memory. It may change the flags.
func (c *compilation) moveTo(dst x.Operand, move regalloc.Move) {
	v := c.origins[move.Value]
	w := width(v)
	var src x.Operand
	switch {
	case move.From != regalloc.Home:
		src = place(move.From)
	case v.IsConst(0) && dst.IsReg():
		c.Clear(dst)
		return
	case v.Op != ir.Const || dst.IsVector():
		src = c.constant(v)
	case w == x.W32 || fits32(v.Aux):
		src = x.Imm(int32(v.Aux))
	case dst.IsReg():
		c.MovConst(dst, v.Aux)
		return
	default:
		c.Mov(x.W32, dst, x.Imm(int32(v.Aux)))
		c.Mov(x.W32, dst.Plus(4), x.Imm(int32(v.Aux>>32)))
		return
	}
	if dst.IsMem() && src.IsMem() {
		c.Fmov(w, scratch, src)
		src = scratch
	}
	c.copy(w, dst, src)
}

func (c *compilation) makeMoves(moves []regalloc.Move) {
	for _, move := range moves {
		if move.Swap {
			c.Xchg(x.W64, place(move.To), place(move.From))
		} else {
			c.moveTo(place(move.To), move)
		}
	}
}
