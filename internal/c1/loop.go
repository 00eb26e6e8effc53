package c1

// A floating-point value takes about ten cycles to go through memory, where an integer takes about one. So the floating
// locals that an inner loop updates go round it in registers, though they are still written to the frame as well.

import (
	"slices"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/baseline"
)

// carriers hold those locals at the head of a loop.
var carriers = [...]x.Reg{x.X14, x.X13, x.X12, x.X11, x.X10, x.X9}

type floatStore struct{ bci, local int }

// chooseCarried takes the locals that were stored last before a backward branch to b, and after any earlier one.
func (c *Compiler) chooseCarried(b *block) {
	for _, store := range slices.Backward(c.floatStores) {
		if store.bci >= b.bci && len(b.carried) < len(carriers) && !slices.Contains(b.carried, store.local) {
			b.carried = append(b.carried, store.local)
		}
	}
	c.floatStores = c.floatStores[:0]
}

// carry puts the locals where the head of a loop expects them. It keeps the flags.
func (c *Compiler) carry(b *block) {
	for i, local := range b.carried {
		from := c.source(value{place: inLocal, bits: int64(local)})
		if from == carriers[i] {
			continue
		}
		c.a.Fmov(x.W64, carriers[i], from)
		if from.IsReg() {
			c.cached &^= only(from)
		}
		c.remember(int64(local), carriers[i])
	}
}

// startLoop follows the label of a block that has backward branches, which count and poll on their way in.
func (c *Compiler) startLoop(b *block) {
	const loopAlignment = 16
	a, body := &c.a, c.a.NewLabel()
	c.carry(b)
	a.JmpShort(body)
	a.Align(loopAlignment)
	a.Bind(b.backEdge)
	if c.tier >= Counting {
		a.Count(x.Deref(a.Method(c.id), baseline.MethodBackEdges), scratch, c.requesting(abi.BackEdgeLimit, b.label))
	}
	a.Poll(c.requesting(abi.Safepoint, b.label))
	a.Bind(body)
}
