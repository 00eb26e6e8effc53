package flow

// Whether a method releases just the monitors that it takes is a question of which slots surely hold the same object.
// Each value gets a number, which copying keeps. Where paths join, two slots stay alike only if they are so on both.

import (
	"slices"

	"dewar/internal/bytecode"
)

// mostBalanceWork bounds the slots that the analysis of one method looks at. Compilers' methods need a thousandth of it.
const mostBalanceWork = 1 << 24

// holdings numbers the values of a frame.
type holdings struct {
	slots  []int32 // the locals, and then the operands
	locked []int32
}

type balance struct {
	*Graph
	atEntry []holdings // by block; the slots are nil until it is reached
	pending []*Block
	numbers int32 // have been used
	work    int
}

// BalancesMonitors reports whether each way out of the method, by a return or an exception, has plainly released what the
// method has locked, and nothing else. It takes monitorenter and monitorexit themselves not to throw.
func (g *Graph) BalancesMonitors() bool {
	if !g.usesMonitors() {
		return true
	}
	a := balance{Graph: g, atEntry: make([]holdings, len(g.Blocks))}
	a.reach(&g.Blocks[0], holdings{slots: a.appendNew([]int32{}, g.Code.MaxLocals)})
	for len(a.pending) > 0 {
		b := a.pending[len(a.pending)-1]
		if a.pending = a.pending[:len(a.pending)-1]; !a.follow(b) {
			return false
		}
	}
	return true
}

func (g *Graph) usesMonitors() bool {
	for in := range bytecode.All(g.Code.Bytes) {
		if in.Op == bytecode.Monitorenter || in.Op == bytecode.Monitorexit {
			return true
		}
	}
	return false
}

func (a *balance) appendNew(values []int32, count int) []int32 {
	for range count {
		a.numbers++
		values = append(values, a.numbers)
	}
	return values
}

// reach merges a state into that of a block. It fails if they differ in the depth of the stack or of the locks.
func (a *balance) reach(b *Block, h holdings) bool {
	old := &a.atEntry[b.ID]
	if a.work += 1 + len(h.slots) + len(h.locked); a.work > mostBalanceWork {
		return false
	}
	if old.slots == nil {
		*old = holdings{slices.Clone(h.slots), slices.Clone(h.locked)}
		a.pending = append(a.pending, b)
		return true
	}
	if len(old.slots) != len(h.slots) || len(old.locked) != len(h.locked) {
		return false
	}
	// An old number stays with the first incoming one that it meets. Each other pair of the two gets a new number.
	partners, pairs := map[int32]int32{}, map[[2]int32]int32{}
	for _, row := range [...][2][]int32{{old.slots, h.slots}, {old.locked, h.locked}} {
		for i, incoming := range row[1] {
			pair := [2]int32{row[0][i], incoming}
			if partner, met := partners[pair[0]]; !met {
				partners[pair[0]] = incoming
			} else if partner != incoming {
				if pairs[pair] == 0 {
					a.numbers++
					pairs[pair] = a.numbers
				}
				row[0][i] = pairs[pair]
			}
		}
	}
	if len(pairs) != 0 {
		a.pending = append(a.pending, b)
	}
	return true
}

func (a *balance) follow(b *Block) bool {
	h := holdings{slices.Clone(a.atEntry[b.ID].slots), slices.Clone(a.atEntry[b.ID].locked)}
	told := false // the handlers know the present locals and locks
	for bci := b.Start; bci < b.End; {
		in := bytecode.Decode(a.Code.Bytes, bci)
		a.work++
		pops, _ := in.Effect(&a.Method.Class().Pool)
		switch bci = in.Next(); {
		case len(h.slots)-pops < a.Code.MaxLocals: // a ret has been followed to the caller of another subroutine
			return false
		case in.Op == bytecode.Monitorenter:
			h.locked, told = append(h.locked, h.slots[len(h.slots)-1]), false
		case in.Op == bytecode.Monitorexit:
			i := slices.Index(h.locked, h.slots[len(h.slots)-1])
			if i < 0 {
				return false
			}
			h.locked, told = slices.Delete(h.locked, i, i+1), false
		case in.Op.Has(bytecode.Returns):
			return len(h.locked) == 0
		case in.Op.Has(bytecode.StoresLocal):
			told = false
		case in.Op.Has(bytecode.CanThrow) && !told:
			if told = a.throw(b, h); !told {
				return false
			}
		}
		h.slots = a.apply(in, h.slots)
	}
	return !slices.ContainsFunc(b.Successors, func(next *Block) bool { return !a.reach(next, h) })
}

// throw takes an exception to the block's handlers, and fails if one could leave the method while it holds a lock.
func (a *balance) throw(b *Block, h holdings) bool {
	for _, catch := range b.Handlers {
		if !a.reach(catch.Block, holdings{a.appendNew(slices.Clip(h.slots[:a.Code.MaxLocals]), 1), h.locked}) {
			return false
		}
		if catch.Type == 0 || a.Method.Class().Pool.ClassName(catch.Type) == "java/lang/Throwable" {
			return true
		}
	}
	return len(h.locked) == 0
}

func (a *balance) apply(in bytecode.Instruction, slots []int32) []int32 {
	if in.Op.Has(bytecode.Shuffles) {
		return bytecode.Shuffle(in.Op, slots)
	}
	pops, result := in.Effect(&a.Method.Class().Pool)
	rest := len(slots) - pops
	switch {
	case in.Op == bytecode.Checkcast:
		return slots
	case in.Op.Has(bytecode.StoresLocal):
		copy(slots[in.Index:], slots[rest:])
	case in.Op.Has(bytecode.LoadsLocal):
		return append(slots, slots[in.Index:][:result.Slots()]...)
	}
	return a.appendNew(slots[:rest], result.Slots())
}
