package sizing

import "time"

// This is the policy's part for the old space: how far it may grow, and when a cycle must start to stay within that.
const (
	// The old space may grow by its headroom before the next full collection. The headroom follows the share
	// of time spent in full collections, between one and maxHeadroomFactor times the live data.
	minHeadroomBytes  = 48 * mib
	maxHeadroomFactor = 3
	fullShare         = 0.03
	// A cycle runs beside the program, so it may take a larger share of the time.
	cycleShare = 0.3
	// firstCycleTimePerByte is the guess until a cycle has been timed, in nanoseconds.
	firstCycleTimePerByte = 1

	// SlackFraction: a heap with less than one part in this many free is full. Going on would do little but
	// collect, and the rest leaves room to handle the error.
	SlackFraction = 256
)

// LikelyLiveBytes estimates what a full collection would find.
func (p *Policy) LikelyLiveBytes(occupied int) int {
	return p.LiveBytes + int(p.lastingShare*float64(max(occupied-p.leftBytes, 0)))
}

func (p *Policy) noteLive(liveBytes, occupiedBefore int) {
	if growth := occupiedBefore - p.leftBytes; growth > 0 {
		p.lastingShare = min(max(float64(liveBytes-p.LiveBytes)/float64(growth), 0), 1)
	}
	p.LiveBytes = liveBytes
}

// scaleHeadroom keeps it between one and maxHeadroomFactor times the live data.
func (p *Policy) scaleHeadroom(factor float64) {
	base := max(p.LiveBytes, minHeadroomBytes)
	p.headroom = min(max(int(float64(p.headroom)*factor), base), maxHeadroomFactor*base)
}

// AfterFull is told what a full collection has found alive, and what is about to be allocated.
func (p *Policy) AfterFull(start, took time.Duration, liveBytes, occupiedBefore, wantedBytes int) {
	share := TimeShare(took, start+took-p.lastFullEnd)
	p.LastPauseEnd, p.lastFullEnd = start+took, start+took
	p.lastSurvivors = AgeTable{}
	p.noteLive(liveBytes, occupiedBefore)
	p.scaleHeadroom(share / fullShare)
	p.setOldLimit(wantedBytes)
	p.setCycleTrigger(liveBytes, 0)
}

// AfterMarking cannot know how much of what was marked unseen is alive. It takes that to have replaced what has died.
func (p *Policy) AfterMarking(markedBytes, unseenBytes, occupiedBefore int) {
	p.noteLive(min(max(markedBytes-unseenBytes, p.LiveBytes), markedBytes), occupiedBefore)
	p.scaleHeadroom(1)
	p.setOldLimit(0)
}

// AfterCycle is told what entered the old space while the cycle ran, and what it holds now.
func (p *Policy) AfterCycle(end, took time.Duration, enteredBytes, occupied int) {
	p.scaleHeadroom(TimeShare(took, end-p.lastFullEnd) / cycleShare)
	p.lastFullEnd = end
	p.cycleTimePerByte = float64(took) / float64(max(p.LiveBytes, p.LargeBytes, 1))
	p.setOldLimit(0)
	p.setCycleTrigger(occupied, enteredBytes)
}

// setOldLimit keeps part of the free memory for eden, so that a nearly full heap still has young collections.
func (p *Policy) setOldLimit(wantedBytes int) {
	needed := p.LiveBytes
	if wantedBytes <= p.MaxBytes-needed {
		needed += wantedBytes
	}
	forEden := min(p.Eden(), (p.MaxBytes-needed)/4)
	p.OldLimit = min(max(needed+p.headroom, p.initialBytes-p.Eden()), p.MaxBytes-forEden)
}

// setCycleTrigger leaves a quarter of the room for error, beyond what the next cycle is expected to need.
func (p *Policy) setCycleTrigger(leftBytes, neededBytes int) {
	room := max(min(p.OldLimit, p.MaxBytes-p.ReserveBytes())-leftBytes, 0)
	p.leftBytes, p.CycleTrigger = leftBytes, leftBytes+max(room/4*3-neededBytes, room/16)
}

// ReserveBytes is the room below which a full collection is near.
func (p *Policy) ReserveBytes() int { return p.Eden() + 2*p.MaxBytes/SlackFraction }

// CycleTimeLeft never comes to zero, since a cycle may be slower than the last.
func (p *Policy) CycleTimeLeft(elapsed time.Duration, occupied int) time.Duration {
	expected := time.Duration(p.cycleTimePerByte * float64(p.LikelyLiveBytes(occupied)))
	return max(expected-elapsed, expected/4, elapsed/2)
}

// KeptOldBytes of the old space stay resident, used or not.
func (p *Policy) KeptOldBytes() int {
	if p.Idle {
		return p.initialBytes
	}
	return p.OldLimit + p.Eden()
}
