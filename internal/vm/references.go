package vm

import (
	"dewar/internal/gc"
	"dewar/internal/host"
	"dewar/internal/mem"
)

// referencesPending wakes the Reference Handler thread.
var referencesPending host.Event

// AwaitPendingReferences blocks until Heap.HasPending. Only one thread may call it.
func (t *Thread) AwaitPendingReferences() {
	for !Heap.HasPending() {
		t.await(&referencesPending, host.Forever)
	}
}

func (t *Thread) describeReferences() {
	const reference, soft = "java/lang/ref/Reference", "java/lang/ref/SoftReference"
	t.LoadClass(BootLoader, soft)
	Heap.SetReferenceLayout(gc.ReferenceLayout{
		Referent:   bootField(reference, "referent").Offset,
		Discovered: bootField(reference, "discovered").Offset,
		Next:       bootField(reference, "next").Offset,
		Timestamp:  bootField(soft, "timestamp").Offset,
		Clock:      mem.Addr(bootField(soft, "clock").Offset),
	})
}
