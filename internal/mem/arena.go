package mem

import "sync/atomic"

// Arena hands out zeroed memory from one fixed area. It is safe for concurrent use.
type Arena struct {
	name       string
	start, end Low
	grain      int
	used       atomic.Int64
}

// The arenas of the fixed areas.
var (
	Roots = Arena{name: "Root table", start: RootsStart, end: MetaStart, grain: 4}
	Meta  = Arena{name: "Metaspace", start: MetaStart, end: CodeStart, grain: 16}
	Code  = Arena{name: "CodeCache", start: CodeStart, end: optimisedStart, grain: CodeGrain}

	OptimisedCode = Arena{name: "CodeCache", start: optimisedStart, end: HeapStart, grain: CodeGrain}
)

// CodeGrain is the alignment of each piece of machine code.
const CodeGrain = 64

// Exhausted is the panic of a full arena; its text names the arena. The runtime makes it an OutOfMemoryError.
type Exhausted string

// Allocate returns zeroed bytes, aligned to the arena's grain.
func (a *Arena) Allocate(bytes int) Low {
	size := int64(AlignUp(bytes, a.grain))
	for {
		used := a.used.Load()
		if used+size > int64(a.end-a.start) {
			panic(Exhausted(a.name))
		}
		if a.used.CompareAndSwap(used, used+size) {
			return a.start + Low(used)
		}
	}
}

// Used is the number of bytes handed out.
func (a *Arena) Used() int { return int(a.used.Load()) }

// Capacity is the size of the area.
func (a *Arena) Capacity() int { return int(a.end - a.start) }
