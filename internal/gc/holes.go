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

// holeList keeps free runs of whole cards. Class k has those of 2^k cards or more.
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
	k := classOf(hole.bytes())
	l.classes[k].push(uint64(hole.start/cardBytes)<<32 | uint64(hole.end/cardBytes))
	l.bytes[k] += hole.bytes()
	l.nonEmpty |= 1 << k
}

// candidates returns the holes of a class that are looked at for an object: several for a large one, and else the last.
func (l *holeList) candidates(k, bytes int) []uint64 {
	const searchedFromBytes, mostSearched = 1 * mib, 64
	entries, count := l.classes[k].entries(), 1
	if bytes >= searchedFromBytes {
		count = mostSearched
	}
	return entries[max(len(entries)-count, 0):]
}

func classOf(bytes int) int {
	return bits.Len(uint(mem.AlignUp(max(bytes, 1), cardBytes)/cardBytes)) - 1
}

// find returns the smallest candidate that has room, and its class, or nil. So large holes are saved for large objects.
func (l *holeList) find(bytes int) (best *uint64, k int) {
	for k = classOf(bytes); l.nonEmpty>>k != 0; k++ {
		k += bits.TrailingZeros32(l.nonEmpty >> k)
		entries := l.candidates(k, bytes)
		for i, entry := range entries {
			if size := holeOf(entry).bytes(); size >= bytes && (best == nil || size <= holeOf(*best).bytes()) {
				best = &entries[i]
			}
		}
		if best != nil {
			break
		}
	}
	return best, k
}

func (l *holeList) has(bytes int) bool {
	best, _ := l.find(bytes)
	return best != nil
}

// bytesFor is about the room that the list has for objects of a size.
func (l *holeList) bytesFor(size int) (bytes int) {
	k := classOf(size)
	if k >= holeClasses {
		return 0
	}
	for _, entry := range l.candidates(k, size) {
		if hole := holeOf(entry); hole.bytes() >= size {
			bytes += hole.bytes()
		}
	}
	for _, ofClass := range l.bytes[k+1:] {
		bytes += ofClass
	}
	return bytes
}

// take removes a hole of so many bytes or more, which the list must have.
func (l *holeList) take(bytes int) span {
	best, k := l.find(bytes)
	hole := holeOf(*best)
	*best = l.classes[k].pop()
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
