package gc

import (
	"fmt"
	"time"
)

// Stats is a snapshot of the heap and of the work done on it.
type Stats struct {
	Young, Full         Pauses
	Eden, Survivor, Old Usage
	CopiedBytes         int // by young collections, promotion included
	PromotedBytes       int
}

// Pauses sums the collections of one kind.
type Pauses struct {
	Count          int
	Total, Longest time.Duration
}

// Usage is the size of a space. Committed is what it may hold before a collection is due.
type Usage struct{ Used, Committed, Max int }

func (p *Pauses) add(took time.Duration) {
	p.Count++
	p.Total += took
	p.Longest = max(p.Longest, took)
}

// Stats returns the present figures.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	stats := h.stats
	eden, survivor := int(h.eden.end-h.eden.start), h.from.used()
	stats.Eden = Usage{h.eden.used(), eden, h.policy.maxEdenBytes}
	stats.Survivor = Usage{survivor, survivor, h.policy.maxEdenBytes / survivorRatio}
	stats.Old = Usage{h.old.used(), h.committedBytes() - eden - survivor, h.policy.maxBytes}
	return stats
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
func (h *Heap) Max() int { return h.policy.maxBytes }

// Collections counts the collections so far. A thread that finds it changed once it has stopped the world
// should try its allocation again before it collects.
func (h *Heap) Collections() uint64 { return h.collections.Load() }

func (h *Heap) committedBytes() int {
	return min(max(h.old.used(), h.policy.oldLimit)+h.from.used()+int(h.eden.end-h.eden.start), h.policy.maxBytes)
}

// log writes the line that HotSpot's -verbose:gc writes, so that existing tools read it.
func (h *Heap) log(kind Kind, cause string, usedBefore int, took time.Duration) {
	name := "Full"
	if kind == Young {
		name = "Young"
	}
	_, _ = fmt.Fprintf(h.config.Log, "[%.3fs][info][gc] GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms\n",
		time.Since(h.born).Seconds(), h.Collections(), name, cause,
		usedBefore/mib, h.usedBytes()/mib, h.committedBytes()/mib, took.Seconds()*1000)
}
