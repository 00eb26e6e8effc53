package vm

import (
	"math"
	"sync/atomic"
	"time"

	"dewar/internal/host"
	"dewar/internal/object"
)

// event is a permit that one thread waits for and any thread gives.
type event struct {
	state uint32
	// After a spin in vain the waiter sleeps at once for a number of turns, which doubles with each further one.
	spinsLost, turnsToSleep uint16
}

const (
	eventClear = iota
	eventSignalled
	eventAwaited
)

func (e *event) signal() {
	if atomic.SwapUint32(&e.state, eventSignalled) == eventAwaited {
		host.FutexWake(&e.state, 1)
	}
}

// clear takes the permit, and reports whether it was there.
func (e *event) clear() bool { return atomic.SwapUint32(&e.state, eventClear) == eventSignalled }

// await takes the event's permit. It may return without it, before the timeout too.
func (t *Thread) await(e *event, timeout time.Duration) {
	t.Blocking(func() {
		if timeout == host.Forever {
			e.spin()
		}
		if atomic.CompareAndSwapUint32(&e.state, eventClear, eventAwaited) {
			host.FutexWait(&e.state, eventAwaited, timeout)
		}
	})
	e.clear()
}

// spin saves two threads that hand work back and forth from sleeping in turn. It lasts about as long as waking one does.
// It gives way to any thread that wants the processor, and then counts as lost.
func (e *event) spin() {
	const spinTime, mostSpinsLost = 20 * time.Microsecond, 10
	if e.turnsToSleep > 0 {
		e.turnsToSleep--
		return
	}
	for end := Uptime() + spinTime; atomic.LoadUint32(&e.state) != eventSignalled; {
		if Yield(); Uptime() > end {
			e.spinsLost = min(e.spinsLost+2, mostSpinsLost)
			e.turnsToSleep = 1<<e.spinsLost - 1
			return
		}
	}
	e.spinsLost = max(e.spinsLost, 1) - 1
}

// deadline is an Uptime.
type deadline time.Duration

const never = deadline(math.MaxInt64)

func deadlineAfter(timeout time.Duration) deadline {
	if now := Uptime(); timeout != host.Forever && timeout < math.MaxInt64-now {
		return deadline(now + timeout)
	}
	return never
}

// remaining is zero once the deadline has passed.
func (d deadline) remaining() time.Duration {
	if d == never {
		return host.Forever
	}
	return max(time.Duration(d)-Uptime(), 0)
}

func (t *Thread) interruptFlag() *uint8 {
	return object.Field[uint8](t.ABI.Carrier, threadInterrupted.Field().Offset)
}

func (t *Thread) isInterrupted() bool { return *t.interruptFlag() != 0 }

func (t *Thread) throwIfInterrupted(message string) {
	if t.isInterrupted() {
		*t.interruptFlag() = 0
		t.obey()
		t.Throw(InterruptedException, message)
	}
}

// Interrupt wakes any thread, whose interrupt flag has been set, from parking, sleeping or waiting.
func (t *Thread) Interrupt() {
	t.permit.signal()
	t.wakeUp.signal()
}

// Unpark gives any thread its permit.
func (t *Thread) Unpark() { t.permit.signal() }

// Park is LockSupport.park, for a time that is not negative or for host.Forever.
func (t *Thread) Park(timeout time.Duration) {
	if t.permit.clear() || timeout == 0 || t.isInterrupted() {
		return
	}
	if timeout == host.Forever {
		t.setStatus(statusParked)
	} else {
		t.setStatus(statusTimedParked)
	}
	t.await(&t.permit, timeout)
	t.setStatus(statusRunnable)
}

// Sleep is Thread.sleep, for a time that is not negative.
func (t *Thread) Sleep(duration time.Duration) {
	end := deadlineAfter(duration)
	t.setStatus(statusSleeping)
	if duration == 0 {
		t.Blocking(Yield)
	}
	for left := end.remaining(); left != 0 && !t.isInterrupted(); left = end.remaining() {
		t.await(&t.wakeUp, left)
	}
	t.setStatus(statusRunnable)
	t.throwIfInterrupted("sleep interrupted")
}
