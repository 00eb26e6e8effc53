package vm

// The slow half of locking, for threads that stay on their stacks.

import (
	"time"

	"dewar/internal/host"
	"dewar/internal/object"
	"dewar/internal/vm/contention"
	"dewar/internal/vm/lockstack"
	"dewar/internal/vm/threadstate"
)

// monitors knows a platform thread by its index in threadTable, and a virtual one by that in virtualContenders.
var monitors contention.Table

// HoldsLock reports whether the thread, which is this one or is stopped, owns an object's monitor.
func (t *Thread) HoldsLock(h object.Handle) bool {
	return h.Ref() != t.roots.monitor && t.locks.Holds(h.Ref())
}

// Lock is monitorenter.
func (t *Thread) Lock(h object.Handle) {
	if !t.locks.HasRoom(1) {
		t.throwTooManyLocks()
	}
	if !t.locks.TryLock(h.Ref()) {
		t.roots.monitor = h.Ref()
		t.acquire()
		t.locks.Push(h.Ref())
	}
}

func (t *Thread) throwTooManyLocks() {
	t.Rethrow(t.newBareThrowable(StackOverflowError, "too many locks held"))
}

// acquire takes the lock of t.roots.monitor.
func (t *Thread) acquire() {
	for !monitors.AcquireOrQueue(&t.contender) {
		t.setStatus(threadstate.Blocked)
		t.await(&t.wakeUp, host.Forever)
	}
	t.roots.monitor = 0
	t.setStatus(threadstate.Runnable)
}

// Unlock is monitorexit.
func (t *Thread) Unlock(h object.Handle) {
	if !t.release(h.Ref()) {
		t.Throw(IllegalMonitorStateException, "current thread is not owner")
	}
}

// release undoes the latest acquisition of an object, if there is one. It reaches no safepoint.
func (t *Thread) release(r object.Ref) bool {
	held, contended := t.locks.Unlock(r)
	if contended {
		wakeEntrant(r)
	}
	return held
}

// releaseLatest undoes so many acquisitions.
func (t *Thread) releaseLatest(count int) {
	for range count {
		t.release(t.locks.Top())
	}
}

func wakeEntrant(r object.Ref) {
	parked, virtual := monitors.TakeEntrants(r)
	if parked != nil {
		threadTable.At(parked.ID).wakeUp.Signal()
	}
	if virtual != 0 {
		wakeVirtual(virtual)
	}
}

// startWaiting gives up the lock, which the contender holds, for a place among the waiters.
func startWaiting(c *contention.Contender) {
	r := c.Monitor.Ref()
	monitors.AddWaiter(c)
	if lockstack.ClearLocked(r) {
		wakeEntrant(r)
	}
}

func (t *Thread) checkOwner(h object.Handle) {
	if !t.HoldsLock(h) {
		t.Throw(IllegalMonitorStateException, "current thread is not owner")
	}
}

// Wait is Object.wait, for a positive time or for host.Forever. The lock stack keeps its entries meanwhile.
func (t *Thread) Wait(h object.Handle, timeout time.Duration) {
	t.checkOwner(h)
	t.throwIfInterrupted("")
	if t.canUnmount() {
		t.waitUnmounted(h, timeout)
		return
	}
	if timeout == host.Forever {
		t.setStatus(threadstate.Waiting)
	} else {
		t.setStatus(threadstate.TimedWaiting)
	}
	end := deadlineAfter(timeout)
	t.roots.monitor = h.Ref()
	startWaiting(&t.contender)

	notified, done := false, false
	for !done {
		if left := end.remaining(); left != 0 && !t.isInterrupted() {
			t.await(&t.wakeUp, left)
		}
		notified, done = monitors.EndWait(&t.contender, t.isInterrupted() || end.remaining() == 0)
	}
	t.acquire()
	if !notified { // a notification is never lost to an interrupt, which then stays pending
		t.throwIfInterrupted("")
	}
}

// Notify is Object.notify or notifyAll.
func (t *Thread) Notify(h object.Handle, all bool) {
	t.checkOwner(h)
	monitors.Notify(h.Ref(), all, func(c *contention.Contender) {
		if c.Virtual != 0 {
			notifyVirtual(c.Virtual)
		} else {
			threadTable.At(c.ID).setStatus(threadstate.Blocked)
		}
	})
}
