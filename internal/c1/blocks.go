package c1

import (
	"cmp"
	"slices"

	x "dewar/internal/asm/amd64"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/code"
)

// block is a place that control can jump to. Every operand is in its slot there.
type block struct {
	facts
	bci     int
	depth   int // of the operand stack, or unreached
	awaited int // edges into it that have not been compiled yet
	// label is the block proper; a backward branch goes to backEdge, which counts and polls first.
	label, backEdge x.Label
	carried         []int // the locals that backward branches bring in registers
	// counter is the profile count of the one branch that leads here, if the block is to update it.
	counter  x.Operand
	isEntry  bool // the runtime or a ret comes here, knowing no facts
	compiled bool
}

const unreached = -1

type blocks struct {
	list          []block
	indexAt       []uint16     // by bci, counted from 1
	continuations []int        // of jsr instructions
	subroutines   *flow.Frames // made at the first ret
	floatStores   []floatStore
	// invariant is the part of facts.nonNull that holds everywhere: a receiver that is never overwritten.
	invariant uint64
	live      bool // control can reach the next instruction
}

func (c *Compiler) blockAt(bci int) *block {
	if c.indexAt[bci] == 0 {
		c.list = append(c.list, block{bci: bci, depth: unreached, label: c.a.NewLabel()})
		c.indexAt[bci] = uint16(len(c.list))
	}
	return &c.list[c.indexAt[bci]-1]
}

func (c *Compiler) findBlocks() {
	bytes := c.code.Bytes
	c.blocks = blocks{list: c.list[:0], indexAt: slices.Grow(c.indexAt[:0], len(bytes))[:len(bytes)],
		continuations: c.continuations[:0], floatStores: c.floatStores[:0]}
	clear(c.indexAt)
	if !c.file.Flags.IsStatic() {
		c.invariant = 1
	}
	for bci, fallsIn := 0, true; bci < len(bytes); bci += bytecode.Length(bytes, bci) {
		if fallsIn && c.indexAt[bci] != 0 { // a block that only backward branches reach never keeps facts
			c.blockAt(bci).awaited++
		}
		op := bytecode.Op(bytes[bci])
		if fallsIn = !op.Has(bytecode.NoFallThrough); op.Has(bytecode.Branches|bytecode.Switches|bytecode.StoresLocal) || op == bytecode.Wide {
			c.survey(bytecode.Decode(bytes, bci))
		}
	}
	for i := range c.code.HandlerCount() {
		handler := c.blockAt(c.code.Handler(i).Target)
		handler.isEntry, handler.depth = true, 1
	}
}

func (c *Compiler) survey(in bytecode.Instruction) {
	if in.Op.Has(bytecode.StoresLocal) && in.Index == 0 {
		c.invariant = 0
	}
	if in.Op.Has(bytecode.StoresLocal) && in.Op.Kind().IsFloating() {
		c.floatStores = append(c.floatStores, floatStore{in.BCI, in.Index})
	}
	for target := range in.Targets(c.code.Bytes) {
		b := c.blockAt(target)
		b.awaited++
		if target <= in.BCI && b.backEdge == 0 {
			b.isEntry, b.backEdge = true, c.a.NewLabel()
			c.chooseCarried(b)
		}
		if target <= in.BCI && in.Op.Has(bytecode.Switches) { // a jump table has no room for moves
			b.carried = nil
		}
	}
	if in.Op == bytecode.Jsr && in.Next() < len(c.code.Bytes) {
		c.blockAt(in.Next()).isEntry = true
		c.continuations = append(c.continuations, in.Next())
	}
}

// translateBlocks goes in bytecode order. It comes back for blocks that it passed before any branch had reached them.
func (c *Compiler) translateBlocks() {
	for start := 0; start >= 0; start = c.firstWaiting() {
		for c.bci = start; c.bci < len(c.code.Bytes); {
			if c.indexAt[c.bci] != 0 {
				c.startBlock(c.blockAt(c.bci))
			}
			if c.live {
				c.bci = c.translate(bytecode.Decode(c.code.Bytes, c.bci))
			} else {
				c.bci += bytecode.Length(c.code.Bytes, c.bci)
			}
		}
	}
}

func (c *Compiler) firstWaiting() int {
	first := -1
	for i := range c.list {
		if b := &c.list[i]; b.depth != unreached && !b.compiled && (first < 0 || b.bci < first) {
			first = b.bci
		}
	}
	return first
}

func (c *Compiler) startBlock(b *block) {
	if c.live && c.isShortReturn(b.bci) {
		c.pinned = 0
		c.leave()
	} else if c.live {
		c.spillAll()
		c.reach(b)
		if b.compiled {
			c.a.Jmp(b.label)
		}
	}
	if c.live = !b.compiled && b.depth != unreached; !c.live {
		return
	}
	b.compiled = true
	if c.facts = b.facts; b.isEntry || b.awaited != 0 {
		c.facts = facts{nonNull: c.invariant}
	}
	c.stack, c.owned = slices.Grow(c.stack[:0], b.depth)[:b.depth], 0
	clear(c.stack)
	c.a.Bind(b.label)
	if b.counter != 0 {
		c.a.Inc(x.W32, b.counter)
	}
	if b.isEntry {
		c.entries = append(c.entries, code.Entry{BCI: uint32(b.bci), PC: uint32(c.a.Offset())})
	}
	if b.backEdge != 0 {
		c.startLoop(b)
	}
}

// reach records an edge from the present state, in which every operand is in its slot.
func (c *Compiler) reach(b *block) {
	b.awaited--
	if b.depth == unreached {
		b.depth, b.facts = len(c.stack), c.facts
	} else {
		b.meet(&c.facts)
	}
}

// edge is reach for a branch of the present instruction. It returns where to jump.
func (c *Compiler) edge(target int) x.Label {
	b := c.blockAt(target)
	if c.reach(b); target <= c.bci {
		c.carry(b)
		return b.backEdge
	}
	return b.label
}

func (c *Compiler) sortedEntries() []code.Entry {
	slices.SortFunc(c.entries, func(a, b code.Entry) int { return cmp.Compare(a.BCI, b.BCI) })
	return append([]code.Entry(nil), c.entries...)
}
