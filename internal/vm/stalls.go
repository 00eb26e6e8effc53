package vm

import (
	"sync/atomic"
	"time"

	"dewar/internal/vm/threadstate"
)

// Stalls is how often, and for how long, a thread has been blocked on a monitor, and has waited, parked or slept.
type Stalls struct {
	Blocks, Waits int64
	// The times run only while TimesStalls.
	Blocked, Waited time.Duration

	since time.Duration // the Uptime up to which they have been added
}

var timesStalls atomic.Bool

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

func (s *Stalls) change(from, to threadstate.Bits) {
	if to.IsWaiting() {
		s.Waits++
	} else if to == threadstate.Blocked && from != threadstate.Blocked {
		s.Blocks++
	}
	s.addTime(from)
}

func (s *Stalls) addTime(in threadstate.Bits) {
	if !TimesStalls() {
		return
	}
	now := Uptime()
	if in.IsWaiting() {
		s.Waited += now - s.since
	} else if in == threadstate.Blocked {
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
