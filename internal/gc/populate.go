package gc

import (
	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
)

// populateSome takes the faults of one huge page that the next pauses would meet, and reports whether there was one.
// In a virtual machine that can last most of the pause goal. It changes no data, so a pause need not wait for it.
func (h *Heap) populateSome() bool {
	page := h.nextToPopulate()
	mem.Populate(page.start, page.end)
	if !page.isEmpty() && page.end <= h.youngStart() {
		mem.Populate(h.live.pagesOf(page))
	}
	return !page.isEmpty()
}

func (h *Heap) nextToPopulate() span {
	const pausesAhead = 16
	h.mu.Lock()
	defer h.mu.Unlock()
	p := &h.policy
	if !h.isIncremental() || p.Idle {
		return span{}
	}
	promotion := max(min(pausesAhead*p.RecentPromotion, 2*p.EdenBytes)-h.old.holeBytes, 0)
	eden := min(p.EdenBytes, 2*p.Eden(), h.room())
	for _, wanted := range [...]struct {
		*space
		bytes int
	}{
		{&h.to, eden / sizing.SurvivorRatio}, {&h.from, eden / sizing.SurvivorRatio},
		{&h.old.space, min(h.old.used()+promotion, p.MaxBytes)}, {&h.eden, eden},
	} {
		if start := max(wanted.populated, mem.AlignUp(wanted.top, mem.PageBytes)); start < wanted.start+mem.Addr(wanted.bytes) {
			wanted.populated = mem.AlignUp(start+1, mem.HugePageBytes)
			return span{start, wanted.populated}
		}
	}
	return span{}
}
