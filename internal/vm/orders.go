package vm

// Thread.stop, suspend and resume, which only JDK 17 has. A thread obeys at its next poll or Go method.

import (
	"sync/atomic"
	"time"

	"dewar/internal/host"
	"dewar/internal/object"
)

// orders are what other threads have told a thread to do. They change under the world lock.
type orders struct {
	unseen    atomic.Bool
	suspended atomic.Bool
	throwable object.Handle // global
	resumed   host.Event
}

var threadStillborn = KnownField{Class: threadClassName, Name: "stillborn"}

// Stop makes a thread throw. One that has not started will end as soon as it does.
func (t *Thread) Stop(thread, throwable object.Handle) {
	if ThreadOf(thread) == t {
		t.Rethrow(throwable)
	}
	threadStillborn.Set(thread, Bool(ThreadOf(thread) == nil))
	t.order(thread, func(target *Thread) {
		if target.orders.throwable == 0 {
			target.orders.throwable = Heap.NewGlobal(throwable.Ref())
		}
		*target.interruptFlag() = 1
		target.Interrupt()
	})
}

func isStillborn(thread object.Handle) bool {
	return threadStillborn.Exists() && *object.Field[bool](thread.Ref(), threadStillborn.Field().Offset)
}

// Suspend keeps a thread from running until Resume.
func (t *Thread) Suspend(thread object.Handle) {
	t.order(thread, func(target *Thread) { target.orders.suspended.Store(true) })
}

// Resume undoes Suspend.
func (t *Thread) Resume(thread object.Handle) {
	t.Exclusive(func() {
		if target := ThreadOf(thread); target != nil {
			target.orders.suspended.Store(false)
			target.orders.resumed.Signal()
		}
	})
}

// order gives the order while the target is stopped, which is usually at a poll.
func (t *Thread) order(thread object.Handle, give func(target *Thread)) {
	t.StopTheWorld(orderReason, func() {
		if target := ThreadOf(thread); target != nil {
			if give(target); !target.orders.unseen.Swap(true) {
				go target.remind()
			}
		}
	})
}

const orderReason = "Thread.stop or suspend"

// remind brings a thread to a poll that was elsewhere when it got its orders.
func (t *Thread) remind() {
	const longestPause = 50 * time.Millisecond
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if time.Sleep(pause); !t.orders.unseen.Load() {
			return
		}
		(*Thread)(nil).StopTheWorld(orderReason, func() {})
	}
}

// obey may wait, and throw.
func (t *Thread) obey() {
	if t.orders.unseen.Load() {
		t.carryOutOrders()
	}
}

func (t *Thread) carryOutOrders() {
	for t.orders.unseen.Store(false); t.orders.suspended.Load(); {
		t.await(&t.orders.resumed, host.Forever)
	}
	var throwable object.Handle
	t.Exclusive(func() { throwable = t.takeThrowable() })
	if throwable != 0 {
		t.Rethrow(throwable)
	}
}

func (t *Thread) takeThrowable() (throwable object.Handle) {
	if global := t.orders.throwable; global != 0 {
		throwable, t.orders.throwable = t.NewHandle(global.Ref()), 0
		Heap.Free(global)
	}
	return throwable
}

// forgetOrders is for a thread that has ended.
func (t *Thread) forgetOrders() {
	t.takeThrowable()
	t.orders.unseen.Store(false)
	t.orders.suspended.Store(false)
}
