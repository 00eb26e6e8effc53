// Package sampler finds out where Java threads spend their processor time. It interrupts them wherever they are,
// so that safepoints give it no bias. It runs only while somebody watches.
package sampler

import (
	"fmt"
	"sync"
	"time"

	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

// Tier is the kind of code that a thread was running.
type Tier uint8

// The tiers.
const (
	Interpreted Tier = iota
	Profiling        // C1's code that counts, on the way to C2
	Plain            // C1's code that is a method's last
	Optimised
	Native // C, and the VM's stubs
	Runtime
	TierCount
)

func (t Tier) String() string {
	return [...]string{"interpreter", "c1", "c1_final", "c2", "native", "runtime"}[t]
}

// Title is the tier's name for people.
func (t Tier) Title() string {
	return [...]string{"interpreter", "C1", "C1 final", "C2", "native code", "VM runtime"}[t]
}

// IsWarmingUp reports whether a method in this tier is waiting for better code.
func (t Tier) IsWarmingUp() bool { return t <= Profiling }

func tierOf(c *code.Installed) Tier {
	switch {
	case c == nil:
		return Native
	case c.Kind == code.Interpreter:
		return Interpreted
	case c.Kind == code.Optimised:
		return Optimised
	case c.Kind != code.Baseline:
		return Native
	case c.Tier == 1:
		return Plain
	}
	return Profiling
}

// Sample is one look at a thread.
type Sample struct {
	At   time.Duration // since the VM started
	CPU  time.Duration // that the sample stands for
	Tier Tier
	// Frames are innermost first. They, and the code that they name, last only as long as the call that gets them.
	Frames []Frame
}

// drainPeriod is how long a sample may wait to be read.
const drainPeriod = 20 * time.Millisecond

// state's lock comes after the world's.
var state struct {
	sync.Mutex
	host       *host.Sampler
	timers     map[*vm.Thread]host.Timer
	watchers   map[*Watch]bool
	withStacks bool
	walker     walker
	draining   bool
}

// Watch is one user's interest in samples.
type Watch struct{ visit func(Sample) }

// Start has a function called with each sample, never twice at once. It may run before the VM does.
func Start(withStacks bool, visit func(Sample)) (w *Watch, err error) {
	vm.WithStartedThreads(func(threads []*vm.Thread) {
		state.Lock()
		defer state.Unlock()
		if state.host == nil {
			if err = setUp(); err != nil {
				return
			}
		}
		if withStacks {
			state.withStacks = true
			state.host.CopyStacks()
		}
		w = &Watch{visit}
		if state.watchers[w] = true; !state.draining {
			state.draining = true
			go drainUntilUnwatched(reading.Begin())
		}
		for _, t := range threads {
			startTimer(t)
		}
	})
	return w, err
}

// Stop ends the calls.
func (w *Watch) Stop() {
	state.Lock()
	defer state.Unlock()
	if delete(state.watchers, w); len(state.watchers) == 0 {
		for t := range state.timers {
			stopTimer(t)
		}
	}
}

func setUp() (err error) {
	if state.host, err = host.NewSampler(); err != nil {
		return fmt.Errorf("could not start sampling: %w", err)
	}
	state.timers, state.watchers = map[*vm.Thread]host.Timer{}, map[*Watch]bool{}
	locked := func(f func(*vm.Thread)) func(*vm.Thread) {
		return func(t *vm.Thread) {
			state.Lock()
			defer state.Unlock()
			f(t)
		}
	}
	vm.ThreadStarts.Listen(locked(startTimer))
	vm.ThreadEnds.Listen(locked(stopTimer))
	return nil
}

// startTimer leaves a thread out if the system has no timer for it.
func startTimer(t *vm.Thread) {
	if _, has := state.timers[t]; !has && len(state.watchers) > 0 {
		if timer, err := state.host.Start(t.Sampled()); err == nil {
			state.timers[t] = timer
		}
	}
}

func stopTimer(t *vm.Thread) {
	if timer, has := state.timers[t]; has {
		state.host.Stop(timer)
		delete(state.timers, t)
	}
}

// drainUntilUnwatched always has a reading open that began before the unread samples, so that their code is not freed.
func drainUntilUnwatched(span reading.Span) {
	for draining := true; draining; {
		time.Sleep(drainPeriod)
		next := reading.Begin()
		state.Lock()
		drain()
		state.draining = len(state.watchers) > 0
		draining = state.draining
		state.Unlock()
		span.End()
		span = next
	}
	span.End()
}

// Flush delivers the samples that have been taken so far.
func (w *Watch) Flush() {
	state.Lock()
	defer state.Unlock()
	drain()
}

func drain() {
	state.host.Drain(func(taken host.Sample) {
		s := Sample{At: vm.Uptime() - taken.Age, CPU: taken.CPU, Tier: Runtime}
		if !taken.InGo {
			s.Tier = tierOf(code.At(taken.PC))
		}
		if state.withStacks {
			s.Frames = state.walker.walk(taken)
		}
		for w := range state.watchers {
			w.visit(s)
		}
	})
}
