package threaddump

import (
	"slices"

	"dewar/internal/object"
	"dewar/internal/vm"
	"dewar/internal/vm/threadstate"
)

// SynchronizerClass is the superclass of the locks of java.util.concurrent that have an owner.
const SynchronizerClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

// SynchronizerOwner holds the thread that owns such a lock.
var SynchronizerOwner = vm.KnownField{Class: SynchronizerClass, Name: "exclusiveOwnerThread"}

// Wait says which platform thread owns the monitor or synchronizer that another is entering, waiting on or parked for.
type Wait struct {
	Thread, Lock, Owner object.Ref
	status              threadstate.Bits
}

// IsParked reports whether the lock is a synchronizer.
func (w Wait) IsParked() bool { return w.status.IsParked() }

// Waits lists the threads that wait for a lock that has an owner, oldest first. The world must be stopped.
func Waits() (waits []Wait) {
	owners, synchronizer := map[object.Ref]object.Ref{}, vm.BootLoader.Find(SynchronizerClass)
	for _, t := range vm.StoppedThreads() {
		view := t.PlatformView()
		for monitor := range view.Monitors {
			owners[monitor] = t.ABI.Carrier
		}
		waits = append(waits, Wait{Thread: t.ABI.Carrier, Lock: view.Awaited, status: view.Status})
	}
	for i := range waits {
		if w := &waits[i]; !w.IsParked() {
			w.Owner = owners[w.Lock]
		} else if w.Lock = ParkBlocker(w.Thread); w.Lock != 0 && synchronizer != nil && w.Lock.Class().IsSubtypeOf(synchronizer.Meta) {
			w.Owner = SynchronizerOwner.Slot(w.Lock).Load()
		}
	}
	return slices.DeleteFunc(waits, func(w Wait) bool { return w.Owner == 0 })
}

// Deadlocks returns each cycle of threads that need the next one's lock. The world must be stopped.
func Deadlocks(withSynchronizers bool) (cycles [][]Wait) {
	waits, unvisited := Waits(), map[object.Ref]Wait{}
	for _, w := range waits {
		if w.status == threadstate.Blocked || withSynchronizers && w.IsParked() {
			unvisited[w.Thread] = w
		}
	}
	for _, start := range waits {
		var chain []Wait
		next := start.Thread
		for w, found := unvisited[next]; found; w, found = unvisited[next] {
			delete(unvisited, next)
			chain, next = append(chain, w), w.Owner
		}
		if i := slices.IndexFunc(chain, func(w Wait) bool { return w.Thread == next }); i >= 0 {
			cycles = append(cycles, chain[i:])
		}
	}
	return cycles
}
