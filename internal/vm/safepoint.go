package vm

import (
	"sync"

	"dewar/internal/abi"
	"dewar/internal/host"
	"dewar/internal/vm/freezer"
	"dewar/internal/vm/safepoint"
)

// world is the set of threads. Whoever holds its lock knows that nobody else has stopped them, or will.
var world struct {
	sync.Mutex
	threads, spare []*Thread

	users     int // threads that are not daemons
	userEnded host.Event
}

// becomeRunning waits for any safepoint to end.
func (t *Thread) becomeRunning() {
	if !safepoint.BecomeRunning(t.ABI) {
		t.lockWorld()
		world.Unlock()
	}
}

// Poll stops at a safepoint if one is wanted. Long loops in Go call it.
func (t *Thread) Poll() {
	if safepoint.IsWanted(t.ABI) {
		t.becomeRunning()
	}
}

// Blocking runs a function that may wait, and that touches neither the heap nor t.
func (t *Thread) Blocking(wait func()) {
	safepoint.SetState(t.ABI, abi.Safe)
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
		safepoint.SetState(t.ABI, abi.Safe)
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
			safepoint.Ask(other.ABI)
		}
	}
	for _, other := range world.threads {
		if other != t && !other.isIdle() {
			safepoint.Await(other.ABI)
		}
	}
	stop.note(&stop.Reached)
	defer stop.announce()
	defer restartWorld()
	freezer.SettleRawChunks()
	f()
}

func restartWorld() {
	if rootsVisited {
		rootsVisited = false
		putIdleThreadsAside()
	}
	for _, t := range world.threads {
		if !t.isIdle() {
			safepoint.Allow(t.ABI, t.stackLimit())
		}
	}
	safepoint.Restart()
}
