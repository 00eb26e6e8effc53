package vm

import (
	"sync/atomic"

	"dewar/internal/abi"
	"dewar/internal/vm/safepoint"
)

// C code in a JNI critical region has an array's address, and stays Running so that no collection can begin.
// It should call no other JNI function then, but libraries do, to throw an exception for one. The runtime may need a
// safepoint to serve such a call, so it puts off collections instead, and allocates in the old space when eden is full.
var callsInCriticalRegions atomic.Int32

// mayCollect stays true until the caller's next safepoint only if the world is stopped.
func mayCollect() bool { return callsInCriticalRegions.Load() == 0 }

// leaveC makes the thread Running, and returns the number of critical regions that its C code has open.
func (t *Thread) leaveC() (regions uint32) {
	if regions = t.ABI.Critical; regions == 0 {
		t.becomeRunning()
	} else {
		t.ABI.Critical = 0
		callsInCriticalRegions.Add(1)
	}
	return regions
}

// returnToC undoes leaveC.
func (t *Thread) returnToC(regions uint32) {
	if regions != 0 {
		callsInCriticalRegions.Add(-1)
	}
	if t.ABI.Critical += regions; t.ABI.Critical == 0 {
		safepoint.SetState(t.ABI, abi.Safe)
	}
}
