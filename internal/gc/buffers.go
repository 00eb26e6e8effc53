package gc

import "dewar/internal/mem"

const (
	// bufferBytes is what a worker takes at a time to copy objects into.
	bufferBytes = 32 * kib
	// An object over a bufferWasteFraction-th of that gets just its own room, which bounds the waste.
	bufferWasteFraction = 16
)

// buffer is filled from start to top.
type buffer struct{ start, top, end mem.Addr }

func (b *buffer) take(size mem.Addr) mem.Addr {
	if b.top+size > b.end {
		return 0
	}
	b.top += size
	return b.top - size
}

func refillBytes(size mem.Addr) int {
	if size > bufferBytes/bufferWasteFraction {
		return int(size)
	}
	return bufferBytes
}

// survivorRoom returns zero if the survivor space is too full.
func (w *worker) survivorRoom(size mem.Addr) mem.Addr {
	if at := w.survivors.take(size); at != 0 {
		return at
	}
	h := w.heap
	h.buffers.Lock()
	defer h.buffers.Unlock()
	h.retireSurvivors(&w.survivors)
	if h.to.free() < int(size) {
		if size <= maxInlineCopyBytes {
			w.tenure = 0
		}
		return 0
	}
	start := h.to.claim(min(refillBytes(size), h.to.free())).start
	w.survivors = buffer{start, start + size, h.to.top}
	return start
}

func (h *Heap) retireSurvivors(b *buffer) {
	if b.end == h.to.top {
		h.to.top = b.top
	} else {
		writeGap(span{b.top, b.end})
	}
	*b = buffer{}
}

// oldRoom cannot fail.
func (w *worker) oldRoom(size mem.Addr) mem.Addr {
	h, at := w.heap, w.promoted.take(size)
	if at == 0 {
		h.buffers.Lock()
		h.retirePromoted(&w.promoted)
		room := h.old.take(int(size), refillBytes(size))
		h.buffers.Unlock()
		at, w.promoted = room.start, buffer{room.start, room.start + size, room.end}
	}
	h.old.starts.record(at, at+size)
	return at
}

func (h *Heap) retirePromoted(b *buffer) {
	if b.end != 0 {
		h.adopt(span{b.start, b.top})
		h.old.giveBack(span{b.top, b.end})
		*b = buffer{}
	}
}

// retireBuffers leaves the spaces fit to be walked.
func (h *Heap) retireBuffers() {
	h.retireSurvivors(&h.copier.survivors)
	h.retirePromoted(&h.copier.promoted)
	for _, w := range h.crew.helpers {
		if w != nil {
			h.retireSurvivors(&w.survivors)
			h.retirePromoted(&w.promoted)
		}
	}
}
