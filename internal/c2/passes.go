package c2

import (
	"dewar/internal/c2/ir"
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

// escapeRounds bounds how deeply nested objects can be and still not be allocated.
const escapeRounds = 4

// optimise is the order of the passes. The parser has simplified all but loops already.
func (c *Compiler) optimise() {
	c.pass("straighten", opt.Straighten)
	hasLoops := len(c.f.Loops) > 0
	if hasLoops {
		c.simplify(opt.Loops{})
	}
	for range escapeRounds {
		c.pass("deadcode", opt.DeadCode)
		if !c.pass("escape", opt.ReplaceScalars) {
			break
		}
		c.simplify(opt.Loops{})
	}
	if c.pass("selects", opt.Selects) || hasLoops {
		c.simplify(opt.Loops{Hoist: c.enabled("hoist"), RangeChecks: c.enabled("rangechecks")})
	}
	c.optimiseLoops()
	c.pass("fresh", opt.FreshStores)
}
