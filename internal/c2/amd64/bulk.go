package amd64

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/stubs/routine"
)

func (c *compilation) copyElements(v *ir.Value) {
	if c.bulkArguments(v, x.RAX, x.RSI, x.RCX, x.RDI, x.RDX); !c.emitting {
		return
	}
	if v.Access.Shift != 0 {
		for _, r := range [...]x.Reg{x.RSI, x.RDI, x.RDX} {
			c.Shl(x.W64, r, int(v.Access.Shift))
		}
	}
	c.Lea(x.W64, x.RSI, x.Indexed(x.RSI, x.RAX, object.Alignment, v.Access.Offset))
	c.Lea(x.W64, x.RDI, x.Indexed(x.RDI, x.RCX, object.Alignment, v.Access.Offset))
	move := routine.Move
	if v.Access.Kind == classfile.Reference && !v.Access.NoBarrier {
		move = routine.MoveRefs
	}
	c.CallAddr(move.Address())
}

func (c *compilation) fillElements(v *ir.Value) {
	if c.bulkArguments(v, x.RCX, x.RDI, x.RDX, x.RSI); !c.emitting {
		return
	}
	c.RepeatElement(accessWidth(v), x.RSI)
	c.Shl(x.W64, x.RDI, int(v.Access.Shift))
	c.Shl(x.W64, x.RDX, int(v.Access.Shift))
	c.Lea(x.W64, x.RDI, x.Indexed(x.RDI, x.RCX, object.Alignment, v.Access.Offset))
	fill := routine.Fill
	if needsBarrier(v, v.Args[3]) {
		fill = routine.FillRefs
	}
	c.CallAddr(fill.Address())
}

// bulkArguments puts the operands of v in registers for a routine.Routine.
func (c *compilation) bulkArguments(v *ir.Value, registers ...x.Reg) {
	c.clobber(1<<x.RAX | 1<<x.RCX | 1<<x.RDX | 1<<x.RSI | 1<<x.RDI | machine.Regs[regalloc.Float])
	for i, arg := range v.Args {
		if move := c.argument(arg, x.NoReg); c.emitting {
			c.moveTo(registers[i], move)
		}
	}
}
