package vm

import (
	"math"
	"time"

	"dewar/internal/host"
	"dewar/internal/object"
	"dewar/internal/vm/threadstate"
)

// await takes the event's permit. It may return without it, before the timeout too.
func (t *Thread) await(e *host.Event, timeout time.Duration) {
	t.Blocking(func() { e.Wait(timeout) })
	e.Clear()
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
	t.permit.Signal()
	t.wakeUp.Signal()
}

// Unpark gives any thread its permit.
func (t *Thread) Unpark() { t.permit.Signal() }

// Park is LockSupport.park, for a time that is not negative or for host.Forever.
func (t *Thread) Park(timeout time.Duration) {
	if t.permit.Clear() || timeout == 0 || t.isInterrupted() {
		return
	}
	if timeout == host.Forever {
		t.setStatus(threadstate.Parked)
	} else {
		t.setStatus(threadstate.TimedParked)
	}
	t.await(&t.permit, timeout)
	t.setStatus(threadstate.Runnable)
}

// Sleep is Thread.sleep, for a time that is not negative.
func (t *Thread) Sleep(duration time.Duration) {
	end := deadlineAfter(duration)
	t.setStatus(threadstate.Sleeping)
	if duration == 0 {
		t.Blocking(host.Yield)
	}
	for left := end.remaining(); left != 0 && !t.isInterrupted(); left = end.remaining() {
		t.await(&t.wakeUp, left)
	}
	t.setStatus(threadstate.Runnable)
	t.throwIfInterrupted("sleep interrupted")
}
