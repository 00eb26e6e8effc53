package jit

import (
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/past"
	"dewar/internal/jit/policy"
	"dewar/internal/stubs/routine"
	"dewar/internal/vm"
)

// Start implements vm.Compiler.
func (j *JIT) Start() {
	routine.InstallAll()
	j.cache.ShareStubs()
}

// restore adds a method's history to what this run has learned. It waits until C2 needs that,
// because the more classes are loaded, the more of the profile can be kept.
func (m *method) restore() {
	history := m.past.TakeHistory()
	if history == nil {
		return
	}
	if history.HasCaught {
		m.HasCaught.Store(true)
	}
	if history.HasProfile() {
		m.startProfile()
		history.Restore(m.Method)
	}
	for _, t := range history.Traps(m.Method) {
		m.countTrap(t.BCI, t.Reason)
	}
}

// recall installs stored code for a method's calls, or for the loop at bci, if all that it relies on holds by now.
func (j *JIT) recall(t *vm.Thread, m *vm.Method, loop int) {
	if j.cache.Store == nil {
		return
	}
	record := existingRecord(m)
	if record == nil {
		j.locked(func() { record = j.recordOf(m) })
	}
	if !record.past.HadCode() {
		return
	}
	var wanted []*past.Variant
	j.locked(func() {
		wanted = record.past.Claim(func(entry int) bool {
			return (entry == code.NoOSR || entry == loop) && record.optimisedAt(entry) == nil
		})
	})
	if len(wanted) == 0 {
		return
	}
	defer j.locked(record.past.Release)
	t.Quietly(func() { j.bindFirst(t, record, wanted) }) // if memory is short, the variants go on waiting
}

// bindFirst adopts the first of the variants that meets no obstacle.
func (j *JIT) bindFirst(t *vm.Thread, record *method, wanted []*past.Variant) {
	for _, v := range wanted {
		compiled, relied, obstacle := v.Bind(t)
		if !obstacle.Exists() {
			j.locked(func() { j.adopt(record, v, compiled, relied) })
			return
		}
		j.locked(func() {
			j.cache.Obstructed(&record.past, v, obstacle)
			j.announceObstacle(record, obstacle)
		})
	}
}

// adopt installs the code that a variant has been bound to, unless a compiler has been quicker.
func (j *JIT) adopt(m *method, v *past.Variant, compiled *code.Compiled, record *facts.Record) {
	if m.optimisedAt(v.Loop()) == nil {
		j.tasks++
		t := &task{id: j.tasks, method: m, tier: policy.Optimised, loop: v.Loop(), variant: v, classes: v.Unloadable()}
		if c, err := j.install(t, compiled, record); err == nil {
			j.cache.Installed(&m.past, v)
			j.announceRecalled(t, c)
			return
		}
	}
	record.FreeRoots()
}
