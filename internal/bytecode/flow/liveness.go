package flow

import (
	"slices"
	"strings"

	"dewar/internal/bytecode"
)

// Locals is a set of local variable slots.
type Locals = bitSet

// LiveIn returns the locals that may be read, on entry to b or later, before they are written.
// Both slots of a long or double count, and any instruction is taken to be able to throw.
func (g *Graph) LiveIn(b *Block) Locals {
	g.livenessOnce.Do(g.solveLiveness)
	return g.liveIn[b.ID]
}

// LiveAt returns the locals that are live just before the instruction at bci.
func (g *Graph) LiveAt(bci int) Locals {
	b := g.BlockAt(bci)
	if liveIn := g.LiveIn(b); bci == b.Start {
		return liveIn
	}
	sets := g.newSets(3)
	read, written, live := sets[0], sets[1], sets[2]
	g.summarise(bci, b.End, read, written)
	g.liveBefore(b, read, written, live)
	return live
}

// KeepsHandle reports whether each return counts as a read of local 0. That is so in the library's accessors of static fields,
// whose first argument is a handle: they take a base from it, which is null in dewar, so only the handle keeps the class loaded.
func (g *Graph) KeepsHandle() bool {
	g.livenessOnce.Do(g.solveLiveness)
	return g.keepsHandle
}

func (g *Graph) usesStaticBase() bool {
	class := g.Method.Class()
	if !g.Method.Flags.IsStatic() || !strings.HasPrefix(class.Name, "java/lang/invoke/") {
		return false
	}
	for bci := 0; bci < len(g.Code.Bytes); {
		in := bytecode.Decode(g.Code.Bytes, bci)
		if bci = in.Next(); in.Op == bytecode.Getfield || in.Op == bytecode.Invokestatic {
			if ref := class.Pool.MemberRef(in.Index); ref.Name == "staticBase" || ref.Name == "base" && strings.Contains(ref.Class, "$FieldStatic") {
				return true
			}
		}
	}
	return false
}

func (g *Graph) newSets(count int) []Locals {
	words := wordsFor(g.Code.MaxLocals)
	sets, storage := make([]Locals, count), make(Locals, count*words)
	for i := range sets {
		sets[i] = storage[i*words : (i+1)*words : (i+1)*words]
	}
	return sets
}

// summarise finds the locals that straight-line code reads before writing them, and those it writes.
func (g *Graph) summarise(start, end int, read, written Locals) {
	for bci := start; bci < end; {
		in := bytecode.Decode(g.Code.Bytes, bci)
		bci = in.Next()
		if in.Op.Has(bytecode.Returns) && g.keepsHandle {
			read.add(0)
		}
		if !in.Op.Has(bytecode.LoadsLocal | bytecode.StoresLocal) {
			continue
		}
		for slot := in.Index; slot < in.Index+in.Op.Kind().Slots(); slot++ {
			if !in.Op.Has(bytecode.LoadsLocal) {
				written.add(slot)
			} else if !written.Has(slot) {
				read.add(slot)
			}
		}
	}
}

// liveBefore sets live to what is live before a tail of b with the given summary.
func (g *Graph) liveBefore(b *Block, read, written, live Locals) {
	clear(live)
	for _, next := range b.Successors {
		live.addAll(g.liveIn[next.ID])
	}
	for i := range live {
		live[i] = live[i]&^written[i] | read[i]
	}
	for _, catch := range b.Handlers {
		live.addAll(g.liveIn[catch.Block.ID])
	}
}

func (g *Graph) solveLiveness() {
	g.keepsHandle = g.usesStaticBase()
	g.liveIn = g.newSets(len(g.Blocks))
	read, written, live := g.newSets(len(g.Blocks)), g.newSets(len(g.Blocks)), g.newSets(1)[0]
	for _, b := range g.Order {
		g.summarise(b.Start, b.End, read[b.ID], written[b.ID])
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(g.Order) {
			g.liveBefore(b, read[b.ID], written[b.ID], live)
			if !slices.Equal(live, g.liveIn[b.ID]) {
				copy(g.liveIn[b.ID], live)
				changed = g.HasLoops
			}
		}
	}
}
