package gc

import (
	"math/bits"
	"sync/atomic"

	"dewar/internal/mem"
	"dewar/internal/object"
)

// liveMap has a bit for each 8 bytes of the heap, set for the whole length of each marked object, so it is
// indexed by reference. With the destination of each 64-bit word's first live byte, a population count gives any
// object's new place. Headers are never disturbed.
type liveMap struct{ bits, destinations mem.Addr }

// wordBytes of the heap have one word of the map.
const wordBytes = 64 * object.Alignment

func (m liveMap) word(ref object.Ref) *uint64 { return mem.At[uint64](m.bits + mem.Addr(ref/64)*8) }

func (m liveMap) destination(ref object.Ref) *object.Ref {
	return mem.At[object.Ref](m.destinations + mem.Addr(ref/64)*object.RefBytes)
}

// words returns the part of the map that covers a span, which begins a card. Each card has one.
func (m liveMap) words(s span) []uint64 {
	return mem.Slice[uint64](mem.Of(m.word(object.RefAt(s.start))), (s.bytes()+wordBytes-1)/wordBytes)
}

// pagesOf returns the memory that holds a span's words.
func (m liveMap) pagesOf(s span) (start, end mem.Addr) {
	return mem.Of(m.word(object.RefAt(s.start))) &^ (mem.PageBytes - 1), mem.Of(m.word(object.RefAt(s.end)))
}

func (m liveMap) isMarked(ref object.Ref) bool { return *m.word(ref)>>(ref%64)&1 != 0 }

func (m liveMap) mark(ref object.Ref, size mem.Addr) {
	word := m.bits + mem.Addr(ref/64)*8
	mask := ^uint64(0) << (ref % 64)
	last := mem.Addr(ref%64) + size/object.Alignment - 1
	for ; last >= 64; last -= 64 {
		*mem.At[uint64](word) |= mask
		word, mask = word+8, ^uint64(0)
	}
	*mem.At[uint64](word) |= mask & (2<<last - 1)
}

// claim is mark for workers that race. It returns false if another has marked the object.
func (m liveMap) claim(ref object.Ref, size mem.Addr) bool {
	end := ref + object.Ref(size/object.Alignment)
	if atomic.OrUint64(m.word(ref), bitsFrom(ref, end))>>(ref%64)&1 != 0 {
		return false
	}
	for ref = ref | 63; ref < end-1; ref += 64 {
		atomic.OrUint64(m.word(ref+1), bitsFrom(ref+1, end))
	}
	return true
}

// bitsFrom returns the bits of first's word, from its own up to that of end.
func bitsFrom(first, end object.Ref) uint64 { return (1<<(end-first) - 1) << (first % 64) }

func (m liveMap) unmark(s span) {
	for ref, end := object.RefAt(s.start), object.RefAt(s.end); ref < end; ref = (ref | 63) + 1 {
		*m.word(ref) &^= bitsFrom(ref, end)
	}
}

// The values that next looks for.
const (
	liveBits = uint64(0)
	deadBits = ^uint64(0)
)

// next returns the first live or dead address from at on, or end if there is none before it.
func (m liveMap) next(wanted uint64, at, end mem.Addr) mem.Addr {
	for ; at < end; at = at&^(wordBytes-1) + wordBytes {
		ref := object.RefAt(at)
		if found := (*m.word(ref) ^ wanted) >> (ref % 64); found != 0 {
			return min(at+mem.Addr(bits.TrailingZeros64(found))*object.Alignment, end)
		}
	}
	return end
}

// plan packs a space's marked objects from to on, and returns where they end.
func (m liveMap) plan(s *space, to mem.Addr) mem.Addr {
	words := m.words(s.filled())
	destinations := mem.Slice[object.Ref](mem.Of(m.destination(object.RefAt(s.start))), len(words))
	for i, word := range words {
		if word != 0 {
			destinations[i] = object.RefAt(to)
			to += mem.Addr(bits.OnesCount64(word)) * object.Alignment
		}
	}
	return to
}

// forward returns the planned place of a marked object.
func (m liveMap) forward(ref object.Ref) object.Ref {
	return *m.destination(ref) + object.Ref(bits.OnesCount64(*m.word(ref)&(1<<(ref%64)-1)))
}
