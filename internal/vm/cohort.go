package vm

import (
	"sync"
	"sync/atomic"

	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// cohort is a set of classes that are unloaded together, with all that the runtime has allocated for them: those of
// one loader, or one weak hidden class, and their array classes. Classes that stay for good have the nil cohort.
//
// A class's root slots, Mirror included, keep nothing alive unless the class is alive for another reason.
// Go code that holds a class across a safepoint needs such a reason: a frame, a local handle, or Thread.Keep.
type cohort struct {
	loader *Loader // nil for a hidden class
	// anchor holds the ClassLoader, or the hidden class's mirror. Every mirror of the cohort leads to that object.
	anchor object.Handle
	// reached is set during marking, by the collector if it meets an instance.
	reached  *bool
	metadata mem.Ledger
	unloaded atomic.Bool

	mu       sync.Mutex
	classes  []*Class
	roots    []object.Handle
	wrappers []*code.Installed // of native methods
	needs    map[*cohort]bool
	pins     int // it stays while there are any
	weight   int // see weigh

	hidden []object.Ref // during marking, what roots held
}

var cohorts struct {
	sync.Mutex
	all []*cohort
}

// newCohort returns one that is pinned, since it has no anchor yet.
func newCohort(l *Loader) *cohort {
	if !Options.ClassUnloading {
		return nil
	}
	k := &cohort{loader: l, pins: 1}
	k.reached = mem.At[bool](k.metadata.Allocate(1).Addr())
	cohorts.Lock()
	defer cohorts.Unlock()
	cohorts.all = append(cohorts.all, k)
	return k
}

// update runs a function under the cohort's lock. It does nothing for the nil cohort.
func (k *cohort) update(f func()) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		f()
	}
}

// anchorAt unpins a new cohort. Without an anchor it goes when marking next ends.
func (k *cohort) anchorAt(anchor object.Handle) {
	k.update(func() { k.anchor, k.pins = anchor, k.pins-1 })
}

// anchorOwnCohort ends the definition of a weak hidden class, which may have failed.
func (c *Class) anchorOwnCohort() {
	var mirror object.Handle
	if c.Meta != nil {
		mirror = c.Mirror()
	}
	c.cohort.anchorAt(mirror)
}

func (k *cohort) ledger() *mem.Ledger {
	if k == nil {
		return nil
	}
	return &k.metadata
}

func (k *cohort) isUnloaded() bool { return k != nil && k.unloaded.Load() }

// newSlot returns a null root slot that lasts as long as the cohort.
func (k *cohort) newSlot() object.Slot {
	if k == nil {
		return object.NewRoots(1)
	}
	root := Heap.NewGlobal(0)
	k.update(func() { k.roots = append(k.roots, root) })
	return object.Slot(root)
}

// newRoot is NewRoot for as long as the cohort lasts.
func (k *cohort) newRoot(h object.Handle) object.Handle {
	if h.IsNull() {
		return 0
	}
	slot := k.newSlot()
	slot.Store(h.Ref())
	return object.Handle(slot)
}

// need keeps a class for as long as the cohort, whose metadata is about to refer to it.
func (k *cohort) need(c *Class) {
	switch other := c.cohort; {
	case other == nil || other == k:
	case k == nil:
		c.Pin()
	default:
		k.update(func() { addTo(&k.needs, other) })
	}
}

// Pin keeps a class for good.
func (c *Class) Pin() { c.cohort.update(func() { c.cohort.pins++ }) }

// admit adds a class whose Meta has just been allocated.
func (k *cohort) admit(c *Class) {
	k.update(func() {
		k.classes, c.Meta.Reached = append(k.classes, c), mem.Low(mem.Of(k.reached))
	})
}

// Metadata returns where to allocate what lasts as long as the class.
func (c *Class) Metadata() *mem.Ledger { return c.cohort.ledger() }

// MayBeUnloaded is false for a class that stays for good.
func (c *Class) MayBeUnloaded() bool { return c.cohort != nil }

// IsUnloaded reports whether a collection has found the class unreachable. From then on only those who were already
// reading metadata (see reading.Begin) may use its ids, its Meta or its methods'.
func (c *Class) IsUnloaded() bool { return c.cohort.isUnloaded() }

// Keep keeps a class from being unloaded for as long as a new handle would last.
func (t *Thread) Keep(c *Class) {
	if c.cohort != nil {
		t.NewHandle(c.Mirror().Ref())
	}
}

// KeepStack returns a view's frames, with its classes kept.
func (t *Thread) KeepStack(view View) (stack []Position) {
	for p := range view.Stack {
		t.Keep(p.Method.Class)
		stack = append(stack, p)
	}
	return stack
}
