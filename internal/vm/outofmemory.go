package vm

import (
	"fmt"
	"sync/atomic"

	"dewar/internal/object"
	"dewar/internal/vm/fatal"
)

var ranOutOfMemory atomic.Bool

// reportOutOfMemory does what the options ask for when the heap is first found full.
func (t *Thread) reportOutOfMemory(message string) {
	if ranOutOfMemory.Swap(true) {
		return
	}
	problem := "java.lang.OutOfMemoryError: " + message
	if Options.HeapDumpOnOutOfMemoryError {
		fmt.Println(problem)
		extensions.DumpHeap(t)
	}
	if Options.OnOutOfMemoryError != "" {
		fmt.Printf("#\n# %s\n", problem)
		t.Blocking(func() { fatal.RunCommands(Options.OnOutOfMemoryError) })
	}
	if Options.CrashOnOutOfMemoryError {
		t.Abort(problem)
	}
	if Options.ExitOnOutOfMemoryError {
		fmt.Println("Terminating due to " + problem)
		t.Blocking(func() { Exit(3) })
	}
}

// spareOutOfMemory is thrown when there is no room even for a new error.
var spareOutOfMemory object.Handle

func (t *Thread) throwHeapFull(message string) {
	t.refuseIfQuiet() // the program itself has not run out
	t.reportOutOfMemory(message)
	t.ThrowOutOfMemory(message)
}

// ThrowOutOfMemory throws an OutOfMemoryError, which has a stack trace if there is room for one.
func (t *Thread) ThrowOutOfMemory(message string) {
	if t.outOfMemory || spareOutOfMemory == 0 {
		t.Rethrow(spareOutOfMemory)
	}
	t.outOfMemory = true
	defer func() { t.outOfMemory = false }()
	t.Rethrow(t.newBareThrowable(OutOfMemoryError, message))
}
