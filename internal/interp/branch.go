package interp

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/profile"
)

// distance holds a branch's offset, sign-extended.
const distance = x.RDX

func (g *generator) branchTemplates() {
	for op := range bytecode.Op(bytecode.OpCount) {
		if isKept(op) && op.Has(bytecode.Branches) && op.Info().Pops != "" {
			g.define(op, narrow, func() { g.conditional(op) })
		}
	}
	short := func() { g.Movsx(x.W64, x.W16, distance, operand(1)) }
	long := func() { g.loadDistance(operand(1)) }
	g.define(bytecode.Goto, inFrame, func() { short(); g.jump() })
	g.define(bytecode.GotoW, inFrame, func() { long(); g.jump() })
	g.define(bytecode.Jsr, inFrame, func() { short(); g.callSubroutine(bytecode.Jsr) })
	g.define(bytecode.JsrW, inFrame, func() { long(); g.callSubroutine(bytecode.JsrW) })
	g.define(bytecode.Ret, inFrame, func() {
		g.Movzx(x.W8, x.RDX, operand(1))
		g.returnFromSubroutine(x.RDX)
	})
	g.define(bytecode.Tableswitch, narrow, g.tableSwitch)
	g.define(bytecode.Lookupswitch, narrow, g.lookupSwitch)
	g.define(bytecode.Athrow, narrow, func() {
		emitter{g}.NullCheck(cached)
		g.Jmp(g.throwing(abi.Throw, cached))
	})
}

func (g *generator) loadDistance(bigEndian x.Operand) {
	g.Movbe(x.W32, distance, bigEndian)
	g.Movsx(x.W64, x.W32, distance, distance)
}

func (g *generator) conditional(op bytecode.Op) {
	e, notTaken := emitter{g}, g.NewLabel()
	right := e.Pop(classfile.Int)
	if len(op.Info().Pops) == 1 {
		g.Test(x.W32, right, right)
	} else {
		g.Cmp(x.W32, e.Pop(classfile.Int), right)
	}
	g.settle()
	g.Jcc(baseline.Condition(op).Not(), notTaken)
	g.profileCount(x.NoReg, baseline.CellTaken)
	g.Movsx(x.W64, x.W16, distance, operand(1))
	g.jump()
	g.Bind(notTaken)
	g.profileCount(x.NoReg, baseline.CellNotTaken)
	g.finish(3)
}

// jump goes distance bytes on, with every operand in the frame.
func (g *generator) jump() {
	g.Add(x.W64, pc, distance)
	g.Test(x.W32, distance, distance)
	g.Jcc(x.LessEqual, g.backEdge)
	g.dispatch()
}

func (g *generator) takeBackEdge() {
	poll := g.NewLabel()
	if g.config.Count {
		g.Count(methodField(baseline.MethodBackEdges), x.RDX, g.OutOfLine(func() {
			g.saveBCI()
			g.Request(abi.BackEdgeLimit)
			g.Jmp(poll)
		}))
	}
	g.Bind(poll)
	g.Poll(g.OutOfLine(func() {
		g.saveBCI()
		g.Request(abi.Safepoint)
		g.dispatch()
	}))
	g.dispatch()
}

// callSubroutine does not poll: a subroutine cannot call itself, so a loop has another backward branch.
func (g *generator) callSubroutine(op bytecode.Op) {
	g.MovConst(cached, int64(flow.ReturnAddressTag)+int64(op.Info().Length))
	g.Add(x.W64, cached, pc)
	g.Sub(x.W64, cached, origin)
	g.spill(narrow)
	g.Add(x.W64, pc, distance)
	g.dispatch()
}

func (g *generator) returnFromSubroutine(index x.Reg) {
	g.Mov(x.W32, pc, localAt(index))
	g.Add(x.W32, pc, origin)
	g.dispatch()
}

// The registers of a switch.
const (
	switchTable = x.RSI // its operands, after the padding
	chosen      = x.RDI // the case, counted from 1; 0 is the default
)

func (g *generator) findSwitchTable() {
	g.Lea(x.W32, switchTable, operand(4))
	g.And(x.W32, switchTable, x.Imm(-4)) // the bytecode is aligned too
}

// takeCase is the end of a switch whose first case's offset is at first, and the others stride bytes apart.
// Without a match, control goes to the label miss instead.
func (g *generator) takeCase(first int32, stride int, miss x.Label) {
	take := g.NewLabel()
	g.loadDistance(x.Indexed(switchTable, chosen, stride, first))
	g.Inc(x.W32, chosen)
	g.Bind(take)
	g.profileCount(chosen, 0)
	g.jump()
	g.Bind(miss)
	g.loadDistance(x.At(switchTable, 0))
	g.Clear(chosen)
	g.Jmp(take)
}

func (g *generator) tableSwitch() {
	const low, span = x.RDX, x.R8
	miss := g.NewLabel()
	g.findSwitchTable()
	g.Movbe(x.W32, low, x.At(switchTable, 4))
	g.Movbe(x.W32, span, x.At(switchTable, 8))
	g.Mov(x.W32, chosen, cached)
	g.Sub(x.W32, chosen, low)
	g.Sub(x.W32, span, low)
	g.Cmp(x.W32, chosen, span)
	g.Jcc(x.Above, miss)
	g.takeCase(12, 4, miss)
}

// lookupSwitch searches the cases from low up to, but without, high.
func (g *generator) lookupSwitch() {
	const low, high, key = x.RDX, x.R8, x.RCX
	miss, found := g.NewLabel(), g.NewLabel()
	g.findSwitchTable()
	g.Clear(low)
	g.Movbe(x.W32, high, x.At(switchTable, 4))
	search := g.Here()
	g.Cmp(x.W32, low, high)
	g.Jcc(x.AboveEqual, miss)
	g.Lea(x.W32, chosen, x.Indexed(low, high, 1, 0))
	g.Shr(x.W32, chosen, 1)
	g.Movbe(x.W32, key, x.Indexed(switchTable, chosen, 8, 8))
	g.Cmp(x.W32, cached, key)
	g.JccShort(x.Equal, found)
	g.Lea(x.W32, key, x.At(chosen, 1))
	g.Cmov(x.Less, x.W32, high, chosen)
	g.Cmov(x.Greater, x.W32, low, key)
	g.Jmp(search)
	g.Bind(found)
	g.takeCase(12, 8, miss)
}

// ifProfiling runs update, out of line, with the instruction's cell in baseline.TypeCell.
// It changes that register and baseline.TypeClass.
func (g *generator) ifProfiling(update func(done x.Label)) {
	if !g.config.Count {
		return
	}
	const cell, offset = baseline.TypeCell, baseline.TypeClass
	done := g.NewLabel()
	g.Mov(x.W32, cell, methodField(baseline.MethodProfile))
	g.Test(x.W32, cell, cell)
	g.Jcc(x.NotZero, g.OutOfLine(func() {
		g.Mov(x.W32, offset, pc)
		g.Sub(x.W32, offset, origin)
		g.Movzx(x.W16, offset, x.Indexed(cell, offset, 2, 0))
		g.Lea(x.W32, cell, x.Indexed(cell, offset, profile.CellGrain, 0))
		update(done)
		g.Jmp(done)
	}))
	g.Bind(done)
}

// profileCount adds one to the count at an offset in the cell, plus index counts.
func (g *generator) profileCount(index x.Reg, offset int32) {
	g.ifProfiling(func(x.Label) { g.Inc(x.W32, x.Indexed(baseline.TypeCell, index, profile.CountBytes, offset)) })
}

func (g *generator) profileType(ref x.Reg) {
	g.ifProfiling(func(done x.Label) {
		g.JumpIfZero(ref, g.OutOfLine(func() {
			g.Mov(x.W8, x.At(baseline.TypeCell, baseline.CellNull), x.Imm(1))
			g.Jmp(done)
		}))
		g.LoadClass(baseline.TypeClass, ref)
		g.CountType()
	})
}
