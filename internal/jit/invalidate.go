package jit

import (
	"slices"

	"dewar/internal/c2/query"
	"dewar/internal/code"
	"dewar/internal/jit/policy"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Trapped implements vm.Compiler. The code is still right, so its other frames go on; but nothing enters it again.
func (j *JIT) Trapped(t *vm.Thread, c *code.Installed, site *code.Site) {
	if site.Reason == code.TrapExpected {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	state := &c.States[site.State]
	innermost := j.recordOf(vm.MethodByID(state.Method))
	innermost.countTrap(int(state.BCI), site.Reason)
	// A few exceptions are not worth a compilation, and some handlers C2 cannot reach however often it tries.
	const manyCatches, attempts = 2 * query.OftenCaught, 4
	if n := innermost.traps[trap{int(state.BCI), code.TrapCaught}]; site.Reason == code.TrapCaught && (n%manyCatches != 0 || n > attempts*manyCatches) {
		return
	}
	if isLasting(site.Reason) {
		innermost.past.Trapped()
		methodOf(c).past.Outdate(c.Owner.(*owner).variant)
	}
	if j.retire(c) {
		j.announceTrap(t, c, site)
	}
}

// CheckFailed implements vm.Compiler. C2 then knows of the failure without a trap, and whether it is frequent.
func (j *JIT) CheckFailed(m *vm.Method, bci int, reason code.TrapReason) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if record := existingRecord(m); record != nil && record.traps[trap{bci, code.TrapCaught}] < query.OftenCaught {
		if record.countTrap(bci, code.TrapCaught); record.traps[trap{bci, reason}] == 0 {
			record.countTrap(bci, reason)
		}
	}
}

func (m *method) countTrap(bci int, reason code.TrapReason) {
	if m.traps == nil {
		m.traps = map[trap]int{}
	}
	m.traps[trap{bci, reason}]++
	m.traps[trap{anyBCI, reason}]++
}

// retire takes optimised code out of use and has its method profile again. It reports whether the code was in use.
func (j *JIT) retire(c *code.Installed) bool {
	m := c.Owner.(*owner).method
	if i := slices.Index(m.loops, c); i >= 0 {
		m.loops = slices.Delete(m.loops, i, i+1)
	} else if m.optimised == c {
		m.optimised = nil
	} else {
		return false
	}
	m.countRecompilation()
	m.enterBest()
	m.lookAgain()
	return true
}

func (m *method) countRecompilation() {
	m.recompilations++
	m.noC2 = m.noC2 || m.recompilations >= policy.MostRecompilations
	m.profileStart, m.loopStart = m.counts(), m.counts()
}

// ClassLinked implements vm.Compiler.
func (j *JIT) ClassLinked(t *vm.Thread, c *vm.Class) {
	j.stress(t)
	j.invalidate(t, Deoptimisation{Cause: "class loaded", Class: c}, func() []*code.Installed { return j.dependents.BrokenByClass(c) })
}

// CallSiteChanged implements vm.Compiler.
func (j *JIT) CallSiteChanged(t *vm.Thread, callSite object.Handle) {
	j.invalidate(t, Deoptimisation{Cause: "call site changed"}, func() []*code.Installed { return j.dependents.BrokenByCallSite(callSite.Ref()) })
}

// invalidate makes sure that no frame goes on in the code that find returns. It stops the world only if there is some.
func (j *JIT) invalidate(t *vm.Thread, cause Deoptimisation, find func() []*code.Installed) {
	var broken []*code.Installed
	if j.locked(func() { broken = find() }); len(broken) == 0 {
		return
	}
	t.StopTheWorld("Deoptimize", func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		for _, c := range broken {
			if j.retire(c) {
				j.announceRetired(c, cause)
			}
			if !c.Invalid() {
				vm.Invalidate(c)
			}
		}
	})
}

// stress applies -XX:+StressDeopt: it invalidates the code of the methods on the stack, a few times for each.
func (j *JIT) stress(t *vm.Thread) {
	if !j.options.StressDeopt {
		return
	}
	j.stressSweeper(t)
	const timesEach = 3
	j.invalidate(t, Deoptimisation{Cause: "stress"}, func() (victims []*code.Installed) {
		for p := range t.Stack {
			if m := existingRecord(p.Method); m != nil && m.recompilations < timesEach {
				if victims = append(victims, m.loops...); m.optimised != nil {
					victims = append(victims, m.optimised)
				}
			}
		}
		return victims
	})
}
