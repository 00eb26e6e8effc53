package gang

import (
	"math"
	"sync/atomic"
	"time"

	"dewar/internal/host"
)

// spins is how often a thread looks before it sleeps: some microseconds, about the cost of a sleep.
const spins = 5000

// Signal lets threads wait for a change. Go's own primitives would hand over through its scheduler, which is slow.
type Signal struct {
	changes  uint32
	sleepers atomic.Int32
}

// Raise follows each change that a waiter's condition reads.
func (s *Signal) Raise() {
	if s.sleepers.Load() != 0 {
		atomic.AddUint32(&s.changes, 1)
		host.FutexWake(&s.changes, math.MaxInt32)
	}
}

// Await returns once the condition, which reads atomic variables, has held.
func (s *Signal) Await(condition func() bool) {
	for range spins {
		if condition() {
			return
		}
	}
	for !condition() {
		s.Sleep(condition, host.Forever)
	}
}

// Sleep waits for the next Raise or the timeout, unless the condition holds. It may return early.
func (s *Signal) Sleep(condition func() bool, timeout time.Duration) {
	s.sleepers.Add(1)
	if seen := atomic.LoadUint32(&s.changes); !condition() {
		host.FutexWait(&s.changes, seen, timeout)
	}
	s.sleepers.Add(-1)
}

// Mutex guards short stretches of work.
type Mutex struct {
	held  atomic.Bool
	freed Signal
}

// Lock waits until the mutex is free, and takes it.
func (m *Mutex) Lock() {
	for !m.held.CompareAndSwap(false, true) {
		m.freed.Await(func() bool { return !m.held.Load() })
	}
}

// Unlock frees the mutex.
func (m *Mutex) Unlock() {
	m.held.Store(false)
	m.freed.Raise()
}
