package threadstate

import "time"

// Stalls is how often, and for how long, a thread has been blocked on a monitor, and has waited, parked or slept.
type Stalls struct {
	Blocks, Waits   int64
	Blocked, Waited time.Duration

	since time.Duration // the moment up to which the times have been added
}

// Count notes a change of state.
func (s *Stalls) Count(from, to Bits) {
	if to.IsWaiting() {
		s.Waits++
	} else if to == Blocked && from != Blocked {
		s.Blocks++
	}
}

// ResetTimes starts the times from zero.
func (s *Stalls) ResetTimes(now time.Duration) { s.Blocked, s.Waited, s.since = 0, 0, now }

// AddTime notes that the thread has been in a state since the last call, or since ResetTimes.
func (s *Stalls) AddTime(in Bits, now time.Duration) {
	if in.IsWaiting() {
		s.Waited += now - s.since
	} else if in == Blocked {
		s.Blocked += now - s.since
	}
	s.since = now
}
