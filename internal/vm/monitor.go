package vm

// The slow half of locking. Whoever clears Locked and finds Contended wakes one entrant and clears Contended too;
// that entrant sets it again if others remain. So a burst of unlocking wakes one thread, not all of them.

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/stubs"
)

// queues are the threads that are parked on one object.
type queues struct{ entrants, waiters []*Thread }

// queueState says which of an object's queues a thread is in. It is guarded by monitors.
type queueState uint8

const (
	notQueued queueState = iota
	entering
	waiting
)

// monitors has an entry for an object only while threads are parked on it. Only Running threads use it.
var monitors struct {
	sync.Mutex
	byObject map[object.Ref]queues
}

const lockEntryBytes = mem.Addr(unsafe.Sizeof(abi.LockEntry{}))

func putQueues(r object.Ref, q queues) {
	*stubs.WaiterCount(r) += int32(len(q.waiters) - len(monitors.byObject[r].waiters))
	if len(q.entrants)+len(q.waiters) == 0 {
		delete(monitors.byObject, r)
	} else {
		monitors.byObject[r] = q
	}
}

// rekeyMonitors follows the objects that a collection has moved.
func rekeyMonitors() {
	old := monitors.byObject
	monitors.byObject = make(map[object.Ref]queues, len(old))
	for r, q := range old {
		*stubs.WaiterCount(r) -= int32(len(q.waiters))
		parked := q.entrants
		if len(parked) == 0 {
			parked = q.waiters
		}
		putQueues(parked[0].roots.monitor, q)
	}
}

// HoldsLock reports whether the thread, which is this one or is stopped, owns an object's monitor.
func (t *Thread) HoldsLock(h object.Handle) bool {
	r := h.Ref()
	return r != t.roots.monitor && slices.ContainsFunc(t.locks(), func(e abi.LockEntry) bool { return e.Object == r })
}

// Lock is monitorenter.
func (t *Thread) Lock(h object.Handle) {
	if t.ABI.LockTop >= t.ABI.LockEnd {
		t.Rethrow(t.newBareThrowable(StackOverflowError, "too many locks held"))
	}
	var entry abi.LockEntry
	if t.HoldsLock(h) {
		entry.Nested = 1
	} else if atomic.OrUint32(h.Ref().Mark(), object.Locked)&object.Locked != 0 {
		t.roots.monitor = h.Ref()
		t.acquire()
	}
	entry.Object = h.Ref()
	*mem.At[abi.LockEntry](t.ABI.LockTop) = entry
	t.ABI.LockTop += lockEntryBytes
}

// acquire takes the lock of t.roots.monitor.
func (t *Thread) acquire() {
	for !t.acquireOrQueue() {
		t.setStatus(statusBlocked)
		t.await(&t.wakeUp, host.Forever)
	}
	t.roots.monitor = 0
	t.setStatus(statusRunnable)
}

func (t *Thread) acquireOrQueue() bool {
	monitors.Lock()
	defer monitors.Unlock()
	if t.queued == entering {
		return false
	}
	r := t.roots.monitor
	q := monitors.byObject[r]
	for {
		mark := atomic.LoadUint32(r.Mark())
		free, bits := mark&object.Locked == 0, uint32(object.Locked)
		if !free || len(q.entrants) != 0 {
			bits |= object.Contended
		}
		if !atomic.CompareAndSwapUint32(r.Mark(), mark, mark|bits) {
			continue
		}
		if !free {
			t.queued, q.entrants = entering, append(q.entrants, t)
			putQueues(r, q)
		}
		return free
	}
}

// Unlock is monitorexit.
func (t *Thread) Unlock(h object.Handle) {
	if !t.release(h.Ref()) {
		t.Throw(IllegalMonitorStateException, "current thread is not owner")
	}
}

// release undoes the latest acquisition of an object, if there is one. It reaches no safepoint.
func (t *Thread) release(r object.Ref) bool {
	locks := t.locks()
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

func unlockMark(r object.Ref) {
	if atomic.AndUint32(r.Mark(), ^uint32(object.Locked))&object.Contended != 0 {
		wakeEntrant(r)
	}
}

func wakeEntrant(r object.Ref) {
	var next *Thread
	monitors.Lock()
	atomic.AndUint32(r.Mark(), ^uint32(object.Contended))
	if q := monitors.byObject[r]; len(q.entrants) != 0 {
		next, q.entrants = q.entrants[0], q.entrants[1:]
		next.queued = notQueued
		putQueues(r, q)
	}
	monitors.Unlock()
	if next != nil {
		next.wakeUp.signal()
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
	if timeout == host.Forever {
		t.setStatus(statusWaiting)
	} else {
		t.setStatus(statusTimedWaiting)
	}
	end, r := deadlineAfter(timeout), h.Ref()
	monitors.Lock()
	q := monitors.byObject[r]
	t.roots.monitor, t.queued, q.waiters = r, waiting, append(q.waiters, t)
	putQueues(r, q)
	monitors.Unlock()
	unlockMark(r)

	notified, done := false, false
	for !done {
		if left := end.remaining(); left != 0 && !t.isInterrupted() {
			t.await(&t.wakeUp, left)
		}
		notified, done = t.endWait(t.isInterrupted() || end.remaining() == 0)
	}
	t.acquire()
	if !notified { // a notification is never lost to an interrupt, which then stays pending
		t.throwIfInterrupted("")
	}
}

func (t *Thread) endWait(giveUp bool) (notified, done bool) {
	monitors.Lock()
	defer monitors.Unlock()
	if t.queued != waiting {
		return true, true
	}
	if giveUp {
		q := monitors.byObject[t.roots.monitor]
		t.queued, q.waiters = notQueued, slices.DeleteFunc(q.waiters, func(w *Thread) bool { return w == t })
		putQueues(t.roots.monitor, q)
	}
	return false, giveUp
}

// Notify is Object.notify or notifyAll. The threads wake only when the lock is theirs to try.
func (t *Thread) Notify(h object.Handle, all bool) {
	t.checkOwner(h)
	r := h.Ref()
	monitors.Lock()
	defer monitors.Unlock()
	q := monitors.byObject[r]
	if len(q.waiters) == 0 {
		return
	}
	count := 1
	if all {
		count = len(q.waiters)
	}
	for _, w := range q.waiters[:count] {
		w.queued = entering
		w.setStatus(statusBlocked)
	}
	putQueues(r, queues{entrants: append(q.entrants, q.waiters[:count]...), waiters: q.waiters[count:]})
	atomic.OrUint32(r.Mark(), object.Contended)
}

// ParkedOn returns the object whose monitor a stopped thread is entering or waiting on, or null.
func (t *Thread) ParkedOn() object.Ref { return t.roots.monitor }
