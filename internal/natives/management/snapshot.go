package management

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/natives/lang"
	"dewar/internal/object"
	"dewar/internal/threaddump"
	"dewar/internal/vm"
	"dewar/internal/vm/threadstate"
)

var (
	synchronizer = vm.KnownClass{Name: threaddump.SynchronizerClass}

	newInfo = vm.KnownMethod{
		Class: "java/lang/management/ThreadInfo", Name: "<init>",
		Descriptor: "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
	}
)

// detail says how much a snapshot holds. A negative depth is whole stacks.
type detail struct {
	depth                   int
	monitors, synchronizers bool
}

// threadState is one thread at the moment of a snapshot.
type threadState struct {
	thread, carrier         object.Handle
	stalls                  threadstate.Stalls
	status                  threadstate.Bits
	awaited, awaitedOwner   object.Handle
	stack                   []vm.Position
	monitors, synchronizers []object.Handle
	depths                  []int32 // of the frame that locked each monitor
}

// threadInfos makes a ThreadInfo for each id, which is null if there is no such thread. Nil ids are all threads.
func threadInfos(t *vm.Thread, ids []int64, d detail) (infos []object.Handle) {
	for _, state := range snapshot(t, threadsWith(t, ids), d) {
		if state != nil {
			infos = append(infos, state.info(t))
		} else if ids != nil {
			infos = append(infos, 0)
		}
	}
	return infos
}

// snapshot looks at threads at one moment. The state is nil for null, and for a thread that has ended.
func snapshot(t *vm.Thread, threads []object.Handle, d detail) []*threadState {
	states, ownable := make([]*threadState, len(threads)), synchronizer.Get(t)
	stop := func(f func()) { t.StopTheWorld("ThreadDump", f) }
	if d.synchronizers {
		stop = func(f func()) { inspectHeap(t, f) }
	}
	stop(func() {
		byThread := make(map[object.Ref]*threadState, len(threads))
		for i, h := range threads {
			if h != 0 && byThread[h.Ref()] == nil {
				byThread[h.Ref()] = stateOf(t, h, d)
			}
			states[i] = byThread[h.Ref()]
		}
		if slices.ContainsFunc(states, func(s *threadState) bool { return s != nil && s.awaited != 0 }) {
			for _, w := range threaddump.Waits() {
				if state := byThread[w.Thread]; state != nil {
					state.awaitedOwner = t.NewHandle(w.Owner)
				}
			}
		}
		if d.synchronizers {
			findSynchronizers(t, ownable, byThread)
		}
	})
	return states
}

// stateOf needs the world stopped. It returns nil unless the thread is alive.
func stateOf(t *vm.Thread, h object.Handle, d detail) *threadState {
	thread, alive := vm.ViewOf(h)
	if !alive {
		return nil
	}
	state := &threadState{thread: h, status: thread.Status, awaited: t.NewHandle(thread.Awaited), stack: lang.VisibleStack(t, thread, d.depth)}
	if runner := thread.Runner; runner != nil {
		if state.stalls = runner.Stalls(); runner.IsInC() {
			state.status |= threadstate.InNative
		}
		if vm.IsVirtual(h) {
			state.carrier = t.NewHandle(runner.Object().Ref())
		}
	}
	switch {
	case thread.Carried != 0: // shown as waiting for its virtual thread, whatever that is doing
		state.status, state.awaited = threadstate.Waiting, t.NewHandle(thread.Carried)
		state.awaitedOwner = state.awaited
	case state.status.IsParked():
		state.awaited = t.NewHandle(threaddump.ParkBlocker(h.Ref()))
	}
	if d.monitors {
		for _, held := range thread.MonitorsByFrame() {
			if held.Depth < len(state.stack) {
				state.monitors, state.depths = append(state.monitors, t.NewHandle(held.Object)), append(state.depths, int32(held.Depth))
			}
		}
	}
	return state
}

func findSynchronizers(t *vm.Thread, ownable *vm.Class, byThread map[object.Ref]*threadState) {
	for ref := range vm.Heap.Objects {
		if ref.Class().IsSubtypeOf(ownable.Meta) {
			if owner := byThread[threaddump.SynchronizerOwner.Slot(ref).Load()]; owner != nil {
				owner.synchronizers = append(owner.synchronizers, t.NewHandle(ref))
			}
		}
	}
}

func (state *threadState) info(t *vm.Thread) object.Handle {
	depths := t.NewArray(vm.PrimitiveClass(classfile.Int), len(state.monitors))
	copy(object.Elements[int32](depths.Ref()), state.depths)
	blocked, waited := vm.Long(undefined), vm.Long(undefined)
	if vm.TimesStalls() {
		blocked, waited = vm.Long(state.stalls.Blocked.Milliseconds()), vm.Long(state.stalls.Waited.Milliseconds())
	}
	return newInfo.New(t, vm.Object(state.thread), vm.Int(int32(state.status)), vm.Object(state.awaited), vm.Object(state.awaitedOwner),
		vm.Long(state.stalls.Blocks), blocked, vm.Long(state.stalls.Waits), waited, vm.Object(lang.NewStackTrace(t, state.stack)),
		newArray(t, classfile.ObjectName, state.monitors), vm.Object(depths), newArray(t, classfile.ObjectName, state.synchronizers))
}

// deadlocked returns the threads that wait, through a chain of owners, for themselves.
func deadlocked(t *vm.Thread, withSynchronizers bool) (stuck []object.Handle) {
	t.StopTheWorld("FindDeadlocks", func() {
		for _, w := range slices.Concat(threaddump.Deadlocks(withSynchronizers)...) {
			stuck = append(stuck, t.NewHandle(w.Thread))
		}
	})
	return stuck
}
