package flow

import "dewar/internal/bytecode"

// MonitorsAt counts the monitorenter instructions that are in force before the instruction at bci.
// Where paths differ, as at a handler that surrounds a synchronized statement, the least counts.
func (g *Graph) MonitorsAt(bci int) int {
	atEntry := map[*Block]int{}
	var reach func(b *Block, held int)
	reach = func(b *Block, held int) {
		if earlier, seen := atEntry[b]; seen && earlier <= held {
			return
		}
		atEntry[b] = held
		for _, catch := range b.Handlers {
			reach(catch.Block, held)
		}
		for _, next := range b.Successors {
			reach(next, g.monitorsAfter(held, b.Start, b.End))
		}
	}
	reach(g.BlockAt(0), 0)
	b := g.BlockAt(bci)
	return g.monitorsAfter(atEntry[b], b.Start, bci)
}

func (g *Graph) monitorsAfter(held, start, end int) int {
	for bci := start; bci < end; {
		in := bytecode.Decode(g.Code.Bytes, bci)
		switch bci = in.Next(); in.Op {
		case bytecode.Monitorenter:
			held++
		case bytecode.Monitorexit:
			held = max(held-1, 0)
		}
	}
	return held
}
