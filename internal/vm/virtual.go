package vm

// A virtual thread that must wait for a monitor unmounts, and leaves a contender in the monitor's queue. The JDK's
// unblocker thread schedules it again when it is woken. It then takes the lock before its frames are thawed.

import (
	"sync"
	"sync/atomic"
	"time"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/contention"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
	"dewar/internal/vm/ids"
	"dewar/internal/vm/threadstate"
)

const virtualClassName = "java/lang/VirtualThread"

// Values of VirtualThread.state.
const (
	virtualParked       int32 = 4
	virtualTimedParked  int32 = 7
	virtualBlocking     int32 = 12
	virtualBlocked      int32 = 13
	virtualWaiting      int32 = 15
	virtualWait         int32 = 16
	virtualTimedWaiting int32 = 17
	virtualTimedWait    int32 = 18
)

var (
	virtualState        = KnownField{Class: virtualClassName, Name: "state"}
	virtualNotified     = KnownField{Class: virtualClassName, Name: "notified"}
	virtualTimeout      = KnownField{Class: virtualClassName, Name: "timeout"}
	virtualListed       = KnownField{Class: virtualClassName, Name: "onWaitingList"}
	virtualNext         = KnownField{Class: virtualClassName, Name: "next"}
	virtualContinuation = KnownField{Class: virtualClassName, Name: "cont"}
	virtualCarrier      = KnownField{Class: virtualClassName, Name: "carrierThread"}

	objectWait = KnownMethod{Class: "java/lang/Object", Name: "wait0", Descriptor: "(J)V"}
)

// virtualContenders numbers the contenders of virtual threads, so that an abi.Frozen can name one.
var virtualContenders ids.Table[contention.Contender]

// wokenList is a root that heads the list of threads for the unblocker.
var wokenList = sync.OnceValue(func() object.Slot { return object.NewRoots(1) })

var anyWoken host.Event

func stateOfVirtual(thread object.Ref) *int32 {
	return object.Field[int32](thread, virtualState.Field().Offset)
}

func statusOfUnmounted(thread object.Ref) threadstate.Bits {
	const suspended = 1 << 8 // while another thread reads its stack
	switch *stateOfVirtual(thread) &^ suspended {
	case virtualParked:
		return threadstate.Parked
	case virtualTimedParked:
		return threadstate.TimedParked
	case virtualBlocking, virtualBlocked:
		return threadstate.Blocked
	case virtualWait:
		return threadstate.Waiting
	case virtualTimedWait:
		return threadstate.TimedWaiting
	}
	return threadstate.Runnable
}

// canUnmount reports whether the present request is a virtual thread's, which is now ready to be frozen. It may collect.
func (t *Thread) canUnmount() bool {
	if t.ABI.Mount == 0 || Release.MonitorsPin || t.topMount().Virtual == 0 || t.pinning(t.topMount(), nil) != notPinned {
		return false
	}
	// A synchronized native method's wrapper has handles on this carrier. Without heap, the carrier blocks too.
	return t.topFrame().Code.Kind != code.Native && t.Try(t.prepareToFreeze) == 0
}

// newContender stands for the running virtual thread, which is ready to be frozen, until forget.
func (t *Thread) newContender(monitor object.Handle) (c *contention.Contender) {
	if last := len(t.spareContenders) - 1; last >= 0 {
		c, t.spareContenders = t.spareContenders[last], t.spareContenders[:last]
	} else {
		c = &contention.Contender{Monitor: Heap.NewGlobal(0), Virtual: Heap.NewGlobal(0)}
		c.ID = virtualContenders.Add(c)
	}
	object.Slot(c.Monitor).Store(monitor.Ref())
	object.Slot(c.Virtual).Store(t.ABI.Current)
	c.GaveUp, frames.HeaderOf(freezer.ChunkOf(t.topMount().Continuation)).Contender = false, c.ID
	return c
}

// contenderOf returns nil unless a virtual thread has unmounted at a monitor.
func contenderOf(f *frames.Frozen) *contention.Contender {
	if f.Stop != abi.StoppedInWait && f.Stop != abi.StoppedEntering {
		return nil
	}
	return virtualContenders.At(f.Contender)
}

// forget keeps a few contenders for the carrier, since making one takes locks that all threads share.
func (t *Thread) forget(c *contention.Contender) {
	const mostSpares = 1024
	if len(t.spareContenders) < mostSpares {
		object.Slot(c.Monitor).Clear()
		object.Slot(c.Virtual).Clear()
		t.spareContenders = append(t.spareContenders, c)
		return
	}
	virtualContenders.Remove(c.ID)
	Heap.Free(c.Monitor)
	Heap.Free(c.Virtual)
}

// enterMonitor answers a MonitorEnter request.
func (t *Thread) enterMonitor(h object.Handle) {
	if t.ABI.Mount == 0 || !t.locks.HasRoom(1) || t.HoldsLock(h) || !t.canUnmount() {
		t.Lock(h)
		return
	}
	c := t.newContender(h)
	t.locks.Push(h.Ref())
	if monitors.AcquireOrQueue(c) {
		t.forget(c)
		return
	}
	t.freeze(abi.StoppedEntering)
	atomic.StoreInt32(stateOfVirtual(t.ABI.Current), virtualBlocking)
}

// waitUnmounted is the rest of Wait, once canUnmount holds.
func (t *Thread) waitUnmounted(h object.Handle, timeout time.Duration) {
	c, state := t.newContender(h), virtualWaiting
	virtualNotified.Set(c.Virtual, Bool(false))
	if timeout != host.Forever {
		virtualTimeout.Set(c.Virtual, Long(timeout.Milliseconds()))
		state = virtualTimedWaiting
	}
	t.freeze(abi.StoppedInWait)
	atomic.StoreInt32(stateOfVirtual(t.ABI.Current), state)
	startWaiting(c)
}

// resumeAtMonitor is resume for a virtual thread that has a contender.
func (t *Thread) resumeAtMonitor(m *abi.Mount) *abi.Context {
	c := contenderOf(freezer.Of(m.Continuation))
	// A thread that is scheduled while it is still among the waiters has timed out or been interrupted.
	if notified, _ := monitors.EndWait(c, true); !notified {
		c.GaveUp = true
	}
	if !monitors.AcquireOrQueue(c) {
		atomic.StoreInt32(stateOfVirtual(t.ABI.Current), virtualBlocking)
		return t.dismountContext()
	}
	defer t.forget(c)
	wait := objectWait.Get(t)
	ctx := freezer.Thaw(t.ABI)
	if c.GaveUp && t.isInterrupted() { // waiting again throws at once, and from the right frame
		return t.callContext(ctx.SP()-abi.SlotBytes, wait, []Value{Object(c.Monitor), Long(0)})
	}
	return ctx
}

// notifyVirtual needs the lock of the monitor's shard. A thread that has yet to finish unmounting looks at the flag itself.
func notifyVirtual(thread object.Handle) {
	virtualNotified.Set(thread, Bool(true))
	if state := stateOfVirtual(thread.Ref()); !atomic.CompareAndSwapInt32(state, virtualWait, virtualBlocked) {
		atomic.CompareAndSwapInt32(state, virtualTimedWait, virtualBlocked)
	}
}

// wakeVirtual hands a thread to the unblocker, unless it is on its way there.
func wakeVirtual(thread object.Ref) {
	listed := virtualListed.Field().Addr(thread)
	if bit := uint32(1) << (listed % 4 * 8); atomic.OrUint32(mem.At[uint32](listed&^3), bit)&bit != 0 {
		return
	}
	for pushed := false; !pushed; {
		first := wokenList().Load()
		virtualNext.Slot(thread).Store(first)
		pushed = wokenList().CompareAndSwap(first, thread)
	}
	anyWoken.Signal()
}

// TakeWokenThreads is VirtualThread.takeVirtualThreadListToUnblock. Only one thread may call it.
func (t *Thread) TakeWokenThreads() object.Handle {
	for {
		if first := wokenList().Load(); first == 0 {
			t.await(&anyWoken, host.Forever)
		} else if wokenList().CompareAndSwap(first, 0) {
			return t.NewHandle(first)
		}
	}
}
