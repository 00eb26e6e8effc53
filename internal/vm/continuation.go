package vm

// A mounted continuation is one run of frames that Go has called. It yields by copying that run to the heap and
// ending it. Anything that has called Java from Go or C meanwhile is another run, and so pins the continuation.

import (
	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
)

const continuationClassName = "jdk/internal/vm/Continuation"

var (
	continuationEnter  = KnownMethod{Class: continuationClassName, Name: "enter", Descriptor: "(L" + continuationClassName + ";Z)V"}
	continuationScope  = KnownField{Class: continuationClassName, Name: "scope"}
	continuationTail   = KnownField{Class: continuationClassName, Name: "tail"}
	continuationParent = KnownField{Class: continuationClassName, Name: "parent"}
)

// mount is a continuation that is running on a thread.
type mount struct {
	continuation object.Handle
	virtual      bool     // it is a virtual thread's
	exits        int      // how many lie below its frames
	base         mem.Addr // its frames lie below this
	locks        mem.Addr // its first lock entry
	outerPins    uint32
	callbacks    uint32 // how many lie below its frames
}

// Pinning is why a continuation cannot yield, numbered as Continuation.pinnedReason expects.
type Pinning int32

// The reasons.
const (
	notPinned       Pinning = 0
	pinnedOnRequest Pinning = 2
	pinnedByNative  Pinning = 3
	pinnedByMonitor Pinning = 4
)

// EnterContinuation is Continuation.enterSpecial: it runs a continuation until that yields or ends.
func (t *Thread) EnterContinuation(continuation object.Handle, started, virtual bool) {
	t.exits[len(t.exits)-1].native = nil // stack traces leave it out
	outerLocks := t.ABI.LockTop
	if virtual {
		t.pushLock(abi.LockEntry{}) // ends the search for a lock, so that the carrier's are not this thread's
	}
	t.mounts = append(t.mounts, mount{
		continuation: continuation, virtual: virtual,
		exits: len(t.exits), base: t.freeSP, locks: t.ABI.LockTop, outerPins: t.ABI.Pins, callbacks: t.ABI.Callbacks,
	})
	t.ABI.Pins = 0
	defer t.dismount(outerLocks)
	if !started {
		t.Call(continuationEnter.Get(t), Object(continuation), Bool(false))
	} else if ctx := t.resume(); ctx != nil {
		t.run(ctx, false)
	}
}

func (t *Thread) topMount() *mount { return &t.mounts[len(t.mounts)-1] }

func (t *Thread) dismount(outerLocks mem.Addr) {
	m := t.topMount()
	for t.ABI.LockTop > m.locks { // taken by JNI's MonitorEnter
		locks := t.locks()
		t.release(locks[len(locks)-1].Object)
	}
	t.ABI.LockTop, t.ABI.Pins, t.yielding = outerLocks, m.outerPins, false
	t.mounts = t.mounts[:len(t.mounts)-1]
}

// resume returns the context that goes on with the top mount, or nil if that is still blocked on a monitor.
func (t *Thread) resume() *abi.Context {
	m := t.topMount()
	frozen := frozenOf(m.continuation.Ref())
	// Carriers differ a little in depth, so frames that fitted on one may reach into another's reserve.
	if m.base < t.stackLimit()-stackReserve/4+mem.Addr(frozen.stackBytes) {
		t.throwStackOverflow()
	}
	if frozen.stop == stoppedInYield {
		return t.thaw(m)
	}
	return t.resumeAtMonitor(m)
}

// YieldContinuation is Continuation.doYield. Unless the continuation is pinned, the present request is its last.
func (t *Thread) YieldContinuation() Pinning {
	pinning := t.pinning(len(t.mounts) - 1)
	if pinning == notPinned {
		t.prepareToFreeze()
		t.freeze(stoppedInYield)
	}
	return pinning
}

// pinning says what keeps the frames of one mount on the stack.
func (t *Thread) pinning(index int) Pinning {
	m, pins, exits, callbacks, locks := &t.mounts[index], t.ABI.Pins, len(t.exits), t.ABI.Callbacks, t.ABI.LockTop
	if index+1 < len(t.mounts) {
		inner := &t.mounts[index+1]
		pins, exits, callbacks, locks = inner.outerPins, inner.exits, inner.callbacks, inner.locks
	}
	switch {
	case pins != 0:
		return pinnedOnRequest
	case exits != m.exits+1 || callbacks != m.callbacks:
		return pinnedByNative
	case !m.virtual && locks != m.locks: // only threads own monitors
		return pinnedByMonitor
	}
	return notPinned
}

// PinningOf is Continuation.isPinned0.
func (t *Thread) PinningOf(scope object.Handle) Pinning {
	for i := len(t.mounts) - 1; i >= 0; i-- {
		if pinning := t.pinning(i); pinning != notPinned || t.mounts[i].hasScope(scope) {
			return pinning
		}
	}
	return notPinned
}

func (m *mount) hasScope(scope object.Handle) bool {
	return continuationScope.Slot(m.continuation.Ref()).Load() == scope.Ref()
}

// RefuseUnpin answers a Continuation.unpin that matches no pin.
func (t *Thread) RefuseUnpin() {
	if len(t.mounts) != 0 {
		t.Throw(IllegalStateException, "Pin underflow")
	}
}

// virtualMount returns the mount of the virtual thread that is running, or nil.
func (t *Thread) virtualMount() *mount {
	for i := len(t.mounts) - 1; i >= 0; i-- {
		if t.mounts[i].virtual {
			return &t.mounts[i]
		}
	}
	return nil
}
