package amd64

import (
	"math"

	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/stubs"
)

func (c *compilation) fillElements(v *ir.Value) {
	if c.bulkArguments(v, x.RCX, x.RDI, x.RDX, x.RSI); !c.emitting {
		return
	}
	if w := accessWidth(v); w < x.W64 {
		c.extend([...]classfile.Kind{x.W8: classfile.Boolean, x.W16: classfile.Char, x.W32: classfile.Int}[w], x.W32, x.RSI, x.RSI)
		c.MovConst(x.RAX, int64(math.MaxUint64/(uint64(1)<<(8*w)-1))) // a one in each element
		c.Imul(x.W64, x.RSI, x.RAX)
	}
	c.Shl(x.W64, x.RDI, int(v.Access.Shift))
	c.Shl(x.W64, x.RDX, int(v.Access.Shift))
	c.Lea(x.W64, x.RDI, x.Indexed(x.RDI, x.RCX, object.Alignment, v.Access.Offset))
	routine := stubs.Fill
	if needsBarrier(v, v.Args[3]) {
		routine = stubs.FillRefs
	}
	c.CallAddr(routine.Address())
}

// bulkArguments puts the operands of v in registers for a stubs.Routine.
func (c *compilation) bulkArguments(v *ir.Value, registers ...x.Reg) {
	c.clobber(1<<x.RAX | 1<<x.RCX | 1<<x.RDX | 1<<x.RSI | 1<<x.RDI | machine.Regs[regalloc.Float])
	for i, arg := range v.Args {
		if move := c.argument(arg, x.NoReg); c.emitting {
			c.moveTo(registers[i], move)
		}
	}
}
