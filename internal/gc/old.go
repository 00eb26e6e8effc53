package gc

import "dewar/internal/mem"

// oldSpace holds objects, gaps and holes below its top. A full collection leaves only objects; an incremental cycle
// makes a hole of each run of cards that holds nothing alive, and a gap of the rest of what died.
type oldSpace struct {
	space
	starts                   objectStarts
	holes                    holeList
	holeBytes                int
	enteredBytes             int // ever, by promotion and allocation
	largeBytes, largestBytes int // all, and the most at once, that was allocated here since the last full collection or sweep

	// A sweep goes down, and finds anew the holes that it passes. Until then they are in earlier.
	unsweptEnd mem.Addr
	earlier    holeList

	// fresh has the objects that were allocated here since the last pause, whose stores may lack card marks.
	fresh []span
}

// occupied is the bytes that are not free for allocation.
func (o *oldSpace) occupied() int { return o.used() - o.holeBytes }

// claimObject is for a running thread, which keeps away from what a sweep has yet to pass.
func (o *oldSpace) claimObject(bytes int) block {
	var b block
	if o.holes.has(bytes) {
		taken := o.cut(&o.holes, o.holes.take(bytes), bytes)
		b = block{taken.start, bytes}
		o.writeGap(span{taken.start + mem.Addr(bytes), taken.end})
	} else {
		b = o.claim(bytes)
	}
	o.starts.record(b.start, b.start+mem.Addr(bytes))
	o.fresh = append(o.fresh, span{b.start, b.start + mem.Addr(bytes)})
	o.enteredBytes += bytes
	o.largeBytes, o.largestBytes = o.largeBytes+bytes, max(o.largestBytes, bytes)
	return b
}

// take gives a collection room for at least one size, and for up to about another.
func (o *oldSpace) take(leastBytes, mostBytes int) span {
	if o.holes.has(leastBytes) {
		return o.cut(&o.holes, o.holes.take(leastBytes), mostBytes)
	}
	for o.earlier.has(leastBytes) {
		hole := o.earlier.take(leastBytes)
		if hole.end = min(hole.end, o.unsweptEnd); hole.bytes() >= leastBytes {
			return o.cut(&o.earlier, hole, mostBytes)
		}
	}
	start := o.claim(mostBytes).start
	return span{start, o.top}
}

func (o *oldSpace) cut(list *holeList, hole span, bytes int) span {
	end := min(hole.end, cardEnd(hole.start+mem.Addr(bytes)))
	list.add(span{end, hole.end})
	o.holeBytes -= int(end - hole.start)
	return span{hole.start, end}
}

// giveBack frees what is left of a span from take.
func (o *oldSpace) giveBack(s span) {
	if s.end == o.top && s.start >= o.unsweptEnd {
		o.top = s.start
		return
	}
	hole := span{cardEnd(s.start), cardStart(s.end)}
	if hole.end < hole.start {
		o.writeGap(s)
		return
	}
	o.writeGap(span{s.start, hole.start})
	o.writeGap(span{hole.end, s.end})
	clear(o.starts.entries(hole))
	o.addHole(hole)
}

// addHole frees cards whose entries in starts are null.
func (o *oldSpace) addHole(hole span) {
	switch {
	case hole.start < o.unsweptEnd:
		o.earlier.add(hole)
	case hole.end == o.top:
		o.top = hole.start
		return
	default:
		o.holes.add(hole)
	}
	o.holeBytes += hole.bytes()
}

func (o *oldSpace) writeGap(s span) {
	writeGap(s)
	o.starts.record(s.start, s.end)
}

// beginSweep ends the space at a card, so that what is allocated from now on is no business of the sweep.
func (o *oldSpace) beginSweep() {
	rest := span{o.top, cardEnd(o.top)}
	o.claim(rest.bytes())
	o.writeGap(rest)
	o.holes, o.earlier, o.unsweptEnd = o.earlier, o.holes, o.top
}

func (o *oldSpace) endSweep() {
	o.earlier.clear()
	o.unsweptEnd, o.largeBytes, o.largestBytes = 0, 0, 0
}

func (o *oldSpace) forgetHoles() {
	o.endSweep()
	o.holes.clear()
	o.holeBytes = 0
}
