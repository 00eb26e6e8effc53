package vm

// Locks that optimised code counts as held without having taken them. See code.Site.

import (
	"slices"
	"sync/atomic"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// lockReserveBytes lie past LockEnd, so that a frame can take its elided locks while a full lock stack unwinds.
const lockReserveBytes = 8 * code.MostElidedLocks * lockEntryBytes

// takeNestedLocks takes the locks that a frame skipped because it held them already. They always fit, since the frame
// took the outer ones below LockEnd.
func (t *Thread) takeNestedLocks(f frames.Frame) {
	for _, l := range f.ElidedLocks() {
		if l.Kind != code.Virtual {
			t.takeElidedLock(object.Ref(f.Read(l)))
		}
	}
}

// takeElidedLock locks an object that this thread holds or that no other has seen. It reaches no safepoint.
func (t *Thread) takeElidedLock(r object.Ref) {
	entry := abi.LockEntry{Object: r}
	if slices.ContainsFunc(t.ownLocks(), func(e abi.LockEntry) bool { return e.Object == r }) {
		entry.Nested = 1
	} else {
		atomic.OrUint32(r.Mark(), object.Locked)
	}
	t.pushLock(entry)
}

// checkRoomForElidedLocks throws unless the locks of a frame's unallocated objects fit too.
func (t *Thread) checkRoomForElidedLocks(f frames.Frame) {
	count := len(f.ElidedLocks())
	for i := f.Site().State; i >= 0; i = f.Code.States[i].Caller {
		if f.Code.States[i].Lock.Kind == code.Virtual {
			count++
		}
	}
	if t.ABI.LockTop+mem.Addr(count)*lockEntryBytes > t.ABI.LockEnd+lockReserveBytes {
		t.throwTooManyLocks()
	}
}
