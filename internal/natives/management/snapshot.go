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
	parkBlocker  = vm.KnownField{Class: threadClass, Name: "parkBlocker"}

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
	thread                  object.Handle
	id                      int64
	stalls                  threadstate.Stalls
	status                  threadstate.Bits
	awaited, awaitedOwner   object.Handle
	stack                   []vm.Position
	monitors, synchronizers []object.Handle
	depths                  []int32 // of the frame that locked each monitor
}

type snapshot struct {
	t       *vm.Thread
	threads []*threadState
}

func takeSnapshot(t *vm.Thread, d detail) snapshot {
	s, ownable, threads := snapshot{t: t}, synchronizer.Get(t), t.Threads()
	stop := func(f func()) { t.StopTheWorld("ThreadDump", f) }
	if d.synchronizers {
		stop = t.InspectHeap
	}
	stop(func() {
		for _, h := range threads {
			if thread, alive := vm.ViewOf(h); alive {
				s.threads = append(s.threads, s.stateOf(h, thread, d))
			}
		}
		for _, w := range threaddump.Waits() {
			if state := s.find(w.Thread); state != nil {
				state.awaitedOwner = t.NewHandle(w.Owner)
			}
		}
		if d.synchronizers {
			s.findSynchronizers(ownable)
		}
	})
	return s
}

func (s snapshot) stateOf(h object.Handle, thread vm.View, d detail) *threadState {
	t := s.t
	state := &threadState{thread: h, id: threadID.Get(t, h).Long(), status: thread.Status, awaited: t.NewHandle(thread.Awaited)}
	if runner := thread.Runner; runner != nil {
		if state.stalls = runner.Stalls(); runner.IsInC() {
			state.status |= threadstate.InNative
		}
	}
	if state.status.IsParked() {
		state.awaited = parkBlocker.Object(t, h)
	}
	for _, position := range t.KeepStack(thread) {
		if len(state.stack) == d.depth {
			break
		}
		if !position.Method.IsHidden() {
			state.stack = append(state.stack, position)
		}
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

func (s snapshot) find(thread object.Ref) *threadState {
	if i := slices.IndexFunc(s.threads, func(state *threadState) bool { return state.thread.Ref() == thread }); i >= 0 {
		return s.threads[i]
	}
	return nil
}

func (s snapshot) findSynchronizers(ownable *vm.Class) {
	for ref := range vm.Heap.Objects {
		if ref.Class().IsSubtypeOf(ownable.Meta) {
			if owner := s.find(threaddump.SynchronizerOwner.Slot(ref).Load()); owner != nil {
				owner.synchronizers = append(owner.synchronizers, s.t.NewHandle(ref))
			}
		}
	}
}

// describe makes a ThreadInfo for each id, which is null if there is no such thread. Nil ids are all threads.
func (s snapshot) describe(ids []int64) []object.Handle {
	infos := make([]object.Handle, len(ids))
	for _, state := range s.threads {
		if ids == nil {
			infos = append(infos, s.info(state))
		}
		for i, id := range ids {
			if id == state.id {
				infos[i] = s.info(state)
			}
		}
	}
	return infos
}

func (s snapshot) info(state *threadState) object.Handle {
	t := s.t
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
