package gc

import (
	"slices"

	"golang.org/x/sys/unix"

	"dewar/internal/mem"
	"dewar/internal/object"
)

// populateAhead takes the page faults that the next pauses would meet. In a virtual machine one fresh huge page
// can take most of the pause goal, so a goroutine of its own does it. It changes no data.
func (h *Heap) populateAhead() {
	const pausesAhead = 16
	h.mu.Lock()
	defer h.mu.Unlock()
	p, busy := &h.policy, &h.background.populating
	if !h.isIncremental() || p.idle || busy.Load() {
		return
	}
	var old span
	if wanted := min(pausesAhead*p.recentPromotion, 2*p.edenBytes); h.old.holeBytes < wanted {
		old = h.old.unpopulated(min(h.old.used()+wanted, p.maxBytes))
	}
	marks := span{mem.Of(h.live.word(object.RefAt(old.start))) &^ (mem.PageBytes - 1), mem.Of(h.live.word(object.RefAt(old.end)))}
	if old.isEmpty() {
		marks = span{}
	}
	eden := min(p.edenBytes, 2*p.eden(), h.room())
	spans := []span{h.to.unpopulated(eden / survivorRatio), h.from.unpopulated(eden / survivorRatio), old, marks, h.eden.unpopulated(eden)}
	if !slices.ContainsFunc(spans, func(s span) bool { return !s.isEmpty() }) {
		return
	}
	busy.Store(true)
	go func() {
		for _, s := range spans {
			advise(s, unix.MADV_POPULATE_WRITE)
		}
		busy.Store(false)
	}()
}

// unpopulated returns what the caller must populate for the space's first so many bytes to be resident.
func (s *space) unpopulated(bytes int) span {
	missing := span{max(s.populated, s.top&^(mem.PageBytes-1)), mem.AlignUp(s.start+mem.Addr(bytes), hugePageBytes)}
	s.populated = max(s.populated, missing.end)
	return missing
}
