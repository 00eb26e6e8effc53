package amd64

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/object"
)

// catchMark is a no-operation that follows only the calls that look for a Pending exception. Invalidation overwrites it.
const catchMark = 0x4c401f0f

// throw returns with the exception if the frame has nothing to do for it and the caller is ready for that.
func (c *compilation) throw(v *ir.Value) {
	if v.Aux == 0 || len(v.State.Elided) > 0 {
		c.objectRequest(v, abi.Throw)
		return
	}
	exception, returnAddress := c.regAt(v.Args[0], late), c.temp()
	if !c.emitting {
		return
	}
	unwind := c.NewLabel()
	c.Mov(x.W64, returnAddress, x.At(x.RSP, c.frameBytes()))
	c.Cmp(x.W32, x.At(returnAddress, 0), x.Imm(catchMark))
	c.Jcc(x.NotEqual, unwind)
	c.Mov(x.W32, macro.ThreadField(macro.ThreadPending), exception)
	c.Mov(x.W32, macro.Result, x.Imm(0))
	c.Return(c.frameBytes())
	c.Bind(unwind)
	c.Request(abi.Throw, exception)
	c.returnSite(c.current, v.State)
}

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
		c.Mov(x.W64, macro.ThreadArg(0), x.Imm(int32(request)))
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
