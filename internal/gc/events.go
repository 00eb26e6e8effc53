package gc

import (
	"time"

	"dewar/internal/observe/stream"
)

var (
	// Collected tells of each pause as it ends. The world is still stopped, and the heap is locked.
	Collected stream.Topic[Collection]
	// Cycled tells of each incremental cycle as it ends. The heap is locked.
	Cycled stream.Topic[Cycle]
)

// Collection is the event of one pause.
type Collection struct {
	Number uint64
	Kind   Kind // Young, Full or LastResort
	Step   Step
	Cause  string
	Took   time.Duration

	BytesBefore, BytesAfter, CommittedBytes int
}

// Step is what a young pause did for an incremental cycle, as its name shows it.
type Step string

// The steps.
const (
	NoStep          Step = ""
	ConcurrentStart Step = " (Concurrent Start)"
	Remark          Step = " (Remark)"
	Mixed           Step = " (Mixed)"
)

// Name is what HotSpot's log calls such a collection.
func (c Collection) Name() string {
	if c.Kind == Young {
		return "Pause Young" + string(c.Step)
	}
	return "Pause Full"
}

// Cycle is the event of one incremental cycle. Its sizes are those of the old space.
type Cycle struct {
	Number int
	Took   time.Duration

	BytesBefore, LiveBytes, BytesAfter int
}
