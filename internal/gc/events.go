package gc

import (
	"time"

	"dewar/internal/observe/stream"
)

// Collected tells of each collection as it ends. The world is still stopped, and the heap is locked.
var Collected stream.Topic[Collection]

// Collection is the event of one collection.
type Collection struct {
	Number uint64
	Kind   Kind
	Cause  string
	Took   time.Duration

	BytesBefore, BytesAfter, CommittedBytes int
}

func (h *Heap) announce(kind Kind, cause string, usedBefore int, took time.Duration) {
	Collected.Emit(Collection{h.Collections(), kind, cause, took, usedBefore, h.usedBytes(), h.committedBytes()})
}

// Name is what HotSpot's log calls such a collection.
func (c Collection) Name() string {
	if c.Kind == Young {
		return "Pause Young"
	}
	return "Pause Full"
}
