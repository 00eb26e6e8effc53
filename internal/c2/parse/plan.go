package parse

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
)

// plan is the shape of a method.
type plan struct {
	*flow.Frames
	blocks   []*flow.Block // by ID, with the copies that closeSideEntries makes
	splits   int           // how often it has done so
	order    []*flow.Block // reverse postorder
	loops    []*loop       // by block ID: the innermost
	maxDepth int
	// withHandlers says that the order and the loops allow for edges to exception handlers.
	withHandlers bool
	// dies marks, by bci, each instruction after which the local that it names is dead.
	dies []bool
}

type loop struct {
	header   *flow.Block
	parent   *loop
	depth    int
	blocks   []*flow.Block // inner loops included
	assigned []bool        // by local
}

// holds reports whether inner, which may be nil, is l or lies within it.
func (l *loop) holds(inner *loop) bool {
	for inner != nil && inner.depth > l.depth {
		inner = inner.parent
	}
	return inner == l
}

// newPlan covers what can be reached from a block. It returns nil for subroutines and for loops that are too tangled.
func newPlan(frames *flow.Frames, entry *flow.Block, withHandlers bool) *plan {
	if frames.HasSubroutines {
		return nil
	}
	p := &plan{Frames: frames, withHandlers: withHandlers, blocks: make([]*flow.Block, len(frames.Blocks)), dies: make([]bool, len(frames.Code.Bytes))}
	for id := range p.blocks {
		p.blocks[id] = &frames.Blocks[id]
	}
	for open := p.search(entry.ID); open != nil; open = p.search(entry.ID) {
		if !p.closeSideEntries(open) {
			return nil
		}
	}
	slices.Reverse(p.order)
	for _, b := range p.order {
		if l := p.loops[b.ID]; l != nil && l.header == b {
			if l.depth = 1; l.parent != nil {
				l.depth += l.parent.depth
			}
			p.maxDepth = max(p.maxDepth, l.depth)
		}
	}
	return p
}

// search puts the blocks in postorder and finds the loops. It stops at one that has several ways in, and returns that.
func (p *plan) search(entryID int) (open *loop) {
	p.order, p.loops = p.order[:0], make([]*loop, len(p.blocks))
	// A search visits the blocks from first[b] to last[b] while it is inside b. Zero is for blocks that it does not reach.
	first, last, clock := make([]int, len(p.blocks)), make([]int, len(p.blocks)), 0
	var visit func(b *flow.Block)
	visit = func(b *flow.Block) {
		clock++
		first[b.ID] = clock
		for _, next := range p.successors(b) {
			if first[next.ID] == 0 {
				visit(next)
			}
		}
		last[b.ID], p.order = clock, append(p.order, b)
	}
	if visit(p.blocks[entryID]); !p.HasLoops && !p.withHandlers {
		return nil
	}
	return p.findLoops(first, last)
}

// successors lists handlers first, so that they come late in the order.
func (p *plan) successors(b *flow.Block) []*flow.Block {
	if !p.withHandlers {
		return b.Successors
	}
	var blocks []*flow.Block
	for _, catch := range b.Handlers {
		blocks = append(blocks, catch.Block)
	}
	return append(blocks, b.Successors...)
}

// predecessors returns them by block ID. It leaves out the edge of a handler that covers itself, as that of a
// synchronized statement does.
func (p *plan) predecessors() [][]*flow.Block {
	preds := make([][]*flow.Block, len(p.blocks))
	for id, b := range p.blocks {
		preds[id] = slices.Clip(b.Predecessors)
	}
	for _, b := range p.blocks {
		for _, catch := range b.Handlers {
			if p.withHandlers && catch.Block != b {
				preds[catch.Block.ID] = append(preds[catch.Block.ID], b)
			}
		}
	}
	return preds
}

// findLoops walks back from each back edge. The order is still postorder, so inner loops come first.
func (p *plan) findLoops(first, last []int) (open *loop) {
	seenBy, preds := make([]*loop, len(p.blocks)), p.predecessors()
	for _, header := range p.order {
		isBelow := func(b *flow.Block) bool { return first[header.ID] <= first[b.ID] && first[b.ID] <= last[header.ID] }
		if !slices.ContainsFunc(preds[header.ID], isBelow) {
			continue
		}
		l := &loop{header: header, blocks: []*flow.Block{header}, assigned: make([]bool, p.Code.MaxLocals)}
		seenBy[header.ID] = l
		for i := 0; i < len(l.blocks); i++ {
			b := l.blocks[i]
			for _, pred := range preds[b.ID] {
				switch {
				case first[pred.ID] == 0 || seenBy[pred.ID] == l:
				case isBelow(pred):
					seenBy[pred.ID], l.blocks = l, append(l.blocks, pred)
				case b != header:
					open = l
				}
			}
			p.addToLoop(l, b)
		}
		if open != nil {
			break
		}
	}
	return open
}

func (p *plan) addToLoop(l *loop, b *flow.Block) {
	if inner := p.loops[b.ID]; inner != nil {
		if inner.header == b && inner.parent == nil {
			inner.parent = l
			for local, assigned := range inner.assigned {
				l.assigned[local] = l.assigned[local] || assigned
			}
		}
		return
	}
	p.loops[b.ID] = l
	for bci := b.Start; bci < b.End; {
		in := bytecode.Decode(p.Code.Bytes, bci)
		if bci = in.Next(); in.Op.Has(bytecode.StoresLocal) {
			l.assigned[in.Index] = true
		}
	}
}

// markDeaths fills in dies for a block. What a handler reads lives throughout.
func (p *plan) markDeaths(b *flow.Block, scratch *[]bytecode.Instruction) {
	accesses := (*scratch)[:0]
	for bci := b.Start; bci < b.End; {
		in := bytecode.Decode(p.Code.Bytes, bci)
		if bci = in.Next(); in.Op.Has(bytecode.LoadsLocal | bytecode.StoresLocal) {
			accesses = append(accesses, in)
		}
	}
	*scratch = accesses
	const unseen, read, overwritten = 0, 1, 2
	next := make([]uint8, 0, 256) // by local: what first happens to it in the rest of the block
	next = append(next, make([]uint8, p.Code.MaxLocals)...)
	for _, in := range slices.Backward(accesses) {
		live := next[in.Index] == read
		for _, successor := range b.Successors {
			live = live || next[in.Index] == unseen && p.liveIn(successor).Has(in.Index)
		}
		for _, catch := range b.Handlers {
			live = live || p.liveIn(catch.Block).Has(in.Index)
		}
		p.dies[in.BCI] = !live && (in.Index != 0 || !p.KeepsHandle())
		switch {
		case in.Op.Has(bytecode.LoadsLocal):
			next[in.Index] = read
		case in.Op.Kind().Slots() == 2:
			next[in.Index], next[in.Index+1] = overwritten, overwritten
		default:
			next[in.Index] = overwritten
		}
	}
}
