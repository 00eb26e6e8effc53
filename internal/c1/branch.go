package c1

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/profile"
	"dewar/internal/semantics"
)

// transfer compiles an instruction that ends a block.
func (c *Compiler) transfer(in bytecode.Instruction) {
	switch op := in.Op; {
	case !op.Has(bytecode.NoFallThrough):
		c.conditional(in)
		return
	case op.Has(bytecode.Returns), op == bytecode.Goto && c.isShortReturn(in.Target):
		c.leave()
	case op.Has(bytecode.Switches):
		c.multiway(in)
	case op == bytecode.Athrow:
		exception := c.pop(classfile.Reference)
		emitter{c}.NullCheck(exception)
		c.a.Request(abi.Throw, c.use(exception))
		c.addSite(c.bci)
	case op == bytecode.Ret:
		c.returnFromSubroutine(in.Index)
	default:
		if op == bytecode.Jsr {
			c.pushSlot(value{place: constant, bits: int64(flow.ReturnAddressTag) + int64(in.Next())})
		}
		c.spillAll()
		c.a.Jmp(c.edge(in.Target))
	}
	c.live = false
}

func (c *Compiler) returnFromSubroutine(local int) {
	c.spillAll()
	if c.subroutines == nil {
		c.subroutines = flow.NewFrames(c.file)
	}
	for _, bci := range c.continuations {
		if c.subroutines.Depth(bci) == len(c.stack) {
			b := c.blockAt(bci)
			c.reach(b)
			c.a.Cmp(x.W32, baseline.Slot(local), x.Imm(int32(bci)))
			c.a.Jcc(x.Equal, b.label)
		}
	}
	c.a.Ud2()
}

func (c *Compiler) conditional(in bytecode.Instruction) {
	k, taken := classfile.Kind(in.Op.Info().Pops[0]), baseline.Condition(in.Op)
	right := value{place: constant, kind: k}
	if len(in.Op.Info().Pops) == 2 {
		right = c.pop(k)
	}
	left := c.pop(k)
	taken = c.compareIntegers(left, right, taken)

	// One side of a null test learns something.
	var learnt uint64
	if k == classfile.Reference && right.place == constant && left.place == inLocal {
		learnt = 1 << left.bits &^ c.nonNull
	}
	if taken == x.NotEqual {
		c.nonNull ^= learnt
	}
	c.branch(in.Target, taken, x.NoParity)
	c.nonNull ^= learnt
}

// compareIntegers spills the stack and sets the flags. It returns what has become of the condition.
func (c *Compiler) compareIntegers(left, right value, condition x.Cond) x.Cond {
	if left.place == constant {
		left, right, condition = right, left, condition.Swapped()
	}
	l, r := c.use(left), c.operand(right)
	c.spillAll()
	if r == x.Imm(0) {
		c.a.Test(left.width(), l, l)
	} else {
		c.a.Cmp(left.width(), l, r)
	}
	return condition
}

// branchFollows reports whether the result of a three-way comparison goes straight to a branch.
func (c *Compiler) branchFollows(in bytecode.Instruction) bool {
	op := bytecode.Op(c.code.Bytes[in.Next()])
	return op >= bytecode.Ifeq && op <= bytecode.Ifle && c.indexAt[in.Next()] == 0
}

func (c *Compiler) compareAndBranch(compare bytecode.Instruction) int {
	in, k := bytecode.Decode(c.code.Bytes, compare.Next()), classfile.Kind(compare.Op.Info().Pops[0])
	c.bci = in.BCI
	right, left, taken := c.pop(k), c.pop(k), baseline.Condition(in.Op)
	if k == classfile.Long {
		c.branch(in.Target, c.compareIntegers(left, right, taken), x.NoParity)
		return in.Next()
	}
	// To the processor NaN is both below and equal, so the operands are ordered to make it below.
	l, r := c.use(left), c.use(right)
	if semantics.Unordered(compare.Op) > 0 {
		l, r, taken = r, l, taken.Swapped()
	}
	c.spillAll()
	c.a.Ucomis(left.width(), l, r)
	switch taken {
	case x.Less:
		c.branch(in.Target, x.Below, x.NoParity)
	case x.LessEqual:
		c.branch(in.Target, x.BelowEqual, x.NoParity)
	case x.Greater:
		c.branch(in.Target, x.Above, x.NoParity)
	case x.GreaterEqual:
		c.branch(in.Target, x.AboveEqual, x.NoParity)
	default:
		c.branch(in.Target, taken, x.Parity)
	}
	return in.Next()
}

// branch jumps on the flags. If unordered is x.Parity, that flag means "not equal".
func (c *Compiler) branch(target int, taken, unordered x.Cond) {
	a, b := &c.a, c.blockAt(target)
	isOnlyWayIn := b.awaited == 1 && b.depth == unreached && !b.isEntry
	destination := c.edge(target)
	if unordered != x.Parity && (c.profile == 0 || isOnlyWayIn) {
		if c.profile != 0 {
			b.counter = x.Deref(c.cell(), baseline.CellTaken)
		}
		a.Jcc(taken, destination)
		c.count(baseline.CellNotTaken)
		return
	}
	yes, no := a.NewLabel(), a.NewLabel()
	switch {
	case unordered != x.Parity:
	case taken == x.Equal:
		a.JccShort(x.Parity, no)
	default:
		a.JccShort(x.Parity, yes)
	}
	a.JccShort(taken.Not(), no)
	a.Bind(yes)
	c.count(baseline.CellTaken)
	a.Jmp(destination)
	a.Bind(no)
	c.count(baseline.CellNotTaken)
}

// cell is the address of the present instruction's profile cell.
func (c *Compiler) cell() x.Operand {
	return c.a.Address(code.RelocProfile, uint32(c.profile.Cell(c.bci)))
}

func (c *Compiler) count(offset int32) {
	if c.profile != 0 {
		c.a.Inc(x.W32, x.Deref(c.cell(), offset))
	}
}

// countType records the class in classScratch. It changes scratch.
func (c *Compiler) countType() {
	if c.profile == 0 {
		return
	}
	a, cell := &c.a, c.cell()
	path := slowPath{start: a.NewLabel(), resume: a.NewLabel(), cell: cell}
	a.Cmp(x.W32, classScratch, x.Deref(cell, baseline.RowClass))
	a.Jcc(x.NotEqual, path.start)
	a.Inc(x.W32, x.Deref(cell, baseline.RowCount))
	a.Bind(path.resume)
	c.slowPaths = append(c.slowPaths, path)
}

// classUnlessNull jumps to null, or puts the object's class in classScratch. The profile learns of either.
func (c *Compiler) classUnlessNull(ref value, null x.Label) {
	a, r := &c.a, c.use(ref)
	if !c.isNonNull(ref) {
		skip := null
		if c.profile != 0 {
			seen := x.Deref(c.cell(), baseline.CellNull)
			skip = a.OutOfLine(func() { a.Mov(x.W8, seen, x.Imm(1)); a.Jmp(null) })
		}
		a.JumpIfZero(r, skip)
	}
	a.LoadClass(classScratch, r)
	c.countType()
}

// linearCases is the most cases that are compared one by one.
const linearCases = 3

func (c *Compiler) multiway(in bytecode.Instruction) {
	a, s := &c.a, bytecode.DecodeSwitch(c.code.Bytes, in.BCI)
	key := c.use(c.pop(classfile.Int))
	c.spillAll()
	miss := a.NewLabel()
	if in.Op == bytecode.Tableswitch && s.Cases > linearCases {
		c.jumpTable(s, key, miss)
	} else {
		c.search(s, key, 0, s.Cases, miss)
	}
	a.Bind(miss)
	c.count(0)
	a.Jmp(c.edge(s.Default))
}

func (c *Compiler) jumpTable(s bytecode.Switch, key x.Reg, miss x.Label) {
	a, table := &c.a, c.a.NewLabel()
	low, _ := s.Case(0)
	a.Lea(x.W32, scratch, x.At(key, -low))
	a.Cmp(x.W32, scratch, x.Imm(int32(s.Cases)))
	a.Jcc(x.AboveEqual, miss)
	if c.profile != 0 {
		a.Mov(x.W32, classScratch, c.cell())
		a.Inc(x.W32, x.Indexed(classScratch, scratch, profile.CountBytes, profile.CountBytes))
	}
	a.LoadTable(scratch, table, scratch)
	a.JmpIndirect(scratch)
	a.Align(4)
	a.Bind(table)
	for i := range s.Cases {
		_, target := s.Case(i)
		a.DataLabel(c.edge(target))
	}
}

// search looks for the key among the cases from low up to, but without, high. It may fall through instead of going to miss.
func (c *Compiler) search(s bytecode.Switch, key x.Reg, low, high int, miss x.Label) {
	a := &c.a
	if high-low > linearCases {
		middle, upper := (low+high)/2, a.NewLabel()
		pivot, _ := s.Case(middle)
		a.Cmp(x.W32, key, x.Imm(pivot))
		a.Jcc(x.GreaterEqual, upper)
		c.search(s, key, low, middle, miss)
		a.Jmp(miss)
		a.Bind(upper)
		c.search(s, key, middle, high, miss)
		return
	}
	for i := low; i < high; i++ {
		match, target := s.Case(i)
		a.Cmp(x.W32, key, x.Imm(match))
		if c.profile == 0 {
			a.Jcc(x.Equal, c.edge(target))
			continue
		}
		other := a.NewLabel()
		a.JccShort(x.NotEqual, other)
		c.count(int32(1+i) * profile.CountBytes)
		a.Jmp(c.edge(target))
		a.Bind(other)
	}
}
