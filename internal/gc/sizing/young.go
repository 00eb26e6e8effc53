package sizing

import "time"

const (
	minEdenBytes     = 64 * kib
	initialEdenBytes = 8 * mib
	edenCapBytes     = 2 * gib
	// SurvivorRatio is the size of eden over that of a survivor space.
	SurvivorRatio = 4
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

	// MaxTenure is the most young collections that an object stays young for.
	MaxTenure = 6
	// An age whose objects survive again at this rate is not worth copying once more.
	tenureRate = 0.8
)

// AgeTable holds, for each age, the bytes of that age that a young collection found alive.
type AgeTable [8]int

// Total is the bytes of all ages.
func (t *AgeTable) Total() (bytes int) {
	for _, ofAge := range t {
		bytes += ofAge
	}
	return bytes
}

// Eden is the size that both throughput and the pause goal allow.
func (p *Policy) Eden() int { return min(p.EdenBytes, p.edenCap) }

// CapEden follows each pause. holdsGoal says that the heap is collected incrementally.
func (p *Policy) CapEden(holdsGoal, stepIsShortOfTime bool, oldBytes int) {
	if p.edenCap = p.MaxEdenBytes; holdsGoal && !p.FixedEden {
		p.edenCap = p.Goal.edenCap(oldBytes, stepIsShortOfTime)
	}
	if p.Idle {
		p.EdenBytes = p.minEdenBytes
	} else if holdsGoal && p.EdenBytes > 2*p.Goal.edenBound(oldBytes) {
		p.EdenBytes = max(edenSize(p.EdenBytes/2), p.minEdenBytes)
	}
}

func edenSize(bytes int) int { return max(bytes&^(minEdenBytes-1), minEdenBytes) }

// SurvivorBytes is the room for survivors in the next young collection. The overflow is promoted.
func (p *Policy) SurvivorBytes() int {
	if p.promoteEarly {
		return p.Eden() / SurvivorRatio / 8
	}
	return p.Eden() / SurvivorRatio
}

// Survival is what a young collection found alive, and the part of that which it kept young.
type Survival struct{ Alive, Kept AgeTable }

// AddSurvival takes in what another worker has found.
func (s *Survival) AddSurvival(other Survival) {
	for age := range s.Alive {
		s.Alive[age] += other.Alive[age]
		s.Kept[age] += other.Kept[age]
	}
}

// AfterYoung is told which part of the pause was fixed: spent before anything was copied.
func (p *Policy) AfterYoung(start, took, fixed time.Duration, edenUsed int, s Survival) {
	// What lives long is copied once whatever eden's size.
	avoidable := took
	if before := p.lastSurvivors[0]; before > 0 {
		avoidable = time.Duration(float64(took) * max(1-float64(s.Alive[1])/float64(before), leastAvoidable))
	}
	share := TimeShare(avoidable, start+took-p.LastPauseEnd)
	p.LastPauseEnd, p.avoidable = start+took, p.avoidable+avoidable
	p.chooseTenure(s)
	p.RecentPromotion = s.Alive.Total() - s.Kept.Total()
	if edenUsed < p.Eden()/2 { // a collection that came early says nothing about eden's size
		return
	}
	sample := float64(p.RecentPromotion) / float64(edenUsed)
	p.PromotedShare = max(sample, (3*p.PromotedShare+sample)/4)
	p.Goal.afterYoung(took, fixed, edenUsed)
	if p.EdenBytes <= p.edenCap {
		p.resizeEden(share)
	}
}

func (p *Policy) chooseTenure(s Survival) {
	p.Tenure = MaxTenure
	for age := 1; age < MaxTenure; age++ {
		if before := p.lastSurvivors[age-1]; before > 0 && float64(s.Alive[age]) >= tenureRate*float64(before) {
			p.Tenure = age
			break
		}
	}
	p.promoteEarly = p.Tenure == 1 && s.Alive[0] > p.Eden()/8
	p.lastSurvivors = s.Kept
}

func (p *Policy) resizeEden(share float64) {
	p.youngShare = (p.youngShare + share) / 2
	tolerated := max(float64(p.EdenBytes)/edenBytesPerPercent/100, minYoungShare)
	p.calm++
	if share > tolerated/calmFactor {
		p.calm = 0
	}
	switch {
	case min(share, p.youngShare) > tolerated && p.avoidable >= growthPrice*time.Duration(p.EdenBytes/mib):
		p.EdenBytes, p.avoidable = min(2*p.EdenBytes, p.MaxEdenBytes), 0
		p.youngShare /= 2
	case p.calm >= calmCollections:
		p.EdenBytes = max(edenSize(p.EdenBytes/2), p.minEdenBytes)
		p.calm = 0
	}
}
