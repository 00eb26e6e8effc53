package vm

import (
	"iter"
	"slices"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
	"dewar/internal/vm/lockstack"
	"dewar/internal/vm/threadstate"
)

// View is what a java.lang.Thread is doing. A carrier and its virtual thread each have their own part of the stack.
// It lasts while the world stays stopped.
type View struct {
	// Stack is as Thread.Stack.
	Stack iter.Seq[Position]
	// Awaited is the object whose monitor the thread is entering or waiting on, or null.
	Awaited object.Ref
	// AwaitedClass is the class that the thread needs another to finish initialising, or nil.
	AwaitedClass *Class
	Status       threadstate.Bits
	// Runner is nil for an unmounted virtual thread.
	Runner *Thread
	// Carried is the virtual thread that is mounted on a carrier, or null.
	Carried object.Ref

	locks []abi.LockEntry
}

// IsVirtual reports whether a java.lang.Thread is a virtual one.
func IsVirtual(thread object.Handle) bool { return ClassOf(thread).Name == virtualClassName }

// ViewOf needs the world stopped. It reports false for a thread that has not started or has ended.
func ViewOf(thread object.Handle) (View, bool) {
	if !IsVirtual(thread) {
		if t := ThreadOf(thread); t != nil {
			return t.PlatformView(), true
		}
		return View{}, false
	}
	continuation := virtualContinuation.Slot(thread.Ref()).Load()
	if f := freezer.Of(continuation); f != nil {
		f.RestoreReferences(freezer.ChunkOf(continuation))
		view := View{Stack: slices.Values(frozenPositions(continuation)), Status: statusOfUnmounted(thread.Ref()), locks: f.Locks()}
		if c := contenderOf(f); c != nil {
			view.Awaited = c.Monitor.Ref()
		}
		return view, true
	}
	if carrier := object.Handle(virtualCarrier.Slot(thread.Ref())); !carrier.IsNull() {
		if t := ThreadOf(carrier); t != nil && frames.VirtualMount(t.ABI) != nil {
			return View{Stack: t.Stack, Awaited: t.roots.monitor, AwaitedClass: t.awaitedClass, Status: t.status(), Runner: t, locks: t.locks.Own()}, true
		}
	}
	return View{}, false
}

// PlatformView is the view of a stopped thread itself, without any virtual thread that it carries.
func (t *Thread) PlatformView() View {
	if m := frames.VirtualMount(t.ABI); m != nil {
		above := func(yield func(Position) bool) { t.positions(stretch{mem.Of(m), below(nil).high}, yield) }
		return View{Stack: above, Status: t.status(), Runner: t, Carried: t.ABI.Current, locks: t.locks.Below(m)}
	}
	return View{Stack: t.Stack, Awaited: t.roots.monitor, AwaitedClass: t.awaitedClass, Status: t.status(), Runner: t, locks: t.locks.All()}
}

// stackIn leaves out the frames of calls that the present request goes on to make.
func (t *Thread) stackIn(s stretch) iter.Seq[Position] {
	exits := len(t.exits)
	return func(yield func(Position) bool) {
		for i := exits - 1; i >= 0 && positionsOfRun(&t.exits[i], s, yield); i-- {
		}
	}
}

// PresentStack returns an iterator over the frames of this thread, down to the entry of the innermost continuation of a
// scope, which may be null. It stays valid in any Java code that the present request calls.
func (t *Thread) PresentStack(scope object.Handle) iter.Seq[Position] {
	for m := range frames.Mounts(t.ABI) {
		if m.Virtual != 0 || hasScope(m, scope) {
			return t.stackIn(below(m))
		}
	}
	return t.stackIn(below(nil))
}

// FrozenStack lists the frames of an unmounted continuation, and of its parents up to one of a scope.
func FrozenStack(continuation, scope object.Handle) (stack []Position) {
	for c := continuation.Ref(); c != 0; c = continuationParent.Slot(c).Load() {
		if stack = append(stack, frozenPositions(c)...); continuationScope.Slot(c).Load() == scope.Ref() {
			break
		}
	}
	return stack
}

func frozenPositions(continuation object.Ref) []Position {
	f := freezer.Of(continuation)
	if f == nil {
		return nil
	}
	e := f.Exit()
	if f.Stop == abi.StoppedInWait {
		e.Native = ObjectClass.DeclaredMethod(objectWait.Name, objectWait.Descriptor).ID()
	}
	return slices.Collect(func(yield func(Position) bool) { positionsOfRun(&e, stretch{high: f.End()}, yield) })
}

// Monitors yields the objects whose monitors the thread owns, oldest first.
func (v View) Monitors(yield func(object.Ref) bool) {
	for _, entry := range v.locks {
		if entry.Nested == 0 && entry.Object != v.Awaited && !yield(entry.Object) {
			return
		}
	}
}

// HeldMonitor is an object that a thread has locked.
type HeldMonitor struct {
	Object object.Ref
	// Depth is that of the locking frame among those that are not hidden, or -1 if no frame accounts for the lock.
	Depth int
}

// MonitorsByFrame lists each acquisition that the thread holds, latest first. The lock stack records no frames,
// so they are matched by what each frame's bytecode must hold.
func (v View) MonitorsByFrame() []HeldMonitor {
	var depths []int
	depth, locks := 0, slices.DeleteFunc(slices.Clone(v.locks), lockstack.IsFence)
	for p := range v.Stack {
		count := 0
		if p.Method.HasCode() {
			count = p.Method.Frames().MonitorsAt(p.BCI)
		}
		if p.Method.Flags.IsSynchronized() {
			count++
		}
		depths = append(depths, slices.Repeat([]int{depth}, count)...)
		if !p.Method.IsHidden() {
			depth++
		}
	}
	// Matching from the bottom allows for a top frame that is still waiting for its lock.
	var held []HeldMonitor
	for i, entry := range slices.Backward(locks) {
		monitor := HeldMonitor{Object: entry.Object, Depth: -1}
		if len(locks) <= len(depths) {
			monitor.Depth = min(depths[len(depths)-1-i], depth-1)
		}
		if entry.Object != v.Awaited {
			held = append(held, monitor)
		}
	}
	return held
}

// MountedView is the view of the virtual thread that a stopped thread carries, if there is one.
func (t *Thread) MountedView() (View, bool) {
	if frames.VirtualMount(t.ABI) == nil {
		return View{}, false
	}
	return ViewOf(object.Handle(slotOf(&t.ABI.Current)))
}
