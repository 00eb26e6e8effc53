// Package amd64 turns C2's graph into x86-64 code.
//
// Each operation has one function, which runs in every pass. It first asks for its operands. While instructions are
// being selected, that declares them to the register allocator, and the function then returns. While code is being
// emitted, the same questions give the places that the allocator chose, and the function goes on:
//
//	src, dst := c.any(v.Args[0]), c.def(v)
//	if c.emitting {
//		c.Popcnt(w, dst, src)
//	}
//
// An Int in a register is zero-extended if anything could use it as an index.
package amd64

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/code"
)

// Two vector registers are kept from the allocator.
const (
	scratch      = x.X14 // within one instruction or move
	cycleScratch = x.X15
)

var machine = regalloc.Machine{
	Regs:      [2]regalloc.RegSet{0xffff &^ (1<<x.RSP | 1<<macro.Thread), 0xffff_0000 &^ (1<<scratch | 1<<cycleScratch)},
	Preferred: 1<<x.RAX | 1<<x.RBP | 1<<x.R10 | 1<<x.R11 | 1<<x.R12 | 1<<x.R13 | 1<<x.R14,
	Scratch:   regalloc.Loc(cycleScratch),
}

// Backend holds working memory, which it reuses. The zero value is ready for one goroutine.
type Backend struct {
	// ExplicitNullChecks makes every null check a test, so that none faults.
	ExplicitNullChecks bool
	// KeepOrder leaves the blocks in the order of the graph.
	KeepOrder bool

	c compilation
}

// compilation is the state of one Emit.
type compilation struct {
	macro.Assembler
	f         *ir.Func
	lir       regalloc.Func
	allocator regalloc.Allocator

	values   []valueInfo // by ir.Value.ID
	origins  []*ir.Value // by regalloc.Value; nil for a 64-bit value of the back end's own
	insts    []inst      // beside lir.Insts
	lists    []int32
	phis     []regalloc.Phi
	phiArgs  []regalloc.Value
	calls    bool
	mayFault bool

	addresses []rawAddress
	layout    layout
	sites     siteTable

	emitting bool
	current  int32              // instruction
	operands []regalloc.Operand // of the current instruction, not yet asked for
	flags    flagSource
	next     *ir.Block   // in the layout
	pool     []*ir.Value // floating-point constants that the code reads
	parallel []regalloc.Move
	moves    []regalloc.Move
}

type valueInfo struct {
	value regalloc.Value
	// raw is, for an access, the value that holds its array's address, and for a floating Param its bits.
	raw     regalloc.Value
	fault   *ir.Value // the null check that this value's memory access makes
	absorbs *ir.Value // the load that this value makes itself
	folded  bool      // it has no instruction of its own
	indexes bool      // it may reach an index
	stamp   int32     // the last list of state operands that has it
	place   regalloc.Loc
	label   x.Label // in the constant pool
}

// inst is a machine-level instruction: an operation, or one that the back end adds.
type inst struct {
	v    *ir.Value      // nil for the one that receives the arguments
	addr regalloc.Value // if not zero, the instruction only computes this, the address of v
}

// Emit compiles a graph that meets the contract in package ir. With verify it also checks the allocation.
// It panics if it fails.
func (b *Backend) Emit(f *ir.Func, verify bool) *code.Compiled {
	c := &b.c
	c.f, c.mayFault = f, !b.ExplicitNullChecks
	c.selectInstructions()
	c.allocator.Allocate(&c.lir, &machine)
	if verify {
		if err := regalloc.Check(&c.lir, &machine); err != nil {
			panic(err)
		}
	}
	c.orderBlocks(!b.KeepOrder)
	c.emitBody(sizing)
	c.emitBody(final)
	c.emitOutOfLine()

	compiled := &code.Compiled{
		Kind: code.Optimised, Name: f.Name, Tier: 4, Method: f.Method, OSRBCI: f.OSRBCI, FrameBytes: uint32(c.frameBytes()),
	}
	c.Finish(compiled)
	c.sites.copyTo(compiled)
	return compiled
}

func (c *compilation) frameBytes() int32 { return int32(c.lir.Slots) * abi.SlotBytes }

func (c *compilation) selectInstructions() {
	c.emitting, c.calls = false, false
	c.values = append(c.values[:0], make([]valueInfo, c.f.ValueCount())...)
	c.origins, c.insts, c.addresses = append(c.origins[:0], nil), c.insts[:0], c.addresses[:0]
	c.lists, c.phis, c.phiArgs = c.lists[:0], c.phis[:0], c.phiArgs[:0]
	c.lir.Reset()
	for _, b := range c.f.Blocks {
		c.plan(b)
	}
	for _, b := range c.f.Blocks {
		first := int32(len(c.insts))
		if b.ID == 0 {
			c.add(inst{})
		}
		c.keepAddresses(b)
		for _, v := range b.Values {
			if !c.values[v.ID].folded && (v.Uses > 0 || v.IsPinned()) {
				c.selectValue(v)
			}
		}
		c.hoistAddresses(b)
		c.selectValue(b.Control)
		c.lir.Blocks = append(c.lir.Blocks, regalloc.Block{
			Preds: c.blockList(b.Preds), Succs: c.blockList(b.Succs), Phis: c.selectPhis(b),
			Freq: float32(b.Freq), First: first, End: int32(len(c.insts)),
		})
	}
}

func (c *compilation) blockList(blocks []*ir.Block) []int32 {
	start := len(c.lists)
	for _, b := range blocks {
		c.lists = append(c.lists, b.ID)
	}
	return c.lists[start:]
}

func (c *compilation) selectPhis(b *ir.Block) []regalloc.Phi {
	start := len(c.phis)
	for _, phi := range b.Phis {
		args := len(c.phiArgs)
		for _, arg := range phi.Args {
			c.phiArgs = append(c.phiArgs, c.valueOf(arg))
		}
		c.phis = append(c.phis, regalloc.Phi{Value: c.valueOf(phi), Args: c.phiArgs[args:]})
	}
	return c.phis[start:]
}

func (c *compilation) selectValue(v *ir.Value) {
	c.prepareAddress(v)
	c.add(inst{v: v})
	if fault := c.values[v.ID].fault; fault != nil {
		c.useState(fault.State, regalloc.State)
	}
	switch {
	case v.State == nil:
	case !v.Op.Has(ir.Stops):
		c.useState(v.State, regalloc.State)
	default:
		if v.Op == ir.CallInterface {
			c.useState(v.State.Redo, regalloc.State)
		}
		c.useState(v.State, regalloc.State|regalloc.Late)
		c.flag(regalloc.Safepoint)
		c.addresses = c.addresses[:0]
	}
}

func (c *compilation) add(i inst) {
	c.current = int32(len(c.insts))
	c.insts = append(c.insts, i)
	c.lir.AddInst(0, 0)
	c.run(i)
}

// run declares or emits one instruction.
func (c *compilation) run(i inst) {
	v := i.v
	switch {
	case v == nil:
		c.receiveArguments()
		return
	case i.addr != 0:
		c.computeAddress(v, i.addr)
		return
	case v.Kind.IsFloat() && v.Op >= ir.Add && v.Op <= ir.Fma:
		c.floatArithmetic(v)
		return
	}
	switch v.Op {
	case ir.Param:
		c.param(v)
	case ir.Add:
		c.addition(v)
	case ir.Sub, ir.And, ir.Or, ir.Xor:
		c.twoAddress(v)
	case ir.Mul:
		c.multiply(v)
	case ir.Div, ir.Rem, ir.UnsignedDiv, ir.UnsignedRem:
		c.divide(v)
	case ir.MulHigh, ir.UnsignedMulHigh:
		c.multiplyHigh(v)
	case ir.Shl, ir.Shr, ir.Ushr, ir.RotateLeft:
		c.shift(v)
	case ir.Neg, ir.ReverseBytes:
		c.inPlace(v)
	case ir.BitCount, ir.LeadingZeros, ir.TrailingZeros:
		c.countBits(v)
	case ir.CompressBits, ir.ExpandBits:
		c.gatherBits(v)
	case ir.Convert, ir.Narrow, ir.Reinterpret:
		c.convert(v)
	case ir.ToHalf, ir.FromHalf:
		c.convertHalf(v)
	case ir.Compare:
		c.threeWay(v)
	case ir.Select:
		c.conditionalMove(v)
	case ir.Load:
		c.load(v)
	case ir.Store:
		c.store(v)
	case ir.CompareAndSet, ir.CompareExchange:
		c.compareAndSwap(v)
	case ir.GetAndAdd, ir.GetAndSet:
		c.exchange(v)
	case ir.CopyElements:
		c.copyElements(v)
	case ir.FillElements:
		c.fillElements(v)
	case ir.VectorLoop:
		c.vectorLoop(v)
	case ir.Fence, ir.Barrier, ir.KeepAlive, ir.SpinWait:
		c.ordering(v)
	case ir.New, ir.NewArray:
		c.allocate(v)
	case ir.NewMultiArray:
		c.allocateMultiArray(v)
	case ir.MonitorEnter, ir.MonitorExit:
		c.monitor(v)
	case ir.Safepoint:
		c.poll(v)
	case ir.RegisterFinalizer:
		c.objectRequest(v, abi.RegisterFinalizer)
	case ir.Throw:
		c.throw(v)
	case ir.CountFailure:
		c.countFailure(v)
	case ir.NewFailure:
		c.newFailure(v)
	case ir.Guard:
		c.guard(v)
	case ir.Call, ir.CallInterface:
		c.call(v)
	case ir.Jump:
		c.jump(v)
	case ir.If:
		c.branch(v)
	case ir.Switch:
		c.multiway(v)
	case ir.Return:
		c.leave(v)
	case ir.Trap:
		if c.emitting {
			c.trap(c.current, v.State, v.Reason)
		}
	default:
		panic("c2/amd64: no code for " + v.Kind.String() + " " + v.Op.String())
	}
}
