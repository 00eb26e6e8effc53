package jit

import (
	"dewar/internal/c2/query"
	"dewar/internal/code"
	"dewar/internal/object"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

const anyBCI = query.AnyBCI

// adviser implements view.Policy.
type adviser struct{ *JIT }

func (a adviser) Prepare(m *vm.Method) {
	if m.Prepare() && m.HasCode() && !m.IsBuiltIn() {
		a.watch(m)
	}
}

func (a adviser) History(m *vm.Method) query.History {
	h := query.History{Profile: profile.Of(m.Meta), Invocations: m.Meta.Invocations}
	if record := existingRecord(m); record != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		if h.Recompilations = record.recompilations; record.optimised != nil {
			h.OptimisedBytes = len(record.optimised.Bytes)
		}
	}
	return h
}

func (a adviser) Traps(m *vm.Method, bci int, reason code.TrapReason) int {
	record := existingRecord(m)
	if record == nil {
		return 0
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return record.traps[trap{bci, reason}]
}

func (a adviser) IsRestless(site object.Ref) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.dependents.IsRestless(site)
}
