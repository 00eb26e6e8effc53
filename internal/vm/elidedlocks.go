package vm

// Locks that optimised code counts as held without having taken them. See code.Site.
// The thread holds each such object or no other has seen it, so taking its lock cannot fail.

import (
	"dewar/internal/code"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// takeNestedLocks takes the locks that a frame skipped because it held them already. They always fit, since the frame
// took the outer ones below LockEnd.
func (t *Thread) takeNestedLocks(f frames.Frame) {
	for _, l := range f.ElidedLocks() {
		if l.Kind != code.Virtual {
			t.locks.TryLock(object.Ref(f.Read(l)))
		}
	}
}

// checkRoomForElidedLocks throws unless the locks of a frame's unallocated objects fit too.
func (t *Thread) checkRoomForElidedLocks(f frames.Frame) {
	count := len(f.ElidedLocks())
	for i := f.Site().State; i >= 0; i = f.Code.States[i].Caller {
		if f.Code.States[i].Lock.Kind == code.Virtual {
			count++
		}
	}
	if !t.locks.HasRoomInReserve(count) {
		t.throwTooManyLocks()
	}
}
