// Package safepoint is the handshake by which one thread stops the others.
//
// A thread is Running, and may touch the heap, or Safe. The stopper sets each thread's Poll and waits until it is Safe.
// A thread stores Running and then reads its Poll, so at least one of the two sees what the other has written.
// There is one stopper at a time, which its user sees to.
package safepoint

import (
	"math"
	"sync/atomic"
	"time"

	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/mem"
)

// What abi.Thread.Poll holds, other than zero.
const (
	pollStop = 1
	pollIdle = 2
)

var (
	restarts uint32 // a futex that changes when stopped threads may go on
	sleepers atomic.Int32
)

// SetState makes no check, and so may store Running only while no stop can begin.
func SetState(t *abi.Thread, s abi.State) { atomic.StoreUint32((*uint32)(&t.State), uint32(s)) }

// IsSafe reports whether a thread is leaving the heap alone.
func IsSafe(t *abi.Thread) bool { return abi.State(atomic.LoadUint32((*uint32)(&t.State))) == abi.Safe }

// IsWanted reports whether a thread should call BecomeRunning.
func IsWanted(t *abi.Thread) bool { return atomic.LoadUint32(&t.Poll) != 0 }

// BecomeRunning waits for any stop to end. It reports false for a thread that has been put aside, which stays Safe.
func BecomeRunning(t *abi.Thread) bool {
	for {
		seen := atomic.LoadUint32(&restarts)
		SetState(t, abi.Running)
		poll := atomic.LoadUint32(&t.Poll)
		if poll == 0 {
			return true
		}
		if SetState(t, abi.Safe); poll == pollIdle {
			return false
		}
		sleepers.Add(1)
		host.FutexWait(&restarts, seen, host.Forever)
		sleepers.Add(-1)
	}
}

// Ask tells a thread to stop at its next call or loop.
func Ask(t *abi.Thread) {
	t.StackLimit = abi.StopAtEntry
	atomic.StoreUint32(&t.Poll, pollStop)
}

// Await follows Ask. It polls, since a thread that just goes into C does not say so.
func Await(t *abi.Thread) {
	const spins, yields, nap = 2000, 100, 50 * time.Microsecond
	for tries := 0; !IsSafe(t); tries++ {
		switch {
		case tries < spins:
		case tries < spins+yields:
			host.Yield()
		default:
			host.FutexWait(&restarts, atomic.LoadUint32(&restarts), nap)
		}
	}
}

// PutAside keeps a stopped thread from running until it is Allowed to, however many stops come and go.
func PutAside(t *abi.Thread) { atomic.StoreUint32(&t.Poll, pollIdle) }

// Allow undoes Ask or PutAside.
func Allow(t *abi.Thread, stackLimit mem.Addr) {
	t.StackLimit = stackLimit
	atomic.StoreUint32(&t.Poll, 0)
}

// Restart wakes the stopped threads, once each has been Allowed to run or PutAside.
func Restart() {
	atomic.AddUint32(&restarts, 1)
	if sleepers.Load() != 0 {
		host.FutexWake(&restarts, math.MaxInt32)
	}
}
