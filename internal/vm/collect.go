package vm

import (
	"sync/atomic"
	"time"

	"dewar/internal/gc"
	"dewar/internal/vm/freezer"
)

// Collect runs a collection, if one may run.
func (t *Thread) Collect(kind gc.Kind, cause string) {
	t.StopTheWorld("Collect", func() { collect(kind, cause, 0) })
}

// CollectOnRequest is System.gc.
func (t *Thread) CollectOnRequest() {
	const cause = "System.gc()"
	switch flags := &Options.Collector; {
	case Options.DisableExplicitGC:
	case flags.ExplicitIsConcurrent || flags.UseZ || flags.UseShenandoah:
		t.awaitFreshCycle(cause, func() bool { return true })
	default:
		t.Collect(gc.Full, cause)
	}
}

// awaitFreshCycle waits, while there is need, until what is dead now has been collected.
func (t *Thread) awaitFreshCycle(cause string, isNeeded func() bool) {
	awaitCycle := func() {
		for ended := Heap.Stats().Cycles.Count; isNeeded() && mayCollect() && Heap.InCycle() && Heap.Stats().Cycles.Count == ended; {
			t.doze(time.Millisecond)
		}
	}
	if awaitCycle(); isNeeded() { // a cycle keeps what dies after it has begun
		t.Collect(gc.Soon, cause)
		awaitCycle()
	}
}

var stressChances atomic.Int64

func (t *Thread) stressCollector() {
	if Options.StressGC == 0 || t.outOfMemory {
		return
	}
	const fullEvery = 16
	if n, every := stressChances.Add(1), int64(Options.StressGC); n%(every*fullEvery) == 0 {
		t.Collect(gc.Full, "Stress")
	} else if n%every == 0 {
		t.Collect(gc.Young, "Stress")
	}
}

// collect runs with the world stopped. It reports whether it has collected and made room.
func collect(kind gc.Kind, cause string, wantedBytes int) bool {
	if !mayCollect() {
		return false
	}
	madeRoom := Heap.Collect(kind, cause, wantedBytes)
	updateIdleThreads()
	monitors.Rekey()
	releasedCode := (kind != gc.Young || !madeRoom) && Heap.IsCompact() && freezer.RecountCode(allFrames, Heap.Objects)
	unload()
	if releasedCode && (!madeRoom || kind == gc.LastResort) { // that code has kept its classes and constants this time
		return collect(kind, cause, wantedBytes)
	}
	collected.Signal()
	if Heap.HasPending() {
		referencesPending.Signal()
	}
	return madeRoom
}
