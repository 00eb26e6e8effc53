package gc

import (
	"math/bits"

	"dewar/internal/mem"
)

const (
	holeClasses = 27
	// holeListBytes is room for as many holes of each class as the heap could have.
	holeListBytes = 2 * cardCount * entryBytes
)

// holeList keeps free runs of whole cards. Class k has those of 2^k cards or more, and the last one added is the first taken.
type holeList struct {
	classes  [holeClasses]stack
	bytes    [holeClasses]int
	nonEmpty uint32
}

func (l *holeList) placeAt(at mem.Addr) {
	for k := range l.classes {
		l.classes[k] = stackAt(at)
		at += cardCount >> k * entryBytes
	}
}

func holeOf(entry uint64) span {
	return span{mem.Addr(entry>>32) * cardBytes, mem.Addr(uint32(entry)) * cardBytes}
}

func (l *holeList) add(hole span) {
	if hole.isEmpty() {
		return
	}
	k := bits.Len(uint(hole.bytes()/cardBytes)) - 1
	l.classes[k].push(uint64(hole.start/cardBytes)<<32 | uint64(hole.end/cardBytes))
	l.bytes[k] += hole.bytes()
	l.nonEmpty |= 1 << k
}

// classFor returns the smallest class whose next hole has room, or holeClasses. So large holes are saved for large objects.
func (l *holeList) classFor(bytes int) int {
	k := bits.Len(uint(mem.AlignUp(max(bytes, 1), cardBytes)/cardBytes)) - 1
	if l.nonEmpty>>k&1 != 0 {
		if entries := l.classes[k].entries(); holeOf(entries[len(entries)-1]).bytes() >= bytes {
			return k
		}
	}
	return min(k+1+bits.TrailingZeros32(l.nonEmpty>>(k+1)), holeClasses)
}

func (l *holeList) has(bytes int) bool { return l.classFor(bytes) < holeClasses }

// bytesFor is about the room that the list has for objects of a size.
func (l *holeList) bytesFor(size int) (bytes int) {
	for _, ofClass := range l.bytes[l.classFor(size):] {
		bytes += ofClass
	}
	return bytes
}

// take removes a hole of so many bytes or more, which the list must have.
func (l *holeList) take(bytes int) span {
	k := l.classFor(bytes)
	hole := holeOf(l.classes[k].pop())
	if l.bytes[k] -= hole.bytes(); l.bytes[k] == 0 {
		l.nonEmpty &^= 1 << k
	}
	return hole
}

func (l *holeList) clear() {
	for k := range l.classes {
		l.classes[k].clear()
	}
	l.nonEmpty, l.bytes = 0, [holeClasses]int{}
}
