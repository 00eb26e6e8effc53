package vm

import (
	"syscall"
	"time"

	"dewar/internal/observe/stream"
)

// The runtime's events.
var (
	ClassLoads   stream.Topic[ClassLoad]
	ClassUnloads stream.Topic[*Class]
	// Safepoints come just after the world has restarted, and before it can stop again.
	Safepoints stream.Topic[Safepoint]
	// ThreadStarts and ThreadEnds come under the world's lock.
	ThreadStarts, ThreadEnds stream.Topic[*Thread]
	// Signals are those that Java code is about to handle.
	Signals stream.Topic[syscall.Signal]
	// Exits carry the status with which the process is about to end, also after a fatal error. Other threads still run.
	Exits stream.Topic[int]
)

// ClassLoad is the event of a class that has been defined.
type ClassLoad struct {
	Class  *Class
	Source string
}

// Safepoint is the event of one stop of the world.
type Safepoint struct {
	Reason string
	// Began is the Uptime at which the threads were asked to stop, and Reached that at which all had.
	Began, Reached time.Duration
}

func (s *Safepoint) note(moment *time.Duration) {
	if Safepoints.On() {
		*moment = Uptime()
	}
}

func (s *Safepoint) announce() { Safepoints.Emit(*s) }
