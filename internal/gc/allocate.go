package gc

import (
	"time"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
)

const (
	// A TLAB doubles at each refill and shrinks at each collection, so idle threads waste little of eden.
	minTLABBytes = 2 * kib
	// maxTLABBytes makes refills rare, yet leaves a freshly zeroed buffer in the second-level cache.
	maxTLABBytes = 256 * kib
	// pacedTLABBytes makes the waits that a cycle asks for frequent, and so short.
	pacedTLABBytes = 32 * kib
	// tlabsPerEden is the least number of buffers that eden is cut into.
	tlabsPerEden = 32
	// wasteFraction: a buffer is given up only when less than one part in this many is left.
	wasteFraction = 32
)

// Allocate returns memory, or zero if the caller must Collect and try again. It never collects, and is safe for
// concurrent use with different buffers. tlab may be nil; bytes is a multiple of object.Alignment.
//
// The caller zeroes the first staleBytes, which are more than the object's if it starts a new buffer, and writes the
// header before its next safepoint. Until then, stores into the object need no card marks, however large it is.
func (h *Heap) Allocate(tlab *abi.TLAB, bytes int) (at mem.Addr, staleBytes int) {
	if tlab != nil && bytes <= int(tlab.End-tlab.Top) {
		tlab.Top += mem.Addr(bytes)
		return tlab.Top - mem.Addr(bytes), 0
	}
	h.mu.Lock()
	b := h.claim(tlab, bytes)
	h.mu.Unlock()
	return b.start, b.staleBytes
}

// AllocateOld is the alternative to Collect when Allocate has failed and nothing may move. It returns zero if the heap is full.
func (h *Heap) AllocateOld(bytes int) (at mem.Addr, staleBytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if bytes > h.room() {
		return 0, 0
	}
	b := h.old.claimObject(bytes)
	h.fitEden()
	return b.start, b.staleBytes
}

// Renew makes an object that has met safepoints count as just allocated: until the next, stores need no card marks.
func (h *Heap) Renew(ref object.Ref) {
	if !h.IsYoung(ref) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.old.fresh = append(h.old.fresh, span{ref.Addr(), ref.Addr() + mem.Addr(ref.Bytes())})
	}
}

func (h *Heap) claim(tlab *abi.TLAB, bytes int) block {
	if !h.fits(bytes) {
		return block{}
	}
	if tlab == nil {
		return h.claimObject(bytes)
	}
	refill := min(max(2*tlab.RefillBytes, minTLABBytes), maxTLABBytes, h.policy.Eden()/tlabsPerEden, h.eden.free())
	if h.pacer.InDebt() {
		refill = min(refill, pacedTLABBytes)
	}
	refill &^= object.Alignment - 1
	if bytes > refill/2 || int(tlab.End-tlab.Top) > refill/wasteFraction {
		tlab.TakenBytes += bytes
		tlab.RefillBytes = max(tlab.RefillBytes, refill)
		return h.claimObject(bytes)
	}
	retire(tlab)
	b := h.claimEden(refill)
	tlab.Top, tlab.End = b.start+mem.Addr(bytes), h.eden.top
	tlab.RefillBytes = refill
	tlab.TakenBytes += refill
	return b
}

func (h *Heap) claimEden(bytes int) block {
	h.pacer.ChargeEden(bytes, h.now)
	return h.eden.claim(bytes)
}

func (h *Heap) claimObject(bytes int) block {
	if !h.isLarge(bytes) {
		return h.claimEden(bytes)
	}
	h.pacer.ChargeLarge(bytes, h.roomFor(bytes), h.now)
	b := h.old.claimObject(bytes)
	h.promisedBytes = 0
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
	switch {
	case bytes > h.room() && !h.old.holes.has(bytes):
		return false
	case h.cycle.phase != resting || bytes == h.promisedBytes:
		return true
	case h.isIncremental():
		return !h.needsCycle(bytes)
	}
	return bytes <= h.policy.OldLimit-h.old.occupied()
}

// roomFor is what large objects of a size may take without bringing a full collection near. Small holes are no use to them.
func (h *Heap) roomFor(bytes int) int {
	room := h.room() - h.policy.ReserveBytes()
	if room < bytes {
		room = 0
	}
	return room + h.old.holes.bytesFor(bytes)
}

// needsCycle reports whether a cycle is due before an allocation.
func (h *Heap) needsCycle(bytes int) bool {
	return h.old.occupied()+bytes > h.policy.CycleTrigger || h.isLarge(bytes) && h.old.largeBytes > h.roomFor(bytes)
}

// IsShortOf reports whether a thread should wait for a cycle before it allocates a large object, which spares
// the other threads a full collection.
func (h *Heap) IsShortOf(bytes int) bool {
	if bytes < maxTLABBytes {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	p := &h.policy
	return h.isIncremental() && h.isLarge(bytes) && h.roomFor(bytes) == 0 && p.LiveBytes+bytes+2*p.ReserveBytes() < p.MaxBytes
}

// Delay is how long a thread should sleep, with safepoints allowed, before it calls Allocate for so many bytes.
func (h *Heap) Delay(bytes int) time.Duration {
	if !h.pacer.InDebt() {
		return 0
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delay := h.pacer.Delay(bytes, h.config.PauseGoal, h.now())
	h.stats.Delayed += delay
	return delay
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
