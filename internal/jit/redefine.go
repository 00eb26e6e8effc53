package jit

import (
	"errors"
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/c1"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/view"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

var errRedefined = errors.New("an agent has redefined a method that the code may hold")

// Redefining implements vm.Compiler.
func (j *JIT) Redefining(replaced map[meta.MethodID]bool) (abandoned []*code.Installed) {
	j.mu.Lock()
	defer j.mu.Unlock()
	search := inliningSearch{replaced, map[*vm.Method]bool{}}
	for _, c := range j.sweeper.installed {
		m := methodOf(c)
		holdsReplaced := func(id meta.MethodID) bool { return replaced[id] }
		switch {
		case c.Kind == code.Baseline && search.reaches(m.Method):
			c.Abandon()
			m.drop(c)
			abandoned = append(abandoned, c)
		case c.Kind == code.Optimised && !c.Invalid() && slices.ContainsFunc(c.Owner.(*owner).facts.Bodies, holdsReplaced):
			m.drop(c)
			vm.Invalidate(c)
			j.announceRetired(c, Deoptimisation{Cause: "class redefined"})
		}
	}
	return abandoned
}

// inliningSearch finds out from their links which methods C1 may have inlined a replaced one into, so that C1 records nothing.
type inliningSearch struct {
	replaced map[meta.MethodID]bool
	known    map[*vm.Method]bool
}

func (s inliningSearch) reaches(m *vm.Method) bool {
	if found, asked := s.known[m]; asked {
		return found
	}
	s.known[m] = false // C1 inlines no recursion
	for in := range bytecode.All(m.Code().Bytes) {
		if !in.Op.Has(bytecode.Invokes) {
			continue
		}
		if link := m.Meta.LinkAt(in.BCI).Snapshot(); link.State == meta.Ready && (link.Mode == meta.CallStatic || link.Mode == meta.CallDirect) {
			callee := vm.MethodByID(meta.MethodID(link.Target))
			if callee.HasCode() && callee.IsPrepared() && !callee.IsSuperseded() && c1.MayInline(view.Baseline{}, callee.ID()) &&
				(s.replaced[callee.ID()] || s.reaches(callee)) {
				s.known[m] = true
				break
			}
		}
	}
	return s.known[m]
}

// missedRedefinition reports whether a task's code may hold a body that has been replaced. Recalled code knows of none.
func (t *task) missedRedefinition(record *facts.Record) bool {
	isSuperseded := func(id meta.MethodID) bool { return vm.MethodByID(id).IsSuperseded() }
	return t.redefinitions != vm.Redefinitions.Load() && (t.tier != policy.Optimised || slices.ContainsFunc(record.Bodies, isSuperseded))
}
