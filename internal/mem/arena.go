package mem

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
)

// Arena hands out zeroed memory from one fixed area, and takes it back in batches. It is safe for concurrent use.
// Until something is freed, each allocation follows the one before.
type Arena struct {
	name       string
	start, end Low
	grain      int
	poison     byte
	limit      int

	mu    sync.Mutex
	top   int // no byte from here on has been handed out
	used  int
	holes [32][]Extent // below top; holes[i] has those whose size is i bits long
}

// Extent is a stretch of an arena.
type Extent struct {
	Start Low
	Bytes uint32
}

func (e Extent) end() Low { return e.Start + Low(e.Bytes) }

// Poison makes freed memory fail at once when it is used: metadata reads as 0x0d, and code faults.
var Poison bool

const (
	profiledStart = CodeStart + 16<<20
	halt          = 0xf4
)

// The arenas of the fixed areas.
var (
	Roots = Arena{name: "Root table", start: RootsStart, end: MetaStart, grain: 4}
	Meta  = Arena{name: "Metaspace", start: MetaStart, end: CodeStart, grain: 16, poison: 0x0d}

	// The segments of the code cache keep code of like lifetime together.
	NonMethodCode   = Arena{name: "CodeHeap 'non-nmethods'", start: CodeStart, end: profiledStart, grain: CodeGrain, poison: halt}
	ProfiledCode    = Arena{name: "CodeHeap 'profiled nmethods'", start: profiledStart, end: nonProfiledStart, grain: CodeGrain, poison: halt}
	NonProfiledCode = Arena{name: "CodeHeap 'non-profiled nmethods'", start: nonProfiledStart, end: HeapStart, grain: CodeGrain, poison: halt}

	CodeSegments = [...]*Arena{&NonProfiledCode, &ProfiledCode, &NonMethodCode}
)

// CodeGrain is the alignment of each piece of machine code.
const CodeGrain = 64

// CodeUsed is the bytes in use in all segments of the code cache.
func CodeUsed() (bytes int) {
	for _, segment := range CodeSegments {
		bytes += segment.Used()
	}
	return bytes
}

// Exhausted is the panic of a full arena; its text names the arena. The runtime makes it an OutOfMemoryError.
type Exhausted string

// Allocate returns zeroed bytes, aligned to the arena's grain.
func (a *Arena) Allocate(bytes int) Low {
	at := a.TryAllocate(bytes)
	if at == 0 {
		panic(Exhausted(a.name))
	}
	return at
}

// TryAllocate is Allocate that returns zero if there is no room.
func (a *Arena) TryAllocate(bytes int) Low {
	size := AlignUp(bytes, a.grain)
	a.mu.Lock()
	defer a.mu.Unlock()
	at := a.takeHole(size)
	if at == 0 {
		if size > int(a.end-a.start)-a.top {
			return 0
		}
		at, a.top = a.start+Low(a.top), a.top+size
	}
	a.used += size
	return at
}

func (a *Arena) takeHole(size int) Low {
	if a.used == a.top {
		return 0
	}
	for bin := bits.Len(uint(size)); bin < len(a.holes); bin++ {
		last := len(a.holes[bin]) - 1
		if last < 0 || int(a.holes[bin][last].Bytes) < size {
			continue
		}
		hole := a.holes[bin][last]
		a.holes[bin] = a.holes[bin][:last]
		a.addHole(Extent{hole.Start + Low(size), hole.Bytes - uint32(size)})
		clear(Slice[byte](hole.Start.Addr(), size))
		return hole.Start
	}
	return 0
}

func (a *Arena) addHole(hole Extent) {
	if bin := bits.Len32(hole.Bytes); bin != 0 {
		a.holes[bin] = append(a.holes[bin], hole)
	}
}

// ExtentOf returns what an allocation of so many bytes takes.
func (a *Arena) ExtentOf(at Low, bytes int) Extent {
	return Extent{at, uint32(AlignUp(bytes, a.grain))}
}

// Free takes allocations back, merges them with their free neighbours, and gives whole pages to the system.
// Its time grows with the number of holes, so callers gather what they have.
func (a *Arena) Free(freed []Extent) {
	if len(freed) == 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	type piece struct {
		Extent
		fresh bool
	}
	var pieces []piece
	for _, e := range freed {
		pieces, a.used = append(pieces, piece{e, true}), a.used-int(e.Bytes)
	}
	for bin := range a.holes {
		for _, hole := range a.holes[bin] {
			pieces = append(pieces, piece{Extent: hole})
		}
		a.holes[bin] = a.holes[bin][:0]
	}
	// From the top down, so that the lowest hole of each size is taken first.
	slices.SortFunc(pieces, func(x, y piece) int { return cmp.Compare(y.Start, x.Start) })
	for len(pieces) > 0 {
		hole := pieces[0]
		for pieces = pieces[1:]; len(pieces) > 0 && pieces[0].end() >= hole.Start; pieces = pieces[1:] {
			if pieces[0].end() > hole.Start {
				panic("memory was freed twice in " + a.name)
			}
			hole = piece{Extent{pieces[0].Start, pieces[0].Bytes + hole.Bytes}, hole.fresh || pieces[0].fresh}
		}
		if first, end := AlignUp(hole.Start, PageBytes), hole.end()&^(PageBytes-1); hole.fresh && first < end {
			Discard(first.Addr(), int(end-first))
		}
		a.addHole(hole.Extent)
	}
	if Poison {
		for _, e := range freed {
			for bytes, i := Slice[byte](e.Start.Addr(), int(e.Bytes)), 0; i < len(bytes); i++ {
				bytes[i] = a.poison
			}
		}
	}
}

// Name is what errors and reports call the arena.
func (a *Arena) Name() string { return a.name }

// Contains reports whether an address is in the arena's area.
func (a *Arena) Contains(at Addr) bool { return a.start.Addr() <= at && at < a.end.Addr() }

// Used is the number of bytes handed out and not freed.
func (a *Arena) Used() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.used
}

// Span is the number of bytes from the start of the area to the end of all that was ever handed out.
func (a *Arena) Span() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.top
}

// Capacity is the size of the area, or the limit if there is one.
func (a *Arena) Capacity() int { return cmp.Or(a.limit, int(a.end-a.start)) }

// SetLimit lowers Capacity, which it is for the arena's users to keep to. Zero is no limit.
func (a *Arena) SetLimit(bytes uint64) { a.limit = int(min(bytes, uint64(a.end-a.start))) }
