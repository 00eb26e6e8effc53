package management

import (
	"dewar/internal/natives/lang"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const dumpClass = "jdk/internal/vm/ThreadSnapshot"

// The ordinals of ThreadSnapshot.BlockerLockType.
const (
	parkedOn = iota
	waitingToLock
	waitingOn
)

// dumpThread is ThreadSnapshot.create, for HotSpotDiagnosticMXBean.dumpThreads. It gives null for a thread that has ended.
func dumpThread(t *vm.Thread, args []vm.Value) vm.Value {
	var state *threadState
	var name string
	t.StopTheWorld(func() {
		if thread := vm.ThreadOf(args[0].Handle()); thread != nil {
			state, name = snapshot{t: t}.stateOf(args[0].Handle(), thread, detail{depth: -1, monitors: true}), thread.Name()
		}
	})
	if state == nil {
		return 0
	}
	set := func(h object.Handle, field string, v vm.Value) { vm.ClassOf(h).DeclaredField(field, "").Set(h, v) }
	lockClass := t.LoadClass(vm.BootLoader, dumpClass+"$ThreadLock")
	locks := t.NewArray(lockClass, len(state.monitors))
	for i, monitor := range state.monitors {
		lock := t.NewObject(lockClass)
		set(lock, "depth", vm.Int(state.depths[i]))
		set(lock, "obj", vm.Object(monitor))
		vm.SetElement(locks, i, lock)
	}
	blocker := int32(waitingOn)
	if state.status&statusParked != 0 {
		blocker = parkedOn
	} else if state.status&statusBlocked != 0 {
		blocker = waitingToLock
	}
	dump := t.NewObject(t.LoadClass(vm.BootLoader, dumpClass))
	set(dump, "name", vm.Object(t.NewString(name)))
	set(dump, "threadStatus", vm.Int(state.status))
	set(dump, "stackTrace", vm.Object(lang.NewStackTrace(t, state.stack)))
	set(dump, "locks", vm.Object(locks))
	set(dump, "blockerTypeOrdinal", vm.Int(blocker))
	set(dump, "blockerObject", vm.Object(state.awaited))
	return vm.Object(dump)
}
