package parse

import (
	"slices"

	"dewar/internal/bytecode/flow"
)

// A loop can have several ways in, as where a coroutine resumes in its middle. The other ways then get their own copy of
// the rest of the trip, which ends at the header. A copy is a block with the bytecode of the original and a new ID.

// closeSideEntries leaves the header as the only way into a loop. It reports false if the method would grow too much.
func (p *plan) closeSideEntries(l *loop) bool {
	const mostGrowth = 4
	if p.splits++; p.splits == 1 {
		p.ownBlocks()
	}
	inside, copies := make([]bool, len(p.blocks)), make([]*flow.Block, len(p.blocks))
	for _, b := range l.blocks {
		inside[b.ID] = true
	}
	var copyOf func(b *flow.Block) *flow.Block
	copyOf = func(b *flow.Block) *flow.Block {
		if !inside[b.ID] || b.ID == l.header.ID {
			return b
		}
		if copies[b.ID] == nil {
			copied := *b
			copied.ID, copies[b.ID], p.blocks = len(p.blocks), &copied, append(p.blocks, &copied)
			redirect(&copied, copyOf)
		}
		return copies[b.ID]
	}
	for _, b := range p.order {
		if !inside[b.ID] {
			redirect(p.blocks[b.ID], copyOf)
		}
	}
	for _, b := range p.blocks {
		b.Predecessors = nil
	}
	for _, b := range p.blocks {
		for _, next := range b.Successors {
			next.Predecessors = append(next.Predecessors, b)
		}
	}
	return len(p.blocks) <= mostGrowth*len(p.Blocks) && p.splits <= mostSplits
}

// mostSplits bounds how often the whole method is searched for loops.
const mostSplits = 32

// ownBlocks replaces the method's blocks, which other compilations share, by ones that may be changed.
func (p *plan) ownBlocks() {
	own := slices.Clone(p.Blocks)
	for id := range own {
		p.blocks[id] = &own[id]
		redirect(&own[id], func(b *flow.Block) *flow.Block { return &own[b.ID] })
	}
}

func redirect(b *flow.Block, to func(*flow.Block) *flow.Block) {
	b.Successors, b.Handlers = slices.Clone(b.Successors), slices.Clone(b.Handlers)
	for i, next := range b.Successors {
		b.Successors[i] = to(next)
	}
	for i, catch := range b.Handlers {
		b.Handlers[i].Block = to(catch.Block)
	}
}

// target returns the block at bci that an edge from a block leads to. From nil that is the original.
func (p *plan) target(from *flow.Block, bci int) *flow.Block {
	if p.splits > 0 && from != nil {
		for _, next := range p.successors(from) {
			if next.Start == bci {
				return next
			}
		}
	}
	return p.blocks[p.BlockAt(bci).ID]
}

// liveIn is LiveIn for a copy too.
func (p *plan) liveIn(b *flow.Block) flow.Locals {
	if b.ID >= len(p.Blocks) {
		b = p.BlockAt(b.Start)
	}
	return p.LiveIn(b)
}
