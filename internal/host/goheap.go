package host

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// Go's heap is first collected at firstGoHeapBytes, which most warm runs never reach. It is collected again
	// when it has grown by half or by goGrowthBytes. A collection costs some 15 ms of processor time.
	firstGoHeapBytes = 64 << 20
	goGrowthBytes    = 24 << 20
	// goBaseHeapBytes is the size at which Go first collects with a percentage of 100.
	goBaseHeapBytes = 4 << 20
)

// SpareGoHeapBytes lets Go's heap grow further between its collections. It may be set before the first thread starts.
var SpareGoHeapBytes int

var goHeap struct {
	sync.Mutex
	uncollected bool
}

// paceGoHeap lets Go's heap grow by so much before its next collection, after which it runs again.
func paceGoHeap(growthBytes, liveBytes int) {
	const leastPercent = 50
	goHeap.Lock()
	defer goHeap.Unlock()
	if goHeap.uncollected {
		return
	}
	debug.SetGCPercent(max(leastPercent, 100*(growthBytes+SpareGoHeapBytes)/max(liveBytes, goBaseHeapBytes)))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		paceGoHeap(goGrowthBytes, int(live[0].Value.Uint64()))
	}, struct{}{})
}

// StopCollectingGoHeap is for a process that is about to exit, which a collection would only hold up.
func StopCollectingGoHeap() {
	goHeap.Lock()
	defer goHeap.Unlock()
	goHeap.uncollected = true
	debug.SetGCPercent(-1)
}
