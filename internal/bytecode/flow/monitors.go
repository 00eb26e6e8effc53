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

// releasesOthers reports whether the method locks only its parameters, and unlocks a parameter that it never locks.
// A local that is assigned may be a copy of any other, as in Scala's lazy values.
func (g *Graph) releasesOthers() bool {
	var locked, unlocked, assigned []int
	var previous bytecode.Instruction
	for in := range bytecode.All(g.Code.Bytes) {
		switch loaded := previous.Op.Has(bytecode.LoadsLocal); {
		case in.Op.Has(bytecode.StoresLocal):
			assigned = append(assigned, in.Index)
		case in.Op == bytecode.Monitorenter && !loaded:
			return false
		case in.Op == bytecode.Monitorenter:
			locked = append(locked, previous.Index)
		case in.Op == bytecode.Monitorexit && loaded:
			unlocked = append(unlocked, previous.Index)
		}
		previous = in
	}
	isAssigned := func(local int) bool { return slices.Contains(assigned, local) }
	isOther := func(local int) bool { return !isAssigned(local) && !slices.Contains(locked, local) }
	return !slices.ContainsFunc(locked, isAssigned) && slices.ContainsFunc(unlocked, isOther)
}
