package jit

import (
	"cmp"
	"slices"
	"time"

	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/stored"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

// longRun is the age from which a program's memory matters more than further variants of its methods.
const longRun = 20 * time.Second

// manyMethods make enough garbage as they are saved to be worth the brief stop that turning Go's collector off takes.
const manyMethods = 2000

// remember puts what this run has learned into the store.
func (j *JIT) remember(final bool) {
	if !j.cache.Store.Writable() {
		return
	}
	defer reading.Begin().End()
	var methods []*method
	j.locked(func() { methods = slices.DeleteFunc(slices.Clone(j.sweeper.records), (*method).IsSuccessor) })
	if final && j.cache.Store.WritesAOT() {
		j.compileForDeployment(methods)
	} else if final && len(methods) > manyMethods {
		host.StopCollectingGoHeap()
	}
	batch, settles := 1, !final && vm.Uptime() > longRun
	if final {
		batch += len(methods) // which also holds the compilers back, whose work is of no more use
	}
	for some := range slices.Chunk(methods, batch) {
		j.locked(func() {
			for _, m := range some {
				j.save(m, settles)
			}
		})
	}
	if final {
		j.locked(func() { j.explain(methods) })
	}
}

func (j *JIT) save(m *method, settles bool) {
	if j.cache.SaveCode(&m.past) && m.optimised != nil {
		j.share(m.optimised.Owner.(*owner))
	}
	j.cache.SaveHistory(&m.past, m.profiled().Work(), m.trivial || m.counts().Work() >= policy.Default.Warm, m.encodeHistory)
	if settles {
		m.past.Settle()
	}
}

// share gives code to other programs, with the profiles behind it.
func (j *JIT) share(o *owner) {
	if !j.cache.ShareCode(&o.method.past, o.variant) {
		return
	}
	for _, id := range o.facts.Bodies {
		if body := existingRecord(vm.MethodByID(id)); body != nil {
			j.cache.ShareHistory(body.Method, body.encodeHistory)
		}
	}
}

// explain puts changes first, since the report has room for only so many reasons.
func (j *JIT) explain(methods []*method) {
	for _, permanent := range [...]bool{true, false} {
		for _, m := range methods {
			j.cache.Explain(&m.past, permanent)
		}
	}
}

// compileForDeployment compiles what later runs otherwise would, since they cannot add to the file.
func (j *JIT) compileForDeployment(methods []*method) {
	for _, m := range methods {
		var due *task
		j.locked(func() {
			if m.optimised == nil && !m.trivial && j.mayOptimise(m) && m.profiled().Work() >= policy.Trustworthy {
				due = j.newTask(m, policy.Optimised, code.NoOSR)
			}
		})
		if due != nil {
			j.runHere(due)
		}
	}
}

// profiled returns the counts that the method's profile covers, in this run and in earlier ones.
func (m *method) profiled() policy.Counts {
	counts := m.past.Counts
	if m.profiledByC1 || m.Meta.Profile != 0 && !m.past.IsKnown() {
		counts = counts.Plus(m.counts().Since(m.profileOrigin))
	}
	return counts
}

func (m *method) encodeHistory() []byte {
	m.restore()
	var traps []stored.Trap
	for t := range m.traps {
		if t.bci != anyBCI && isLasting(t.reason) {
			traps = append(traps, stored.Trap{BCI: t.bci, Reason: t.reason})
		}
	}
	slices.SortFunc(traps, func(a, b stored.Trap) int { return cmp.Or(a.BCI-b.BCI, int(a.Reason)-int(b.Reason)) })
	counts := m.profiled()
	return stored.EncodeHistory(m.Method, counts.Calls, counts.Loops, traps)
}

// isLasting reports whether a trap was a wrong guess about the program, and not just code that was compiled too early.
func isLasting(reason code.TrapReason) bool {
	return reason != code.TrapUnlinked && reason != code.TrapUninitialised
}
