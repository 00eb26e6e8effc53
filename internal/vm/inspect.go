package vm

import (
	"slices"

	"dewar/internal/gc"
	"dewar/internal/host"
	"dewar/internal/object"
)

// collected is signalled by each collection.
var collected event

// AwaitCollection blocks until there may have been a collection since it last returned. Only one thread may call it.
func (t *Thread) AwaitCollection() { t.await(&collected, host.Forever) }

// InspectHeap is StopTheWorld after a full collection, so that the function may use Heap.Objects.
func (t *Thread) InspectHeap(f func()) {
	t.StopTheWorld(func() {
		collect(gc.Full, "Heap Inspection Initiated GC", 0)
		f()
	})
}

// Monitors yields the objects whose monitors a stopped thread owns, oldest first.
func (t *Thread) Monitors(yield func(object.Ref) bool) {
	for _, entry := range t.locks() {
		if entry.Nested == 0 && entry.Object != t.roots.monitor && !yield(entry.Object) {
			return
		}
	}
}

// HeldMonitor is an object that a thread has locked.
type HeldMonitor struct {
	Object object.Ref
	// Depth is that of the locking frame among those that are not hidden, or -1 if no frame accounts for the lock.
	Depth int
}

// MonitorsByFrame lists each acquisition that a stopped thread holds, latest first. The lock stack records no frames,
// so they are matched by what each frame's bytecode must hold.
func (t *Thread) MonitorsByFrame() []HeldMonitor {
	var depths []int
	depth, locks := 0, t.locks()
	for p := range t.Stack {
		count := 0
		if p.Method.HasCode() {
			count = p.Method.Frames().MonitorsAt(p.BCI)
		}
		if p.Method.Flags.IsSynchronized() {
			count++
		}
		depths = append(depths, slices.Repeat([]int{depth}, count)...)
		if !p.Method.IsHidden() {
			depth++
		}
	}
	// Matching from the bottom allows for a top frame that is still waiting for its lock.
	var held []HeldMonitor
	for i, entry := range slices.Backward(locks) {
		monitor := HeldMonitor{Object: entry.Object, Depth: -1}
		if len(locks) <= len(depths) {
			monitor.Depth = min(depths[len(depths)-1-i], depth-1)
		}
		if entry.Object != t.roots.monitor {
			held = append(held, monitor)
		}
	}
	return held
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
