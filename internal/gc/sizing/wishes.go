package sizing

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"dewar/internal/mem"
)

// Wishes are what the user has asked of the heap.
type Wishes struct {
	InitialBytes int // -Xms
	MaxBytes     int // -Xmx; see DefaultMaxBytes
	YoungBytes   int // -Xmn, or zero to adapt

	Strategy  Strategy
	PauseGoal time.Duration // zero for the default
}

// Strategy says what the collector is to be good at.
type Strategy uint8

// The strategies differ in the live size from which the old space is collected incrementally and the pause goal holds.
const (
	Balanced          Strategy = iota // from BalancedLargeBytes
	Throughput                        // never
	ShortPauses                       // from what a full collection can do within the goal
	AlwaysIncremental                 // from nothing, which is for tests
)

const (
	minHeapBytes = 2 * mib
	// MaxHeapBytes leaves addresses for the young spaces.
	MaxHeapBytes = mem.HeapEnd - mem.HeapStart - 1*gib

	// DefaultPauseGoal is that of Wishes which have none.
	DefaultPauseGoal = 10 * time.Millisecond

	// smallHeapBytes divides the machines that get the one default share of their memory from those that get the other.
	smallHeapBytes = 126 * mib
	// runtimeBytes is what the VM needs beside the heap for a sizeable program: Go's own heap, code and classes.
	runtimeBytes = 96 * mib
	// tableFraction: the collector's tables take one part in this many of the heap's size.
	tableFraction = 24
)

// DefaultMaxBytes is the heap's limit for so much memory: the first percentage of a small memory, the second of any other,
// and never so much that the rest of the VM would not fit.
func DefaultMaxBytes(memoryBytes int, smallPercent, percent float64) int {
	bytes := int(float64(memoryBytes) * smallPercent / 100)
	if bytes >= smallHeapBytes {
		bytes = max(int(float64(memoryBytes)*percent/100), smallHeapBytes)
	}
	fits := max((memoryBytes-runtimeBytes)/(tableFraction+1)*tableFraction, memoryBytes/4)
	return max(min(bytes, fits, MaxHeapBytes), minHeapBytes)
}

// Checked refuses impossible sizes, and fills in the defaults.
func (w Wishes) Checked() (Wishes, error) {
	switch {
	case w.MaxBytes > MaxHeapBytes || w.MaxBytes < 0:
		return w, fmt.Errorf("a heap of %d MiB is too large: the limit is %d MiB", uint(w.MaxBytes)/mib, MaxHeapBytes/mib)
	case w.MaxBytes < minHeapBytes:
		return w, fmt.Errorf("too small maximum heap: the least is %d MiB", minHeapBytes/mib)
	case uint(w.InitialBytes) > uint(w.MaxBytes):
		return w, fmt.Errorf("initial heap size set to a larger value than the maximum heap size of %d MiB", w.MaxBytes/mib)
	}
	w.MaxBytes, w.PauseGoal = mem.AlignUp(w.MaxBytes, mem.PageBytes), cmp.Or(w.PauseGoal, DefaultPauseGoal)
	return w, nil
}

// largeLiveBytes is the live size from which the heap is collected incrementally.
func (s Strategy) largeLiveBytes(goal PauseGoal) int {
	switch s {
	case AlwaysIncremental:
		return 0
	case Throughput:
		return math.MaxInt
	case ShortPauses:
		return goal.perMillisecond(fullBytesPerMillisecond)
	}
	return BalancedLargeBytes
}
