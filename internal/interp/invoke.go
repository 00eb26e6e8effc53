package interp

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// The two lengths of invoke instructions, as indices of invokeBytes.
const (
	shortInvoke = iota
	longInvoke
)

var invokeBytes = [...]int{shortInvoke: 3, longInvoke: 5}

// Registers of a call, apart from the arguments.
const (
	callLink      = x.R12 // takes the place of links, since linkIndex is an argument
	receiverClass = x.R11
	calledType    = x.RAX
)

func (g *generator) invokeTemplates() {
	resultStates := kindTable(func(k classfile.Kind) int { return int(stateOf(k)) })
	incompatible := g.throwing(abi.ThrowIncompatible, macro.Arg(0), calledType)
	for mode := meta.CallStatic; mode <= meta.CallInterface; mode++ {
		for result := range stateCount {
			g.define(quickCall(mode)+bytecode.Op(result), inFrame, func() { g.quickInvoke(mode, result, incompatible) })
		}
	}
	g.define(bytecode.Invokevirtual, inFrame, func() { g.invoke(shortInvoke, true, resultStates, incompatible) })
	g.define(bytecode.Invokestatic, inFrame, func() { g.invoke(shortInvoke, false, resultStates, incompatible) })
	g.define(bytecode.Invokeinterface, inFrame, func() { g.invoke(longInvoke, true, resultStates, incompatible) })
	g.define(bytecode.Invokedynamic, inFrame, func() { g.invoke(longInvoke, false, resultStates, incompatible) })
	g.alias(bytecode.Invokestatic, bytecode.Invokespecial)
}

func quickCall(mode meta.Mode) bytecode.Op {
	return callStatic + bytecode.Op(mode-meta.CallStatic)*bytecode.Op(stateCount)
}

// popArguments loads the argument registers three at a time, and returns the link. Loading all six would often reach
// the caller's header, and wait for its narrower stores: that doubled the time of a call.
func (g *generator) popArguments(appendixSlots int32) x.Operand {
	g.Lea(x.W32, callLink, link())
	g.Movzx(x.W8, x.RAX, x.At(callLink, baseline.LinkArgSlots))
	g.Shl(x.W32, x.RAX, 3)
	g.Sub(x.W64, top, x.RAX)
	load := func(first, end int) {
		for slot := first; slot < end; slot++ {
			g.Mov(x.W64, macro.Arg(slot), x.At(top, int32(slot)*abi.SlotBytes))
		}
	}
	const half = abi.RegisterArgs / 2
	done := g.NewLabel()
	load(0, half)
	g.Cmp(x.W32, x.RAX, x.Imm((half-appendixSlots)*abi.SlotBytes))
	g.Jcc(x.Above, g.OutOfLine(func() { load(half, abi.RegisterArgs); g.Jmp(done) }))
	g.Bind(done)
	return x.At(callLink, 0)
}

// call runs the method in macro.Callee and then the next instruction.
func (g *generator) call(length int, result state) {
	g.Sub(x.W32, pc, origin)
	g.Sub(x.W64, top, x.RSP)
	g.Mov(x.W32, baseline.Header(baseline.FrameBCI), pc)
	g.Mov(x.W32, baseline.Header(baseline.FrameTop), top)
	g.CallMethod()
	g.points.returns[length][result] = g.Here()
	g.restore()
	g.begin(result)
	g.finish(invokeBytes[length])
}

// quickInvoke is a call with no appendix and all arguments in registers.
func (g *generator) quickInvoke(mode meta.Mode, result state, incompatible x.Label) {
	g.findLink()
	link, receiver, length := g.popArguments(0), macro.Arg(0), shortInvoke
	if mode != meta.CallStatic {
		emitter{g}.NullCheck(receiver)
	}
	if mode >= meta.CallVirtual {
		g.profileType(receiver)
		g.LoadClass(receiverClass, receiver)
	}
	switch mode {
	case meta.CallVirtual:
		g.SelectVirtual(link, receiverClass)
	case meta.CallInterface:
		g.SelectInterface(link, receiverClass, calledType, incompatible)
		length = longInvoke
	default:
		g.Mov(x.W32, macro.Callee, link.Plus(baseline.LinkTarget))
	}
	g.call(length, result)
}

// invoke links a call, and quickens it if it can.
func (g *generator) invoke(length int, profiled bool, resultStates int32, incompatible x.Label) {
	const slots, value = x.RSI, x.RDX
	found := g.usableLink(g.findLink())
	plain, general, inRegisters := g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.Movzx(x.W8, slots, found.Plus(baseline.LinkArgSlots))
	g.JumpIfNoAppendix(found, plain)
	g.Mov(x.W32, value, found.Plus(baseline.LinkExtra))
	g.Mov(x.W32, value, x.At(value, 0))
	g.Mov(x.W64, x.At(top, 0), value)
	g.Mov(x.W64, baseline.ThreadArg(slots), value)
	g.Jmp(general)

	g.Bind(plain)
	g.Cmp(x.W32, slots, x.Imm(abi.RegisterArgs))
	g.Jcc(x.Above, general)
	g.Movzx(x.W8, value, found.Plus(baseline.LinkMode))
	quick := g.NewLabel()
	g.Cmp(x.W32, value, x.Imm(int32(meta.CallStatic)))
	g.JccShort(x.Equal, quick)
	g.Cmp(x.W32, found.Plus(baseline.LinkGuard), x.Imm(0)) // a RequiredInterface
	g.Jcc(x.NotEqual, general)
	g.Bind(quick)
	g.Cmp(x.W32, value, x.Imm(int32(meta.CallInterface)))
	if length == longInvoke { // a quick opcode implies its length
		g.Jcc(x.NotEqual, general)
	} else {
		g.Jcc(x.Equal, general)
	}
	g.lookUpKind(next, resultStates)
	g.ImulImm(x.W32, value, value, int32(stateCount))
	g.Lea(x.W32, next, x.Indexed(next, value, 1, int32(callStatic)-int32(meta.CallStatic)*int32(stateCount)))
	g.quicken()

	g.Bind(general)
	g.Mov(x.W64, x.RDI, top)
	more := g.Here()
	g.Dec(x.W32, slots)
	g.Cmp(x.W32, slots, x.Imm(abi.RegisterArgs))
	g.JccShort(x.Less, inRegisters)
	g.Sub(x.W64, x.RDI, x.Imm(abi.SlotBytes))
	g.Mov(x.W64, value, x.At(x.RDI, 0))
	g.Mov(x.W64, baseline.ThreadArg(slots), value)
	g.Jmp(more)
	g.Bind(inRegisters)
	link := g.popArguments(1)
	if profiled {
		g.profileType(macro.Arg(0))
	}
	g.SelectCallee(link, receiverClass, calledType, g.throwNull, incompatible)
	g.Movzx(x.W8, x.RAX, link.Plus(baseline.LinkKind))
	for result := range stateCount {
		other := g.NewLabel()
		g.Cmp(x.W8, x.At(x.RAX, resultStates), x.Imm(int32(result)))
		g.Jcc(x.NotEqual, other)
		g.call(length, result)
		g.Bind(other)
	}
	g.Ud2()
}
