// Package gc is the Java heap: a copying nursery over an old space that is compacted at once while it is small,
// and incrementally when it is large. docs/memory.md describes it.
//
//	| old ...................... | survivor | eden ........ | survivor |
//
// Eden lies between the survivor spaces, so eden and either one of them are a single range of references.
// All spaces together never hold more than the maximum, and the old space has addresses for all of that,
// so neither promotion nor compaction can run out of room.
package gc

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"dewar/internal/abi"
	"dewar/internal/gc/gang"
	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// Runtime is what a collection needs from the VM.
type Runtime interface {
	// Roots reports every slot outside the heap and mem.Roots, with the world stopped. Slots may be null or be reported twice.
	Roots(visit func(object.Slot))
	// TLABs reports every buffer that Allocate has filled and that is still in use, with the world stopped.
	TLABs(visit func(*abi.TLAB))
	// Pause stops the world and calls Collect. The collector's own thread asks for it.
	Pause(kind Kind, cause string)
}

// Heap owns the addresses from mem.HeapStart to mem.HeapEnd, so a process has one.
type Heap struct {
	config  Config
	runtime Runtime

	mu     sync.Mutex // guards the spaces, the policy, the pacer and the statistics
	policy sizing.Policy
	pacer  sizing.Pacer
	old    oldSpace
	// Between collections, from holds the survivors and to is empty.
	eden, from, to   space
	retiredEdenBytes int
	promisedBytes    int // to the caller of Collect, whatever the background decides before it allocates

	// What follows belongs to a pause, or between pauses to the background thread.
	crew       crew
	copier     *worker
	buffers    gang.Mutex // guards the spaces that workers copy into
	marker     marker
	live       liveMap
	roots      rootSet
	cycle      cycle
	survey     survey
	sweeper    sweeper
	evacuation evacuation
	movedOld   span // covers the old objects that the last Collect has moved
	verified   liveMap

	background background
	references references
	handles    handles

	born        time.Time
	collections atomic.Uint64
	stats       Stats
}

// New maps the heap, which costs memory only as it is used.
func New(config Config, runtime Runtime) (*Heap, error) {
	config, err := config.completed()
	if err != nil {
		return nil, err
	}
	if err := mem.MapAreas(); err != nil {
		return nil, err
	}
	h := &Heap{config: config, runtime: runtime, policy: sizing.New(config.Wishes), born: time.Now()}
	if err = h.mapSpaces(); err == nil {
		err = h.mapTables()
	}
	if err != nil {
		return nil, fmt.Errorf("could not reserve a heap of %d MiB: %w", config.MaxBytes/mib, err)
	}
	h.crew.helpers, h.crew.eager = make([]*worker, config.Threads-1), config.AllThreads
	if config.AllThreads {
		h.crew.gang.Start(config.Threads - 1)
	}
	h.references.pending = object.NewRoots(1)
	h.fitEden()
	return h, nil
}

func (h *Heap) mapSpaces() error {
	p := &h.policy
	h.old.space = newSpace(mem.HeapStart, p.MaxBytes+p.MaxEdenBytes/sizing.SurvivorRatio+h.config.Threads*bufferBytes) // buffers waste some
	h.from = newSpace(h.old.reservedEnd, p.MaxEdenBytes/sizing.SurvivorRatio)
	h.eden = newSpace(h.from.reservedEnd, p.MaxEdenBytes)
	h.to = newSpace(h.eden.reservedEnd, p.MaxEdenBytes/sizing.SurvivorRatio)
	reserved := int(h.to.reservedEnd - mem.HeapStart)
	if err := mem.Commit(mem.HeapStart, reserved+mem.PageBytes); err != nil { // vector code reads past the last object
		return err
	}
	for _, s := range []*space{&h.old.space, &h.from, &h.eden, &h.to} {
		mem.PreferHugePages(s.start+smallPageBytes, s.reservedEnd)
	}
	return nil
}

// mapTables lays the side tables out twice: to learn their size, and then in one mapping.
func (h *Heap) mapTables() error {
	at, err := mem.Map(int(h.placeTables(0)))
	if err != nil {
		return err
	}
	h.placeTables(at)
	h.cycle.revisit.cover(h.old.reservedEnd)
	// Marking a large heap reads its map all over.
	mem.PreferHugePages(h.live.pagesOf(span{h.old.start + sizing.BalancedLargeBytes, h.old.reservedEnd}))
	return nil
}

func (h *Heap) placeTables(at mem.Addr) (end mem.Addr) {
	table := func(bytes int) mem.Addr {
		start := at
		at += mem.Addr(mem.AlignUp(bytes, mem.PageBytes))
		return start
	}
	h.old.starts = objectStarts(table(cardCount * object.RefBytes))
	h.old.holes.placeAt(table(holeListBytes))
	h.old.earlier.placeAt(table(holeListBytes))
	h.live = liveMap{bits: table(cardCount * 8), destinations: table(cardCount * object.RefBytes)}
	h.verified = liveMap{bits: table(cardCount * 8)}
	h.cycle.revisit.bits = table(cardSetBytes)
	h.evacuation = evacuation{heap: h, regionShift: regionShift, rankTable: table(rankTableBytes), listedTable: table(listedTableBytes)}
	if h.config.Stress {
		h.evacuation.regionShift = stressRegionShift
	}
	h.handles.weakStart = table(maxWeakHandles * object.RefBytes)
	h.handles.weakTop = h.handles.weakStart
	h.copier = h.newWorker(table(h.stackBytes()))
	h.marker = marker{worker: h.newWorker(table(h.stackBytes())), shaded: stackAt(table(spareStackBytes + h.policy.MaxEdenBytes))}
	h.crew.pool = stackAt(table(maxSharedEntries * entryBytes * h.config.Threads))
	return at
}

// spareStackBytes is for the entries of slots outside the heap, which are pushed beside those of its own.
const spareStackBytes = 512 * mib

// workBytes holds an entry for each slot that there can be.
func (h *Heap) workBytes() int { return h.policy.MaxBytes/object.RefBytes*entryBytes + spareStackBytes }

// stackBytes is for a worker's work list and its found references, each of which is far larger than a slot.
func (h *Heap) stackBytes() int { return h.workBytes() + h.workBytes()/2 }

func (h *Heap) newWorker(stacks mem.Addr) *worker {
	return &worker{heap: h, youngStart: h.youngStart(), work: stackAt(stacks), found: stackAt(stacks + mem.Addr(h.workBytes()))}
}

// discardScratch gives back the pages that past collections have worked in.
func (h *Heap) discardScratch() {
	workers := append([]*worker{h.copier}, h.crew.helpers...)
	if h.cycle.phase == resting {
		workers = append(workers, h.marker.worker)
		mem.Discard(h.live.bits, cardCount*8)
	}
	mem.Discard(h.live.destinations, cardCount*object.RefBytes)
	for _, w := range workers {
		if w != nil {
			mem.Discard(w.work.bottom, h.stackBytes())
		}
	}
}

func (h *Heap) now() time.Duration { return time.Since(h.born) }

// youngStart is above every old object and root-area slot, and below every young object.
func (h *Heap) youngStart() mem.Addr { return h.old.reservedEnd }

// IsYoung reports whether every collection may move an object.
func (h *Heap) IsYoung(ref object.Ref) bool { return ref.Addr() >= h.youngStart() }

// MovedOld returns a test of whether the last Collect may have moved an old object from a place, or nil if it moved none.
func (h *Heap) MovedOld() func(object.Ref) bool {
	moved := h.movedOld
	if moved.isEmpty() {
		return nil
	}
	return func(ref object.Ref) bool { return moved.start <= ref.Addr() && ref.Addr() < moved.end }
}

func (h *Heap) usedBytes() int { return h.old.occupied() + h.from.used() + h.eden.used() }

// allocatedBytes counts evacuation too, whose regions only the next cycle gives back to the system.
func (h *Heap) allocatedBytes() int {
	return h.retiredEdenBytes + h.eden.used() + h.old.enteredBytes + h.stats.EvacuatedBytes
}

// room is what the spaces may still grow by. Holes are no part of it, since an object may fit none of them.
func (h *Heap) room() int { return max(h.policy.MaxBytes-h.old.used()-h.from.used()-h.eden.used(), 0) }

// fitEden gives eden the size that the policy wants, or as much as the maximum leaves.
func (h *Heap) fitEden() {
	h.eden.end = h.eden.start + mem.Addr(max(min(h.policy.Eden(), h.eden.used()+h.room()), h.eden.used()))
}
