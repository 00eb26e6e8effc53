package ir

import "slices"

// Analyse drops unreachable blocks, splits critical edges, finds dominators and loops, and numbers the blocks in a
// reverse postorder that keeps each loop together. The graph must be reducible, with one way into each loop.
func (f *Func) Analyse() {
	f.splitCriticalEdges()
	f.orderBlocks()
	for _, b := range f.Blocks {
		var idom *Block
		for _, pred := range b.Preds {
			switch {
			case pred.ID >= b.ID:
			case idom == nil:
				idom = pred
			default:
				idom = CommonDominator(idom, pred)
			}
		}
		b.SetIdom(idom)
	}
	if f.findLoops() {
		f.gatherLoops()
	}
}

func (f *Func) splitCriticalEdges() {
	for _, b := range f.Blocks {
		if len(b.Succs) < 2 {
			continue
		}
		for i, succ := range b.Succs {
			if len(succ.Preds) > 1 {
				edge := f.NewBlock(min(b.Freq/float64(len(b.Succs)), succ.Freq))
				edge.Append(f.NewValue(Jump, Void))
				edge.Preds, edge.Succs = append(edge.Preds, b), append(edge.Succs, succ)
				b.Succs[i], succ.Preds[succ.PredIndex(b)] = edge, edge
			}
		}
	}
}

// orderBlocks searches the colder side of a branch first, which puts the hotter side right after the branch.
func (f *Func) orderBlocks() {
	const unvisited = -1
	for _, b := range f.Blocks {
		b.ID, b.Loop = unvisited, nil
	}
	order := make([]*Block, 0, len(f.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		if b.ID != unvisited {
			return
		}
		b.ID = 0
		if len(b.Succs) == 2 && b.Succs[0].Freq < b.Succs[1].Freq {
			visit(b.Succs[0])
		}
		for _, succ := range slices.Backward(b.Succs) {
			visit(succ)
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if b.ID == unvisited && succ.ID != unvisited {
				succ.RemovePred(b)
			}
		}
	}
	slices.Reverse(order)
	f.setOrder(order)
}

func (f *Func) setOrder(order []*Block) {
	f.Blocks = append(f.Blocks[:0], order...)
	for i, b := range f.Blocks {
		b.ID = int32(i)
	}
}

// findLoops walks back from each back edge, inner loops first, and sets Block.Loop and Loop.Parent.
func (f *Func) findLoops() (found bool) {
	f.Loops = f.Loops[:0]
	var work []*Block
	for _, header := range slices.Backward(f.Blocks) {
		for _, pred := range header.Preds {
			if pred.ID >= header.ID {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		header.Loop, found = loop, true
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop = loop
				work = append(work, b.Preds...)
				continue
			}
			outermost := b.Loop
			for outermost.Parent != nil {
				outermost = outermost.Parent
			}
			if outermost != loop {
				outermost.Parent = loop
				work = append(work, outermost.Header.Preds...)
			}
		}
	}
	return found
}

// gatherLoops moves the blocks of each loop up to its header. That keeps the order topological, as the only edges into
// a loop lead to its header.
func (f *Func) gatherLoops() {
	// By the header's ID plus 1; an inner loop is there as its header. The lists keep their storage from one call to the next.
	f.members = slices.Grow(f.members[:0], len(f.Blocks)+1)[:len(f.Blocks)+1]
	members := f.members
	for i := range members {
		members[i] = members[i][:0]
	}
	listOf := func(l *Loop) *[]*Block {
		if l == nil {
			return &members[0]
		}
		return &members[l.Header.ID+1]
	}
	for _, b := range f.Blocks {
		list := listOf(b.Loop)
		if b.IsLoopHeader() {
			list = listOf(b.Loop.Parent)
		}
		*list = append(*list, b)
	}
	order := make([]*Block, 0, len(f.Blocks))
	var place func(outer *Loop, depth int)
	place = func(outer *Loop, depth int) {
		for _, b := range *listOf(outer) {
			start := len(order)
			order = append(order, b)
			if b.IsLoopHeader() {
				f.Loops = append(f.Loops, b.Loop)
				place(b.Loop, depth+1)
				b.Loop.Depth, b.Loop.Blocks = depth, order[start:len(order):len(order)]
			}
		}
	}
	place(nil, 1)
	f.setOrder(order)
}
