package vm

import (
	"sync"

	"dewar/internal/gc"
	"dewar/internal/mem"
	"dewar/internal/vm/reading"
)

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
