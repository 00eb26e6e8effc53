package jit

import (
	"time"

	"dewar/internal/jit/policy"
)

// Totals count what the JIT has done since the start.
type Totals struct {
	Compilations              [policy.Optimised + 1]int // by tier
	Failures, Deoptimisations int
	CompileTime               time.Duration
	// Recalled counts the stored code that was installed, and Rejected that which never can be.
	Recalled, Rejected int
}

// Status is the state of the JIT at one moment.
type Status struct {
	Totals
	// Methods counts, for each tier from 1, the methods whose calls enter code of that tier.
	Methods                          [policy.Optimised + 1]int
	BaselineQueue, OptimisingQueue   int
	Installed, LimitBytes            int
	Sweeps, SweptBytes, FullRefusals int
}

// Status returns the present figures. A nil JIT has done nothing.
func (j *JIT) Status() Status {
	if j == nil {
		return Status{LimitBytes: defaultCacheBytes}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	s := &j.sweeper
	status := Status{
		Totals: j.totals, BaselineQueue: len(j.baseline.tasks), OptimisingQueue: len(j.optimising.tasks),
		Installed: len(s.installed), LimitBytes: s.limit, Sweeps: s.sweeps, SweptBytes: s.freedBytes, FullRefusals: s.refusals,
	}
	for _, c := range s.installed {
		if methodOf(c).entry() == c {
			status.Methods[c.Tier]++
		}
	}
	return status
}

// CompileTime implements vm.Compiler.
func (j *JIT) CompileTime() time.Duration { return j.Status().CompileTime }
