package c1

import (
	"sync"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
)

func (c *Compiler) invoke(in bytecode.Instruction) {
	c.findLink(in)
	if !c.link.ready() {
		c.invokeThroughLink(in)
		return
	}
	a, l := &c.a, c.link.Link
	base, receiver := len(c.stack)-int(l.ArgSlots), macro.Arg(0)
	isBound := l.Mode == meta.CallStatic || l.Mode == meta.CallDirect
	switch {
	case isBound && l.Extra != 0:
		c.push(classfile.Reference, c.loadRoot(l.Extra))
	case isBound && l.RequiredInterface() == 0 && c.expand(in, l, base):
		c.traceCall(l, code.Inlined)
		return
	}
	c.passArguments(base, l.Mode != meta.CallStatic)
	if required := l.RequiredInterface(); required != 0 {
		a.LoadClass(classScratch, receiver)
		a.CheckSubtypeOf(classScratch, required, macro.Callee, c.throwing(abi.ThrowIncompatible, receiver, a.Class(required)))
	}
	if isBound {
		c.traceCall(l, code.Called)
		a.Mov(x.W32, macro.Callee, a.Method(meta.MethodID(l.Target)))
	} else {
		c.traceCall(l, code.Dispatched)
		a.LoadClass(classScratch, receiver)
		c.countType()
		if offset := x.Imm(int32(l.Target)); l.Mode == meta.CallVirtual {
			a.LoadVirtual(macro.Callee, classScratch, offset)
		} else {
			iface := a.Class(meta.ClassID(l.Extra))
			a.LoadInterfaceMethod(macro.Callee, classScratch, iface, offset, c.throwing(abi.ThrowIncompatible, receiver, iface))
		}
	}
	a.CallMethod()
	c.finishCall(classfile.Kind(l.Kind))
}

func (c *Compiler) finishCall(result classfile.Kind) {
	c.addSite(c.bci)
	c.untidy = only(macro.Result)
	if result != classfile.Void {
		c.push(result.OnStack(), inReg(macro.Result))
	}
}

// move is a copy between registers.
type move struct{ dst, src x.Reg }

// moveAtOnce makes the moves as if they all happened together.
func (c *Compiler) moveAtOnce(moves []move) {
	for len(moves) > 0 {
		var needed registers
		for _, m := range moves {
			needed |= only(m.src)
		}
		blocked := moves[:0]
		for _, m := range moves {
			if m.dst == m.src || needed&only(m.dst) == 0 {
				c.a.Copy(m.dst, m.src)
			} else {
				blocked = append(blocked, m)
			}
		}
		if len(blocked) == len(moves) { // only cycles are left
			c.a.Copy(scratch, blocked[0].src)
			blocked[0].src = scratch
		}
		moves = blocked
	}
}

// passArguments pops the operands from base on into their places in a call, and puts the others in their slots.
func (c *Compiler) passArguments(base int, hasReceiver bool) {
	c.spillBelow(base)
	args := c.stack[base:]
	for slot := abi.RegisterArgs; slot < len(args); slot++ {
		c.write(macro.Arg(slot), base+slot)
	}
	args = args[:min(len(args), abi.RegisterArgs)]
	var moves [abi.RegisterArgs]move
	var sources [abi.RegisterArgs]x.Operand
	count := 0
	for slot, v := range args {
		if v.place == constant || v.place == nowhere {
			continue
		}
		if sources[slot] = c.locate(base + slot); sources[slot].IsReg() {
			moves[count] = move{macro.Arg(slot), sources[slot]}
			count++
		}
	}
	c.moveAtOnce(moves[:count])
	for slot, v := range args {
		if v.place == constant {
			c.loadBits(macro.Arg(slot), v)
		} else if sources[slot].IsMem() {
			c.a.Mov(v.width(), macro.Arg(slot), sources[slot])
		}
	}
	c.forget()
	if hasReceiver {
		c.checkNotNull(args[0], macro.Arg(0))
	}
	c.truncate(base)
}

// checkNotNull is a null check of a value that has been copied to a register.
func (c *Compiler) checkNotNull(v value, r x.Reg) {
	if c.isNonNull(v) {
		return
	}
	c.a.JumpIfZero(r, c.throwing(abi.ThrowNull))
	if v.place == inLocal {
		c.nonNull |= 1 << v.bits
	}
}

func (c *Compiler) invokeThroughLink(in bytecode.Instruction) {
	slots, result := in.Effect(&c.file.Class().Pool)
	isProfiled := c.profile.Cell(c.bci) != 0
	c.passArguments(len(c.stack)-slots, isProfiled)
	if isProfiled {
		c.a.LoadClass(classScratch, macro.Arg(0))
		c.countType()
	}
	c.a.Mov(x.W32, scratch, c.link.address)
	c.a.CallAddr(linkCallStub())
	c.finishCall(result)
}

// linkCallStub completes a call through the usable link in scratch. It throws as its caller would.
var linkCallStub = sync.OnceValue(func() uint32 {
	const appendix, slots, iface = x.R12, x.R13, x.RAX
	var a baseline.Assembler
	link, plain := x.At(scratch, 0), a.NewLabel()
	a.JumpIfNoAppendix(link, plain)
	a.Mov(x.W32, appendix, link.Plus(baseline.LinkExtra))
	a.Mov(x.W32, appendix, x.At(appendix, 0))
	a.Movzx(x.W8, slots, link.Plus(baseline.LinkArgSlots))
	a.Mov(x.W64, baseline.ThreadArg(slots), appendix)
	for slot := range abi.RegisterArgs {
		a.Cmp(x.W32, slots, x.Imm(int32(slot)))
		a.Cmov(x.Equal, x.W64, macro.Arg(slot), appendix)
	}
	a.Bind(plain)
	a.SelectCallee(link, classScratch, iface,
		a.OutOfLine(func() { a.JmpAddr(macro.RequestStub(abi.ThrowNull)) }),
		a.OutOfLine(func() {
			a.Mov(x.W64, macro.RequestOperand(0), macro.Arg(0))
			a.Mov(x.W64, macro.RequestOperand(1), iface)
			a.JmpAddr(macro.RequestStub(abi.ThrowIncompatible))
		}))
	a.JmpIndirect(x.At(macro.Callee, 0))
	return uint32(a.Install(code.Stub, "call through link").Start)
})
