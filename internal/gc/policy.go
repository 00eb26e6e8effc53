package gc

import (
	"time"

	"dewar/internal/mem"
)

// The policy trades memory for time. Fresh pages are slow to touch and a small eden stays in the cache, so
// each space starts small and grows only when collecting it is measured to cost too much.
const (
	minEdenBytes     = 64 * kib
	initialEdenBytes = 8 * mib
	edenCapBytes     = 2 * gib
	// survivorRatio is the size of eden over that of a survivor space.
	survivorRatio = 4
	// edenBytesPerPercent prices eden: it doubles while young pauses take a larger share of the time than one
	// percent for each this many bytes of it. So 64 MiB tolerates 2%, and 512 MiB 16%.
	edenBytesPerPercent = 32 * mib
	minYoungShare       = 0.01
	// Doubling eden also waits until pauses that a larger one would have saved have cost growthPrice for each MiB,
	// which is a few times the cost of first touching it. So a short run never pays for memory that it cannot win back.
	growthPrice = 2 * time.Millisecond
	// leastAvoidable is the share of any pause that goes on roots and on objects that die in the old space.
	leastAvoidable = 0.3
	// Eden halves after calmCollections in a row that each cost under a calmFactor-th of what is tolerated.
	calmCollections = 16
	calmFactor      = 16

	// maxTenure is the most young collections that an object stays young for.
	maxTenure = 6
	// An age whose objects survive again at this rate is not worth copying once more.
	tenureRate = 0.8

	// The old space may grow by its headroom before the next full collection. The headroom follows the share
	// of time spent in full collections, between one and maxHeadroomFactor times the live data.
	minHeadroomBytes  = 48 * mib
	maxHeadroomFactor = 3
	fullShare         = 0.03
	// A cycle runs beside the program, so it may take a larger share of the time.
	cycleShare = 0.3
	// firstCycleTimePerByte is the guess until a cycle has been timed, in nanoseconds.
	firstCycleTimePerByte = 1
)

// ageTable holds, for each age, the bytes of that age that a young collection found alive.
type ageTable [8]int

func (t *ageTable) total() (bytes int) {
	for _, ofAge := range t {
		bytes += ofAge
	}
	return bytes
}

type policy struct {
	maxBytes, initialBytes, largeBytes    int
	edenBytes, minEdenBytes, maxEdenBytes int
	edenCap                               int // for the pause goal
	fixedEden                             bool
	goal                                  pauseGoal
	idle                                  bool // the program has needed no collection since it was found so

	tenure          int  // objects of this age are promoted
	promoteEarly    bool // nearly all survivors live long, so only a sample is kept young
	lastSurvivors   ageTable
	promotedShare   float64 // of eden, smoothed
	recentPromotion int

	youngShare                float64       // smoothed
	avoidable                 time.Duration // of the pauses since eden last grew
	calm                      int
	lastPauseEnd, lastFullEnd time.Duration

	oldLimit, headroom int
	// What the last full collection or cycle found alive, what it left, and how much of the growth before it had lasted.
	liveBytes, leftBytes int
	lastingShare         float64
	cycleTrigger         int
	cycleTimePerByte     float64
}

// newPolicy takes a completed Config.
func newPolicy(c Config) policy {
	p := policy{
		maxBytes: c.MaxBytes, initialBytes: c.InitialBytes, tenure: maxTenure, goal: pauseGoal{pause: c.PauseGoal},
		fixedEden: c.YoungBytes > 0, headroom: minHeadroomBytes, lastingShare: 1, cycleTimePerByte: firstCycleTimePerByte,
	}
	p.largeBytes = c.largeBytes(p.goal)
	edenOf := func(youngBytes int) int { return youngBytes / (survivorRatio + 2) * survivorRatio }
	addressable := (mem.HeapEnd - mem.HeapStart - p.maxBytes - 32*hugePageBytes) / (survivorRatio + 3) * survivorRatio
	if p.fixedEden {
		p.maxEdenBytes = edenSize(min(edenOf(min(c.YoungBytes, p.maxBytes)), addressable))
		p.minEdenBytes = p.maxEdenBytes
	} else {
		forInitial := c.InitialBytes / 16
		if c.Strategy != Throughput {
			forInitial = min(forInitial, p.goal.perMillisecond(edenBytesPerMillisecond))
		}
		p.maxEdenBytes = edenSize(min(p.maxBytes/3, edenCapBytes, addressable))
		p.minEdenBytes = min(edenSize(max(initialEdenBytes, forInitial)), p.maxEdenBytes)
	}
	p.edenBytes, p.edenCap = p.minEdenBytes, p.maxEdenBytes
	p.setOldLimit(0)
	p.setCycleTrigger(0, 0)
	return p
}

// eden is the size that both throughput and the pause goal allow.
func (p *policy) eden() int { return min(p.edenBytes, p.edenCap) }

func (p *policy) capEden(holdsGoal, stepIsShortOfTime bool, oldBytes int) {
	if p.edenCap = p.maxEdenBytes; holdsGoal && !p.fixedEden {
		p.edenCap = p.goal.edenCap(oldBytes, stepIsShortOfTime)
	}
	if p.idle {
		p.edenBytes = p.minEdenBytes
	} else if holdsGoal && p.edenBytes > 2*p.goal.edenBound(oldBytes) {
		p.edenBytes = max(edenSize(p.edenBytes/2), p.minEdenBytes)
	}
}

func edenSize(bytes int) int { return max(bytes&^(minEdenBytes-1), minEdenBytes) }

// survivorBytes is the room for survivors in the next young collection. The overflow is promoted.
func (p *policy) survivorBytes() int {
	if p.promoteEarly {
		return p.eden() / survivorRatio / 8
	}
	return p.eden() / survivorRatio
}

// survival is what a young collection found alive, and the part of that which it kept young.
type survival struct{ alive, kept ageTable }

func (s *survival) addSurvival(other survival) {
	for age := range s.alive {
		s.alive[age] += other.alive[age]
		s.kept[age] += other.kept[age]
	}
}

// afterYoung is told which part of the pause was fixed: spent before anything was copied.
func (p *policy) afterYoung(start, took, fixed time.Duration, edenUsed int, s survival) {
	// What lives long is copied once whatever eden's size.
	avoidable := took
	if before := p.lastSurvivors[0]; before > 0 {
		avoidable = time.Duration(float64(took) * max(1-float64(s.alive[1])/float64(before), leastAvoidable))
	}
	share := timeShare(avoidable, start+took-p.lastPauseEnd)
	p.lastPauseEnd, p.avoidable = start+took, p.avoidable+avoidable
	p.chooseTenure(s)
	p.recentPromotion = s.alive.total() - s.kept.total()
	if edenUsed < p.eden()/2 { // a collection that came early says nothing about eden's size
		return
	}
	sample := float64(p.recentPromotion) / float64(edenUsed)
	p.promotedShare = max(sample, (3*p.promotedShare+sample)/4)
	p.goal.afterYoung(took, fixed, edenUsed)
	if p.edenBytes <= p.edenCap {
		p.resizeEden(share)
	}
}

func (p *policy) chooseTenure(s survival) {
	p.tenure = maxTenure
	for age := 1; age < maxTenure; age++ {
		if before := p.lastSurvivors[age-1]; before > 0 && float64(s.alive[age]) >= tenureRate*float64(before) {
			p.tenure = age
			break
		}
	}
	p.promoteEarly = p.tenure == 1 && s.alive[0] > p.eden()/8
	p.lastSurvivors = s.kept
}

func (p *policy) resizeEden(share float64) {
	p.youngShare = (p.youngShare + share) / 2
	tolerated := max(float64(p.edenBytes)/edenBytesPerPercent/100, minYoungShare)
	p.calm++
	if share > tolerated/calmFactor {
		p.calm = 0
	}
	switch {
	case min(share, p.youngShare) > tolerated && p.avoidable >= growthPrice*time.Duration(p.edenBytes/mib):
		p.edenBytes, p.avoidable = min(2*p.edenBytes, p.maxEdenBytes), 0
		p.youngShare /= 2
	case p.calm >= calmCollections:
		p.edenBytes = max(edenSize(p.edenBytes/2), p.minEdenBytes)
		p.calm = 0
	}
}

func timeShare(part, whole time.Duration) float64 { return float64(part) / float64(max(whole, 1)) }
