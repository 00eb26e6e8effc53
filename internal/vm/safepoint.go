package vm

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"dewar/internal/abi"
	"dewar/internal/host"
)

// world is the set of threads. Whoever holds its lock knows that nobody else has stopped them, or will.
var world struct {
	sync.Mutex
	threads, spare []*Thread

	users     int // threads that are not daemons
	userEnded host.Event

	restarts uint32 // a futex that changes when stopped threads may go on
	sleepers atomic.Int32
}

// What abi.Thread.Poll holds, other than zero.
const (
	pollStop = 1
	pollIdle = 2 // see idle.go
)

func (t *Thread) setState(s abi.State) { atomic.StoreUint32((*uint32)(&t.ABI.State), uint32(s)) }

func (t *Thread) isSafe() bool {
	return abi.State(atomic.LoadUint32((*uint32)(&t.ABI.State))) == abi.Safe
}

// becomeRunning waits for any safepoint to end.
func (t *Thread) becomeRunning() {
	for {
		restarts := atomic.LoadUint32(&world.restarts)
		t.setState(abi.Running)
		poll := atomic.LoadUint32(&t.ABI.Poll)
		if poll == 0 {
			return
		}
		if t.setState(abi.Safe); poll == pollIdle {
			t.lockWorld()
			world.Unlock()
			return
		}
		world.sleepers.Add(1)
		host.FutexWait(&world.restarts, restarts, host.Forever)
		world.sleepers.Add(-1)
	}
}

// Poll stops at a safepoint if one is wanted. Long loops in Go call it.
func (t *Thread) Poll() {
	if atomic.LoadUint32(&t.ABI.Poll) != 0 {
		t.becomeRunning()
	}
}

// Blocking runs a function that may wait, and that touches neither the heap nor t.
func (t *Thread) Blocking(wait func()) {
	t.setState(abi.Safe)
	wait()
	t.becomeRunning()
}

// Exclusive runs a function during which no thread starts, ends or stops the world. It must reach no safepoint.
func (t *Thread) Exclusive(f func()) {
	t.lockWorld()
	defer world.Unlock()
	f()
}

func (t *Thread) lockWorld() {
	if !world.TryLock() {
		t.setState(abi.Safe)
		world.Lock()
	}
	t.rouse()
}

// WithHeap lets a goroutine that is no Java thread touch objects: none moves until the function returns.
func WithHeap(f func()) {
	world.Lock()
	defer world.Unlock()
	f()
}

// StopTheWorld runs a function while every other thread is stopped or in C. It must not allocate or run Java code.
// A goroutine that is no Java thread passes a nil t. The reason is for the log.
func (t *Thread) StopTheWorld(reason string, f func()) {
	if t == nil {
		WithHeap(func() { t.stopOthers(reason, f) })
	} else {
		t.Exclusive(func() { t.stopOthers(reason, f) })
	}
}

func (t *Thread) stopOthers(reason string, f func()) {
	stop := Safepoint{Reason: reason}
	stop.note(&stop.Began)
	for _, other := range world.threads {
		if other != t && !other.isIdle() {
			other.ABI.StackLimit = abi.StopAtEntry
			atomic.StoreUint32(&other.ABI.Poll, pollStop)
		}
	}
	for _, other := range world.threads {
		for tries := 0; other != t && !other.isIdle() && !other.isSafe(); tries++ {
			backOff(tries)
		}
	}
	stop.note(&stop.Reached)
	defer stop.announce()
	defer restartWorld()
	settleRawChunks()
	f()
}

func restartWorld() {
	if rootsVisited {
		rootsVisited = false
		settleIdleThreads()
	}
	for _, t := range world.threads {
		if !t.isIdle() {
			t.allowToRun()
		}
	}
	atomic.AddUint32(&world.restarts, 1)
	if world.sleepers.Load() != 0 {
		host.FutexWake(&world.restarts, math.MaxInt32)
	}
}

func (t *Thread) allowToRun() {
	t.ABI.StackLimit = t.stackLimit()
	atomic.StoreUint32(&t.ABI.Poll, 0)
}

// backOff waits for a thread that will not say when it has stopped, since it may just go into C.
func backOff(tries int) {
	switch {
	case tries < 2000:
	case tries < 2100:
		host.Yield()
	default:
		host.FutexWait(&world.restarts, atomic.LoadUint32(&world.restarts), 50*time.Microsecond)
	}
}
