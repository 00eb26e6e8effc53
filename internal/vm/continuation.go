package vm

// A mounted continuation is the frames below an abi.Mount. It yields by copying them to the heap and ending the mount.
// Stubs do the usual cases, and this file the rest. Go or C code that has called Java meanwhile pins the continuation.

import (
	"sync"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/stubs"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
	"dewar/internal/vm/lockstack"
)

const continuationClassName = "jdk/internal/vm/Continuation"

var (
	continuationEnter  = KnownMethod{Class: continuationClassName, Name: "enter", Descriptor: "(L" + continuationClassName + ";Z)V"}
	continuationYield  = KnownMethod{Class: continuationClassName, Name: "doYield", Descriptor: "()I"}
	continuationScope  = KnownField{Class: continuationClassName, Name: "scope"}
	continuationTail   = KnownField{Class: continuationClassName, Name: "tail"}
	continuationParent = KnownField{Class: continuationClassName, Name: "parent"}
)

// mounting holds the addresses in the stubs, which are generated at the first mount.
var mounting struct {
	sync.Once
	enter, dismount mem.Addr
}

// IsMounting reports whether m is Continuation.enterSpecial, whose entry is a stub.
func (m *Method) IsMounting() bool {
	return m.Name == "enterSpecial" && m.Class.Name == continuationClassName && m.Class.Loader == BootLoader
}

// bindMounting returns the entry of Continuation.enterSpecial, and gives doYield its stub.
func (t *Thread) bindMounting(enterSpecial *Method) mem.Addr {
	enter, yield := continuationEnter.Get(t), continuationYield.Get(t)
	chunk := chunkClass.Get(t)
	yield.Prepare()
	mounting.Do(func() {
		var entry mem.Addr
		tail, bottom := continuationTail.Field().Offset, chunkBottom.Field().Offset
		mounting.enter, entry, mounting.dismount = stubs.Continuations{
			EnterSpecial: enterSpecial.ID(), Enter: enter.ID(), Raw: freezer.NewRawChunks(), SlowYield: goMethodStub, Tail: tail, Bottom: bottom,
		}.Install()
		freezer.Start(freezer.Runtime{ChunkClass: chunk.ID(), Tail: tail, Bottom: bottom, Dismount: mounting.dismount, Describe: describeFrame})
		code.SetEntry(yield.Meta, entry)
	})
	return mounting.enter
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

// topMount is for a thread that has a continuation mounted.
func (t *Thread) topMount() *abi.Mount { return mem.At[abi.Mount](t.ABI.Mount) }

// dismountContext ends the top mount, whose frames are frozen.
func (t *Thread) dismountContext() *abi.Context {
	t.yielding = false
	return t.contextAt(t.ABI.Mount, mounting.dismount)
}

// abandonMount ends the top mount, which an exception is leaving.
func (t *Thread) abandonMount() {
	m := t.topMount()
	t.releaseLatest(len(lockstack.Between(m.Locks, t.ABI.LockTop)))
	t.ABI.LockTop, t.ABI.Pins, t.ABI.Mount = m.OuterLocks, m.OuterPins, m.Outer
}

// resume answers a Resume request.
func (t *Thread) resume() *abi.Context {
	m := t.topMount()
	frozen := freezer.Of(m.Continuation)
	// Carriers differ a little in depth, so frames that fitted on one may reach into another's reserve.
	if mem.Of(m) < t.stackLimit()-stackReserve/4+mem.Addr(frozen.StackBytes) {
		t.throwStackOverflow()
	}
	if frozen.Stop == abi.StoppedInYield || frozen.Stop == abi.StoppedRaw {
		return freezer.Thaw(t.ABI)
	}
	return t.resumeAtMonitor(m)
}

// YieldContinuation is Continuation.doYield. Unless the continuation is pinned, the present request is its last.
func (t *Thread) YieldContinuation() Pinning {
	pinning := t.pinning(t.topMount(), nil)
	if pinning == notPinned {
		t.prepareToFreeze()
		t.freeze(abi.StoppedInYield)
	}
	return pinning
}

// pinning says what keeps the frames of a mount on the stack, given the mount that runs in it, or nil.
func (t *Thread) pinning(m, inner *abi.Mount) Pinning {
	pins, callbacks, locks := t.ABI.Pins, t.ABI.Callbacks, t.ABI.LockTop
	if inner != nil {
		pins, callbacks, locks = inner.OuterPins, inner.Callbacks, inner.OuterLocks
	}
	switch {
	case pins != 0:
		return pinnedOnRequest
	case callbacks != m.Callbacks:
		return pinnedByNative
	case (m.Virtual == 0 || Release.MonitorsPin) && locks != m.Locks: // only threads own monitors
		return pinnedByMonitor
	}
	return notPinned
}

// PinningOf is Continuation.isPinned0.
func (t *Thread) PinningOf(scope object.Handle) Pinning {
	var inner *abi.Mount
	for m := range frames.Mounts(t.ABI) {
		if pinning := t.pinning(m, inner); pinning != notPinned || hasScope(m, scope) {
			return pinning
		}
		inner = m
	}
	return notPinned
}

func hasScope(m *abi.Mount, scope object.Handle) bool {
	return continuationScope.Slot(m.Continuation).Load() == scope.Ref()
}

// RefuseUnpin answers a Continuation.unpin that matches no pin.
func (t *Thread) RefuseUnpin() {
	if t.ABI.Mount != 0 {
		t.Throw(IllegalStateException, "Pin underflow")
	}
}
