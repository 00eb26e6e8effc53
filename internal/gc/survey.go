package gc

import (
	"math/bits"

	"dewar/internal/mem"
)

// A sweep frees whole cards. What has died in the others is waste, which only evacuation gets back.
const (
	wasteGrades = 32
	// A region is never evacuated for less waste than this grade, and whenever any is for the second.
	leastGrade, cheapGrade = wasteGrades / 8, wasteGrades * 5 / 8
)

// survey grades the regions by the share of waste in the cards that are in use.
type survey struct {
	// wantedRunBytes is the room that large objects lack. If there is any, holes between live objects are waste too.
	wantedRunBytes                    int
	liveBytes, wasteBytes, emptyBytes int
	grades                            [wasteGrades][]gradedRegion
}

type gradedRegion struct{ index, wasteBytes uint32 }

func (h *Heap) surveySome() {
	c, s, e := &h.cycle, &h.survey, &h.evacuation
	for end := min(c.cursor+sliceBytes, c.marked.end); c.cursor < end; c.cursor += e.regionBytes() {
		region := span{c.cursor, min(c.cursor+e.regionBytes(), c.marked.end)}
		live, inUse := 0, 0
		for _, word := range h.live.words(region) {
			live += bits.OnesCount64(word) * (cardBytes / 64)
			if word != 0 {
				inUse += cardBytes
			}
		}
		if live == 0 {
			s.emptyBytes += region.bytes()
		} else if s.wantedRunBytes > 0 {
			inUse = region.bytes()
		}
		s.liveBytes, s.wasteBytes = s.liveBytes+live, s.wasteBytes+inUse-live
		if inUse > 0 && mem.Addr(region.bytes()) == e.regionBytes() {
			grade := &s.grades[(inUse-live)*wasteGrades/inUse]
			*grade = append(*grade, gradedRegion{uint32(region.start >> e.regionShift), uint32(inUse - live)})
		}
	}
	if c.cursor < c.marked.end {
		return
	}
	h.mu.Lock()
	h.policy.AfterMarking(s.liveBytes, c.adoptedBytes, c.before[Old].Used)
	headroom := h.policy.OldLimit - h.policy.LiveBytes
	h.sweeper = sweeper{surplusBytes: h.old.used() - h.policy.KeptOldBytes()}
	h.enter(sweeping)
	h.mu.Unlock()
	switch {
	case h.config.Stress:
		e.choose(s.regionsFor(s.wasteBytes, 0))
	case s.wantedRunBytes/4*3 > s.emptyBytes:
		e.choose(s.regionsFor(2*(s.wantedRunBytes-s.emptyBytes), 2*leastGrade))
	case s.wantedRunBytes == 0 && s.wasteBytes > headroom/2: // less is not worth a search of the heap for what refers to the regions
		e.choose(s.regionsFor(s.wasteBytes-headroom/3, leastGrade))
	}
	*s = survey{}
}

// regionsFor returns the regions that give so many bytes back for the least copying, the best first.
func (s *survey) regionsFor(wantedBytes, leastGrade int) (regions []uint32) {
	for grade := wasteGrades - 1; grade >= leastGrade; grade-- {
		for _, region := range s.grades[grade] {
			if wantedBytes <= 0 && grade < cheapGrade {
				return regions
			}
			regions, wantedBytes = append(regions, region.index), wantedBytes-int(region.wasteBytes)
		}
	}
	return regions
}
