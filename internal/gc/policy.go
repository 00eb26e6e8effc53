package gc

import (
	"cmp"
	"fmt"
	"time"

	"dewar/internal/mem"
)

// The policy trades memory for time. Fresh pages are slow to touch and a small eden stays in the cache, so
// each space starts small and grows only when collecting it is measured to cost too much.
const (
	minHeapBytes = 2 * mib
	// maxHeapBytes leaves addresses for the young spaces.
	maxHeapBytes = mem.HeapEnd - mem.HeapStart - 1*gib
	// defaultMaxRAMPercent of the memory is the default maximum.
	defaultMaxRAMPercent = 25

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
	growthPrice = time.Millisecond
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
)

// ageTable holds, for each age, the bytes of that age that a young collection found alive.
type ageTable [8]int

type policy struct {
	maxBytes, initialBytes                int
	edenBytes, minEdenBytes, maxEdenBytes int
	oldLimit, headroom                    int

	tenure        int  // objects of this age are promoted
	promoteEarly  bool // nearly all survivors live long, so only a sample is kept young
	lastSurvivors ageTable

	youngShare                float64       // smoothed
	avoidable                 time.Duration // of the pauses since eden last grew
	calm                      int
	lastPauseEnd, lastFullEnd time.Duration
}

func newPolicy(c Config) (policy, error) {
	p := policy{maxBytes: c.MaxBytes, initialBytes: c.InitialBytes, tenure: maxTenure}
	if p.maxBytes == 0 {
		share := cmp.Or(c.MaxRAMPercent, defaultMaxRAMPercent) / 100
		p.maxBytes = max(min(int(float64(MemoryLimit())*share), maxHeapBytes), c.InitialBytes, minHeapBytes)
	}
	switch {
	case p.maxBytes > maxHeapBytes || p.maxBytes < 0:
		return p, fmt.Errorf("a heap of %d MiB is too large: the limit is %d MiB", uint(p.maxBytes)/mib, maxHeapBytes/mib)
	case p.maxBytes < minHeapBytes:
		return p, fmt.Errorf("too small maximum heap: the least is %d MiB", minHeapBytes/mib)
	case uint(c.InitialBytes) > uint(p.maxBytes):
		return p, fmt.Errorf("initial heap size set to a larger value than the maximum heap size of %d MiB", p.maxBytes/mib)
	}
	p.maxBytes = mem.AlignUp(p.maxBytes, mem.PageBytes)

	edenOf := func(youngBytes int) int { return youngBytes / (survivorRatio + 2) * survivorRatio }
	addressable := edenOf(mem.HeapEnd - mem.HeapStart - p.maxBytes - 8*hugePageBytes)
	if c.YoungBytes > 0 {
		p.maxEdenBytes = edenSize(min(edenOf(min(c.YoungBytes, p.maxBytes)), addressable))
		p.minEdenBytes = p.maxEdenBytes
	} else {
		p.maxEdenBytes = edenSize(min(p.maxBytes/3, edenCapBytes, addressable))
		p.minEdenBytes = min(edenSize(max(initialEdenBytes, c.InitialBytes/16)), p.maxEdenBytes)
	}
	p.edenBytes = p.minEdenBytes
	p.headroom = minHeadroomBytes
	p.setOldLimit(0, 0)
	return p, nil
}

func edenSize(bytes int) int { return max(bytes&^(minEdenBytes-1), minEdenBytes) }

// survivorBytes is the room for survivors in the next young collection. The overflow is promoted.
func (p *policy) survivorBytes() int {
	if p.promoteEarly {
		return p.edenBytes / survivorRatio / 8
	}
	return p.edenBytes / survivorRatio
}

// survival is what a young collection found alive, and the part of that which it kept young.
type survival struct{ alive, kept ageTable }

func (p *policy) afterYoung(start, took time.Duration, edenUsed int, s survival) {
	// What lives long is copied once whatever eden's size.
	avoidable := took
	if before := p.lastSurvivors[0]; before > 0 {
		avoidable = time.Duration(float64(took) * max(1-float64(s.alive[1])/float64(before), leastAvoidable))
	}
	share := timeShare(avoidable, start+took-p.lastPauseEnd)
	p.lastPauseEnd, p.avoidable = start+took, p.avoidable+avoidable
	p.chooseTenure(s)
	if edenUsed >= p.edenBytes/2 { // a collection that came early says nothing about eden's size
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
	p.promoteEarly = p.tenure == 1 && s.alive[0] > p.edenBytes/8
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

func (p *policy) afterFull(start, took time.Duration, liveBytes, wantedBytes int) {
	share := timeShare(took, start+took-p.lastFullEnd)
	p.lastPauseEnd, p.lastFullEnd = start+took, start+took
	p.lastSurvivors = ageTable{}
	base := max(liveBytes, minHeadroomBytes)
	p.headroom = min(max(int(float64(p.headroom)*share/fullShare), base), maxHeadroomFactor*base)
	p.setOldLimit(liveBytes, wantedBytes)
}

// setOldLimit keeps part of the free memory for eden, so that a nearly full heap still has young collections.
func (p *policy) setOldLimit(liveBytes, wantedBytes int) {
	needed := liveBytes
	if wantedBytes <= p.maxBytes-liveBytes {
		needed += wantedBytes
	}
	forEden := min(p.edenBytes, (p.maxBytes-needed)/4)
	p.oldLimit = min(max(needed+p.headroom, p.initialBytes-p.edenBytes), p.maxBytes-forEden)
}

func timeShare(part, whole time.Duration) float64 { return float64(part) / float64(max(whole, 1)) }
