package jit

import (
	"dewar/internal/code"
	"dewar/internal/jit/policy"
)

// review asks the policy about a method and sets its limits. It returns the compilation that is due, or nil.
func (j *JIT) review(m *method) *task {
	m.wake()
	if m.compilingCall {
		return j.reviewWaiting(m)
	}
	now, counts := m.tier(), m.counts()
	next, wait := j.policy.Next(policy.Method{
		Tier: now, Total: counts, Profiled: counts.Since(m.profileStart), Recompilations: m.recompilations,
		Trivial: m.trivial, NoC1: m.noC1, NoC2: m.noC2,
		Past: policy.Past{Known: m.past.IsKnown(), Profiled: m.past.Counts, Waiting: m.past.AwaitsCode()},
	}, j.optimising.backlog())
	if next == policy.Profiling || j.interpreterProfiles(m) {
		m.startProfile()
	}
	// A method that is in its first call may never have another.
	if next == policy.Optimised && counts.Calls < 2 && j.options.UseOnStackReplacement && j.policy.Warm != 0 {
		next, wait = now, policy.CallPeriod
	}
	if next != now && j.isFull() {
		next, wait = now, fullWait
	}
	if next == now {
		if now != policy.Optimised && m.past.AwaitsCode() {
			wait = min(wait, policy.CallPeriod) // each look tries the stored code again
		}
		j.setLimits(m.Method, wait)
		return nil
	}
	t := j.newTask(m, next, code.NoOSR)
	if wait = policy.Never; next != policy.Optimised {
		wait = policy.Patience(len(m.Code().Bytes))
		t.patience, m.latest = counts.Work()+wait, t
	}
	j.setLimits(m.Method, wait)
	return t
}

// reviewWaiting takes a method's task back from C1's queue once waiting has cost as much as compiling will.
func (j *JIT) reviewWaiting(m *method) *task {
	t, work := m.latest, m.counts().Work()
	if t != nil && work < t.patience {
		j.setLimits(m.Method, t.patience-work)
		return nil
	}
	j.setLimits(m.Method, policy.Never)
	if t == nil || !j.baseline.remove(t) {
		return nil
	}
	t.takenBack = true
	return t
}

// interpreterProfiles reports whether a warm method can get its profile in no other way.
func (j *JIT) interpreterProfiles(m *method) bool {
	return (m.noC1 || j.policy.Untiered) && j.mayOptimise(m) && m.counts().Work() >= j.policy.Warm
}

func (j *JIT) mayOptimise(m *method) bool { return j.policy.Highest == policy.Optimised && !m.noC2 }

// reviewLoop returns the compilation that is due for a frame at the head of a loop, or nil.
func (j *JIT) reviewLoop(m *method, bci int) *task {
	counts := m.counts()
	if counts.Calls != m.loopStart.Calls || counts.Loops < m.loopStart.Loops {
		m.loopStart = counts
	}
	if m.compilingLoop || !j.mayOptimise(m) || counts.Since(m.loopStart).Loops < j.policy.LongLoop || j.isFull() {
		return nil
	}
	switch {
	case m.noLoopC2 && (m.noC1 || j.policy.Untiered || m.baseline[policy.Plain] != nil):
		return nil
	case m.noLoopC2:
		return j.newTask(m, policy.Plain, bci)
	case m.Meta.Profile == 0 && m.past.Counts.Work() < policy.Trustworthy && !m.compilingCall && m.baseline[policy.Counting] != nil && m.baseline[policy.Profiling] == nil:
		m.startProfile()
		m.loopStart = counts
		return j.newTask(m, policy.Profiling, bci)
	}
	return j.newTask(m, policy.Optimised, bci)
}

// lookAgain makes the method's next call or back edge ask the policy.
func (m *method) lookAgain() { m.Meta.InvocationLimit, m.Meta.BackEdgeLimit = 0, 0 }
