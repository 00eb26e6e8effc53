package interp

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
)

// localTemplates covers the instructions that only move slots.
func (g *generator) localTemplates() {
	for op := range bytecode.Op(bytecode.OpCount) {
		info := op.Info()
		local := func() x.Operand {
			if info.Format == bytecode.FormatImpliedLocal {
				return baseline.Slot(int(info.Implied))
			}
			g.Movzx(x.W8, x.RDX, operand(1))
			return localAt(x.RDX)
		}
		switch {
		case !isKept(op):
		case info.Normal >= bytecode.Iload && info.Normal <= bytecode.Aload:
			g.defineThrice(op, func() { g.loadLocal(op, local()); g.finish(info.Length) })
		case info.Normal >= bytecode.Istore && info.Normal <= bytecode.Astore:
			g.define(op, stateOf(op.Kind()), func() { g.storeLocal(local()); g.finish(info.Length) })
		case op.Has(bytecode.Shuffles):
			g.define(op, inFrame, func() { g.shuffle(op); g.finish(1) })
		}
	}
	g.templates[narrow][bytecode.Dup] = g.Here()
	g.begin(narrow)
	g.spill(narrow)
	g.finish(1)
	g.templates[narrow][bytecode.Pop] = g.Here()
	g.begin(inFrame)
	g.finish(1)

	g.defineThrice(bytecode.Iinc, func() {
		g.Movzx(x.W8, x.RDX, operand(1))
		g.Movsx(x.W32, x.W8, x.RSI, operand(2))
		g.increment(x.RDX, x.RSI)
		g.finish(3)
	})
	g.defineThrice(bytecode.Bipush, func() { g.pushOperand(x.W8) })
	g.defineThrice(bytecode.Sipush, func() { g.pushOperand(x.W16) })
	g.define(bytecode.Wide, inFrame, g.wideForms)
}

func (g *generator) loadLocal(op bytecode.Op, local x.Operand) {
	g.Mov(baseline.Width(op.Kind()), cached, local)
	g.state = stateOf(op.Kind())
}

// storeLocal writes the whole slot, since astore may hold a return address.
func (g *generator) storeLocal(local x.Operand) {
	g.Mov(x.W64, local, cached)
	g.state = inFrame
}

func (g *generator) increment(index, amount x.Reg) {
	g.Add(x.W32, amount, localAt(index))
	g.Mov(x.W64, localAt(index), amount)
}

func (g *generator) pushOperand(w x.Width) {
	g.Movsx(x.W32, w, cached, operand(1))
	g.state = narrow
	g.finish(1 + int(w))
}

func (g *generator) shuffle(op bytecode.Op) {
	before := []x.Reg{x.RSI, x.RDI, x.RDX, x.R8}[:len(op.Info().Pops)]
	after := bytecode.Shuffle(op, append([]x.Reg(nil), before...))
	slot := func(i int) x.Operand { return x.At(top, int32(i-len(before))*abi.SlotBytes) }
	for i := range min(len(before), len(after)) {
		g.Mov(x.W64, before[i], slot(i))
	}
	for i, r := range after {
		if i >= len(before) || r != before[i] {
			g.Mov(x.W64, slot(i), r)
		}
	}
	g.popped = int32(len(before)-len(after)) * abi.SlotBytes
}

func (g *generator) wideForms() {
	const index = x.RDX
	form := func(op bytecode.Op, body func()) {
		other := g.NewLabel()
		g.Cmp(x.W8, operand(1), x.Imm(int32(int8(op))))
		g.Jcc(x.NotEqual, other)
		g.begin(inFrame)
		body()
		g.Bind(other)
	}
	g.Movbe(x.W16, index, operand(2))
	g.Movzx(x.W16, index, index)
	form(bytecode.Iinc, func() {
		g.Movbe(x.W16, x.RSI, operand(4))
		g.Movsx(x.W32, x.W16, x.RSI, x.RSI)
		g.increment(index, x.RSI)
		g.finish(6)
	})
	for op := bytecode.Iload; op <= bytecode.Aload; op++ {
		form(op, func() { g.loadLocal(op, localAt(index)); g.finish(4) })
	}
	for op := bytecode.Istore; op <= bytecode.Astore; op++ {
		form(op, func() {
			g.popped = stateOf(op.Kind()).bytes()
			g.Mov(x.W64, cached, x.At(top, -g.popped))
			g.storeLocal(localAt(index))
			g.finish(4)
		})
	}
	g.returnFromSubroutine(index)
}
