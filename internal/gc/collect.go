package gc

import (
	"time"

	"golang.org/x/sys/unix"

	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Kind says how much a collection tries to free.
type Kind uint8

// The kinds.
const (
	Young      Kind = iota
	Full            // the whole heap
	LastResort      // the whole heap, clearing every soft reference that can be cleared
	Soon            // the whole heap, but a large one by a cycle that ends later
	Idle            // Soon, unless the pause would be long; gives the system all the memory it can
)

// Collect runs a collection of the given kind, and costlier ones until wantedBytes can be allocated.
// It returns false if even the last resort made no room, which is an OutOfMemoryError.
// The caller has stopped the world.
func (h *Heap) Collect(kind Kind, cause string, wantedBytes int) bool {
	began := h.now()
	h.background.hold()
	h.mu.Lock()
	defer h.resume()
	h.movedOld = span{mem.HeapEnd, 0}
	h.policy.Idle = kind == Idle || h.policy.Idle && kind == Young && wantedBytes == 0
	r := request{cause: cause, wantedBytes: wantedBytes, wantsCycle: kind == Soon || kind == Idle}
	r.restart(began)
	if wantedBytes > h.policy.MaxBytes {
		kind = LastResort // hopeless, but soft references must be cleared before the error
	}
	if h.startsYoung(kind) {
		if h.pause(Young, &r); h.isIncremental() {
			h.promisedBytes = wantedBytes // a cycle that has become due since the pause asked is left to the next one
		}
		if h.hasRoom(wantedBytes) {
			return true
		}
	}
	if kind != LastResort {
		h.pause(Full, &r)
		if h.hasRoom(wantedBytes) || !h.marker.keptSoft {
			return h.hasRoom(wantedBytes)
		}
	}
	h.pause(LastResort, &r)
	return h.hasRoom(wantedBytes)
}

// request is why the world was stopped.
type request struct {
	cause              string
	wantedBytes        int
	wantsCycle         bool
	began, threadBegan time.Duration // of the present pause
}

func (r *request) restart(now time.Duration) { r.began, r.threadBegan = now, threadTime() }

// threadTime is what the policy goes by. On a busy machine a pause is long for reasons that no size would change.
func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // fails only on a bad pointer
	return time.Duration(now.Nano())
}

func (h *Heap) startsYoung(kind Kind) bool {
	switch {
	case kind == Full || kind == LastResort:
		return false
	case h.isIncremental() && h.startBackground():
		return true
	case kind == Idle:
		return h.policy.LikelyLiveBytes(h.old.occupied()) > sizing.BalancedLargeBytes
	}
	return kind == Young && h.old.occupied() <= h.policy.OldLimit
}

// isIncremental reports whether the old space is now left to cycles, and pauses are held to the goal.
func (h *Heap) isIncremental() bool {
	return h.cycle.phase != resting || !h.background.refused && h.policy.LikelyLiveBytes(h.old.occupied()) >= h.policy.LargeBytes
}

func (h *Heap) resume() {
	hasWork := h.isIncremental()
	if h.old.used()+h.policy.EdenBytes >= worthReturningBytes {
		h.startBackground()
	}
	h.mu.Unlock()
	h.background.release()
	if hasWork {
		h.background.news.Raise()
	}
}

func (h *Heap) hasRoom(wantedBytes int) bool {
	if wantedBytes == 0 {
		return true
	}
	if !h.fits(wantedBytes) || h.room() < h.policy.MaxBytes/sizing.SlackFraction {
		return false
	}
	h.promisedBytes = wantedBytes
	return true
}

// pause is one collection, with everything that the kinds share.
func (h *Heap) pause(kind Kind, r *request) {
	h.promisedBytes = 0
	h.retireTLABs()
	h.roots.gather(h.runtime)
	h.admitFresh()
	if h.config.Verify {
		h.verify("before")
		r.restart(h.now())
	}
	h.crew.begin(h.config.Threads)
	event := Collection{Number: h.Collections(), Kind: kind, Cause: r.cause, BytesBefore: h.usedBytes()}
	pauses, before := &h.stats.Full, h.measure()
	h.retiredEdenBytes += h.eden.used()
	if kind == Young {
		pauses, event.Step = &h.stats.Young, h.pauseYoung(r)
	} else {
		occupied := h.old.occupied()
		h.collectFull(kind)
		h.policy.AfterFull(r.began, threadTime()-r.threadBegan, h.old.used(), occupied, r.wantedBytes)
		h.old.trim(h.policy.KeptOldBytes())
		h.promisedBytes = r.wantedBytes
	}
	h.roots.writeBack()
	h.tickSoftClock()
	h.resizeYoung()
	h.planPace()
	event.Took, event.BytesAfter, event.CommittedBytes = h.now()-r.began, h.usedBytes(), h.committedBytes()
	pauses.add(Pause{Cause: r.cause, Start: h.born.Add(r.began), Took: event.Took, Before: before, After: h.measure()})

	if h.config.Verify {
		h.roots.gather(h.runtime)
		h.verify("after")
	}
	Collected.Emit(event)
	h.collections.Add(1)
	r.restart(h.now())
	h.policy.LastPauseEnd = r.began
}

func (h *Heap) pauseYoung(r *request) Step {
	edenBytes, fixed := h.eden.used(), threadTime()-r.threadBegan
	survived := h.collectYoung()
	h.policy.AfterYoung(r.began, threadTime()-r.threadBegan, fixed, edenBytes, survived)
	if h.cycle.phase != resting {
		return h.step(r.began)
	}
	due := r.wantsCycle || h.config.Stress || h.needsCycle(r.wantedBytes) ||
		h.copier.oldReferences > h.policy.Goal.MostClearedReferences() // about as many have died as were promoted
	if !due || !h.isIncremental() || !h.startBackground() {
		return NoStep
	}
	h.beginCycle()
	return ConcurrentStart
}

// admitFresh makes up for the card marks that stores into new objects leave out.
func (h *Heap) admitFresh() {
	for _, s := range h.old.fresh {
		if object.RefAt(s.start).Class().Shape != meta.PrimitiveArray {
			dirtyCards(s.start, s.end)
		}
		h.adopt(s)
	}
	h.old.fresh = h.old.fresh[:0]
}

func (h *Heap) resizeYoung() {
	h.policy.CapEden(h.isIncremental(), h.cycle.retries > 0 || h.cycle.phase == evacuating && h.cycle.caughtUp, h.old.used())
	h.fitEden()
	keep := min(h.policy.EdenBytes, h.room())
	if h.policy.Idle {
		keep = 0
		h.discardScratch()
	}
	h.eden.trim(keep)
	h.from.trim(keep / sizing.SurvivorRatio)
	h.to.trim(keep / sizing.SurvivorRatio)
}

func (h *Heap) planPace() {
	if h.cycle.phase != resting {
		room := h.room() + h.old.holeBytes - h.policy.ReserveBytes()
		h.pacer.Plan(room, h.policy.CycleTimeLeft(h.now()-h.cycle.began, h.old.occupied()), h.policy.PromotedShare)
		h.pacer.Stretch(h.policy.Eden(), h.policy.Goal.FillTimeFor(h.cycle.lag))
	}
}
