package amd64

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
)

// pass is a round of emission. The first makes every forward jump long, which bounds the distances in the second.
type pass uint8

const (
	sizing pass = iota
	final
)

const loopAlignment = 32

func (c *compilation) emitBody(p pass) {
	l := &c.layout
	c.Reset()
	c.sites.reset(c.f.StateCount())
	for _, v := range c.pool {
		if int(v.ID) < len(c.values) { // the pool may be left from a compilation that failed
			c.values[v.ID].label = 0
		}
	}
	c.emitting, c.pool, l.pass, l.jumps = true, c.pool[:0], p, 0
	if p == sizing {
		l.jumpStarts = l.jumpStarts[:0]
	}
	for _, b := range l.order {
		l.blocks[b.ID].label = c.NewLabel()
	}
	c.prologue()
	for i, b := range l.order {
		placed := &l.blocks[b.ID]
		switch {
		case placed.aligned && p == sizing:
			c.Nop(loopAlignment - 1)
		case placed.aligned:
			c.Align(loopAlignment)
		}
		c.Bind(placed.label)
		if p == sizing {
			placed.offset = c.Offset()
		}
		c.next, c.flags = nil, flagSource{}
		if i+1 < len(l.order) {
			c.next = l.order[i+1]
		}
		lowered := &c.lir.Blocks[b.ID]
		for c.current = lowered.First; c.current < lowered.End; c.current++ {
			if v := c.insts[c.current].v; p == final && v != nil {
				c.f.Trace.Mark(c.Offset(), v.Origin)
			}
			c.makeMoves(c.lir.MovesBefore(c.current))
			c.operands = c.lir.Operands(c.current)
			c.run(c.insts[c.current])
		}
	}
}

func (c *compilation) emitOutOfLine() {
	c.f.Trace.EndMarks(c.Offset())
	c.Flush()
	for _, t := range c.sites.traps {
		c.Bind(t.label)
		c.trap(t.inst, t.state, t.reason)
	}
	c.spaceSite(0)
	if len(c.pool) > 0 {
		c.Align(8)
	}
	for _, v := range c.pool {
		c.Bind(c.values[v.ID].label)
		c.Data64(uint64(v.Aux))
	}
}

// resolve passes over blocks that have no code.
func (c *compilation) resolve(b *ir.Block) *ir.Block { return c.layout.blocks[b.ID].target }

func (c *compilation) labelOf(to target) x.Label {
	if to.block == nil {
		return to.label
	}
	return c.layout.blocks[c.resolve(to.block).ID].label
}

// isNear reports whether the jump to a block that is about to be emitted is sure to be within a byte's reach.
func (c *compilation) isNear(to *ir.Block) bool {
	const reach = 127 - 8 // padding between sites may grow a little as the jumps shrink
	l := &c.layout
	if l.pass == sizing {
		l.jumpStarts = append(l.jumpStarts, c.Offset())
		return false
	}
	distance := l.blocks[c.resolve(to).ID].offset - l.jumpStarts[l.jumps]
	l.jumps++
	return distance > 0 && distance <= reach
}

func (c *compilation) jumpIf(cond x.Cond, to target) {
	if to.block != nil && c.isNear(to.block) {
		c.JccShort(cond, c.labelOf(to))
	} else {
		c.Jcc(cond, c.labelOf(to))
	}
}

// continueAt ends a block.
func (c *compilation) continueAt(to *ir.Block) {
	switch {
	case c.resolve(to) == c.next:
	case c.isNear(to):
		c.JmpShort(c.labelOf(target{block: to}))
	default:
		c.Jmp(c.labelOf(target{block: to}))
	}
}

func (c *compilation) jump(v *ir.Value) {
	if c.emitting {
		c.continueAt(v.Block.Succs[0])
	}
}

func (c *compilation) branch(v *ir.Value) {
	taken, other, truth := v.Block.Succs[0], v.Block.Succs[1], true
	if c.emitting && (c.resolve(taken) == c.next || c.resolve(other) != c.next && other.Freq > taken.Freq) {
		taken, other, truth = other, taken, false
	}
	c.jumpWhen(v, truth, target{block: taken})
	if c.emitting {
		c.continueAt(other)
	}
}
