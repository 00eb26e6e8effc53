package amd64

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// paramPlace is where a parameter arrives.
func (c *compilation) paramPlace(v *ir.Value) x.Operand {
	if c.f.OSRBCI != code.NoOSR {
		return macro.ThreadArg(int(v.Aux))
	}
	return macro.Arg(int(v.Aux))
}

// receiveArguments defines at once all the parameters that arrive in registers.
func (c *compilation) receiveArguments() {
	for _, v := range c.f.Blocks[0].Values {
		if v.Op != ir.Param || v.Uses == 0 || !c.paramPlace(v).IsReg() {
			continue
		}
		r, info := c.paramPlace(v), &c.values[v.ID]
		if v.Kind.IsFloat() {
			if !c.emitting {
				info.raw = c.newValue(nil, regalloc.ValueInfo{})
			}
			c.clobber(1 << r)
			c.operand(info.raw, regalloc.Def, r)
			continue
		}
		c.received(v, c.defIn(v, r))
	}
}

// received clears the upper half of an Int that came from other code, if it matters.
func (c *compilation) received(v *ir.Value, r x.Reg) {
	if c.emitting && v.Kind == ir.Int && c.values[v.ID].indexes {
		c.Mov(x.W32, r, r)
	}
}

func (c *compilation) param(v *ir.Value) {
	src := c.paramPlace(v)
	if raw := c.values[v.ID].raw; raw != 0 {
		src = place(c.operand(raw, regalloc.Any, x.NoReg))
	} else if src.IsReg() || v.Uses == 0 {
		return
	}
	if dst := c.def(v); c.emitting {
		c.Move(width(v), dst, src)
	}
}

func (c *compilation) call(v *ir.Value) {
	c.calls = true
	c.flag(regalloc.Call)
	c.parallel = c.parallel[:0]
	direct := v.Args[0].Op == ir.ConstMethod
	switch {
	case direct:
	case v.Op == ir.Call:
		c.parallel = append(c.parallel, c.argument(v.Args[0], macro.Callee))
	default:
		c.clobber(1 << macro.Callee)
		if class, missing := c.reg(v.Args[0]), c.trapLabel(v.State.Redo, v.Reason); c.emitting {
			iface, offset := v.InterfaceMethod()
			c.LoadInterfaceMethod(macro.Callee, class, c.Class(iface), x.Imm(offset), missing)
		}
	}
	slot := 0
	for _, arg := range v.Args[1:] {
		if dst := macro.Arg(slot); dst.IsReg() {
			c.parallel = append(c.parallel, c.argument(arg, dst))
		} else if move := c.argument(arg, x.NoReg); c.emitting {
			c.moveTo(dst, move)
		}
		slot += int(width(arg) / x.W32)
	}
	if c.emitting {
		c.moves = machine.Sequence(c.moves[:0], c.parallel)
		c.makeMoves(c.moves)
		if direct {
			c.directCall(meta.MethodID(v.Args[0].Aux))
		} else {
			c.spaceSite(callMethodBytes)
			c.CallMethod()
		}
		if c.returnSite(c.current, v.State); v.State.Catches {
			c.Data32(x.Imm(catchMark))
		}
	}
	switch {
	case v.Kind == ir.Void || v.Uses == 0:
	case v.Kind.IsFloat():
		if dst := c.def(v); c.emitting {
			c.Fmov(width(v), dst, macro.Result)
		}
	default: // a call changes every register, so its fixed result needs no clobber
		c.received(v, x.Reg(c.operand(c.valueOf(v), regalloc.Def, macro.Result)))
	}
}

// directCall takes the most padding that it could need while sizing.
func (c *compilation) directCall(m meta.MethodID) {
	const longest = 13
	start := c.Offset()
	if c.CallDirectly(m); c.layout.pass == sizing {
		c.Nop(start + longest - c.Offset())
	}
}

func (c *compilation) leave(v *ir.Value) {
	if len(v.Args) > 0 {
		if result := c.argument(v.Args[0], macro.Result); c.emitting {
			c.moveTo(macro.Result, result)
		}
	}
	if c.emitting {
		c.Return(c.frameBytes())
	}
}

// prologue makes the frame. A small one fits in the slack below the stack limit, so the check may leave it out,
// and a method that calls nothing then needs no check. The runtime checks for code that replaces a frame.
func (c *compilation) prologue() {
	const smallFrame = 256
	bytes, called := c.frameBytes(), c.f.OSRBCI == code.NoOSR
	if called && bytes > smallFrame {
		c.Enter(x.Imm(bytes))
		return
	}
	if called && c.calls {
		c.CheckStack(x.RSP)
	}
	if bytes != 0 {
		c.Sub(x.W64, x.RSP, x.Imm(bytes))
	}
}
