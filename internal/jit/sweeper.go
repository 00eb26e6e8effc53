package jit

import (
	"cmp"
	"slices"
	"time"

	"dewar/internal/code"
	"dewar/internal/jit/policy"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

// sweeper keeps the code cache within its limit. A sweep is due each time the cache has doubled. It stops the world
// to see which code has frames, and frees all other code that nothing will enter again.
//
// C1's plain code and C2's count nothing, so cold code is found by a trick. Once a quarter of the cache is live,
// a sweep makes each method dormant: its entry becomes the interpreter, with limits that make the next call ask the
// policy, which puts the code back. In a cache that is half full, a later sweep frees code that has not woken.
type sweeper struct {
	installed []*code.Installed // and not yet given up
	records   []*method

	limit, initial, due int // bytes in use
	sweeping            bool
	sweptAt             time.Duration
	stressChances       int

	sweeps, freedBytes, refusals int
}

const (
	defaultCacheBytes   = 240 << 20
	defaultInitialBytes = 16 << 20
	// coldTime is the least time for which code must lie unused to be freed. It bounds the rate of sweeps too.
	coldTime = 50 * time.Millisecond
	// fullWait is the work after which a method asks again for the code that there was no room for.
	fullWait = 1 << 12
)

func (s *sweeper) setUp(o *options.Options) {
	s.limit = int(min(cmp.Or(o.CodeCacheBytes, defaultCacheBytes), defaultCacheBytes))
	s.initial = int(min(cmp.Or(o.InitialCodeCacheBytes, defaultInitialBytes), uint64(s.limit/4)))
	s.due = s.initial
}

// isFull leaves room for the compilations that are under way.
func (j *JIT) isFull() bool { return !j.hasRoom(j.sweeper.limit / 32) }

// hasRoom reports whether code fits in the cache, and starts a sweep if one is due.
func (j *JIT) hasRoom(bytes int) bool {
	s, used := &j.sweeper, mem.CodeUsed()
	fits := used+bytes <= s.limit
	if !s.sweeping && (used > s.due || !fits) {
		s.sweeping = true
		go j.sweepInBackground(s.sweptAt + coldTime - vm.Uptime())
	}
	return fits
}

func (j *JIT) sweepInBackground(wait time.Duration) {
	time.Sleep(wait)
	j.sweep(nil, false)
	j.locked(func() { j.sweeper.sweeping = false })
}

// stressSweeper applies -XX:+StressDeopt: now and then it sweeps as if the cache were full.
func (j *JIT) stressSweeper(t *vm.Thread) {
	const every = 1 << 10
	var chances int
	j.locked(func() { j.sweeper.stressChances++; chances = j.sweeper.stressChances })
	if chances%every == 0 {
		j.sweep(t, true)
	}
}

func (j *JIT) sweep(t *vm.Thread, stress bool) {
	s := &j.sweeper
	// The memory is freed when the reading ends, after the world has restarted.
	defer reading.Begin().End()
	t.StopTheWorld("SweepCodeCache", func() {
		running := vm.RunningCode()
		j.mu.Lock()
		defer j.mu.Unlock()
		freedBefore := s.freedBytes
		for c := range running { // so no dormant method has a frame in its code
			if o, ours := c.Owner.(*owner); ours && !o.method.isUnloaded() { // a dead continuation's code may still be listed
				o.method.wake()
			}
		}
		j.discard(func(c *code.Installed) bool { return !running[c] && !methodOf(c).needs(c) })
		if stress {
			j.discardCold(0)
		} else if s.liveBytes() > s.limit/2 {
			j.discardCold(s.limit * 3 / 8)
		}
		live := s.liveBytes()
		if stress || live > s.limit/4 {
			for _, c := range s.installed {
				methodOf(c).makeDormant(s.sweeps)
			}
		}
		s.due = max(s.initial, min(2*live, s.limit*3/4), live+s.limit/16)
		s.sweeps, s.sweptAt = s.sweeps+1, vm.Uptime()
		Sweeps.Emit(Sweep{s.sweeps, s.freedBytes - freedBefore, live, s.limit})
	})
}

func methodOf(c *code.Installed) *method { return c.Owner.(*owner).method }

func (s *sweeper) liveBytes() int {
	live := mem.NonMethodCode.Used()
	for _, c := range s.installed {
		live += c.Size()
	}
	return live
}

// discardCold gives up the code that has been dormant longest, until no more than keepBytes are live.
func (j *JIT) discardCold(keepBytes int) {
	dormant := slices.DeleteFunc(slices.Clone(j.sweeper.installed), func(c *code.Installed) bool { return !methodOf(c).dormant })
	slices.SortStableFunc(dormant, func(a, b *code.Installed) int { return methodOf(a).dormantSince - methodOf(b).dormantSince })
	cold, live := map[*code.Installed]bool{}, j.sweeper.liveBytes()
	for _, c := range dormant {
		if live <= keepBytes {
			break
		}
		cold[c], live = true, live-c.Size()
	}
	j.discard(func(c *code.Installed) bool { return cold[c] })
}

// needs reports whether a call or a loop may yet enter the code. If C2's code fails, C1's is soon made again.
func (m *method) needs(c *code.Installed) bool {
	if c.Kind == code.Optimised {
		return m.optimisedAt(c.OSRBCI) == c
	}
	return m.optimised == nil && (c == m.bestBaseline() || c == m.baseline[policy.Plain])
}

func (m *method) makeDormant(sweep int) {
	if m.dormant {
		return
	}
	m.dormant, m.dormantSince = true, sweep
	m.SetCode(nil)
	m.lookAgain()
}

func (m *method) wake() {
	if m.dormant {
		m.enterBest()
	}
}

func (m *method) enterBest() {
	m.dormant = false
	m.SetCode(m.entry())
}

// discard gives up the code for which isDead is true, none of which may have a frame. The world is stopped.
func (j *JIT) discard(isDead func(*code.Installed) bool) {
	s := &j.sweeper
	var dead []*code.Installed
	s.installed = slices.DeleteFunc(s.installed, func(c *code.Installed) bool {
		gone := isDead(c)
		if gone {
			dead = append(dead, c)
		}
		return gone
	})
	for _, c := range dead {
		c.Abandon()
		for root := range c.Owner.(*owner).facts.OwnRoots {
			object.Slot(root).Store(0)
		}
		methodOf(c).drop(c)
		s.freedBytes += c.Size()
	}
	j.dependents.Prune()
	reading.After(func() {
		for _, c := range dead {
			c.Owner.(*owner).facts.FreeRoots()
		}
		code.Free(dead)
	})
}

// drop makes a method do without code that was not wrong. If it was in use, the method must earn it again.
func (m *method) drop(c *code.Installed) {
	wasEntry := c == m.entry()
	m.loops = slices.DeleteFunc(m.loops, func(other *code.Installed) bool { return other == c })
	if m.optimised == c {
		m.optimised = nil
	}
	if i := slices.Index(m.baseline[:], c); i >= 0 {
		m.baseline[i] = nil
	}
	if wasEntry {
		m.profileStart, m.loopStart = m.counts(), m.counts()
		m.enterBest()
		m.lookAgain()
	}
}
