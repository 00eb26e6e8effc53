package jit

import (
	"errors"
	"fmt"
	"os"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/mem"
	"dewar/internal/vm"
)

// owner is the Owner of installed code.
type owner struct {
	id     int // of its task
	method *method
	facts  *facts.Record

	variant *variant // that the code came from or was stored as
}

// stubReserveBytes of the code cache are left for the stubs and wrappers that a program cannot run without.
const stubReserveBytes = 16 << 20

var (
	errOutdated  = errors.New("an assumption failed during the compilation")
	errCacheFull = errors.New("the code cache is full")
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
			t.method.addVariant(t.variant)
		}
		*t.busy() = false
		t.method.lookAgain()
	}
	if len(record.CallSites) != 0 {
		vm.WithHeap(conclude)
	} else {
		conclude()
	}
	j.logOutcome(t, installed, err)
	return installed != nil
}

// install checks the facts under the same lock that a change takes to look for dependents, so that none slips between.
func (j *JIT) install(t *task, compiled *code.Compiled, record *facts.Record) (*code.Installed, error) {
	arena, total := compiled.Kind.Arena(), uint64(mem.Code.Used()+mem.OptimisedCode.Used()+len(compiled.Bytes))
	if arena.Used()+len(compiled.Bytes) > arena.Capacity()-stubReserveBytes || j.options.CodeCacheBytes != 0 && total > j.options.CodeCacheBytes {
		return nil, errCacheFull
	}
	if !record.Holds() {
		return nil, errOutdated
	}
	m := t.method
	compiled.Name = m.name()
	c := code.Install(compiled)
	c.Owner = &owner{id: t.id, method: m, facts: record, variant: t.variant}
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
	m.SetCode(m.entry())
	return c, nil
}

// giveUp makes sure that the method does not ask for ever for code that it cannot have.
func (j *JIT) giveUp(t *task, err error) {
	switch m := t.method; {
	case errors.Is(err, errOutdated):
		m.countRecompilation()
	case errors.Is(err, errCacheFull):
		if !j.full {
			fmt.Fprintln(os.Stderr, "dewar warning: the code cache is full, so nothing more is compiled. Raise -XX:ReservedCodeCacheSize.")
		}
		j.full = true
	case t.tier != policy.Optimised:
		m.noC1 = true
	case t.loop == code.NoOSR:
		m.noC2 = true
	default:
		m.noLoopC2 = true
	}
}
