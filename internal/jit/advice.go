package jit

import (
	"dewar/internal/c2/query"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

const anyBCI = query.AnyBCI

// adviser implements view.Policy.
type adviser struct{ *JIT }

func (a adviser) History(m *vm.Method) query.History {
	a.mu.Lock()
	defer a.mu.Unlock()
	h := query.History{Invocations: m.Meta.Invocations}
	if record := a.restoredRecord(m); record != nil {
		if h.Recompilations = record.recompilations; record.optimised != nil {
			h.OptimisedBytes = len(record.optimised.Bytes)
		}
	}
	h.Profile, h.HasCaught = profile.Of(m.Meta), m.HasCaught.Load()
	return h
}

func (a adviser) Traps(m *vm.Method, bci int, reason code.TrapReason) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	if record := a.restoredRecord(m); record != nil {
		return record.traps[trap{bci, reason}]
	}
	return 0
}

// restoredRecord returns the record of a method that has been warm in this run or in an earlier one, or nil.
func (a adviser) restoredRecord(m *vm.Method) *method {
	if existingRecord(m) == nil && (!m.HasCode() || m.Class.State() == meta.Loaded || !a.cache.Knows(m)) {
		return nil
	}
	m.Prepare()
	record := a.recordOf(m)
	record.restore()
	return record
}

func (a adviser) VariesBetweenRuns(f *vm.Field) bool { return a.cache.VariesBetweenRuns(f) }

func (a adviser) IsRestless(site object.Ref) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.dependents.IsRestless(site)
}
