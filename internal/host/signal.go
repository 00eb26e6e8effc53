package host

// #include "host.h"
import "C"

import (
	"sync"
	"syscall"

	"dewar/internal/mem"
)

// CatchFaults turns faults in resumed code into Fault requests, and makes broken pipes plain errors.
// StartThread calls it.
var CatchFaults = sync.OnceFunc(func() { C.dewar_catch_faults(mem.CodeStart, mem.HeapStart) })

// Disposition says what a signal does. The values are those of jdk.internal.misc.Signal.
type Disposition int

// The dispositions.
const (
	Refused Disposition = iota - 1 // a result only: the signal cannot be handled
	Default
	Ignore
	Dispatch // NextSignal returns it
)

// SetDisposition changes what a signal does, and returns what it did before.
func SetDisposition(signal syscall.Signal, d Disposition) Disposition {
	switch signal {
	case syscall.SIGSEGV, syscall.SIGILL, syscall.SIGFPE, syscall.SIGBUS, syscall.SIGURG: // the last preempts goroutines
		return Refused
	case syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM:
		const ask = -1
		if Disposition(C.dewar_set_disposition(C.int(signal), ask)) == Ignore {
			return Ignore // as under nohup, whose choice stands
		}
	}
	return Disposition(C.dewar_set_disposition(C.int(signal), C.int(d)))
}

// NextSignal waits for a signal whose disposition is Dispatch. One thread at a time may call it.
func NextSignal() syscall.Signal { return syscall.Signal(C.dewar_next_signal()) }
