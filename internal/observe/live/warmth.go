package live

import "dewar/internal/observe/sampler"

// Shares returns the part of the processor time between two readings that each tier had, and that time in seconds.
func Shares(earlier, later *Figures) (shares [sampler.TierCount]float64, seconds float64) {
	for tier := range sampler.TierCount {
		shares[tier] = later.CPUSeconds[tier.String()] - earlier.CPUSeconds[tier.String()]
		seconds += shares[tier]
	}
	for tier := range shares {
		if seconds > 0 {
			shares[tier] /= seconds
		}
	}
	return shares, seconds
}

// Warmth is a verdict on a VM.
type Warmth uint8

// The verdicts.
const (
	Warming Warmth = iota
	Idle           // it has run too little Java code to tell
	Warm
)

// Judge decides from a series of readings whether a VM has settled.
type Judge struct {
	// Over a span of at least Seconds, at least Share of the time in Java code must be in code that is a method's last.
	Seconds, Share float64

	readings []*Figures
}

// enoughSeconds of Java code give some twenty samples. Under light traffic, the span grows until it has that much.
const enoughSeconds = 0.08

// Add takes the next reading. It returns the verdict, and the share that it rests on.
func (j *Judge) Add(now *Figures) (verdict Warmth, share float64) {
	j.readings = append(j.readings, now)
	verdict = Warming
	for i := len(j.readings) - 1; i >= 0; i-- {
		shares, seconds := Shares(j.readings[i], now)
		settled := shares[sampler.Plain] + shares[sampler.Optimised]
		inJava := settled + shares[sampler.Interpreted] + shares[sampler.Profiling]
		if inJava > 0 {
			share = settled / inJava
		}
		switch {
		case now.UptimeSeconds-j.readings[i].UptimeSeconds < j.Seconds:
		case inJava*seconds >= enoughSeconds:
			if j.readings = j.readings[i:]; share >= j.Share && now.Queued.C2 == 0 {
				return Warm, share
			}
			return Warming, share
		case now.Queued.C2 == 0:
			verdict = Idle
		}
	}
	return verdict, share
}
