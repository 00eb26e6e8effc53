package gc

import (
	"cmp"

	"dewar/internal/gc/sizing"
)

// Config sizes and instruments a heap.
type Config struct {
	sizing.Wishes

	// Threads may work in a pause, and ConcurrentThreads on marking beside the program. Zero means one.
	Threads, ConcurrentThreads int
	AllThreads                 bool // start them at once, and use them however little there is to do

	Unloader Unloader // nil if every slot of mem.Roots is strong

	Verify bool // check the heap around each collection, and panic with a Corruption
	Poison bool // overwrite what a collection frees, so that stale references fail at once
	Stress bool // run one cycle after another on any heap, with a small eden and small regions, and evacuate them all
}

const stressYoungBytes = 384 * kib

// completed checks the sizes, and fills in the defaults.
func (c Config) completed() (_ Config, err error) {
	c.Threads = max(c.Threads, 1)
	c.ConcurrentThreads = min(max(c.ConcurrentThreads, 1), c.Threads)
	if c.Stress {
		c.YoungBytes, c.Strategy = cmp.Or(c.YoungBytes, stressYoungBytes), sizing.AlwaysIncremental
	}
	if c.Unloader == nil {
		c.Unloader = noUnloader{}
	}
	c.Wishes, err = c.Checked()
	return c, err
}
