package gc

import (
	"bytes"
	"math/bits"
	"sync/atomic"

	"dewar/internal/mem"
)

const (
	cardBytes = 1 << mem.CardShift
	cardCount = mem.HeapEnd >> mem.CardShift
	lineBytes = 64
	// maxRunCards make one run.
	maxRunCards = 64
)

func cardStart(a mem.Addr) mem.Addr { return a &^ (cardBytes - 1) }
func cardEnd(a mem.Addr) mem.Addr   { return cardStart(a + cardBytes - 1) }

// cardsOf returns the cards that cover start to end.
func cardsOf(start, end mem.Addr) []byte {
	first := start >> mem.CardShift
	return mem.Slice[byte](mem.CardsStart+first, int(cardEnd(end)>>mem.CardShift-first))
}

func dirtyCards(start, end mem.Addr) {
	for cards, i := cardsOf(start, end), 0; i < len(cards); i++ {
		cards[i] = mem.CardDirty
	}
}

// cardBatch is runs of cards that are read together, so that their cache misses overlap.
type cardBatch struct {
	runs  [16]span
	count int
}

func (b *cardBatch) isFull() bool { return b.count == len(b.runs) }

func (b *cardBatch) add(run span, starts objectStarts) {
	prefetchLines(mem.Of(starts.entry(run.start)), 1)
	prefetchLines(run.start-lineBytes, cardBytes/lineBytes+1) // the first object often starts just before
	b.runs[b.count] = run
	b.count++
}

// takeDirty cleans and returns the next dirty cards of a span, which begins a card and is left with what follows them.
func (b *cardBatch) takeDirty(s *span, starts objectStarts) []span {
	for b.count = 0; !b.isFull() && !s.isEmpty(); {
		cards := cardsOf(s.start, s.end)
		first := bytes.IndexByte(cards, mem.CardDirty)
		if first < 0 {
			s.start = s.end
			break
		}
		at := first
		for ; at < len(cards) && at < first+maxRunCards && cards[at] == mem.CardDirty; at++ {
			cards[at] = 0
		}
		run := span{s.start + mem.Addr(first)*cardBytes, min(s.start+mem.Addr(at)*cardBytes, s.end)}
		b.add(run, starts)
		s.start = run.end
	}
	return b.runs[:b.count]
}

// cardSet has a bit for each card, and in its summary a bit for each word of those.
type cardSet struct {
	bits    mem.Addr
	summary []uint64
	next    int // word of the summary. Going round lets a busy card gather changes while it waits its turn.
	laps    int
}

const (
	cardSetWordBytes = 64 * cardBytes
	cardSetBytes     = cardCount/8 + cardCount/8/64
)

// cover readies the set for the addresses below end.
func (c *cardSet) cover(end mem.Addr) {
	c.summary = mem.Slice[uint64](c.bits+cardCount/8, int(end/cardSetWordBytes/64+1))
}

func (c *cardSet) word(index mem.Addr) *uint64 { return mem.At[uint64](c.bits + index*8) }

func (c *cardSet) has(a mem.Addr) bool {
	return *c.word(a / cardSetWordBytes)>>(a/cardBytes%64)&1 != 0
}

// add may run on several threads, for spans that are in different words.
func (c *cardSet) add(s span) {
	for at := cardStart(s.start); at < s.end; {
		index := at / cardSetWordBytes
		end := min(cardEnd(s.end), (index+1)*cardSetWordBytes)
		if *c.word(index) == 0 {
			atomic.OrUint64(&c.summary[index/64], 1<<(index%64))
		}
		*c.word(index) |= (1<<((end-at)/cardBytes) - 1) << (at / cardBytes % 64)
		at = end
	}
}

// take removes and returns the next cards, and none only if the set is empty.
func (c *cardSet) take(b *cardBatch, starts objectStarts) []span {
	b.count = 0
	for passed := 0; !b.isFull() && passed < len(c.summary); {
		i := c.next
		if c.summary[i] == 0 {
			if passed, c.next = passed+1, i+1; c.next == len(c.summary) {
				c.next, c.laps = 0, c.laps+1
			}
			continue
		}
		index := mem.Addr(i*64 + bits.TrailingZeros64(c.summary[i]))
		word := c.word(index)
		first := bits.TrailingZeros64(*word)
		count := bits.TrailingZeros64(^(*word >> first))
		if *word &^= (1<<count - 1) << first; *word == 0 {
			c.summary[i] &= c.summary[i] - 1
		}
		start := index*cardSetWordBytes + mem.Addr(first)*cardBytes
		b.add(span{start, start + mem.Addr(count)*cardBytes}, starts)
	}
	return b.runs[:b.count]
}

func (c *cardSet) clear() { mem.Discard(c.bits, cardSetBytes) }
