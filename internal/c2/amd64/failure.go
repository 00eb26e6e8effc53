package amd64

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/object"
)

func (c *compilation) countFailure(v *ir.Value) {
	if c.emitting {
		slow, done := c.slowPath(v, x.NoReg, func() { c.Request(abi.CountFailure, c.Method(v.State.Method), x.Imm(int32(v.Aux))) })
		c.jumpUnlessHot(v, slow)
		c.Bind(done)
	}
}

func (c *compilation) newFailure(v *ir.Value) {
	first, second, dst := c.regOrImm(v.Args[0], early), c.regOrImm(v.Args[1], early), c.def(v)
	if !c.emitting {
		return
	}
	request := abi.CheckPlace(v.Aux).Request()
	slow, done := c.slowPath(v, dst, func() {
		c.Mov(x.W64, threadArg(0), x.Imm(int32(request)))
		c.Request(abi.NewFailure, first, second)
	})
	c.jumpUnlessHot(v, slow)
	c.Mov(x.W32, dst, macro.ThreadField(macro.ThreadSharedExceptions+int32(request-abi.ThrowNull)*int32(unsafe.Sizeof(object.Ref(0)))))
	c.Bind(done)
}

// jumpUnlessHot looks for a failure's check in the thread's HotChecks.
func (c *compilation) jumpUnlessHot(v *ir.Value, cold x.Label) {
	entry := macro.ThreadHotChecks + abi.CheckPlace(v.Aux).Bucket()*int32(unsafe.Sizeof(abi.Check{}))
	c.Cmp(x.W32, macro.ThreadField(entry), c.Method(v.State.Method))
	c.Jcc(x.NotEqual, cold)
	c.Cmp(x.W32, macro.ThreadField(entry+int32(unsafe.Offsetof(abi.Check{}.Place))), x.Imm(int32(v.Aux)))
	c.Jcc(x.NotEqual, cold)
}
