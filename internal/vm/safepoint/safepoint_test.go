package safepoint

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"dewar/internal/abi"
)

func TestNoThreadRunsDuringAStop(t *testing.T) {
	threads := make([]abi.Thread, 3)
	var stopped, done atomic.Bool
	var all sync.WaitGroup
	trips := make([]atomic.Int64, len(threads))
	for i := range threads {
		thread := &threads[i]
		SetState(thread, abi.Safe)
		all.Go(func() {
			for !done.Load() {
				if !BecomeRunning(thread) || stopped.Load() {
					t.Error("a thread is idle, or runs during a stop")
				}
				trips[i].Add(1)
				SetState(thread, abi.Safe)
				runtime.Gosched()
			}
		})
	}
	for round := range 20 {
		for i := range threads {
			Ask(&threads[i])
		}
		for i := range threads {
			Await(&threads[i])
		}
		stopped.Store(true)
		runtime.Gosched()
		stopped.Store(false)
		watched := &trips[round%len(trips)]
		before := watched.Load()
		for i := range threads {
			Allow(&threads[i], 0)
		}
		for Restart(); watched.Load() == before; { // a lost wake-up would hang here
			runtime.Gosched()
		}
	}
	done.Store(true)
	all.Wait()
}

func TestAThreadThatIsPutAsideStaysSafe(t *testing.T) {
	var thread abi.Thread
	PutAside(&thread)
	if Restart(); !IsWanted(&thread) || BecomeRunning(&thread) || !IsSafe(&thread) {
		t.Fatal("it runs")
	}
	if Allow(&thread, 64); !BecomeRunning(&thread) || IsSafe(&thread) || thread.StackLimit != 64 {
		t.Error("it does not run once it is allowed to")
	}
}
