package gc

import (
	"bytes"
	"sync/atomic"
	"time"

	"dewar/internal/gc/gang"
	"dewar/internal/gc/sizing"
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

	cardsDue, cardsInterval time.Duration // of the next count of the dirty cards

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
	var pauses uint64
	hasPaused := func() bool { return h.Collections() != pauses }
	for {
		if b.turn.Await(func() bool { return !b.paused.Load() }); hasPaused() {
			pauses, b.cardsInterval = h.Collections(), h.config.PauseGoal/2
			b.cardsDue = h.now() + b.cardsInterval
		}
		due, populated := b.cardsDue, h.populateSome()
		if populated {
			due = min(due, h.now()+time.Millisecond)
		}
		outOfWork, wantsPause := h.workUntil(due)
		if wantsPause {
			due = min(due, h.stepDue())
		}
		if outOfWork && !populated {
			b.news.Sleep(hasPaused, max(due-h.now(), 0))
		}
		switch {
		case hasPaused() || b.paused.Load():
		case wantsPause && h.now() >= h.stepDue():
			h.runtime.Pause(Young, "Incremental Step")
		case h.now() >= b.cardsDue && h.hasManyDirtyCards():
			h.runtime.Pause(Young, "Dirty Cards")
		case h.hasBecomeIdle():
			h.runtime.Pause(Idle, "Idle")
		}
	}
}

func (h *Heap) workUntil(deadline time.Duration) (outOfWork, wantsPause bool) {
	b := &h.background
	b.working.Store(true)
	stop := func() bool { return b.paused.Load() || h.now() > deadline }
	for more := !b.paused.Load(); more; more = !outOfWork && !stop() {
		outOfWork = !h.advance(stop)
		wantsPause = outOfWork && h.cycle.phase != resting
	}
	b.working.Store(false)
	b.turn.Raise()
	return outOfWork, wantsPause
}

// hasManyDirtyCards catches a program that stores so much more than it allocates that eden would fill too late.
// One that hardly allocates at all is left in peace. It also sets the time of the next count.
func (h *Heap) hasManyDirtyCards() bool {
	const longestFill, countShare = 10 * time.Second, 16
	b, began := &h.background, h.now()
	h.mu.Lock()
	cards, most := cardsOf(h.old.start, h.old.top), h.policy.Goal.MostDirtyCards()
	holdsGoal := h.isIncremental() && !h.policy.FixedEden
	fills := sizing.TimeShare(began-h.policy.LastPauseEnd, longestFill)*float64(h.policy.Eden()) < float64(h.eden.used())
	h.mu.Unlock()
	if !holdsGoal || !fills {
		if b.cardsInterval = min(2*b.cardsInterval, idleTime); !holdsGoal {
			b.cardsInterval = idleTime
		}
		b.cardsDue = began + b.cardsInterval
		return false
	}
	dirty := bytes.Count(cards, []byte{mem.CardDirty})
	if b.cardsInterval = min(2*b.cardsInterval, 4*h.config.PauseGoal); dirty > most/4 {
		b.cardsInterval = h.config.PauseGoal / 8
	}
	b.cardsDue = began + max(b.cardsInterval, countShare*(h.now()-began))
	return dirty > most
}

// stepDue is when the cycle asks for a pause, if no young collection has come by itself.
func (h *Heap) stepDue() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.policy.LastPauseEnd + h.policy.Goal.StepInterval(h.pacer.IsBehind(h.now()))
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
