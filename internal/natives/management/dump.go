package management

import (
	"dewar/internal/natives/lang"
	"dewar/internal/vm"
)

const dumpClass = "jdk/internal/vm/ThreadSnapshot"

var threadName = vm.KnownField{Class: threadClass, Name: "name"}

// The ordinals of ThreadSnapshot.BlockerLockType.
const (
	parkedOn = iota
	waitingToLock
	waitingOn
)

// dumpThread is ThreadSnapshot.create, for HotSpotDiagnosticMXBean.dumpThreads. It gives null for a thread that has ended.
func dumpThread(t *vm.Thread, args []vm.Value) vm.Value {
	var state *threadState
	t.StopTheWorld("ThreadDump", func() { state = stateOf(t, args[0].Handle(), detail{depth: lang.WholeStack, monitors: true}) })
	if state == nil {
		return 0
	}
	lockClass := t.LoadClass(vm.BootLoader, dumpClass+"$ThreadLock")
	locks := t.NewArray(lockClass, len(state.monitors))
	for i, monitor := range state.monitors {
		lock := t.NewObject(lockClass)
		setField(lock, "depth", vm.Int(state.depths[i]))
		setField(lock, "obj", vm.Object(monitor))
		vm.SetElement(locks, i, lock)
	}
	blocker := int32(waitingOn)
	if state.status.IsParked() {
		blocker = parkedOn
	} else if state.status.IsBlocked() {
		blocker = waitingToLock
	}
	dump := t.NewObject(t.LoadClass(vm.BootLoader, dumpClass))
	setField(dump, "name", threadName.Get(t, state.thread))
	setField(dump, "carrierThread", vm.Object(state.carrier))
	setField(dump, "threadStatus", vm.Int(int32(state.status)))
	setField(dump, "stackTrace", vm.Object(lang.NewStackTrace(t, state.stack)))
	setField(dump, "locks", vm.Object(locks))
	setField(dump, "blockerTypeOrdinal", vm.Int(blocker))
	setField(dump, "blockerObject", vm.Object(state.awaited))
	return vm.Object(dump)
}
