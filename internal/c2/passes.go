package c2

import (
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/loop"
	"dewar/internal/c2/opt"
)

// pass runs a pass unless -XX:DisablePasses names it.
func (c *Compiler) pass(name string, pass func(*ir.Func) bool) (changed bool) {
	return c.enabled(name) && c.run(name, func() bool { return pass(c.f) })
}

func (c *Compiler) enabled(name string) bool { return !c.options.DisablePasses.Has(name) }

func (c *Compiler) simplify(loops opt.Loops) (changed bool) {
	changed = c.pass("simplify", func(*ir.Func) bool { return opt.Simplify(&c.builder, loops) })
	c.pass("straighten", opt.Straighten)
	return changed
}

func (c *Compiler) dropZeroes() {
	if c.options.Optimiser.ReduceFieldZeroing && c.pass("zeroes", opt.RedundantZeroes) {
		c.pass("deadcode", opt.DeadCode)
	}
}

func (c *Compiler) mergeChecks() {
	if c.options.Optimiser.RangeCheckElimination {
		c.pass("mergechecks", opt.MergeRangeChecks)
	}
}

// escapeRounds bounds how deeply nested objects can be and still not be allocated.
const escapeRounds = 4

// optimise is the order of the passes. The parser has simplified all but loops already.
func (c *Compiler) optimise() {
	c.pass("straighten", opt.Straighten)
	hasLoops := len(c.f.Loops) > 0
	if hasLoops {
		c.simplify(opt.Loops{})
	}
	c.removeAllocations()
	flags := c.options.Optimiser
	expanded := c.run("expandboxes", func() bool { return opt.ExpandBoxes(&c.builder) })
	c.loopPass("constants", opt.Loops{}, opt.PropagateConstants)
	if c.pass("selects", opt.Selects) || expanded || hasLoops {
		c.simplify(c.loopMoves())
	}
	c.mergeChecks()
	if flags.EliminateLocks && flags.EliminateNestedLocks {
		c.pass("nestedlocks", opt.ElideNestedLocks)
	}
	if flags.EliminateLocks {
		c.pass("coarsen", opt.CoarsenLocks)
	}
	c.pass("deadstores", opt.DeadStores)
	c.dropZeroes()
	c.optimiseLoops()
	if hasLoops {
		c.dropZeroes() // unrolling makes more of both
		c.mergeChecks()
	}
	if flags.MergeStores && c.pass("mergestores", opt.MergeStores) {
		c.pass("deadcode", opt.DeadCode)
	}
	c.pass("reassociate", opt.Reassociate)
	c.pass("sink", opt.Sink)
	c.pass("fresh", opt.FreshStores)
}

func (c *Compiler) removeAllocations() {
	flags := c.options.Optimiser
	c.pass("deadcode", opt.DeadCode)
	escapes := opt.Escapes{Locks: flags.EliminateLocks, Merges: flags.ReduceAllocationMerges, BeforeForks: flags.PartialEscapeAtMerges}
	for round := 0; round < escapeRounds && flags.DoEscapeAnalysis; round++ {
		c.loopPass("unrollarrays", opt.Loops{}, func(b *fold.Builder) bool { return loop.UnrollOverNewArrays(b, c.options.Loops.MaxUnroll) })
		c.pass("postpone", func(f *ir.Func) bool { return opt.PostponeAllocations(f, escapes) })
		if !c.pass("escape", func(f *ir.Func) bool { return opt.ReplaceScalars(f, escapes) }) {
			break
		}
		c.simplify(opt.Loops{})
		c.pass("deadcode", opt.DeadCode)
	}
	c.run("checkpoints", func() bool { return opt.DropCheckpoints(c.f) })
	if c.pass("boxes", func(*ir.Func) bool { return opt.RemoveBoxes(&c.builder) }) {
		c.simplify(opt.Loops{})
	}
}
