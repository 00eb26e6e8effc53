package c2

import (
	"sync"

	"dewar/internal/asm/amd64/cpu"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/loop"
	"dewar/internal/c2/loop/vector"
	"dewar/internal/c2/opt"
)

// optimiseLoops restructures loops, once their invariants have moved out. It leaves no loop entries and no dead code.
func (c *Compiler) optimiseLoops() {
	flags, moves := &c.options.Loops, c.loopMoves()
	c.pass("deadcode", opt.DeadCode)
	c.loopPass("carry", moves, opt.CarryFields)
	if flags.Unswitching {
		c.loopPass("unswitch", moves, loop.Unswitch)
	}
	c.loopPass("closedforms", moves, loop.ClosedForms)
	c.loopPass("fullunroll", moves, func(b *fold.Builder) bool { return loop.UnrollFully(b, flags.MaxUnroll) })
	if c.run("loopentries", func() bool { return opt.DropLoopEntries(c.f) }) {
		c.pass("deadcode", opt.DeadCode)
	}
	c.loopPass("peel", moves, loop.Peel)
	accelerated := c.loopPass("accelerate", opt.Loops{}, func(b *fold.Builder) bool {
		return loop.Accelerate(b, loop.Settings{
			MaxUnroll: flags.MaxUnroll, StripTrips: flags.StripMiningIter, Vectors: c.vectors(),
			Fills: flags.OptimizeFill, Copies: c.enabled("copies"),
		})
	})
	if accelerated {
		c.pass("sinkcounters", loop.SinkCounters)
		c.pass("deadcode", opt.DeadCode)
	}
}

func (c *Compiler) loopMoves() opt.Loops {
	return opt.Loops{Hoist: c.options.Optimiser.UseLoopPredicate, RangeChecks: c.options.Optimiser.RangeCheckElimination}
}

func (c *Compiler) loopPass(name string, after opt.Loops, pass func(*fold.Builder) bool) (changed bool) {
	changed = len(c.f.Loops) > 0 && c.enabled("simplify") && c.pass(name, func(*ir.Func) bool { return pass(&c.builder) })
	if changed {
		c.simplify(after)
		c.pass("deadcode", opt.DeadCode)
	}
	return changed
}

var widestVectors = sync.OnceValue(func() vector.Target {
	if cpu.HasAVX512() {
		return vector.Target{Bytes: 64, CountsBits: cpu.HasVectorBitCount()}
	}
	return vector.Target{Bytes: 32}
})

func (c *Compiler) vectors() vector.Target {
	switch flags := &c.options.Loops; {
	case !flags.UseSuperWord || flags.UseAVX < 2:
		return vector.Target{}
	case flags.UseAVX == 2:
		return vector.Target{Bytes: 32}
	}
	return widestVectors()
}
