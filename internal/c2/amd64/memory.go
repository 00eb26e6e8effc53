package amd64

import (
	"slices"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/classfile"
	"dewar/internal/object"
)

// rawAddress is an array's address, which a scaled index needs as the reference takes the one scale.
// It lasts until the next safepoint, or round a loop whose only safepoint is its poll.
type rawAddress struct {
	array *ir.Value
	value regalloc.Value
}

func accessWidth(v *ir.Value) x.Width { return macro.WidthOf(v.Access.Kind) }

// indexOf returns the variable part of an access's index, or nil, and the displacement.
func (c *compilation) indexOf(v *ir.Value) (*ir.Value, int32) {
	index, disp := v.Index(), int64(v.Access.Offset)
	switch {
	case index == nil:
	case isSmall(index) && fits32(disp+index.Aux<<v.Access.Shift):
		return nil, int32(disp + index.Aux<<v.Access.Shift)
	case c.values[index.ID].folded && isSmall(index.Args[1]):
		return index.Args[0], int32(disp + index.Args[1].Aux<<v.Access.Shift)
	}
	return index, int32(disp)
}

func (c *compilation) needsRawAddress(v *ir.Value) bool {
	if !v.Op.IsAccess() || v.Access.Shift == 0 || v.Args[0].Kind != ir.Ref {
		return false
	}
	index, _ := c.indexOf(v)
	return index != nil
}

func (c *compilation) prepareAddress(v *ir.Value) {
	if load := c.values[v.ID].absorbs; load != nil {
		v = load
	}
	if c.needsRawAddress(v) && c.values[v.ID].raw == 0 {
		c.values[v.ID].raw = c.rawAddressOf(v.Args[0])
	}
}

func (c *compilation) rawAddressOf(array *ir.Value) regalloc.Value {
	const remembered = 4 // each costs a register while it lasts
	recent := c.addresses[max(0, len(c.addresses)-remembered):]
	if i := slices.IndexFunc(recent, func(a rawAddress) bool { return a.array == array }); i >= 0 {
		return recent[i].value
	}
	value := c.newValue(nil, regalloc.ValueInfo{Ref: true})
	c.add(inst{v: array, addr: value})
	c.addresses = append(c.addresses, rawAddress{array, value})
	return value
}

// keepAddresses forgets the known addresses unless b continues the block before it.
func (c *compilation) keepAddresses(b *ir.Block) {
	if len(b.Preds) != 1 || b.Preds[0].ID != b.ID-1 {
		c.addresses = c.addresses[:0]
	}
}

// hoistAddresses computes, before a loop that at most polls, the addresses of the arrays that it does not change.
func (c *compilation) hoistAddresses(b *ir.Block) {
	if len(b.Succs) != 1 || !b.Succs[0].IsLoopHeader() || b.Succs[0].ID < b.ID {
		return
	}
	loop := b.Succs[0].Loop
	for _, body := range loop.Blocks {
		if body.Loop != loop || slices.ContainsFunc(body.Values, func(v *ir.Value) bool { return v.Op.Has(ir.Stops) && v.Op != ir.Safepoint }) {
			return
		}
	}
	for _, body := range loop.Blocks {
		for _, v := range body.Values {
			if body.Freq > 2*b.Freq && c.needsRawAddress(v) && !loop.Contains(v.Args[0].Block) {
				c.values[v.ID].raw = c.rawAddressOf(v.Args[0])
			}
		}
	}
}

// shiftAddresses turns the raw addresses that are live at a poll into references, or back.
func (c *compilation) shiftAddresses(inst int32, op x.ShiftOp) {
	for i, v := range c.lir.RefValues(inst) {
		if c.origins[v] == nil {
			c.Shift(op, x.W64, place(c.lir.Refs(inst)[i]), x.Imm(object.RefShift))
		}
	}
}

func (c *compilation) computeAddress(array *ir.Value, addr regalloc.Value) {
	src, dst := c.reg(array), x.Reg(c.operand(addr, regalloc.Def, x.NoReg))
	if c.emitting {
		c.AddressOf(dst, src)
	}
}

// address gives the memory of an access. If the access is a null check, the next instruction must be the one that makes it.
func (c *compilation) address(v *ir.Value, when regalloc.Role) x.Operand {
	base, info := v.Args[0], &c.values[v.ID]
	variable, disp := c.indexOf(v)
	if variable != nil && c.values[variable.ID].folded {
		return x.Indexed(c.regAt(variable.Args[0], when), c.regAt(variable.Args[1], when), 1, disp)
	}
	index, scale := x.NoReg, 1<<v.Access.Shift
	if variable != nil {
		index = c.regAt(variable, when)
	}
	if c.emitting && info.fault != nil {
		c.nullFault(info.fault)
	}
	switch {
	case info.raw != 0:
		return x.Indexed(x.Reg(c.operand(info.raw, regalloc.Reg|when, x.NoReg)), index, scale, disp)
	case base.Op == ir.Thread:
		return x.Indexed(macro.Thread, index, scale, disp)
	case base.IsNull() && variable != nil:
		return x.At(index, disp)
	case base.Kind == ir.Ref:
		return x.Indexed(index, c.regAt(base, when), object.Alignment, disp)
	case variable == nil:
		return x.Deref(c.regOrImm(base, when), disp)
	}
	return x.Indexed(c.regAt(base, when), index, scale, disp)
}

func (c *compilation) load(v *ir.Value) {
	src, dst := c.address(v, early), c.def(v)
	if c.emitting {
		c.Load(v.Access.Kind, dst, src)
	}
}

func needsBarrier(v, stored *ir.Value) bool {
	return stored.Kind == ir.Ref && !stored.IsNull() && !v.Access.NoBarrier && v.Args[0].Op != ir.Thread
}

// barrierTemp is a temporary if storing a value needs a barrier, and x.NoReg if not.
func (c *compilation) barrierTemp(v, stored *ir.Value) x.Reg {
	if needsBarrier(v, stored) {
		return c.temp()
	}
	return x.NoReg
}

func (c *compilation) store(v *ir.Value) {
	base, stored := v.Args[0], v.Args[1]
	var src x.Operand
	if stored.Op == ir.Const && (stored.Kind == ir.Float || stored.IsConst(0)) {
		src = x.Imm(int32(stored.Aux))
	} else {
		src = c.regOrImm(stored, early)
	}
	if base.Op == ir.ConstStatic && v.Index() == nil && needsBarrier(v, stored) {
		if c.emitting {
			c.StoreStaticRef(uint32(base.Aux)+uint32(v.Access.Offset), src)
		}
		return
	}
	dst, tmp := c.address(v, early), c.barrierTemp(v, stored)
	switch {
	case !c.emitting:
	case tmp != x.NoReg:
		c.StoreRef(dst, src, tmp)
	default:
		c.Move(accessWidth(v), dst, src)
	}
}

func (c *compilation) compareAndSwap(v *ir.Value) {
	c.clobber(1 << x.RAX)
	slot, expected, value := c.address(v, early), c.argument(v.Args[1], x.NoReg), c.reg(v.Args[2])
	tmp, dst := c.barrierTemp(v, v.Args[2]), c.def(v)
	if !c.emitting {
		return
	}
	c.moveTo(x.RAX, expected)
	c.Lock().Cmpxchg(accessWidth(v), slot, value)
	kind := v.Access.Kind
	if v.Op == ir.CompareAndSet {
		c.Setcc(x.Equal, x.RAX)
		kind = classfile.Boolean
	}
	if tmp != x.NoReg {
		c.RefWritten(slot, tmp)
	}
	c.Load(kind, dst, x.RAX)
}

func (c *compilation) exchange(v *ir.Value) {
	slot, value, old := c.address(v, early), c.argument(v.Args[1], x.NoReg), c.temp()
	tmp, dst := c.barrierTemp(v, v.Args[1]), c.def(v)
	if !c.emitting {
		return
	}
	c.moveTo(old, value)
	if v.Op == ir.GetAndAdd {
		c.Lock().Xadd(accessWidth(v), slot, old)
	} else {
		c.Xchg(accessWidth(v), slot, old)
	}
	if tmp != x.NoReg {
		c.RefWritten(slot, tmp)
	}
	c.Load(v.Access.Kind, dst, old)
}

func (c *compilation) ordering(v *ir.Value) {
	switch {
	case v.Op == ir.KeepAlive:
		c.operand(c.valueOf(v.Args[0]), regalloc.State, x.NoReg)
	case !c.emitting:
	case v.Op == ir.Fence:
		c.StoreLoadFence()
	case v.Op == ir.SpinWait:
		c.Pause()
	}
}
