package amd64

import (
	"cmp"
	"slices"

	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
)

// layout is the order of the blocks, and what the first pass of emission learnt for the second.
type layout struct {
	blocks []placement // by ir.Block.ID
	order  []*ir.Block
	edges  []edge

	pass       pass
	jumpStarts []int // offsets of the jumps to blocks, while sizing
	jumps      int   // made so far in the final pass
}

type placement struct {
	target     *ir.Block // the block itself, or the first one after it that has code
	next, prev *ir.Block // in its chain
	other      *ir.Block // at either end of a chain, the other end
	position   int
	aligned    bool
	label      x.Label
	offset     int // while sizing
}

type edge struct {
	from, to *ir.Block
	weight   float64
}

// isCold reports whether a block belongs after all the others.
func isCold(b *ir.Block) bool {
	const rare = 0.002 // runs for each call
	return b.ID != 0 && (b.Freq < rare || b.Control.Op == ir.Trap || b.Control.Op == ir.Throw && b.Freq < 0.1)
}

// orderBlocks joins blocks into chains, most frequent edge first, so that those edges need no jump.
// That also turns a loop so that its test comes last.
func (c *compilation) orderBlocks(byFrequency bool) {
	l := &c.layout
	l.blocks = append(l.blocks[:0], make([]placement, len(c.f.Blocks))...)
	for _, b := range slices.Backward(c.f.Blocks) {
		l.blocks[b.ID].target, l.blocks[b.ID].other = c.skipEmpty(b), b
	}
	l.edges = l.edges[:0]
	for _, b := range c.f.Blocks {
		if byFrequency && l.blocks[b.ID].target == b && b.Control.Op != ir.Switch {
			for _, succ := range b.Succs {
				l.edges = append(l.edges, l.weigh(b, succ))
			}
		}
	}
	slices.SortFunc(l.edges, func(p, q edge) int {
		return cmp.Or(cmp.Compare(q.weight, p.weight), cmp.Compare(p.from.ID, q.from.ID), cmp.Compare(p.to.ID, q.to.ID))
	})
	for _, e := range l.edges {
		from, to := &l.blocks[e.from.ID], &l.blocks[e.to.ID]
		if from.next == nil && to.prev == nil && from.other != e.to && isCold(e.from) == isCold(e.to) {
			head, tail := from.other, to.other
			from.next, to.prev = e.to, e.from
			l.blocks[head.ID].other, l.blocks[tail.ID].other = tail, head
		}
	}

	l.order = l.order[:0]
	for _, cold := range [...]bool{false, true} {
		for _, b := range c.f.Blocks {
			if p := &l.blocks[b.ID]; p.target == b && p.position == 0 && (isCold(b) == cold || !byFrequency) {
				l.placeChain(b)
			}
		}
	}
	l.chooseAlignment()
}

func (l *layout) placeChain(b *ir.Block) {
	for l.blocks[b.ID].prev != nil {
		b = l.blocks[b.ID].prev
	}
	for ; b != nil; b = l.blocks[b.ID].next {
		l.order = append(l.order, b)
		l.blocks[b.ID].position = len(l.order)
	}
}

// skipEmpty is called for later blocks first. A loop's header always counts as having code.
func (c *compilation) skipEmpty(b *ir.Block) *ir.Block {
	lowered := &c.lir.Blocks[b.ID]
	switch {
	case b.Control.Op != ir.Jump || lowered.End-lowered.First > 1 || len(c.lir.MovesBefore(lowered.First)) > 0 || b.IsLoopHeader():
		return b
	case b.Succs[0].ID < b.ID:
		return b.Succs[0]
	}
	return c.layout.blocks[b.Succs[0].ID].target
}

func (l *layout) weigh(b, succ *ir.Block) edge {
	to := l.blocks[succ.ID].target
	switch {
	case len(b.Succs) == 1: // falling through saves a whole instruction
		return edge{b, to, b.Freq * 1.01}
	case len(to.Preds) > 1: // falling into a merge costs the other side two jumps
		return edge{b, to, succ.Freq / 2}
	}
	return edge{b, to, succ.Freq}
}

// chooseAlignment marks the top of each hot loop that has no loop within it.
func (l *layout) chooseAlignment() {
	const trips = 4
	for _, header := range l.order {
		loop := header.Loop
		if !header.IsLoopHeader() || header.Freq < trips*max(loop.Preheader().Freq, 0.5) ||
			slices.ContainsFunc(loop.Blocks, func(b *ir.Block) bool { return b.Loop != loop }) {
			continue
		}
		top := header
		for prev := l.blocks[top.ID].prev; loop.Contains(prev); prev = l.blocks[top.ID].prev {
			top = prev
		}
		l.blocks[top.ID].aligned = true
	}
}
