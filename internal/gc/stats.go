package gc

import (
	"time"

	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// Stats is a snapshot of the heap and of the work done on it.
type Stats struct {
	Young, Full    Pauses
	Cycles         Pauses // the incremental ones, which last far longer than they stop the program
	Now, Peak      Pools
	CopiedBytes    int // by young collections, promotion included
	PromotedBytes  int
	EvacuatedBytes int
	Delayed        time.Duration // of all threads, to let cycles keep up
}

// Pauses sums the collections of one kind.
type Pauses struct {
	Count          int
	Total, Longest time.Duration
	Last           Pause
}

// Pause is one collection.
type Pause struct {
	Cause         string
	Start         time.Time
	Took          time.Duration
	Before, After Pools
}

// Pool is a part of memory that programs may watch.
type Pool int

// The pools. Those before Metadata are the heap.
const (
	Eden Pool = iota
	Survivor
	Old
	Metadata
	Code
	PoolCount
)

// Pools is the size of each pool at one moment.
type Pools [PoolCount]Usage

// Usage is the size of a space. Committed is what it may hold before a collection is due.
type Usage struct{ Used, Committed, Max int }

func (p *Pauses) add(pause Pause) {
	p.Count++
	p.Total += pause.Took
	p.Longest, p.Last = max(p.Longest, pause.Took), pause
}

// Stats returns the present figures.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.measure()
	return h.stats
}

// ResetPeak forgets how large a pool has been.
func (h *Heap) ResetPeak(pool Pool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stats.Peak[pool] = Usage{}
}

func (h *Heap) measure() Pools {
	now := &h.stats.Now
	eden, survivor := int(h.eden.end-h.eden.start), h.from.used()
	now[Eden] = Usage{h.eden.used(), eden, h.policy.MaxEdenBytes}
	now[Survivor] = Usage{survivor, survivor, h.policy.MaxEdenBytes / sizing.SurvivorRatio}
	now[Old] = Usage{h.old.occupied(), h.committedBytes() - eden - survivor, h.policy.MaxBytes}
	now[Metadata], now[Code] = usageOf(mem.Meta.Used(), mem.Meta.Capacity()), usageOf(mem.CodeUsed(), mem.HeapStart-mem.CodeStart)
	for pool, usage := range now {
		if usage.Used >= h.stats.Peak[pool].Used {
			h.stats.Peak[pool] = usage
		}
	}
	return *now
}

func usageOf(used, capacity int) Usage {
	return Usage{used, mem.AlignUp(used, mem.PageBytes), capacity}
}

// InCycle reports whether an incremental cycle is under way.
func (h *Heap) InCycle() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.cycle.phase != resting
}

// IsCompact reports whether the last collection was a full one.
func (h *Heap) IsCompact() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.stats.Full.Last.Start.After(h.stats.Young.Last.Start)
}

// Objects yields every object. The world must have stayed stopped since a full collection.
func (h *Heap) Objects(yield func(object.Ref) bool) {
	for at := h.old.start; at < h.old.top && yield(object.RefAt(at)); {
		at += mem.Addr(object.RefAt(at).Bytes())
	}
}

// Used is the bytes that objects and allocation buffers take.
func (h *Heap) Used() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.usedBytes()
}

// Committed is the heap's present size: Runtime.totalMemory.
func (h *Heap) Committed() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.committedBytes()
}

// Max is the size that the heap may grow to: Runtime.maxMemory.
func (h *Heap) Max() int { return h.policy.MaxBytes }

// Collections counts the collections so far. A thread that finds it changed once it has stopped the world
// should try its allocation again before it collects.
func (h *Heap) Collections() uint64 { return h.collections.Load() }

func (h *Heap) committedBytes() int {
	return min(max(h.old.occupied(), h.policy.OldLimit)+h.from.used()+int(h.eden.end-h.eden.start), h.policy.MaxBytes)
}
