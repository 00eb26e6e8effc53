package jit

import (
	"dewar/internal/abi"
	"dewar/internal/c1"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/past"
	"dewar/internal/jit/policy"
	"dewar/internal/jit/view"
	"dewar/internal/mem"
	"dewar/internal/profile"
	"dewar/internal/vm"
)

// method is the record of a method that has been warm, or has trapped.
type method struct {
	*vm.Method

	baseline  [policy.Optimised]*code.Installed // by tier
	optimised *code.Installed
	loops     []*code.Installed // optimised code that is entered at a loop

	// At most one compilation of each kind is under way.
	compilingCall, compilingLoop bool
	latest                       *task // of C1 for calls, until it ends

	profileStart policy.Counts
	// loopStart is the reading at which the policy last saw a new call. Back edges since then belong to one long call.
	loopStart policy.Counts

	// profileOrigin is the reading at which the profile was allocated.
	profileOrigin policy.Counts
	past          past.Record

	traps          map[trap]int
	recompilations int

	trivial, noC1, noC2, noLoopC2 bool
	// plainForLoops says that the tier 1 code is only for long loops, and calls are still on their way to C2.
	plainForLoops bool
	dormant       bool // see sweeper
	dormantSince  int  // which sweep
	profiledByC1  bool // it has had tier 3 code, which may have been swept
}

type trap struct {
	bci    int
	reason code.TrapReason
}

func existingRecord(m *vm.Method) *method {
	record, _ := m.Tiers.Load().(*method)
	return record
}

func (j *JIT) recordOf(m *vm.Method) *method {
	record := existingRecord(m)
	if record == nil {
		record = &method{
			Method: m,
			past:   j.cache.Load(m),
			noC1:   m.IsBuiltIn() || !j.options.C1Filter.Allows(m.Class.Name, m.Name),
			noC2:   m.IsBuiltIn() || !j.options.C2Filter.Allows(m.Class.Name, m.Name),
			// A frame reaches a loop's code through Thread.Args.
			noLoopC2: int(m.Meta.MaxLocals)+int(m.Meta.MaxStack) >= abi.MaxArgs,
		}
		record.trivial = record.past.Counts == policy.Counts{} && c1.IsTrivial(view.Baseline{}, m.ID()) // tier 1 does not count
		m.Tiers.Store(record)
		if !record.isUnloaded() { // a compiler may still be looking at such a method
			j.sweeper.records = append(j.sweeper.records, record)
		}
	}
	return record
}

func (m *method) name() string { return classfile.ExternalName(m.Class.Name) + "::" + m.Name }

func (m *method) counts() policy.Counts {
	return policy.Counts{Calls: m.Meta.Invocations, Loops: m.Meta.BackEdges}
}

// bestBaseline returns the C1 code that the method should run when it has no C2 code, or nil.
func (m *method) bestBaseline() *code.Installed {
	switch {
	case m.baseline[policy.Plain] != nil && !m.plainForLoops:
		return m.baseline[policy.Plain]
	case m.baseline[policy.Profiling] != nil:
		return m.baseline[policy.Profiling]
	}
	return m.baseline[policy.Counting]
}

// entry returns the code that calls should enter, or nil for the interpreter.
func (m *method) entry() *code.Installed {
	if m.optimised != nil {
		return m.optimised
	}
	return m.bestBaseline()
}

func (m *method) tier() policy.Tier {
	if c := m.entry(); c != nil {
		return policy.Tier(c.Tier)
	}
	return policy.Interpreted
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

// codeForLoop returns better code for a frame of a tier that is at the head of a loop, or nil.
func (m *method) codeForLoop(bci int, tier policy.Tier) *code.Installed {
	if c := m.optimisedAt(bci); c != nil {
		return c
	}
	c := m.bestBaseline()
	if m.noLoopC2 && m.baseline[policy.Plain] != nil {
		c = m.baseline[policy.Plain]
	}
	if c == nil || policy.Tier(c.Tier) == tier {
		return nil
	}
	return c
}

// startProfile makes the interpreter profile the method, as tier 3 code will.
func (m *method) startProfile() {
	if m.Meta.Profile == 0 {
		m.Meta.Profile, m.profileStart, m.profileOrigin = mem.Low(profile.New(m.Code().Bytes, m.Class.Metadata())), m.counts(), m.counts()
	}
}

// setLimits has the method ask again when it may have done so much more work. Loops always ask from time to time,
// since a frame can be in older code than the method's entry.
func (j *JIT) setLimits(m *vm.Method, wait uint64) {
	meta := m.Meta
	// A count that reached NoLimit would ask at every step.
	const tooHigh = 1 << 31
	if meta.Invocations >= tooHigh {
		meta.Invocations = tooHigh / 2
	}
	if meta.BackEdges >= tooHigh {
		meta.BackEdges = tooHigh / 2
	}
	meta.InvocationLimit, meta.BackEdgeLimit = vm.NoLimit, meta.BackEdges+j.policy.LoopPeriod()
	if wait != policy.Never {
		meta.InvocationLimit = meta.Invocations + uint32(wait)
		meta.BackEdgeLimit = meta.BackEdges + uint32(min(wait*policy.LoopsPerCall, uint64(j.policy.LoopPeriod())))
	}
}
