package vm

import (
	"sync/atomic"

	"dewar/internal/object"
	"dewar/internal/vm/threadstate"
)

func (t *Thread) status() threadstate.Bits {
	if holder := holderOf(t.ABI.Carrier); holder != 0 {
		return *object.Field[threadstate.Bits](holder, holderStatus.Field().Offset)
	}
	return threadstate.Runnable
}

func (t *Thread) setStatus(status threadstate.Bits) {
	if t.ABI.Carrier == 0 {
		return
	}
	if holder := holderOf(t.ABI.Carrier); holder != 0 {
		old := threadstate.Bits(atomic.SwapInt32(object.Field[int32](holder, holderStatus.Field().Offset), int32(status)))
		if t.stalls.Count(old, status); TimesStalls() {
			t.stalls.AddTime(old, Uptime())
		}
	}
}

var timesStalls atomic.Bool

// TimesStalls reports whether a program has asked for the times of stalls, which cost a look at the clock.
func TimesStalls() bool { return timesStalls.Load() }

// TimeStalls starts the times of all threads from zero, or stops them.
func (t *Thread) TimeStalls(on bool) {
	t.StopTheWorld("TimeStalls", func() {
		timesStalls.Store(on)
		for _, other := range world.threads {
			other.stalls.ResetTimes(Uptime())
		}
	})
}

// Stalls includes the one that a stopped thread is in.
func (t *Thread) Stalls() threadstate.Stalls {
	s := t.stalls
	if TimesStalls() {
		s.AddTime(t.status(), Uptime())
	}
	return s
}
