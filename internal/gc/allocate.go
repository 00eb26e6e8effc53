package gc

import (
	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
)

const (
	// A TLAB doubles at each refill and shrinks at each collection, so idle threads waste little of eden.
	minTLABBytes = 2 * kib
	// maxTLABBytes makes refills rare, yet leaves a freshly zeroed buffer in the second-level cache.
	maxTLABBytes = 256 * kib
	// tlabsPerEden is the least number of buffers that eden is cut into.
	tlabsPerEden = 32
	// wasteFraction: a buffer is given up only when less than one part in this many is left.
	wasteFraction = 32
)

// Allocate returns zeroed memory, or zero if the caller must Collect and try again. It never collects, and
// is safe for concurrent use with different buffers. tlab may be nil; bytes is a multiple of object.Alignment.
//
// The caller writes the header before its next safepoint. Until then, stores into the object need no card
// marks, however large it is.
func (h *Heap) Allocate(tlab *abi.TLAB, bytes int) mem.Addr {
	if tlab != nil && bytes <= int(tlab.End-tlab.Top) {
		tlab.Top += mem.Addr(bytes)
		return tlab.Top - mem.Addr(bytes)
	}
	h.mu.Lock()
	b := h.claim(tlab, bytes)
	h.mu.Unlock()
	if b.staleBytes > 0 {
		clear(mem.Slice[byte](b.start, b.staleBytes))
	}
	return b.start
}

func (h *Heap) claim(tlab *abi.TLAB, bytes int) block {
	if !h.fits(bytes) {
		return block{}
	}
	if tlab == nil {
		return h.claimObject(bytes)
	}
	refill := min(max(2*tlab.RefillBytes, minTLABBytes), maxTLABBytes, h.policy.edenBytes/tlabsPerEden, h.eden.free())
	refill &^= object.Alignment - 1
	if bytes > refill/2 || int(tlab.End-tlab.Top) > refill/wasteFraction {
		tlab.TakenBytes += bytes
		tlab.RefillBytes = max(tlab.RefillBytes, refill)
		return h.claimObject(bytes)
	}
	retire(tlab)
	b := h.eden.claim(refill)
	tlab.Top, tlab.End = b.start+mem.Addr(bytes), h.eden.top
	tlab.RefillBytes = refill
	tlab.TakenBytes += refill
	return b
}

func (h *Heap) claimObject(bytes int) block {
	if !h.isLarge(bytes) {
		return h.eden.claim(bytes)
	}
	b := h.old.claim(bytes)
	h.starts.record(b.start, h.old.top)
	h.fitEden()
	return b
}

// isLarge reports whether an object goes straight to the old space.
func (h *Heap) isLarge(bytes int) bool { return bytes > int(h.eden.end-h.eden.start)/2 }

// fits reports whether an object can be allocated without a collection.
func (h *Heap) fits(bytes int) bool {
	if !h.isLarge(bytes) {
		return bytes <= h.eden.free()
	}
	return bytes <= h.policy.oldLimit-h.old.used() && bytes <= h.policy.maxBytes-h.usedBytes()
}

func retire(tlab *abi.TLAB) {
	tlab.TakenBytes -= int(tlab.End - tlab.Top)
	tlab.Top, tlab.End = 0, 0
}

func (h *Heap) retireTLABs() {
	h.runtime.TLABs(func(tlab *abi.TLAB) {
		retire(tlab)
		tlab.RefillBytes /= 4
	})
}
