// Package flow analyses a method's bytecode: basic blocks and loops, live locals, and the kinds of
// value in a frame. It loads no class and reads no stack map. The code must be valid; every result
// is safe for concurrent use and must not be changed.
package flow

import (
	"slices"
	"sort"
	"sync"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// Graph is a method's control flow graph.
type Graph struct {
	Method *classfile.Method
	Code   classfile.Code
	Blocks []Block  // in bytecode order, unreachable ones included; Blocks[0] is the entry
	Order  []*Block // the reachable blocks in reverse postorder, exception edges included

	HasLoops       bool
	HasSubroutines bool // the method uses jsr

	livenessOnce sync.Once
	liveIn       []Locals // by block ID
	keepsHandle  bool
}

// Block is a run of instructions with one entry, one normal exit and one list of handlers.
// Calls and other instructions that can throw do not end a block.
type Block struct {
	ID         int // index in Graph.Blocks
	Start, End int // the bytecode indices [Start, End)
	Last       int // the last instruction's bytecode index

	// Successors has no repeats, and the fall-through block comes last. A jsr leads to its
	// subroutine, and a ret to the instruction after every jsr of the method.
	Successors   []*Block
	Predecessors []*Block // reachable blocks that have this one among their Successors
	Handlers     []Catch  // in search order

	Reachable    bool
	IsHandler    bool
	IsLoopHeader bool // every cycle, irreducible or through a handler, holds at least one header
	// IsBackwardTarget marks where a branch or switch jumps backwards: the places for on-stack replacement.
	IsBackwardTarget bool
}

// Catch is an exception edge.
type Catch struct {
	Block *Block
	Type  int // a Class entry, or 0 to catch everything
}

// NewGraph builds the graph of a method that has code.
func NewGraph(m *classfile.Method) *Graph {
	g := &Graph{Method: m, Code: m.Code()}
	continuations := g.split()
	g.connect(continuations)
	g.order()
	return g
}

// BlockAt returns the block that contains bci.
func (g *Graph) BlockAt(bci int) *Block {
	return &g.Blocks[sort.Search(len(g.Blocks)-1, func(i int) bool { return g.Blocks[i].End > bci })]
}

// split makes the blocks and returns the places that subroutines return to.
func (g *Graph) split() (continuations []int) {
	code := g.Code.Bytes
	starts, count := make([]bool, len(code)), 0
	mark := func(bci int) {
		if bci < len(code) && !starts[bci] {
			starts[bci] = true
			count++
		}
	}
	mark(0)
	for i := range g.Code.HandlerCount() {
		h := g.Code.Handler(i)
		mark(h.Start)
		mark(h.End)
		mark(h.Target)
	}
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		if op := bytecode.Op(code[bci]); !op.Has(bytecode.EndsBlock) && op != bytecode.Wide {
			continue
		}
		in := bytecode.Decode(code, bci)
		if in.Op.Has(bytecode.EndsBlock) {
			mark(in.Next())
		}
		for target := range in.Targets(code) {
			mark(target)
		}
		if in.Op == bytecode.Jsr {
			g.HasSubroutines = true
			continuations = append(continuations, in.Next())
		}
	}
	g.Blocks = make([]Block, 0, count)
	for bci := 0; bci < len(code); {
		if starts[bci] {
			g.Blocks = append(g.Blocks, Block{ID: len(g.Blocks), Start: bci})
		}
		b := &g.Blocks[len(g.Blocks)-1]
		b.Last = bci
		bci += bytecode.Length(code, bci)
		b.End = bci
	}
	return continuations
}

func (g *Graph) connect(continuations []int) {
	code := g.Code.Bytes
	var resumed []*Block
	for _, bci := range continuations {
		if bci < len(code) {
			resumed = append(resumed, g.BlockAt(bci))
		}
	}
	edges, linkedFrom := make([]*Block, 0, 2*len(g.Blocks)), make([]*Block, len(g.Blocks))
	for i := range g.Blocks {
		b, first := &g.Blocks[i], len(edges)
		link := func(bci int) {
			if to := g.BlockAt(bci); bci < len(code) && linkedFrom[to.ID] != b {
				edges, linkedFrom[to.ID] = append(edges, to), b
			}
		}
		last := bytecode.Decode(code, b.Last)
		for target := range last.Targets(code) {
			link(target)
			if target <= b.Last && last.Op != bytecode.Jsr {
				g.BlockAt(target).IsBackwardTarget = true
			}
		}
		if !last.Op.Has(bytecode.NoFallThrough) {
			link(b.End)
		}
		if b.Successors = slices.Clip(edges[first:]); last.Op == bytecode.Ret {
			b.Successors = resumed
		}
	}
	for i := range g.Code.HandlerCount() {
		h := g.Code.Handler(i)
		target := g.BlockAt(h.Target)
		target.IsHandler = true
		for id := g.BlockAt(h.Start).ID; id < len(g.Blocks) && g.Blocks[id].Start < h.End; id++ {
			g.Blocks[id].Handlers = append(g.Blocks[id].Handlers, Catch{target, h.CatchType})
		}
	}
}

// order searches depth first. An edge to a block whose search is still open closes a cycle.
func (g *Graph) order() {
	open := make([]bool, len(g.Blocks))
	g.Order = make([]*Block, 0, len(g.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		if open[b.ID] {
			b.IsLoopHeader, g.HasLoops = true, true
		}
		if b.Reachable {
			return
		}
		b.Reachable, open[b.ID] = true, true
		for _, catch := range b.Handlers {
			visit(catch.Block)
		}
		for _, next := range b.Successors {
			next.Predecessors = append(next.Predecessors, b)
			visit(next)
		}
		open[b.ID] = false
		g.Order = append(g.Order, b)
	}
	visit(&g.Blocks[0])
	slices.Reverse(g.Order)
}
