// Package cohort groups the classes that are unloaded together, and finds the groups that are no longer reachable.
// It knows classes only by their ids.
package cohort

import (
	"sync"
	"sync/atomic"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Cohort is the classes of one loader, or one weak hidden class, with their array classes and all that the runtime has
// allocated for them. Classes that stay for good have the nil Cohort, which has every method but Classes.
//
// Its root slots keep nothing alive unless it is alive for another reason.
type Cohort struct {
	set *Set
	// anchor holds the ClassLoader, or the hidden class's mirror. Every mirror of the cohort leads to that object.
	anchor object.Handle
	// reached is set during marking, by the collector if it meets an instance.
	reached  *bool
	metadata mem.Ledger
	unloaded atomic.Bool

	mu      sync.Mutex
	classes []meta.ClassID
	roots   []object.Handle
	stubs   []*code.Installed
	needs   map[*Cohort]bool
	pins    int // it stays while there are any

	weight int          // guarded by the set
	hidden []object.Ref // during marking, what roots held
}

// Handles gives out root slots that can be used again.
type Handles interface {
	NewGlobal(object.Ref) object.Handle
	Free(object.Handle)
}

// Set is all the cohorts that have not been unloaded. It is the collector's gc.Unloader.
type Set struct {
	Handles Handles
	// InUse calls Reach for the cohorts of running code, and reports the slots of other code, which are cleared
	// if nothing else keeps their objects.
	InUse func(weak func(object.Slot))

	mu  sync.Mutex
	all []*Cohort
	pressure
	marking
}

// New returns a cohort that is pinned, since it has no anchor yet.
func (s *Set) New() *Cohort {
	k := &Cohort{set: s, pins: 1}
	k.reached = mem.At[bool](k.metadata.Allocate(1).Addr())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, k)
	return k
}

// update runs a function under the cohort's lock. It does nothing for the nil cohort.
func (k *Cohort) update(f func()) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		f()
	}
}

// AnchorAt unpins a new cohort. The anchor is one of its slots; with none it goes when marking next ends.
func (k *Cohort) AnchorAt(anchor object.Handle) {
	k.update(func() { k.anchor, k.pins = anchor, k.pins-1 })
}

// Metadata returns where to allocate what lasts as long as the cohort.
func (k *Cohort) Metadata() *mem.Ledger {
	if k == nil {
		return nil
	}
	return &k.metadata
}

// IsUnloaded reports whether a marking has ended without reaching the cohort.
func (k *Cohort) IsUnloaded() bool { return k != nil && k.unloaded.Load() }

// NewSlot returns a null root slot that lasts as long as the cohort.
func (k *Cohort) NewSlot() object.Slot {
	if k == nil {
		return object.NewRoots(1)
	}
	root := k.set.Handles.NewGlobal(0)
	k.update(func() { k.roots = append(k.roots, root) })
	return object.Slot(root)
}

// NewRoot copies a handle to such a slot. Null gives zero.
func (k *Cohort) NewRoot(h object.Handle) object.Handle {
	if h.IsNull() {
		return 0
	}
	slot := k.NewSlot()
	slot.Store(h.Ref())
	return object.Handle(slot)
}

// Need keeps another cohort for as long as this one, whose metadata is about to refer to it.
func (k *Cohort) Need(other *Cohort) {
	switch {
	case other == nil || other == k:
	case k == nil:
		other.Pin()
	default:
		k.update(func() {
			if k.needs == nil {
				k.needs = map[*Cohort]bool{}
			}
			k.needs[other] = true
		})
	}
}

// Pin keeps the cohort for good.
func (k *Cohort) Pin() { k.update(func() { k.pins++ }) }

// Admit adds a class that has just been allocated.
func (k *Cohort) Admit(c *meta.Class) {
	k.update(func() { k.classes, c.Reached = append(k.classes, c.ID()), mem.Low(mem.Of(k.reached)) })
}

// Own adds code that is to be freed with the cohort, such as the wrapper of a native method.
func (k *Cohort) Own(stub *code.Installed) { k.update(func() { k.stubs = append(k.stubs, stub) }) }

// Classes lists those of a cohort that has been unloaded.
func (k *Cohort) Classes() []meta.ClassID { return k.classes }

// Free gives back what unloaded cohorts had. Their root slots have been null since the collection.
func Free(dead []*Cohort) {
	var metadata []mem.Extent
	var stubs []*code.Installed
	for _, k := range dead {
		for _, root := range k.roots {
			k.set.Handles.Free(root)
		}
		metadata, stubs = append(metadata, k.metadata.Close()...), append(stubs, k.stubs...)
	}
	mem.Meta.Free(metadata)
	code.Free(stubs)
}
