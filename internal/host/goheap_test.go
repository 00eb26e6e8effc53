package host

import (
	"runtime/debug"
	"testing"
)

// A collection that was under way when collecting was stopped paces the heap as it ends.
func TestPacingDoesNotStartCollectingAgain(t *testing.T) {
	paceGoHeap(goGrowthBytes, 2*goBaseHeapBytes)
	usual := debug.SetGCPercent(100)
	StopCollectingGoHeap()
	paceGoHeap(goGrowthBytes, 0)
	goHeap.Lock()
	defer goHeap.Unlock()
	goHeap.uncollected = false
	if stopped := debug.SetGCPercent(usual); stopped != -1 || usual < 50 {
		t.Errorf("the percentage was %d, and then %d", usual, stopped)
	}
}
