package vm

// Structured locking (JVMS 2.11.10). The lock stack records no frames, and compilers make code that plainly releases
// what it takes. Any other method is interpreted, and its frame begins with a fence on the lock stack: the frame
// releases nothing below that, and may not end with anything above it.
//
// The frame holds the fence as a synchronized method holds its lock, so each way out of it comes to the runtime.

import (
	"bytes"

	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/lockstack"
)

// fenceObject stands in a fence's entry. No program can lock it.
var fenceObject object.Handle

// What Method.balance holds once it is known.
const balanced, unbalanced = 1, 2

// isUnbalanced reports whether the method's use of monitors must be checked as it runs. Its class has been verified.
func (m *Method) isUnbalanced() bool {
	if m.Class.trusted || m.Class.Loader == BootLoader || !m.HasCode() {
		return false
	}
	if m.balance.Load() == 0 {
		answer, code := uint32(balanced), m.Code().Bytes
		mayLock := bytes.IndexByte(code, byte(bytecode.Monitorenter)) >= 0 || bytes.IndexByte(code, byte(bytecode.Monitorexit)) >= 0
		if mayLock && !flow.NewGraph(m.Method).BalancesMonitors() {
			answer = unbalanced
		}
		m.balance.Store(answer)
	}
	return m.balance.Load() == unbalanced
}

// callFenced returns the context that starts an unbalanced method.
func (t *Thread) callFenced(ctx *abi.Context, m *Method, args []Value) *abi.Context {
	header := mem.At[abi.Frame](ctx.SP() - abi.SlotBytes - mem.Addr(m.Meta.FrameBytes))
	if mem.Of(header) < t.stackLimit() {
		t.throwStackOverflow()
	}
	if !t.locks.HasRoom(2) {
		t.throwTooManyLocks()
	}
	if fenceObject == 0 {
		fresh := t.NewObject(ObjectClass)
		t.Exclusive(func() {
			if fenceObject == 0 {
				fenceObject = NewRoot(fresh)
			}
		})
	}
	if t.locks.PushFence(fenceObject.Ref()); m.Flags.IsSynchronized() {
		t.Lock(m.lockFor(args))
	}
	*header = abi.Frame{Method: m.ID(), Lock: fenceObject.Ref()}
	slot := 0
	for i, kind := range m.ArgKinds() {
		*mem.At[uint64](header.Slot(slot)) = args[i].bits(classfile.Kind(kind))
		slot += classfile.Kind(kind).Slots()
	}
	return t.interpret(header, 0)
}

// holdsOwnLockOnly reports whether the innermost fenced frame, which is of m, may end.
func (t *Thread) holdsOwnLockOnly(m *Method) bool {
	if m.Flags.IsSynchronized() {
		return len(t.locks.AboveFence()) == 1
	}
	return len(t.locks.AboveFence()) == 0
}

func (t *Thread) dropFence() { t.releaseLatest(len(t.locks.AboveFence()) + 1) }

// exitMonitor answers a MonitorExit request.
func (t *Thread) exitMonitor(h object.Handle) {
	switch r := h.Ref(); {
	case r == fenceObject.Ref():
		if !t.holdsOwnLockOnly(methodOf(t.topFrame())) {
			t.Throw(IllegalMonitorStateException, "")
		}
		t.dropFence()
	case methodOf(t.topFrame()).isUnbalanced() && lockstack.Latest(t.locks.AboveFence(), r) < 0:
		t.Throw(IllegalMonitorStateException, "")
	default:
		t.Unlock(h)
	}
}

// unwindFence ends a fenced frame that an exception leaves, and returns the exception that goes on.
func (t *Thread) unwindFence(m *Method, exception object.Handle) object.Handle {
	mayEnd := t.holdsOwnLockOnly(m)
	if t.dropFence(); mayEnd {
		return exception
	}
	return t.Try(func() { t.Throw(IllegalMonitorStateException, "") })
}
