package amd64

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
)

// slowPath returns the label of out-of-line code that makes a request, takes its result into dst unless that is
// x.NoReg, and goes on at the second label.
func (c *compilation) slowPath(v *ir.Value, dst x.Reg, request func()) (slow, done x.Label) {
	inst, done := c.current, c.NewLabel()
	return c.OutOfLine(func() {
		c.shiftAddresses(inst, x.SHR)
		request()
		c.returnSite(inst, v.State)
		c.shiftAddresses(inst, x.SHL)
		if dst != x.NoReg {
			c.Mov(x.W32, dst, macro.RequestResult())
		}
		c.Jmp(done)
	}), done
}

func (c *compilation) allocate(v *ir.Value) {
	class, length := c.regOrImm(v.Args[0], late), x.NoReg
	if v.Op == ir.NewArray {
		length = c.regOrImm(v.Args[1], late)
	}
	tmp, dst := c.temp(), c.def(v)
	if !c.emitting {
		return
	}
	slow, done := c.slowPath(v, dst, c.allocationRequest(class, length))
	switch {
	case v.Op == ir.New && v.Aux != 0:
		c.Allocate(dst, class, int32(v.Aux), tmp, slow)
	case v.Op == ir.New:
		c.AllocateInstance(dst, class, tmp, slow)
	case v.Aux >= 0:
		c.AllocateArray(dst, class, length, uint8(v.Aux), tmp, slow)
	default:
		c.AllocateAnyArray(dst, class, length, tmp, slow)
	}
	c.Bind(done)
}

func (c *compilation) allocationRequest(class, length x.Operand) func() {
	if length == x.NoReg {
		return func() { c.Request(abi.NewInstance, class) }
	}
	return func() { c.Request(abi.NewArray, class, length) }
}

// allocateMatrix makes an array and its rows at once, if they fit in the buffer.
func (c *compilation) allocateMatrix(v *ir.Value) {
	class, rows, columns := c.constant(v.Args[0]), c.regAt(v.Args[1], late), c.regAt(v.Args[2], late)
	tmp, dst := [...]x.Reg{c.temp(), c.temp(), c.temp(), c.temp()}, c.def(v)
	if !c.emitting {
		return
	}
	slow, done := c.slowPath(v, dst, func() {
		c.Mov(x.W64, macro.ThreadArg(0), rows)
		c.Mov(x.W64, macro.ThreadArg(1), columns)
		c.Request(abi.NewMultiArray, class, x.Imm(2))
	})
	c.AllocateMatrix(dst, class, rows, columns, v.Args[0].Class().Get().Element.Get().ElementShift, tmp, slow)
	c.Bind(done)
}

func (c *compilation) allocateMultiArray(v *ir.Value) {
	if len(v.Args) == 3 {
		c.allocateMatrix(v)
		return
	}
	for i, length := range v.Args[1:] {
		if move := c.argument(length, x.NoReg); c.emitting {
			c.moveTo(macro.ThreadArg(i), move)
		}
	}
	if class, dst := c.regOrImm(v.Args[0], early), c.def(v); c.emitting {
		c.Request(abi.NewMultiArray, class, x.Imm(int32(len(v.Args)-1)))
		c.returnSite(c.current, v.State)
		c.Mov(x.W32, dst, macro.RequestResult())
	}
}

func (c *compilation) monitor(v *ir.Value) {
	object, tmp := c.regAt(v.Args[0], late), c.temp()
	if !c.emitting {
		return
	}
	fast, request := c.MonitorEnter, c.MonitorEnterSlow
	if v.Op == ir.MonitorExit {
		fast, request = c.MonitorExit, c.MonitorExitSlow
	}
	slow, done := c.slowPath(v, x.NoReg, func() { request(object) })
	fast(object, tmp, slow)
	c.Bind(done)
}

func (c *compilation) poll(v *ir.Value) {
	if c.emitting {
		slow, done := c.slowPath(v, x.NoReg, func() { c.Request(abi.Safepoint) })
		c.Poll(slow)
		c.Bind(done)
	}
}

func (c *compilation) objectRequest(v *ir.Value, r abi.Request) {
	if object := c.regAt(v.Args[0], late); c.emitting {
		c.Request(r, object)
		c.returnSite(c.current, v.State)
	}
}
