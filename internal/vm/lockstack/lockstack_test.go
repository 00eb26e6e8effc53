package lockstack

import (
	"testing"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
)

func mapped(t *testing.T, bytes int) mem.Addr {
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	return mem.Meta.Allocate(bytes).Addr()
}

func newObject(t *testing.T) object.Ref { return object.RefAt(mapped(t, object.HeaderBytes)) }

func newStack(t *testing.T, entries mem.Addr) Stack {
	bytes := (1 + entries + reserveEntries) * EntryBytes
	start := mapped(t, int(bytes))
	return New(new(abi.Thread), start, start+bytes)
}

func TestOnlyTheLastUnlockFreesAMonitor(t *testing.T) {
	mine, theirs, a, b := newStack(t, 3), newStack(t, 1), newObject(t), newObject(t)
	if !mine.TryLock(a) || !mine.TryLock(b) || !mine.TryLock(a) || mine.HasRoom(1) || !mine.HasRoomInReserve(1) {
		t.Fatal("three entries do not fill the stack")
	}
	*a.Mark() |= object.Contended
	if held, wake := mine.Unlock(a); !held || wake || theirs.TryLock(a) {
		t.Fatal("a nested unlock has freed it")
	}
	if held, wake := mine.Unlock(a); !held || !wake || !theirs.TryLock(a) || mine.Top() != b {
		t.Fatal("an unlock out of order has not freed it alone")
	}
	if held, _ := mine.Unlock(a); held || !theirs.Holds(a) {
		t.Error("unlocked another thread's monitor")
	}
}

func TestAVirtualThreadDoesNotOwnItsCarriersMonitors(t *testing.T) {
	s, a := newStack(t, 3), newObject(t)
	s.TryLock(a)
	mount := mem.At[abi.Mount](mapped(t, 64))
	*mount = abi.Mount{Virtual: 1, OuterLocks: s.thread.LockTop, Locks: s.thread.LockTop + EntryBytes}
	s.thread.Mount, s.thread.LockTop = mem.Of(mount), mount.Locks
	if held, _ := s.Unlock(a); held || s.TryLock(a) || len(s.Below(mount)) != 1 {
		t.Error("it does")
	}
}

func TestFencesPartTheEntries(t *testing.T) {
	s, fence, a, b := newStack(t, 4), newObject(t), newObject(t), newObject(t)
	s.TryLock(a)
	s.PushFence(fence)
	s.TryLock(b)
	if above := s.AboveFence(); Latest(above, a) >= 0 || Latest(above, b) != 0 {
		t.Errorf("above the fence: %v", above)
	}
	if s.Unlock(fence); len(s.AboveFence()) != 2 {
		t.Errorf("without the fence: %v", s.AboveFence())
	}
}
