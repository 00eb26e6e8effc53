package gc

import "time"

// This is the policy's part for the old space: how far it may grow, and when a cycle must start to stay within that.

// likelyLiveBytes estimates what a full collection would find.
func (p *policy) likelyLiveBytes(occupied int) int {
	return p.liveBytes + int(p.lastingShare*float64(max(occupied-p.leftBytes, 0)))
}

func (p *policy) noteLive(liveBytes, occupiedBefore int) {
	if growth := occupiedBefore - p.leftBytes; growth > 0 {
		p.lastingShare = min(max(float64(liveBytes-p.liveBytes)/float64(growth), 0), 1)
	}
	p.liveBytes = liveBytes
}

// scaleHeadroom keeps it between one and maxHeadroomFactor times the live data.
func (p *policy) scaleHeadroom(factor float64) {
	base := max(p.liveBytes, minHeadroomBytes)
	p.headroom = min(max(int(float64(p.headroom)*factor), base), maxHeadroomFactor*base)
}

func (p *policy) afterFull(start, took time.Duration, liveBytes, occupiedBefore, wantedBytes int) {
	share := timeShare(took, start+took-p.lastFullEnd)
	p.lastPauseEnd, p.lastFullEnd = start+took, start+took
	p.lastSurvivors = ageTable{}
	p.noteLive(liveBytes, occupiedBefore)
	p.scaleHeadroom(share / fullShare)
	p.setOldLimit(wantedBytes)
	p.setCycleTrigger(liveBytes, 0)
}

// afterMarking cannot know how much of what was marked unseen is alive. It takes that to have replaced what has died.
func (p *policy) afterMarking(markedBytes, unseenBytes, occupiedBefore int) {
	p.noteLive(min(max(markedBytes-unseenBytes, p.liveBytes), markedBytes), occupiedBefore)
	p.scaleHeadroom(1)
	p.setOldLimit(0)
}

// afterCycle is told what entered the old space while the cycle ran, and what it holds now.
func (p *policy) afterCycle(end, took time.Duration, enteredBytes, occupied int) {
	p.scaleHeadroom(timeShare(took, end-p.lastFullEnd) / cycleShare)
	p.lastFullEnd = end
	p.cycleTimePerByte = float64(took) / float64(max(p.liveBytes, p.largeBytes, 1))
	p.setOldLimit(0)
	p.setCycleTrigger(occupied, enteredBytes)
}

// setOldLimit keeps part of the free memory for eden, so that a nearly full heap still has young collections.
func (p *policy) setOldLimit(wantedBytes int) {
	needed := p.liveBytes
	if wantedBytes <= p.maxBytes-needed {
		needed += wantedBytes
	}
	forEden := min(p.eden(), (p.maxBytes-needed)/4)
	p.oldLimit = min(max(needed+p.headroom, p.initialBytes-p.eden()), p.maxBytes-forEden)
}

// setCycleTrigger leaves a quarter of the room for error, beyond what the next cycle is expected to need.
func (p *policy) setCycleTrigger(leftBytes, neededBytes int) {
	room := max(min(p.oldLimit, p.maxBytes-p.reserveBytes())-leftBytes, 0)
	p.leftBytes, p.cycleTrigger = leftBytes, leftBytes+max(room/4*3-neededBytes, room/16)
}

// reserveBytes is the room below which a full collection is near.
func (p *policy) reserveBytes() int { return p.eden() + 2*p.maxBytes/slackFraction }

// cycleTimeLeft never comes to zero, since a cycle may be slower than the last.
func (p *policy) cycleTimeLeft(elapsed time.Duration, occupied int) time.Duration {
	expected := time.Duration(p.cycleTimePerByte * float64(p.likelyLiveBytes(occupied)))
	return max(expected-elapsed, expected/4, elapsed/2)
}

// keptOldBytes of the old space stay resident, used or not.
func (p *policy) keptOldBytes() int {
	if p.idle {
		return p.initialBytes
	}
	return p.oldLimit + p.eden()
}
