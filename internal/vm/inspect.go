package vm

import (
	"errors"
	"slices"

	"dewar/internal/gc"
	"dewar/internal/host"
	"dewar/internal/object"
)

// collected is signalled by each collection.
var collected host.Event

// AwaitCollection blocks until there may have been a collection since it last returned. Only one thread may call it.
func (t *Thread) AwaitCollection() { t.await(&collected, host.Forever) }

// StoppedThreads lists the threads that have a java.lang.Thread. The world must be stopped.
func StoppedThreads() []*Thread {
	return slices.DeleteFunc(slices.Clone(world.threads), func(t *Thread) bool { return t.ABI.Carrier == 0 })
}

// InspectHeap is StopTheWorld after a full collection, so that the function may use Heap.Objects.
func (t *Thread) InspectHeap(f func()) (err error) {
	t.StopTheWorld("InspectHeap", func() {
		if collect(gc.Full, "Heap Inspection Initiated GC", 0) {
			f()
		} else {
			err = errors.New("native code is in a critical region, so the heap cannot be inspected")
		}
	})
	return err
}

// IsInC reports whether a stopped thread is running C code.
func (t *Thread) IsInC() bool { return t.inCode }

// IsDaemon reports whether the process may end while a thread, which may be another, runs.
func (t *Thread) IsDaemon() bool { return t.daemon }

// AllocatedBytes is what any thread has allocated in the heap.
func (t *Thread) AllocatedBytes() int64 {
	buffer := t.ABI.TLAB
	return int64(buffer.TakenBytes) - int64(buffer.End-buffer.Top)
}

// allocatedByEnded is guarded by the world's lock.
var allocatedByEnded int64

// AllocatedByAll is the sum of AllocatedBytes over all threads that there have been.
func (t *Thread) AllocatedByAll() (bytes int64) {
	t.Exclusive(func() {
		bytes = allocatedByEnded
		for _, other := range world.threads {
			bytes += other.AllocatedBytes()
		}
	})
	return bytes
}

// Priority returns that of a stopped thread, or zero until its constructor has run.
func (t *Thread) Priority() int32 {
	if holder := holderOf(t.ABI.Carrier); holder != 0 {
		return *object.Field[int32](holder, holderPriority.Field().Offset)
	}
	return 0
}
