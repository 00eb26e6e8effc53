package jit

import (
	"encoding/binary"
	"sync"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/stored"
	"dewar/internal/mem"
	"dewar/internal/stubs/routine"
	"dewar/internal/vm"
	"dewar/internal/warm/store"
)

// memory is the JIT's part of the warm cache.
type memory struct {
	store *store.Store // nil if nothing is recalled or remembered
	topic *store.Topic
	// sharedEnd is the end of the stubs that every run has at the same addresses.
	sharedEnd mem.Addr
	varying   sync.Map // of *vm.Field: see distrust
	scout     scout
}

// past is what earlier runs left for a method.
type past struct {
	history  []byte // see stored.History
	counts   policy.Counts
	restored bool // history is in the profile and the traps

	variants []*variant     // the newest first
	hadCode  bool           // when the record was made; it never changes
	trying   bool           // a thread is binding them
	recalled bool           // one of them has been installed
	obstacle facts.Obstacle // the last that one of them met

	saved     bool
	savedWork uint64 // of the profile that was last saved
	// Since the last save, a guess has failed in the method, or its variants have changed.
	trapped, changed bool
}

// variant is one stored compilation of a method. There may be several, since code that was compiled late in a run
// needs classes that the next run has not come to when it first calls the method.
type variant struct {
	stored.Binding
	state     variantState
	shareable bool
}

type variantState uint8

const (
	waiting  variantState = iota
	used                  // installed in this run, or stored by it
	foreign               // perhaps of another class of that name, in another loader
	outdated              // never of use again
)

// Start implements vm.Compiler.
func (j *JIT) Start() {
	routine.InstallAll()
	j.memory.sharedEnd = mem.CodeStart + mem.Addr(mem.NonMethodCode.Used())
}

// codeKey names the stored code of a method. Unless that is the JDK's, the key outlasts edits.
func (j *JIT) codeKey(m *vm.Method) store.Key {
	key := m.Class.Key
	if m.Class.MayBeEdited() {
		key = stored.ProfileKey(m)
	} else {
		mix(key[8:], m.Meta.Index)
	}
	mix(key[:], uint32(j.memory.sharedEnd))
	return key
}

func mix(into []byte, n uint32) {
	binary.LittleEndian.PutUint32(into, binary.LittleEndian.Uint32(into)^n)
}

func (j *JIT) historyOf(m *vm.Method) []byte {
	if j.memory.store == nil {
		return nil
	}
	return j.memory.store.Get(store.Profile, stored.ProfileKey(m))
}

// loadPast runs when a method gets its record.
func (j *JIT) loadPast(m *method) {
	if j.memory.store == nil {
		return
	}
	if m.past.history = j.historyOf(m.Method); m.past.history == nil {
		return
	}
	m.past.counts.Calls, m.past.counts.Loops = stored.DecodeCounts(m.past.history)
	for rest := j.memory.store.Get(store.Code, j.codeKey(m.Method)); len(rest) != 0; {
		v := &variant{Binding: stored.Binding{Method: m.Method}}
		v.Code, rest = stored.Read(rest)
		m.past.variants, m.past.hadCode = append(m.past.variants, v), true
	}
}

// restore adds a method's history to what this run has learned. It waits until C2 needs that,
// because the more classes are loaded, the more of the profile can be kept.
func (m *method) restore() {
	if m.past.history == nil || m.past.restored {
		return
	}
	m.past.restored = true
	history := stored.DecodeHistory(m.past.history)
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

// awaitsCode reports whether the method has stored code for its calls that may yet become usable.
func (p *past) awaitsCode() bool {
	for _, v := range p.variants {
		if v.state == waiting && v.Loop() == code.NoOSR {
			return true
		}
	}
	return false
}

// recall installs stored code for a method's calls, and for the loop at bci, if all that it relies on holds by now.
func (j *JIT) recall(t *vm.Thread, m *vm.Method, loop int) {
	if j.memory.store == nil {
		return
	}
	var wanted []*variant
	record := existingRecord(m)
	if record == nil {
		j.locked(func() { record = j.recordOf(m) })
	}
	if record.past.hadCode {
		j.locked(func() { wanted = record.claimVariants(loop) })
	}
	if len(wanted) == 0 {
		return
	}
	defer j.locked(func() { record.past.trying = false })
	for _, v := range wanted {
		compiled, relied, obstacle := v.Bind(t)
		j.locked(func() { j.adopt(record, v, compiled, relied, obstacle) })
		if !obstacle.Exists() {
			return
		}
	}
}

// claimVariants returns the variants that are worth a try, which no other thread then gets. Choosing and claiming are
// one step: a variant that is bound again after its installation would give away the roots of the running code.
func (m *method) claimVariants(loop int) (wanted []*variant) {
	if m.past.trying {
		return nil
	}
	for _, v := range m.past.variants {
		if v.state == waiting && (v.Loop() == code.NoOSR || v.Loop() == loop) && m.optimisedAt(v.Loop()) == nil {
			wanted = append(wanted, v)
		}
	}
	m.past.trying = len(wanted) != 0
	return wanted
}

func (j *JIT) adopt(m *method, v *variant, compiled *code.Compiled, record *facts.Record, obstacle facts.Obstacle) {
	if obstacle.Exists() && !m.past.obstacle.IsPermanent() {
		m.past.obstacle = obstacle
	}
	if m.Class.Loader.BuiltIn == vm.NotBuiltIn && (obstacle.Cause == facts.ClassChanged || obstacle.Cause == facts.BodyChanged) {
		v.state = foreign
	} else if obstacle.IsPermanent() {
		v.state, m.past.changed = outdated, true
		if f := obstacle.Field; f != nil && f.Flags.IsStatic() && f.Kind() != classfile.Reference {
			j.distrust(f)
		}
	}
	if obstacle.Exists() {
		j.announceObstacle(m, obstacle)
		return
	}
	if m.optimisedAt(v.Loop()) != nil {
		record.FreeRoots()
		return
	}
	j.tasks++
	t := &task{id: j.tasks, method: m, tier: policy.Optimised, loop: v.Loop(), variant: v, classes: v.Unloadable()}
	if c, err := j.install(t, compiled, record); err == nil {
		v.state, m.past.recalled = used, true
		j.memory.topic.Hit()
		j.announceRecalled(t, c)
	} else {
		record.FreeRoots()
	}
}

// optimisedAt returns the C2 code for the method's calls or for one of its loops, or nil.
func (m *method) optimisedAt(loop int) *code.Installed {
	if loop == code.NoOSR {
		return m.optimised
	}
	for _, c := range m.loops {
		if c.OSRBCI == loop {
			return c
		}
	}
	return nil
}
