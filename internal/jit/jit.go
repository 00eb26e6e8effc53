// Package jit moves methods between tiers: it applies package policy, runs the compilers in the background,
// installs their code, and takes that code out of use when a guess or an assumption fails.
//
// One lock guards all of its state. Whoever holds it waits for nothing else, so a Java thread may take it while
// Running. The world's lock (vm.WithHeap, StopTheWorld) comes before it.
package jit

import (
	"sync"
	"time"

	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/past"
	"dewar/internal/jit/policy"
	"dewar/internal/options"
	"dewar/internal/vm"
	"dewar/internal/warm/store"
)

// JIT implements vm.Compiler.
type JIT struct {
	options *options.Options
	policy  policy.Policy

	mu                   sync.Mutex
	baseline, optimising queue
	cache                past.Cache
	scout                scout
	dependents           facts.Dependents
	tasks                int // numbers them for the log
	totals               Totals
	sweeper              sweeper
	freeBytes            int // see freeMemory
	freeBytesUntil       time.Duration
}

// New returns the vm.Compiler that the options ask for, which is nil if they allow no compilation.
func New(o *options.Options, cache *store.Store) vm.Compiler {
	if o.Mode == options.Interpreted || o.TieredCompilation && o.TieredStopAtLevel == 0 {
		return nil
	}
	j := &JIT{options: o, policy: policy.Policy{Thresholds: policy.Default, Highest: policy.Tier(o.TieredStopAtLevel)}}
	if !o.TieredCompilation {
		j.policy.Untiered, j.policy.Highest = true, policy.Optimised
	}
	if j.policy.Thresholds = thresholdsOf(o); o.Mode == options.Compiled {
		j.policy.Thresholds = policy.Eager
	}
	if cache != nil && o.CompilesAsUsual() {
		j.cache.Use(cache)
		cache.OnSave(j.remember)
		if j.policy.Training = cache.WritesAOT(); j.policy.Training {
			j.policy.Warm = 1 // stored code runs from the first call, so it must know what the first calls do
		}
	}
	c1Threads, c2Threads := compilerThreads(o.CICompilerCount, host.Processors())
	j.sweeper.setUp(o)
	o.Choose("CICompilerCount", c1Threads+c2Threads)
	o.Choose("ReservedCodeCacheSize", uint64(j.sweeper.limit))
	j.baseline.setUp(c1Threads, j.newBaselineCompiler)
	j.optimising.setUp(c2Threads, j.newOptimisingCompiler)
	return j
}

// Prepared implements vm.Compiler. A method has no record here until it reaches a limit.
func (j *JIT) Prepared(m *vm.Method) {
	switch {
	case j.cache.MayHaveCode(m):
		j.setLimits(m, 1)
	case m.Class.Loader == vm.BootLoader && j.policy.Warm == policy.Default.Warm && vm.LoadedClassCount.Load() < policy.InfantClasses:
		j.setLimits(m, policy.InfantWarm)
	default:
		j.setLimits(m, j.policy.Warm)
	}
}

// InvocationLimit implements vm.Compiler.
func (j *JIT) InvocationLimit(t *vm.Thread, m *vm.Method) {
	j.stress(t)
	j.recall(t, m, code.NoOSR)
	j.submit(t, func() *task { return j.review(j.recordOf(m)) })
}

// BackEdgeLimit implements vm.Compiler.
func (j *JIT) BackEdgeLimit(t *vm.Thread, m *vm.Method, bci, tier int) (target *code.Installed) {
	j.stress(t)
	j.recall(t, m, bci)
	j.submit(t, func() *task {
		record := j.recordOf(m)
		call := j.review(record)
		if !j.options.UseOnStackReplacement {
			return call
		}
		target = record.codeForLoop(bci, policy.Tier(tier))
		if target != nil && target.Kind == code.Optimised {
			m.Meta.BackEdgeLimit = 0 // so that a frame that leaves the code to handle an exception comes straight back
		}
		if call != nil || target != nil {
			return call
		}
		return j.reviewLoop(record, bci)
	})
	return target
}

// submit makes a decision under the lock and has its task, if any, carried out.
func (j *JIT) submit(t *vm.Thread, decide func() *task) {
	var foreground *task
	j.locked(func() {
		if next := decide(); next != nil && j.options.BackgroundCompilation && !next.takenBack {
			j.enqueue(next)
		} else {
			foreground = next
		}
	})
	if foreground != nil {
		t.Blocking(func() { j.runHere(foreground) })
	}
}

func (j *JIT) locked(f func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	f()
}
