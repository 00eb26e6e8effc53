package threadstate

import (
	"testing"
	"time"
)

func TestStalls(t *testing.T) {
	var s Stalls
	s.ResetTimes(100)
	state, now := Runnable, time.Duration(100)
	// A thread that is woken in vain stays Blocked, and a notified one becomes so.
	for _, next := range []Bits{Blocked, Blocked, Runnable, Waiting, Blocked, Runnable, Sleeping, Runnable} {
		now += 10
		s.Count(state, next)
		s.AddTime(state, now)
		state = next
	}
	if want := (Stalls{Blocks: 2, Waits: 2, Blocked: 30, Waited: 20, since: now}); s != want {
		t.Errorf("got %+v, want %+v", s, want)
	}
}
