package jit

import (
	"cmp"
	"runtime/debug"
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jdk"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/stored"
	"dewar/internal/meta"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
	"dewar/internal/warm/store"
)

// mostVariants bounds the stored compilations of one entry of a method.
const mostVariants = 3

// manyMethods make enough garbage as they are saved to be worth the brief stop that turning Go's collector off takes.
const manyMethods = 2000

// remember puts what this run has learned into the store.
func (j *JIT) remember(final bool) {
	if !j.memory.store.Writable() {
		return
	}
	defer reading.Begin().End()
	var methods []*method
	j.locked(func() { methods = slices.DeleteFunc(slices.Clone(j.sweeper.records), (*method).IsSuccessor) })
	if final && j.memory.store.WritesAOT() {
		j.compileForDeployment(methods)
	} else if final && len(methods) > manyMethods {
		debug.SetGCPercent(-1) // a collection of Go's heap would only hold up the exit
	}
	batch := 1
	if final {
		batch += len(methods) // which also holds the compilers back, whose work is of no more use
	}
	for some := range slices.Chunk(methods, batch) {
		j.locked(func() {
			for _, m := range some {
				j.storeCode(m)
				j.storeHistory(m)
			}
		})
	}
	if final {
		j.locked(func() { j.explainAll(methods) })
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
	counts := m.past.counts
	if m.profiledByC1 || m.Meta.Profile != 0 && m.past.history == nil {
		counts = counts.Plus(m.counts().Since(m.profileOrigin))
	}
	return counts
}

func (j *JIT) storeHistory(m *method) {
	counts := m.profiled()
	isSlight := m.counts().Work() < policy.Default.Warm && !m.trivial || !j.memory.store.WantsDetail() && counts.Work() < policy.Trustworthy/10
	if isSlight && !m.past.trapped && len(m.past.variants) == 0 {
		return
	}
	// A profile that has not grown by half says nothing new.
	if known := max(m.past.counts.Work(), m.past.savedWork); m.past.isKnown() && !m.past.trapped && counts.Work() <= known+known/2 {
		return
	}
	j.memory.store.Put(store.Profile, stored.ProfileKey(m.Method), m.encodeHistory(), store.Program)
	m.past.savedWork, m.past.saved, m.past.trapped = counts.Work(), true, false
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

// isShareable picks the class library's code, but not if it dispatches on a receiver:
// another program's classes would make its profile misleading.
func isShareable(c *stored.Code, record *facts.Record) bool {
	return c.IsOfBootClasses() &&
		!slices.ContainsFunc(record.Links, func(l facts.Link) bool { return l.Mode == meta.CallVirtual || l.Mode == meta.CallInterface })
}

// share gives code to other programs, with the profiles behind it, unless they have some already.
func (j *JIT) share(o *owner) {
	s, key := j.memory.store, j.codeKey(o.method.Method)
	if o.variant == nil || !o.variant.shareable || s.WritesAOT() || s.GetIn(store.Shared, store.Code, key) != nil {
		return
	}
	s.Put(store.Code, key, o.variant.Bytes(), store.Shared)
	for _, id := range o.facts.Bodies {
		if body := existingRecord(vm.MethodByID(id)); body != nil && s.GetIn(store.Shared, store.Profile, stored.ProfileKey(body.Method)) == nil {
			s.Put(store.Profile, stored.ProfileKey(body.Method), body.encodeHistory(), store.Shared)
		}
	}
}

func (p *past) isKnown() bool { return p.history != nil || p.saved }

// isLasting reports whether a trap was a wrong guess about the program, and not just code that was compiled too early.
func isLasting(reason code.TrapReason) bool {
	return reason != code.TrapUnlinked && reason != code.TrapUninitialised
}

// symbolise makes fresh code ready for the store at once, on the compiler's thread, so that little is left for the exit.
func (j *JIT) symbolise(namer *stored.Namer, compiled *code.Compiled, record *facts.Record) *variant {
	if !j.memory.store.Writable() {
		return nil
	}
	j.memory.topic.Miss()
	if f := stored.FindPrivate(record); f != nil {
		j.distrust(f)
		return nil
	}
	symbolic, err := namer.Symbolise(compiled, record, j.memory.sharedEnd)
	if err != nil {
		return nil
	}
	return &variant{Binding: stored.Binding{Code: symbolic}, state: used, shareable: isShareable(symbolic, record)}
}

// addVariant runs when the code of a new variant is installed.
func (m *method) addVariant(v *variant) {
	kept := 0
	m.past.changed = true
	m.past.variants = slices.DeleteFunc(slices.Insert(m.past.variants, 0, v), func(other *variant) bool {
		if other.Loop() != v.Loop() {
			return false
		}
		if other.state != outdated {
			kept++
		}
		return other.state == outdated || kept > mostVariants
	})
}

func (j *JIT) storeCode(m *method) {
	if !m.past.changed {
		return
	}
	m.past.changed = false
	var data []byte
	for _, v := range m.past.variants {
		switch {
		case v.state == outdated:
		case data == nil:
			data = slices.Clip(v.Bytes())
		default:
			data = append(data, v.Bytes()...)
		}
	}
	if key := j.codeKey(m.Method); data == nil {
		j.memory.store.Delete(store.Code, key, store.Program)
	} else {
		j.memory.store.Put(store.Code, key, data, store.Program)
	}
	if m.optimised != nil {
		j.share(m.optimised.Owner.(*owner))
	}
}

// explainAll puts changes first, since the report has room for only so many reasons.
func (j *JIT) explainAll(methods []*method) {
	unused := slices.DeleteFunc(methods, func(m *method) bool { return m.past.recalled || !m.past.obstacle.Exists() })
	for _, changed := range [...]bool{true, false} {
		for _, m := range unused {
			if m.past.obstacle.IsPermanent() == changed {
				j.explain(m)
			}
		}
	}
}

// explain notes why none of a method's stored code was used.
func (j *JIT) explain(m *method) {
	reason := m.past.obstacle.String()
	if o := m.past.obstacle; o.Cause == facts.BodyChanged && o.Method == m.Method {
		reason = "it changed"
	}
	j.memory.topic.Reject(classfile.ToUTF8(m.Class.String()+"."+m.Name), classfile.ToUTF8(reason))
}

// forget runs when a guess of the code has failed, so that no later run makes it again.
func (o *owner) forget() {
	if o.variant != nil {
		o.variant.state, o.method.past.changed = outdated, true
	}
}

func varyingKey(f *vm.Field) store.Key { return store.KeyOf("varies", f.Class.Name, f.Name) }

// distrust notes a static constant that is private or differs between runs, such as a random seed.
// Code that folds it could never be used again.
func (j *JIT) distrust(f *vm.Field) {
	j.memory.store.Put(store.Code, varyingKey(f), []byte{1}, store.Program)
	j.memory.varying.Store(f, true)
}

// VariesBetweenRuns implements view.Policy.
func (a adviser) VariesBetweenRuns(f *vm.Field) bool {
	if a.memory.store == nil {
		return false
	}
	if f.Class.Loader == vm.BootLoader && jdk.VariesBetweenRuns(f.Class.Name, f.Name) {
		return true
	}
	if !f.Flags.IsStatic() || f.Kind() == classfile.Reference && !f.Class.MayBeEdited() {
		return false
	}
	_, seen := a.memory.varying.Load(f)
	return seen || a.memory.store.Get(store.Code, varyingKey(f)) != nil
}
