package vm

import (
	"sync"
	"sync/atomic"

	"dewar/internal/code"
	"dewar/internal/gc"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/reading"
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

// Classes take little of the Java heap, so they need a reason of their own for a collection. It is due when their
// weight has trebled. The heaviest cohort is not counted: a program that has all its classes in one loader never pays.
var pressure struct {
	sync.Mutex
	weight, heaviest int
	// What the last marking left.
	liveWeight, liveMetadata int
}

const (
	// The weight of a class estimates its bytes, in Go's heap and in mem.Meta.
	classWeight, classFileByteWeight = 2 << 10, 4
	leastWeightGrowth                = 24 << 20
	heapBytesPerWeight               = 4
)

// weigh accounts for a class file that is about to be defined in the cohort, and collects if that is due.
func (t *Thread) weigh(k *cohort, fileBytes int) {
	if k == nil || t.quiet {
		return
	}
	heapBytes, metadata, weight := Heap.Stats().Now[gc.Old].Used, mem.Meta.Used(), classWeight+classFileByteWeight*fileBytes
	pressure.Lock()
	k.weight += weight
	pressure.weight, pressure.heaviest = pressure.weight+weight, max(pressure.heaviest, k.weight)
	// A collection takes time in proportion to the heap, so a large heap waits for more.
	due := pressure.weight-pressure.heaviest > pressure.liveWeight+max(2*pressure.liveWeight, heapBytes/heapBytesPerWeight, leastWeightGrowth)
	short := metadata > (pressure.liveMetadata+mem.Meta.Capacity())/2
	if due || short {
		pressure.liveWeight, pressure.liveMetadata = pressure.weight, metadata // so that other threads do not collect too
	}
	pressure.Unlock()
	if short {
		t.collectMetadata()
	} else if due {
		t.Collect(gc.Soon, "Metadata GC Threshold")
	}
}

// collectMetadata returns once all that can be unloaded has been freed.
func (t *Thread) collectMetadata() {
	t.Collect(gc.LastResort, "Metadata GC Clear Soft References")
	freed := make(chan struct{})
	reading.After(func() { close(freed) })
	t.Blocking(func() { <-freed })
	pressure.Lock()
	defer pressure.Unlock()
	pressure.liveMetadata = mem.Meta.Used()
}

// checkMetadataLimit lets the library go on loading its own classes, which it needs to handle the error.
func (t *Thread) checkMetadataLimit(l *Loader) {
	if l == BootLoader || Options.MaxMetaspaceBytes == 0 || mem.Meta.Used() <= mem.Meta.Capacity() {
		return
	}
	t.refuseIfQuiet()
	if t.collectMetadata(); mem.Meta.Used() > mem.Meta.Capacity() {
		t.throwHeapFull(mem.Meta.Name())
	}
}

// reweigh follows each marking.
func reweigh() {
	pressure.Lock()
	defer pressure.Unlock()
	pressure.weight, pressure.heaviest = 0, 0
	for _, k := range cohorts.all {
		pressure.weight, pressure.heaviest = pressure.weight+k.weight, max(pressure.heaviest, k.weight)
	}
	pressure.liveWeight, pressure.liveMetadata = pressure.weight-pressure.heaviest, mem.Meta.Used()
}
