package c2

import (
	"sync"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/loop"
	"dewar/internal/c2/opt"
	"dewar/internal/stubs"
)

// optimiseLoops restructures loops, once their invariants have moved out. It leaves no loop entries and no dead code.
func (c *Compiler) optimiseLoops() {
	flags, moves := &c.options.Loops, opt.Loops{Hoist: c.enabled("hoist"), RangeChecks: c.enabled("rangechecks")}
	c.pass("deadcode", opt.DeadCode)
	if flags.Unswitching {
		c.loopPass("unswitch", moves, loop.Unswitch)
	}
	c.loopPass("closedforms", moves, loop.ClosedForms)
	c.loopPass("fullunroll", moves, func(b *fold.Builder) bool { return loop.UnrollFully(b, flags.MaxUnroll) })
	if c.run("loopentries", func() bool { return opt.DropLoopEntries(c.f) }) {
		c.pass("deadcode", opt.DeadCode)
	}
	c.loopPass("peel", moves, loop.Peel)
	c.loopPass("accelerate", opt.Loops{}, func(b *fold.Builder) bool {
		return loop.Accelerate(b, loop.Settings{
			MaxUnroll: flags.MaxUnroll, StripTrips: flags.StripMiningIter, VectorBytes: c.vectorBytes(),
			Fills: flags.OptimizeFill, Copies: c.enabled("copies"),
		})
	})
}

func (c *Compiler) loopPass(name string, after opt.Loops, pass func(*fold.Builder) bool) {
	if len(c.f.Loops) > 0 && c.enabled("simplify") && c.pass(name, func(*ir.Func) bool { return pass(&c.builder) }) {
		c.simplify(after)
		c.pass("deadcode", opt.DeadCode)
	}
}

var hasAVX512 = sync.OnceValue(stubs.HasAVX512)

func (c *Compiler) vectorBytes() int {
	switch flags := &c.options.Loops; {
	case !flags.UseSuperWord || flags.UseAVX < 2:
		return 0
	case flags.UseAVX > 2 && hasAVX512():
		return 64
	}
	return 32
}
