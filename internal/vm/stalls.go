package vm

import (
	"sync/atomic"
	"time"
)

// Stalls is how often, and for how long, a thread has been blocked on a monitor, and has waited, parked or slept.
type Stalls struct {
	Blocks, Waits int64
	// The times run only while TimesStalls.
	Blocked, Waited time.Duration

	since time.Duration // the Uptime up to which they have been added
}

var timesStalls atomic.Bool

const waitingBit = 0x80

// TimesStalls reports whether a program has asked for the times, which cost a look at the clock.
func TimesStalls() bool { return timesStalls.Load() }

// TimeStalls starts the times of all threads from zero, or stops them.
func (t *Thread) TimeStalls(on bool) {
	t.StopTheWorld("TimeStalls", func() {
		timesStalls.Store(on)
		for _, other := range world.threads {
			other.stalls.Blocked, other.stalls.Waited, other.stalls.since = 0, 0, Uptime()
		}
	})
}

func (s *Stalls) change(from, to threadStatus) {
	if to&waitingBit != 0 {
		s.Waits++
	} else if to == statusBlocked && from != statusBlocked {
		s.Blocks++
	}
	s.addTime(from)
}

func (s *Stalls) addTime(in threadStatus) {
	if !TimesStalls() {
		return
	}
	now := Uptime()
	if in&waitingBit != 0 {
		s.Waited += now - s.since
	} else if in == statusBlocked {
		s.Blocked += now - s.since
	}
	s.since = now
}

// Stalls includes the one that a stopped thread is in.
func (t *Thread) Stalls() Stalls {
	s := t.stalls
	s.addTime(t.status())
	return s
}
