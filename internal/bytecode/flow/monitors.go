package flow

import (
	"slices"

	"dewar/internal/bytecode"
)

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

// BalancesMonitors reports whether each way out of the method, by a return or an exception, has plainly released what the
// method has locked, and no more. It takes monitorenter and monitorexit themselves not to throw.
func (g *Graph) BalancesMonitors() bool {
	const unreached = -1
	atEntry := slices.Repeat([]int{unreached}, len(g.Blocks))
	var balances func(b *Block, held int) bool
	balances = func(b *Block, held int) bool {
		if atEntry[b.ID] != unreached {
			return atEntry[b.ID] == held
		}
		atEntry[b.ID] = held
		for bci := b.Start; bci < b.End; {
			in := bytecode.Decode(g.Code.Bytes, bci)
			switch bci = in.Next(); {
			case in.Op == bytecode.Monitorenter:
				held++
			case in.Op == bytecode.Monitorexit:
				held--
			case in.Op.Has(bytecode.Returns):
				return held == 0
			case in.Op.Has(bytecode.CanThrow):
				last := slices.IndexFunc(b.Handlers, g.catchesAll)
				if last < 0 && held != 0 {
					return false
				}
				for i, catch := range b.Handlers {
					if (last < 0 || i <= last) && !balances(catch.Block, held) {
						return false
					}
				}
			}
			if held < 0 {
				return false
			}
		}
		return !slices.ContainsFunc(b.Successors, func(next *Block) bool { return !balances(next, held) })
	}
	return balances(&g.Blocks[0], 0) && !g.releasesOthers()
}

func (g *Graph) catchesAll(c Catch) bool {
	return c.Type == 0 || g.Method.Class().Pool.ClassName(c.Type) == "java/lang/Throwable"
}

// releasesOthers reports whether all that the method locks is in locals, and it unlocks some other local.
func (g *Graph) releasesOthers() bool {
	var locked, unlocked []int
	var previous bytecode.Instruction
	for bci := 0; bci < len(g.Code.Bytes); {
		in := bytecode.Decode(g.Code.Bytes, bci)
		switch named := previous.Op.Has(bytecode.LoadsLocal | bytecode.StoresLocal); {
		case in.Op == bytecode.Monitorenter && !named:
			return false
		case in.Op == bytecode.Monitorenter:
			locked = append(locked, previous.Index)
		case in.Op == bytecode.Monitorexit && previous.Op.Has(bytecode.LoadsLocal):
			unlocked = append(unlocked, previous.Index)
		}
		previous, bci = in, in.Next()
	}
	return slices.ContainsFunc(unlocked, func(local int) bool { return !slices.Contains(locked, local) })
}
