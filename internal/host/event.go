package host

import (
	"sync/atomic"
	"syscall"
	"time"
)

// Event is a permit that one thread waits for and any thread gives.
type Event struct {
	state uint32
	// After a spin in vain the waiter sleeps at once for a number of turns, which doubles with each further one.
	spinsLost, turnsToSleep uint16
}

const (
	eventClear = iota
	eventSignalled
	eventAwaited
)

// Signal gives the permit.
func (e *Event) Signal() {
	if atomic.SwapUint32(&e.state, eventSignalled) == eventAwaited {
		FutexWake(&e.state, 1)
	}
}

// Clear takes the permit, and reports whether it was there.
func (e *Event) Clear() bool { return atomic.SwapUint32(&e.state, eventClear) == eventSignalled }

// Wait leaves the permit for Clear to take. It may return without one, before the timeout too.
func (e *Event) Wait(timeout time.Duration) {
	if timeout == Forever {
		e.spin()
	}
	if atomic.CompareAndSwapUint32(&e.state, eventClear, eventAwaited) {
		FutexWait(&e.state, eventAwaited, timeout)
	}
}

// spin saves two threads that hand work back and forth from sleeping in turn. It lasts about as long as waking one does.
// It gives way to any thread that wants the processor, and then counts as lost.
func (e *Event) spin() {
	const spinTime, mostSpinsLost = 20 * time.Microsecond, 10
	if e.turnsToSleep > 0 {
		e.turnsToSleep--
		return
	}
	for start := time.Now(); atomic.LoadUint32(&e.state) != eventSignalled; {
		if Yield(); time.Since(start) > spinTime {
			e.spinsLost = min(e.spinsLost+2, mostSpinsLost)
			e.turnsToSleep = 1<<e.spinsLost - 1
			return
		}
	}
	e.spinsLost = max(e.spinsLost, 1) - 1
}

// Yield offers the processor to another thread.
func Yield() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
