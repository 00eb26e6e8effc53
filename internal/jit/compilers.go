package jit

import (
	"errors"
	"fmt"

	"dewar/internal/c1"
	"dewar/internal/c2"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/stored"
	"dewar/internal/jit/view"
)

func (j *JIT) newBaselineCompiler() compiler {
	c, noFacts := new(c1.Compiler), new(facts.Record)
	return func(t *task) {
		c.Trace = t.begin(c.Trace)
		compiled, err := c.Compile(view.Baseline{Root: t.method.ID()}, t.method.ID(), int(t.tier))
		j.finish(t, compiled, noFacts, err)
	}
}

func (j *JIT) newOptimisingCompiler() compiler {
	c, v, namer := c2.NewCompiler(j.options), view.NewOptimising(adviser{j}), new(stored.Namer)
	return func(t *task) {
		c.Trace = t.begin(c.Trace)
		compiled, err := c.Compile(v, t.method.ID(), t.loop)
		if err != nil && t.metUnloading() {
			err = errUnloaded
		}
		// A program can go on without the code, but whoever asked for verification wants to hear of the fault.
		if bailout, ok := errors.AsType[*c2.Bailout](err); ok && bailout.Stack != nil && j.options.VerifyIR {
			panic(fmt.Sprintf("compiling %s: %v\n%s", t.method.name(), err, bailout.Stack))
		}
		v.Finish(func(record *facts.Record) bool {
			if err == nil {
				t.variant = j.cache.NewVariant(namer, compiled, record)
				t.classes = stored.UnloadableClasses(compiled, record)
			}
			return j.finish(t, compiled, record, err)
		})
	}
}
