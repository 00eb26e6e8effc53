package gc

import (
	"sync/atomic"
	"time"

	"dewar/internal/gc/gang"
	"dewar/internal/host"
	"dewar/internal/mem"
)

const (
	// A program is idle when it allocates less than idleBytes in idleTime.
	idleTime  = 5 * time.Second
	idleBytes = 1 * mib
	// worthReturningBytes is the size from which a heap is watched for idleness.
	worthReturningBytes = 32 * mib
)

// background is the thread that works on cycles, takes page faults ahead of promotion, and notices idleness.
// It takes turns with pauses, which therefore never see its work half done.
type background struct {
	started, refused bool

	paused, working atomic.Bool
	turn            gang.Signal
	news            gang.Signal // a pause has ended that may have left work

	lookedAt            time.Duration
	allocated, returned int // Heap.allocatedBytes when it last looked, and when memory was last given back
}

// hold stops the background's work until release.
func (b *background) hold() {
	b.paused.Store(true)
	b.turn.Await(func() bool { return !b.working.Load() })
}

func (b *background) release() {
	b.paused.Store(false)
	b.turn.Raise()
}

// startBackground reports whether the thread exists.
func (h *Heap) startBackground() bool {
	b := &h.background
	if !b.started && !b.refused {
		b.refused = host.StartThread(0, func(host.Stack) { h.runBackground() }) != nil
		b.started = !b.refused
	}
	return b.started
}

func (h *Heap) runBackground() {
	b := &h.background
	for {
		b.turn.Await(func() bool { return !b.paused.Load() })
		pauses := h.Collections()
		hasPaused := func() bool { return h.Collections() != pauses }
		h.populateAhead()
		switch outOfWork, wantsPause := h.workUntilPause(); {
		case !outOfWork:
		case wantsPause:
			if b.news.Sleep(hasPaused, h.timeToStep()); !hasPaused() {
				h.runtime.Pause(Young, "Incremental Step")
			}
		default:
			if b.news.Sleep(hasPaused, idleTime); h.hasBecomeIdle() {
				h.runtime.Pause(Idle, "Idle")
			}
		}
	}
}

func (h *Heap) workUntilPause() (outOfWork, wantsPause bool) {
	b := &h.background
	b.working.Store(true)
	for stop := b.paused.Load; !outOfWork && !stop(); {
		if outOfWork = !h.advance(stop); outOfWork {
			wantsPause = h.cycle.phase != resting
		}
	}
	b.working.Store(false)
	b.turn.Raise()
	return outOfWork, wantsPause
}

// timeToStep is how long the cycle waits for a young pause before it asks for one.
func (h *Heap) timeToStep() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return max(h.policy.lastPauseEnd+h.policy.goal.stepInterval(h.pacer.isBehind(h.now()))-h.now(), 0)
}

func (h *Heap) populateAhead() {
	h.mu.Lock()
	old := &h.old
	var ahead span
	if wanted := 2 * h.policy.recentPromotion; h.isIncremental() && old.holeBytes < wanted {
		end := mem.AlignUp(old.top+mem.Addr(wanted), hugePageBytes)
		ahead = span{max(old.populated, old.top) &^ (mem.PageBytes - 1), min(end, old.reservedEnd)}
		old.populated = max(old.populated, ahead.end)
	}
	h.mu.Unlock()
	populate(ahead)
}

func (h *Heap) hasBecomeIdle() bool {
	b := &h.background
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.now()-b.lookedAt < idleTime {
		return false
	}
	allocated, before := h.allocatedBytes(), b.allocated
	b.lookedAt, b.allocated = h.now(), allocated
	if allocated-before > idleBytes || allocated-b.returned < worthReturningBytes {
		return false
	}
	b.returned = allocated
	return true
}
