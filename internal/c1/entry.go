package c1

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/semantics"
)

func (c *Compiler) isSynchronized() bool { return c.method.Flags&meta.Synchronized != 0 }

// eachArgument visits the compiled method's arguments, the receiver first.
func (c *Compiler) eachArgument(visit func(slot int, k classfile.Kind)) {
	slot := 0
	if !c.file.Flags.IsStatic() {
		visit(0, classfile.Reference)
		slot++
	}
	for k := range classfile.ArgKinds(c.file.Descriptor) {
		visit(slot, k.OnStack())
		slot += k.Slots()
	}
}

func (c *Compiler) enter() {
	a := &c.a
	a.Enter(x.Imm(int32(c.method.FrameBytes)))
	c.untidy, c.live = generalRegisters, true
	if !c.file.Flags.IsStatic() {
		c.nonNull = 1
	}
	c.eachArgument(func(slot int, k classfile.Kind) {
		from := macro.Arg(slot)
		if from.IsReg() {
			c.remember(int64(slot), from)
		} else {
			a.Mov(baseline.Width(k), scratch, from)
			from = scratch
		}
		a.Mov(x.W64, baseline.Slot(slot), from)
	})
	if c.isSynchronized() {
		c.lockMethod()
	}
	if c.tier >= Counting {
		c.countInvocation()
	}
}

func (c *Compiler) lockMethod() {
	a, object := &c.a, classScratch
	load := func() {
		if c.method.Flags&meta.Static == 0 {
			a.Mov(x.W32, object, baseline.Slot(0))
			return
		}
		a.LoadMirror(object, a.Class(c.method.Class))
	}
	a.LockMethod(object, scratch, load, func() { c.addSite(0) })
	c.forget()
}

// countInvocation keeps the arguments in their registers: the slow path loads them again.
func (c *Compiler) countInvocation() {
	a, counted, arguments := &c.a, c.a.NewLabel(), c.cached
	a.Count(x.At(macro.Callee, baseline.MethodInvocations), scratch, c.outOfLine(func() { a.Request(abi.InvocationLimit) }, func() {
		for slot := range abi.RegisterArgs {
			if arguments&only(macro.Arg(slot)) != 0 {
				a.Mov(x.W64, macro.Arg(slot), baseline.Slot(slot))
			}
		}
		a.Jmp(counted)
	}))
	a.Bind(counted)
}

// isShortReturn reports whether the instruction at bci is better copied than jumped to.
func (c *Compiler) isShortReturn(bci int) bool {
	return bytecode.Op(c.code.Bytes[bci]).Has(bytecode.Returns) && !c.isSynchronized()
}

func (c *Compiler) leave() {
	if c.isSynchronized() {
		c.spillAll()
		c.a.Mov(x.W32, classScratch, baseline.Header(baseline.FrameLock))
		c.monitor(classScratch, c.a.MonitorExit, c.a.MonitorExitSlow)
	}
	if k := classfile.Kind(c.method.Result); k != classfile.Void {
		c.moveToResult(c.popResult(k))
	}
	c.a.Return(int32(c.method.FrameBytes))
}

func (c *Compiler) popResult(k classfile.Kind) value {
	return semantics.Narrow(emitter{c}, k, c.pop(k.OnStack()))
}

func (c *Compiler) moveToResult(v value) {
	if v.place == constant {
		c.loadBits(macro.Result, v)
	} else if from := c.source(v); from != macro.Result {
		c.a.Move(v.width(), macro.Result, from)
	}
}

// withoutFrame compiles a trivial method as if it were inlined into its caller.
func (c *Compiler) withoutFrame() {
	c.untidy = generalRegisters
	c.eachArgument(func(slot int, k classfile.Kind) { c.push(k, inReg(macro.Arg(slot))) })
	c.inline(scope{c.id, c.file}, 0)
	if k := classfile.Kind(c.method.Result); k != classfile.Void {
		c.moveToResult(c.pop(k.OnStack()))
	}
	c.a.Ret()
}
