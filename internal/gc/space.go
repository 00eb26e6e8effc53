package gc

import "dewar/internal/mem"

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30

	// smallPageBytes at the start of each space stay in small pages, so that a short program touches little.
	smallPageBytes = 4 * mib
	// overrunBytes is how far past a small object its copying may read or write.
	overrunBytes = 32
)

// space is a range of the heap that is filled from its start.
type space struct {
	start, top  mem.Addr
	end         mem.Addr // where a young space is full
	untouched   mem.Addr // from here on the memory is zero
	populated   mem.Addr // from here on, too, it costs nothing
	reservedEnd mem.Addr
}

func newSpace(start mem.Addr, maxBytes int) space {
	reserved := mem.Addr(mem.AlignUp(maxBytes+overrunBytes, mem.HugePageBytes))
	return space{start: start, top: start, end: start, untouched: start, reservedEnd: start + reserved}
}

func (s *space) used() int { return int(s.top - s.start) }
func (s *space) free() int { return int(s.end - s.top) }

func (s *space) filled() span { return span{s.start, s.top} }

func (s *space) contains(a mem.Addr) bool { return s.start <= a && a < s.top }

// block is newly claimed memory, of which only the first staleBytes need zeroing.
type block struct {
	start      mem.Addr
	staleBytes int
}

func (s *space) claim(bytes int) block {
	b := block{start: s.top, staleBytes: min(bytes, int(s.untouched-s.top))}
	s.top += mem.Addr(bytes)
	s.untouched = max(s.untouched, s.top)
	return b
}

// poisonByte makes a class address that is not mapped.
const poisonByte = 0x0d

// truncate frees everything from top on.
func (s *space) truncate(top mem.Addr, poison bool) {
	if poison {
		poisonAll(span{top, s.top})
	}
	s.top = top
}

func poisonAll(s span) {
	if s.isEmpty() {
		return
	}
	freed := mem.Slice[byte](s.start, s.bytes())
	freed[0] = poisonByte
	for done := 1; done < len(freed); done *= 2 {
		copy(freed[done:], freed[:done])
	}
}

// trim gives the system back the unused pages past the first keepBytes.
func (s *space) trim(keepBytes int) {
	keep := mem.AlignUp(max(s.top, s.start+mem.Addr(keepBytes)), mem.HugePageBytes)
	if resident := max(s.untouched, s.populated); keep < resident {
		mem.Discard(keep, int(mem.AlignUp(resident, mem.HugePageBytes)-keep))
		s.untouched, s.populated = min(s.untouched, keep), keep
	}
}
