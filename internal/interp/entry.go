package interp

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

func methodField(offset int32) x.Operand { return x.At(method, offset) }

// localAt is the local whose index is in a register.
func localAt(index x.Reg) x.Operand {
	return x.Indexed(x.RSP, index, abi.SlotBytes, int32(abi.SlotsOffset))
}

func (g *generator) entries() {
	for args := range g.points.byArgs {
		g.Align(templateAlignment)
		g.points.byArgs[args] = g.Here()
		g.makeFrame()
		for slot := range args {
			g.Mov(x.W64, baseline.Slot(slot), macro.Arg(slot))
		}
		g.start()
	}

	g.points.general = g.Here()
	g.makeFrame()
	g.storeAnyArguments()
	unlocked := g.NewLabel()
	g.Test(x.W8, methodField(baseline.MethodFlags), x.Imm(int32(meta.Synchronized)))
	g.Jcc(x.Zero, unlocked)
	g.lockMethod()
	g.Bind(unlocked)
	g.start()

	g.points.resume = g.Here()
	g.restore()
	g.dispatch()
}

func (g *generator) makeFrame() {
	g.Mov(x.W32, x.R10, methodField(baseline.MethodFrameBytes))
	g.Enter(x.R10)
	g.Mov(x.W32, origin, methodField(baseline.MethodBytecode))
	g.Mov(x.W32, method, method)
	g.Mov(x.W64, baseline.Header(baseline.FrameMethod), method) // and bci 0
	g.Mov(x.W32, pc, origin)
	g.Mov(x.W32, links, methodField(baseline.MethodLinks))
	g.Movzx(x.W16, top, methodField(baseline.MethodMaxLocals))
	g.Lea(x.W64, top, localAt(top))
}

func (g *generator) storeAnyArguments() {
	const count, value = x.R10, x.R11
	done := g.NewLabel()
	g.Movzx(x.W16, count, methodField(baseline.MethodArgSlots))
	for slot := range abi.RegisterArgs {
		g.Cmp(x.W32, count, x.Imm(int32(slot)))
		g.JccShort(x.Equal, done)
		g.Mov(x.W64, baseline.Slot(slot), macro.Arg(slot))
	}
	more := g.Here()
	g.Cmp(x.W32, count, x.Imm(abi.RegisterArgs))
	g.JccShort(x.Equal, done)
	g.Dec(x.W32, count)
	g.Mov(x.W64, value, baseline.ThreadArg(count))
	g.Mov(x.W64, localAt(count), value)
	g.Jmp(more)
	g.Bind(done)
}

func (g *generator) lockMethod() {
	const object = x.RDI
	load := func() {
		done := g.NewLabel()
		g.Mov(x.W32, object, baseline.Slot(0))
		g.Test(x.W8, methodField(baseline.MethodFlags), x.Imm(int32(meta.Static)))
		g.JccShort(x.Zero, done)
		g.Mov(x.W32, object, methodField(macro.MethodClass))
		g.LoadMirror(object, object)
		g.Bind(done)
	}
	g.LockMethod(object, x.RDX, load, func() {})
}

// start counts the invocation and runs the first instruction.
func (g *generator) start() {
	if g.config.Count {
		g.Count(methodField(baseline.MethodInvocations), x.RDX, g.OutOfLine(func() {
			g.Request(abi.InvocationLimit)
			g.dispatch()
		}))
	}
	g.dispatch()
}

// restore loads the registers from the frame's header.
func (g *generator) restore() {
	g.Mov(x.W32, method, baseline.Header(baseline.FrameMethod))
	g.Mov(x.W32, pc, baseline.Header(baseline.FrameBCI))
	g.Mov(x.W32, top, baseline.Header(baseline.FrameTop))
	g.Mov(x.W32, origin, methodField(baseline.MethodBytecode))
	g.Mov(x.W32, links, methodField(baseline.MethodLinks))
	g.Add(x.W32, pc, origin)
	g.Add(x.W64, top, x.RSP)
}

func (g *generator) leave() {
	g.Mov(x.W32, x.RDX, methodField(baseline.MethodFrameBytes))
	g.Add(x.W64, x.RSP, x.RDX)
	g.Ret()
}

func (g *generator) returnTemplates() {
	for op := bytecode.Ireturn; op <= bytecode.Lreturn; op++ {
		g.define(op, stateOf(op.Kind()), g.leave)
	}
	g.define(bytecode.Return, inFrame, g.leave)
	g.define(returnRegistering, inFrame, func() {
		const object, class = x.RDI, x.RSI
		done := g.NewLabel()
		g.Mov(x.W32, object, baseline.Slot(0))
		g.LoadClass(class, object)
		g.TestClass(class, meta.Finalizable)
		g.Jcc(x.NotZero, g.slowPath(func() { g.Request(abi.RegisterFinalizer, object); g.Jmp(done) }))
		g.Bind(done)
		g.leave()
	})
	narrowAndLeave := func(k classfile.Kind) {
		g.Copy(cached, semantics.Narrow(emitter{g}, k, cached))
		g.leave()
	}
	g.define(returnBoolean, narrow, func() { narrowAndLeave(classfile.Boolean) })
	g.define(returnGeneral, inFrame, func() {
		unlocked := g.NewLabel()
		g.Test(x.W8, methodField(baseline.MethodFlags), x.Imm(int32(meta.Synchronized)))
		g.Jcc(x.Zero, unlocked)
		g.Mov(x.W32, x.RDI, baseline.Header(baseline.FrameLock))
		emitter{g}.MonitorExit(x.RDI)
		g.Bind(unlocked)
		for _, k := range []classfile.Kind("ZCBSJD") {
			other := g.NewLabel()
			g.Cmp(x.W8, methodField(macro.MethodResult), x.Imm(int32(k)))
			g.JccShort(x.NotEqual, other)
			g.Mov(x.W64, cached, x.At(top, -stateOf(k).bytes()))
			narrowAndLeave(k)
			g.Bind(other)
		}
		g.Mov(x.W64, cached, x.At(top, -narrow.bytes())) // harmless in a void method
		g.leave()
	})
}
