// Package gc is the Java heap: a copying nursery over a mark-compact old space. docs/memory.md describes it.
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
	"dewar/internal/mem"
	"dewar/internal/object"
)

// Config sizes and instruments a heap. A size of zero asks for the default.
type Config struct {
	InitialBytes  int     // -Xms
	MaxBytes      int     // -Xmx
	YoungBytes    int     // -Xmn
	MaxRAMPercent float64 // the share of memory that the default MaxBytes takes

	Unloader Unloader // nil if every slot of mem.Roots is strong

	Verify bool // check the heap around each collection, and panic with a Corruption
	Poison bool // overwrite what a collection frees, so that stale references fail at once
}

// Runtime is what a collection needs from the VM. Its methods are called with the world stopped.
type Runtime interface {
	// Roots reports every slot outside the heap and mem.Roots. Slots may be null or be reported twice.
	Roots(visit func(object.Slot))
	// TLABs reports every buffer that Allocate has filled and that is still in use.
	TLABs(visit func(*abi.TLAB))
}

// Heap owns the addresses from mem.HeapStart to mem.HeapEnd, so a process has one.
type Heap struct {
	config  Config
	runtime Runtime
	policy  policy

	mu        sync.Mutex // guards the spaces, the policy and the statistics
	old, eden space
	// Between collections, from holds the survivors and to is empty.
	from, to space
	// cardsValidTo ends the part of the old space whose stores have all marked cards.
	cardsValidTo mem.Addr
	starts       objectStarts
	live         liveMap

	tracer     tracer
	roots      rootSet
	references references
	handles    handles

	born        time.Time
	collections atomic.Uint64
	stats       Stats
}

// New maps the heap, which costs memory only as it is used.
func New(config Config, runtime Runtime) (*Heap, error) {
	policy, err := newPolicy(config)
	if err != nil {
		return nil, err
	}
	if err := mem.MapAreas(); err != nil {
		return nil, err
	}
	if config.Unloader == nil {
		config.Unloader = noUnloader{}
	}
	h := &Heap{config: config, runtime: runtime, policy: policy, born: time.Now()}
	if err := h.mapSpaces(); err != nil {
		return nil, fmt.Errorf("could not reserve a heap of %d MiB: %w", policy.maxBytes/mib, err)
	}
	h.references.pending = object.NewRoots(1)
	h.fitEden()
	return h, nil
}

func (h *Heap) mapSpaces() error {
	h.old = newSpace(mem.HeapStart, h.policy.maxBytes)
	h.from = newSpace(h.old.reservedEnd, h.policy.maxEdenBytes/survivorRatio)
	h.eden = newSpace(h.from.reservedEnd, h.policy.maxEdenBytes)
	h.to = newSpace(h.eden.reservedEnd, h.policy.maxEdenBytes/survivorRatio)
	h.cardsValidTo = h.old.start
	reserved := int(h.to.reservedEnd - mem.HeapStart)
	if err := mem.Commit(mem.HeapStart, reserved+mem.PageBytes); err != nil { // vector code reads past the last object
		return err
	}
	for _, s := range []*space{&h.old, &h.from, &h.eden, &h.to} {
		s.preferHugePages()
	}

	var err error
	table := func(bytes int) (at mem.Addr) {
		if err == nil {
			at, err = mem.Map(bytes)
		}
		return at
	}
	const cards = mem.HeapEnd >> mem.CardShift
	h.starts = objectStarts(table(cards * object.RefBytes))
	h.live = liveMap{bits: table(cards * 8), destinations: table(cards * object.RefBytes)}
	h.handles.weakStart = table(maxWeakHandles * object.RefBytes)
	// A slot is pushed at most once in a collection.
	h.tracer.bottom = table((h.policy.maxBytes + mem.Roots.Capacity()) / object.RefBytes * entryBytes)
	h.tracer.top = h.tracer.bottom
	h.handles.weakTop = h.handles.weakStart
	return err
}

// youngStart is above every old object and root-area slot, and below every young object.
func (h *Heap) youngStart() mem.Addr { return h.old.reservedEnd }

// IsYoung reports whether a young collection may move an object.
func (h *Heap) IsYoung(ref object.Ref) bool { return ref.Addr() >= h.youngStart() }

func (h *Heap) usedBytes() int { return h.old.used() + h.from.used() + h.eden.used() }

// fitEden gives eden the size that the policy wants, or as much as the maximum leaves.
func (h *Heap) fitEden() {
	room := h.policy.maxBytes - h.old.used() - h.from.used()
	h.eden.end = h.eden.start + mem.Addr(min(h.policy.edenBytes, room))
}
