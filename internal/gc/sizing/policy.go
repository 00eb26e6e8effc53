// Package sizing decides how large the heap's spaces are, when each is collected, and how long the program may be held up.
// It is arithmetic on sizes and times, which count from the making of the heap, and touches no object.
//
// It trades memory for time. Fresh pages are slow to touch and a small eden stays in the cache, so
// each space starts small and grows only when collecting it is measured to cost too much.
package sizing

import (
	"time"

	"dewar/internal/mem"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30
)

// Policy is what has been measured and decided. The collector provides the lock.
type Policy struct {
	MaxBytes, initialBytes, LargeBytes    int
	EdenBytes, minEdenBytes, MaxEdenBytes int
	edenCap                               int // for the pause goal
	FixedEden                             bool
	Goal                                  PauseGoal
	Idle                                  bool // the program has needed no collection since it was found so

	Tenure          int  // objects of this age are promoted
	promoteEarly    bool // nearly all survivors live long, so only a sample is kept young
	lastSurvivors   AgeTable
	PromotedShare   float64 // of eden, smoothed
	RecentPromotion int

	youngShare                float64       // smoothed
	avoidable                 time.Duration // of the pauses since eden last grew
	calm                      int
	LastPauseEnd, lastFullEnd time.Duration

	OldLimit, headroom int
	// What the last full collection or cycle found alive, what it left, and how much of the growth before it had lasted.
	LiveBytes, leftBytes int
	lastingShare         float64
	CycleTrigger         int
	cycleTimePerByte     float64
}

// New takes wishes that have been Checked.
func New(w Wishes) Policy {
	p := Policy{
		MaxBytes: w.MaxBytes, initialBytes: w.InitialBytes, Tenure: MaxTenure, Goal: PauseGoal{pause: w.PauseGoal},
		FixedEden: w.YoungBytes > 0, headroom: minHeadroomBytes, lastingShare: 1, cycleTimePerByte: firstCycleTimePerByte,
	}
	p.LargeBytes = w.Strategy.largeLiveBytes(p.Goal)
	edenOf := func(youngBytes int) int { return youngBytes / (SurvivorRatio + 2) * SurvivorRatio }
	addressable := (mem.HeapEnd - mem.HeapStart - p.MaxBytes - 32*mem.HugePageBytes) / (SurvivorRatio + 3) * SurvivorRatio
	if p.FixedEden {
		p.MaxEdenBytes = edenSize(min(edenOf(min(w.YoungBytes, p.MaxBytes)), addressable))
		p.minEdenBytes = p.MaxEdenBytes
	} else {
		forInitial := w.InitialBytes / 16
		if w.Strategy != Throughput {
			forInitial = min(forInitial, p.Goal.perMillisecond(edenBytesPerMillisecond))
		}
		p.MaxEdenBytes = edenSize(min(p.MaxBytes/3, edenCapBytes, addressable))
		p.minEdenBytes = min(edenSize(max(initialEdenBytes, forInitial)), p.MaxEdenBytes)
	}
	p.EdenBytes, p.edenCap = p.minEdenBytes, p.MaxEdenBytes
	p.setOldLimit(0)
	p.setCycleTrigger(0, 0)
	return p
}

// TimeShare is the fraction that one time is of another.
func TimeShare(part, whole time.Duration) float64 { return float64(part) / float64(max(whole, 1)) }
