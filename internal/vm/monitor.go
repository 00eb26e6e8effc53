package vm

// The slow half of locking, for threads that stay on their stacks.

import (
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/contention"
	"dewar/internal/vm/threadstate"
)

const lockEntryBytes = mem.Addr(unsafe.Sizeof(abi.LockEntry{}))

// monitors knows a platform thread by its index in threadTable, and a virtual one by that in virtualContenders.
var monitors contention.Table

// locks views the lock stack of a thread that is this one or is stopped.
func (t *Thread) locks() []abi.LockEntry {
	return memSlice[abi.LockEntry](t.lockBase(), t.ABI.LockTop)
}

// ownLocks leaves out the carrier's if a virtual thread is running.
func (t *Thread) ownLocks() []abi.LockEntry {
	if m := t.virtualMount(); m != nil {
		return memSlice[abi.LockEntry](m.Locks, t.ABI.LockTop)
	}
	return t.locks()
}

// HoldsLock reports whether the thread, which is this one or is stopped, owns an object's monitor.
func (t *Thread) HoldsLock(h object.Handle) bool {
	r := h.Ref()
	return r != t.roots.monitor && slices.ContainsFunc(t.ownLocks(), func(e abi.LockEntry) bool { return e.Object == r })
}

// Lock is monitorenter.
func (t *Thread) Lock(h object.Handle) {
	if t.ABI.LockTop >= t.ABI.LockEnd {
		t.throwTooManyLocks()
	}
	var entry abi.LockEntry
	if t.HoldsLock(h) {
		entry.Nested = 1
	} else if atomic.OrUint32(h.Ref().Mark(), object.Locked)&object.Locked != 0 {
		t.roots.monitor = h.Ref()
		t.acquire()
	}
	entry.Object = h.Ref()
	t.pushLock(entry)
}

func (t *Thread) throwTooManyLocks() {
	t.Rethrow(t.newBareThrowable(StackOverflowError, "too many locks held"))
}

func (t *Thread) pushLock(entry abi.LockEntry) {
	*mem.At[abi.LockEntry](t.ABI.LockTop) = entry
	t.ABI.LockTop += lockEntryBytes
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
	locks := t.ownLocks()
	for i, entry := range slices.Backward(locks) {
		if entry.Object == r {
			copy(locks[i:], locks[i+1:])
			t.ABI.LockTop -= lockEntryBytes
			if entry.Nested == 0 {
				unlockMark(r)
			}
			return true
		}
	}
	return false
}

// releaseDownTo empties the lock stack from an entry on.
func (t *Thread) releaseDownTo(first mem.Addr) {
	for t.ABI.LockTop > first {
		t.release(mem.At[abi.LockEntry](t.ABI.LockTop - lockEntryBytes).Object)
	}
}

func unlockMark(r object.Ref) {
	if atomic.AndUint32(r.Mark(), ^uint32(object.Locked))&object.Contended != 0 {
		wakeEntrant(r)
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
	unlockMark(r)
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
