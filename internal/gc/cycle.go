package gc

import (
	"time"

	"dewar/internal/mem"
	"dewar/internal/object"
)

// phase is how far an incremental cycle has come.
type phase uint8

const (
	resting    phase = iota
	marking          // see marker
	surveying        // chooses the regions to evacuate
	sweeping         // frees what is dead in all the others
	evacuating       // see evacuation
	clearing         // of the marks
)

// knowsTheDead: unmarked old objects must not be read, since what they refer to may be gone.
func (p phase) knowsTheDead() bool { return surveying <= p && p <= evacuating }

// followsStores: the cards that a pause cleans are to be revisited.
func (p phase) followsStores() bool { return p == marking || p == evacuating }

// cycle collects the old space while the program runs. The background thread does most of the work. Young pauses
// take turns with it, and do what needs the world stopped: they start marking, finish it, and move objects.
type cycle struct {
	phase   phase // changes under Heap.mu
	revisit cardSet
	// caughtUp: the background has run out of work, so the next pause is worth a step.
	caughtUp bool
	retries  int // of the present step
	// lag counts the pauses before which the background had been round the cards, and yet not caught up.
	lag, lapsSeen int

	checked      int      // found references, by forgetReached
	marked       span     // the old space when marking ended
	cursor       mem.Addr // of surveying and clearing
	adoptedBytes int

	began         time.Duration
	before        Pools
	enteredBefore int
}

func (h *Heap) enter(next phase) {
	c := &h.cycle
	c.phase, c.caughtUp, c.retries, c.lag, c.checked, c.cursor = next, false, 0, 0, 0, h.old.start
}

// adopt makes objects that have just entered the old space count as alive in this cycle.
func (h *Heap) adopt(s span) {
	c := &h.cycle
	if c.phase == resting || c.phase == clearing {
		return
	}
	h.live.mark(object.RefAt(s.start), mem.Addr(s.bytes()))
	if c.phase == marking {
		c.adoptedBytes += s.bytes()
	}
	if c.phase.followsStores() {
		c.revisit.add(s)
	}
}

func (h *Heap) beginCycle() {
	c := &h.cycle
	h.enter(marking)
	c.began, c.before, c.adoptedBytes = h.now(), h.measure(), 0
	c.enteredBefore, h.copier.oldReferences = h.old.enteredBytes, 0
	h.marker.begin(Full, refsBetween(h.old.start, h.old.top))
	h.finishMarking(func() bool { return true })
}

func (h *Heap) finishMarking(stop func() bool) bool {
	if !h.marker.finish(stop) {
		return false
	}
	h.handles.sweep(h.marker.survivor)
	h.survey = survey{wantedRunBytes: max(h.old.largeBytes-h.roomFor(h.old.largestBytes), 0)}
	h.old.beginSweep()
	h.cycle.marked = h.old.filled()
	h.enter(surveying)
	return true
}

// step is what a pause does for the cycle after its young collection.
func (h *Heap) step(pauseBegan time.Duration) Step {
	c := &h.cycle
	lapped := c.revisit.laps != c.lapsSeen
	defer func() { c.lapsSeen = c.revisit.laps }()
	if !c.caughtUp {
		if lapped && c.phase.followsStores() {
			c.lag++
		}
		return NoStep
	}
	deadline := h.policy.Goal.StepDeadline(pauseBegan, h.now(), c.retries)
	if c.phase == marking {
		if !h.finishMarking(func() bool { return h.now() > deadline }) {
			c.caughtUp, c.checked, c.retries = false, 0, c.retries+1
		}
		return Remark
	}
	if c.retries++; h.evacuation.step(deadline) {
		c.retries, c.lag = 0, c.lag/2
	} else {
		c.caughtUp = false
	}
	if h.evacuation.isDone() {
		h.enter(clearing)
	}
	return Mixed
}

// advance does a little of the work that needs no pause, or goes on until stop says so. It returns false if there is none.
func (h *Heap) advance(stop func() bool) bool {
	c := &h.cycle
	switch c.phase {
	case resting:
		return false
	case marking:
		if m := &h.marker; !m.work.isEmpty() {
			h.crew.begin(h.config.ConcurrentThreads)
			m.trace(stop)
		} else if c.checked < m.found.len() {
			c.checked = h.references.forgetReached(m.worker, c.checked)
		} else if !m.revisitCards() {
			c.caughtUp = true
			return false
		}
	case surveying:
		h.surveySome()
	case sweeping:
		h.sweepSome()
	case evacuating:
		if !h.evacuation.revisitCards() {
			c.caughtUp = true
			return false
		}
	case clearing:
		h.clearSome()
	}
	return true
}

// cycleCause is how monitoring tools know that a collection did not stop the program.
const cycleCause = "No GC"

// sliceBytes of the old space are surveyed or cleared between looks at whether a pause is waiting.
const sliceBytes = 4 * mib

func (h *Heap) clearSome() {
	c := &h.cycle
	h.mu.Lock()
	defer h.mu.Unlock()
	if c.cursor < h.old.top {
		clear(h.live.words(span{c.cursor, min(c.cursor+sliceBytes, h.old.top)}))
		c.cursor += sliceBytes
		return
	}
	h.enter(resting)
	took := h.now() - c.began
	h.policy.AfterCycle(h.now(), took, h.old.enteredBytes-c.enteredBefore, h.old.occupied())
	h.pacer.Stop()
	h.stats.Cycles.add(Pause{Cause: cycleCause, Start: h.born.Add(c.began), Took: took, Before: c.before, After: h.measure()})
	Cycled.Emit(Cycle{h.stats.Cycles.Count, took, c.before[Old].Used, h.policy.LiveBytes, h.old.occupied()})
}

// abandonCycle makes way for a full collection.
func (h *Heap) abandonCycle() {
	if h.cycle.phase == resting {
		return
	}
	clear(h.live.words(h.old.filled()))
	h.cycle.revisit.clear()
	h.evacuation.forget()
	h.sweeper = sweeper{}
	h.pacer.Stop()
	h.enter(resting)
}
