package gc

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"dewar/internal/mem"
)

// Config sizes and instruments a heap.
type Config struct {
	InitialBytes int // -Xms
	MaxBytes     int // -Xmx; see DefaultMaxBytes
	YoungBytes   int // -Xmn, or zero to adapt

	Strategy  Strategy
	PauseGoal time.Duration // zero for the default
	// Threads may work in a pause, and ConcurrentThreads on marking beside the program. Zero means one.
	Threads, ConcurrentThreads int
	AllThreads                 bool // start them at once, and use them however little there is to do

	Unloader Unloader // nil if every slot of mem.Roots is strong

	Verify bool // check the heap around each collection, and panic with a Corruption
	Poison bool // overwrite what a collection frees, so that stale references fail at once
	Stress bool // run one cycle after another on any heap, with a small eden and small regions, and evacuate them all
}

const (
	minHeapBytes = 2 * mib
	// maxHeapBytes leaves addresses for the young spaces.
	maxHeapBytes = mem.HeapEnd - mem.HeapStart - 1*gib

	// DefaultPauseGoal is that of a Config which has none.
	DefaultPauseGoal = 10 * time.Millisecond
	stressYoungBytes = 384 * kib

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
	return max(min(bytes, fits, maxHeapBytes), minHeapBytes)
}

// completed checks the sizes, and fills in the defaults.
func (c Config) completed() (Config, error) {
	switch {
	case c.MaxBytes > maxHeapBytes || c.MaxBytes < 0:
		return c, fmt.Errorf("a heap of %d MiB is too large: the limit is %d MiB", uint(c.MaxBytes)/mib, maxHeapBytes/mib)
	case c.MaxBytes < minHeapBytes:
		return c, fmt.Errorf("too small maximum heap: the least is %d MiB", minHeapBytes/mib)
	case uint(c.InitialBytes) > uint(c.MaxBytes):
		return c, fmt.Errorf("initial heap size set to a larger value than the maximum heap size of %d MiB", c.MaxBytes/mib)
	}
	c.MaxBytes = mem.AlignUp(c.MaxBytes, mem.PageBytes)
	c.PauseGoal = cmp.Or(c.PauseGoal, DefaultPauseGoal)
	c.Threads = max(c.Threads, 1)
	c.ConcurrentThreads = min(max(c.ConcurrentThreads, 1), c.Threads)
	if c.Stress {
		c.YoungBytes = cmp.Or(c.YoungBytes, stressYoungBytes)
	}
	if c.Unloader == nil {
		c.Unloader = noUnloader{}
	}
	return c, nil
}

// largeBytes is the live size from which the heap is collected incrementally.
func (c Config) largeBytes(goal pauseGoal) int {
	switch {
	case c.Stress:
		return 0
	case c.Strategy == Throughput:
		return math.MaxInt
	case c.Strategy == ShortPauses:
		return goal.perMillisecond(fullBytesPerMillisecond)
	}
	return balancedLargeBytes
}
