package jit

import (
	"errors"
	"slices"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/past"
	"dewar/internal/jit/policy"
	"dewar/internal/vm"
)

// owner is the Owner of installed code.
type owner struct {
	id      int // of its task
	method  *method
	facts   *facts.Record
	classes []*vm.Class // that optimised code refers to, and that may be unloaded

	variant *past.Variant // that the code came from or was stored as
}

var (
	errOutdated = errors.New("an assumption failed during the compilation")
	errUnloaded = errors.New("a class was unloaded during the compilation")
	// ErrCacheFull is the Err of a Compilation whose code there was no room for.
	ErrCacheFull = errors.New("the code cache is full")
)

// finish ends a task. It installs the code unless err says why there is none, and reports whether it did.
func (j *JIT) finish(t *task, compiled *code.Compiled, record *facts.Record, err error) bool {
	var installed *code.Installed
	conclude := func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		if err == nil {
			installed, err = j.install(t, compiled, record)
		}
		if err != nil {
			j.giveUp(t, err)
		} else if t.variant != nil {
			t.method.past.Add(t.variant)
		}
		j.announceOutcome(t, installed, err)
		if *t.busy() = false; t.method.latest == t {
			t.method.latest = nil
		}
		if t.method.lookAgain(); errors.Is(err, ErrCacheFull) {
			t.method.profileStart, t.method.loopStart = t.method.counts(), t.method.counts()
			j.setLimits(t.method.Method, fullWait)
		}
	}
	if len(record.CallSites) != 0 {
		vm.WithHeap(conclude)
	} else {
		conclude()
	}
	return installed != nil
}

// install checks the facts under the same lock that a change takes to look for dependents, so that none slips between.
func (j *JIT) install(t *task, compiled *code.Compiled, record *facts.Record) (*code.Installed, error) {
	if t.method.isUnloaded() || slices.ContainsFunc(t.classes, (*vm.Class).IsUnloaded) {
		return nil, errUnloaded
	}
	if t.missedRedefinition(record) {
		return nil, errRedefined
	}
	if !j.hasRoom(compiled.Size()) {
		return nil, ErrCacheFull
	}
	if !record.Holds() {
		return nil, errOutdated
	}
	m := t.method
	compiled.Name = m.name()
	c := code.TryInstall(compiled)
	if c == nil {
		return nil, ErrCacheFull
	}
	c.Owner = &owner{id: t.id, method: m, facts: record, classes: t.classes, variant: t.variant}
	j.sweeper.installed = append(j.sweeper.installed, c)
	m.profiledByC1 = m.profiledByC1 || t.tier == policy.Profiling
	switch {
	case t.tier != policy.Optimised:
		if m.baseline[t.tier] = c; t.tier == policy.Plain {
			m.plainForLoops = t.loop != code.NoOSR
		}
	case t.loop == code.NoOSR:
		m.optimised = c
	default:
		m.loops, m.loopStart = append(m.loops, c), m.counts()
	}
	j.dependents.Add(c, record)
	m.enterBest()
	return c, nil
}

// giveUp makes sure that the method does not ask for ever for code that it cannot have.
func (j *JIT) giveUp(t *task, err error) {
	switch m := t.method; {
	case errors.Is(err, errOutdated):
		m.countRecompilation()
	case errors.Is(err, ErrCacheFull):
		j.sweeper.refusals++
	case errors.Is(err, errUnloaded), errors.Is(err, errRedefined):
	case t.tier != policy.Optimised:
		m.noC1 = true
	case t.loop == code.NoOSR:
		m.noC2 = true
	default:
		m.noLoopC2 = true
	}
}
