package gc

import "time"

// Kind says how much a collection tries to free.
type Kind uint8

// The kinds, from the cheapest.
const (
	Young      Kind = iota
	Full            // the whole heap
	LastResort      // the whole heap, clearing every soft reference that can be cleared
)

// slackFraction: a heap with less than one part in this many free is full. Going on would do little but
// collect, and the rest leaves room to handle the error.
const slackFraction = 256

// Collect runs a collection of the given kind, and costlier ones until wantedBytes can be allocated.
// It returns false if even the last resort made no room, which is an OutOfMemoryError.
// The caller has stopped the world.
func (h *Heap) Collect(kind Kind, cause string, wantedBytes int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if wantedBytes > h.policy.maxBytes {
		kind = LastResort // hopeless, but soft references must be cleared before the error
	}
	if kind == Young && h.old.used() <= h.policy.oldLimit {
		h.pause(Young, cause, wantedBytes)
		if h.hasRoom(wantedBytes) {
			return true
		}
	}
	if kind != LastResort {
		h.pause(Full, cause, wantedBytes)
		if h.hasRoom(wantedBytes) || !h.references.keptSoft {
			return h.hasRoom(wantedBytes)
		}
	}
	h.pause(LastResort, cause, wantedBytes)
	return h.hasRoom(wantedBytes)
}

func (h *Heap) hasRoom(wantedBytes int) bool {
	if wantedBytes == 0 {
		return true
	}
	return h.fits(wantedBytes) && h.policy.maxBytes-h.usedBytes() >= h.policy.maxBytes/slackFraction
}

// pause is one collection, with everything that the kinds share.
func (h *Heap) pause(kind Kind, cause string, wantedBytes int) {
	h.retireTLABs()
	h.roots.gather(h.runtime)
	if h.config.Verify {
		h.verify("before")
	}
	start, usedBefore := time.Since(h.born), h.usedBytes()
	h.references.begin(kind, h.policy.maxBytes-h.old.used())

	var took time.Duration
	pauses, before := &h.stats.Full, h.measure()
	if kind == Young {
		edenBytes := h.eden.used()
		survived := h.collectYoung()
		took = time.Since(h.born) - start
		h.policy.afterYoung(start, took, edenBytes, survived)
		pauses = &h.stats.Young
	} else {
		h.collectFull()
		took = time.Since(h.born) - start
		h.policy.afterFull(start, took, h.old.used(), wantedBytes)
		h.old.trim(h.policy.oldLimit + h.policy.edenBytes)
	}
	h.roots.writeBack()
	h.tickSoftClock()
	h.cardsValidTo = h.old.top
	h.fitEden()
	h.eden.trim(h.eden.free())
	h.to.trim(h.eden.free() / survivorRatio)
	pauses.add(Pause{Cause: cause, Start: h.born.Add(start), Took: took, Before: before, After: h.measure()})

	if h.config.Verify {
		h.verify("after")
	}
	h.announce(kind, cause, usedBefore, took)
	h.collections.Add(1)
}
