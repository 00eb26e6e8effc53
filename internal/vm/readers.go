package vm

import (
	"slices"
	"sync"
)

// Reading is a stretch of time in which a goroutine that safepoints do not stop, such as a compiler's, uses classes
// and code that nothing keeps alive. They may be unloaded meanwhile, but they are not freed.
type Reading uint64

var readers struct {
	sync.Mutex
	next    Reading
	open    []Reading // in order
	waiting []deferred
}

// deferred waits for the readings that are less than after.
type deferred struct {
	after Reading
	run   func()
}

// BeginReading must come before the goroutine picks up what it is going to read. It never waits for long.
func BeginReading() Reading {
	readers.Lock()
	defer readers.Unlock()
	readers.open = append(readers.open, readers.next)
	readers.next++
	return readers.next - 1
}

// End also frees whatever was waiting only for this reading.
func (r Reading) End() {
	readers.Lock()
	readers.open = slices.DeleteFunc(readers.open, func(other Reading) bool { return other == r })
	readers.Unlock()
	runDeferred()
}

// AfterReading runs a function once the readings that are open have ended, which may be at once.
func AfterReading(run func()) {
	readers.Lock()
	readers.waiting = append(readers.waiting, deferred{readers.next, run})
	readers.Unlock()
	runDeferred()
}

func runDeferred() {
	for run := takeDeferred(); run != nil; run = takeDeferred() {
		run()
	}
}

func takeDeferred() (run func()) {
	readers.Lock()
	defer readers.Unlock()
	if len(readers.waiting) != 0 && (len(readers.open) == 0 || readers.open[0] >= readers.waiting[0].after) {
		run = readers.waiting[0].run
		readers.waiting = slices.Delete(readers.waiting, 0, 1)
	}
	return run
}
