// Package reading puts off the freeing of classes and code until the goroutines that safepoints do not stop, such as
// the compilers', have finished with them.
package reading

import (
	"slices"
	"sync"
)

// Span is a stretch of time in which a goroutine uses classes and code that nothing keeps alive.
// They may be unloaded meanwhile, but they are not freed.
type Span uint64

var readers struct {
	sync.Mutex
	next    Span
	open    []Span // in order
	waiting []deferred
}

// deferred waits for the readings that are less than after.
type deferred struct {
	after Span
	run   func()
}

// Begin must come before the goroutine picks up what it is going to read. It never waits for long.
func Begin() Span {
	readers.Lock()
	defer readers.Unlock()
	readers.open = append(readers.open, readers.next)
	readers.next++
	return readers.next - 1
}

// End also frees whatever was waiting only for this reading.
func (r Span) End() {
	readers.Lock()
	readers.open = slices.DeleteFunc(readers.open, func(other Span) bool { return other == r })
	readers.Unlock()
	runDeferred()
}

// After runs a function once the readings that are open have ended, which may be at once.
func After(run func()) {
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
