package vm

import (
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/object"
	"dewar/internal/vm/fatal"
	"dewar/internal/vm/threadstate"
)

const (
	threadClassName = "java/lang/Thread"
	holderClassName = threadClassName + "$FieldHolder"

	defaultStackBytes = 1 << 20
	minStackBytes     = 128 << 10
)

var (
	threadClass       = KnownClass{Name: threadClassName}
	threadIndex       = KnownField{Class: threadClassName, Name: "eetop"}
	threadName        = KnownField{Class: threadClassName, Name: "name"}
	threadInterrupted = KnownField{Class: threadClassName, Name: "interrupted"}
	threadHolder      = KnownField{Class: threadClassName, Name: "holder"}
	holderStatus      = KnownField{Class: holderClassName, Name: "threadStatus"}
	holderDaemon      = KnownField{Class: holderClassName, Name: "daemon"}
	holderPriority    = KnownField{Class: holderClassName, Name: "priority"}
	holderStackSize   = KnownField{Class: holderClassName, Name: "stackSize"}

	groupAdd       = KnownMethod{Class: "java/lang/ThreadGroup", Name: "add", Descriptor: "(Ljava/lang/Thread;)V"}
	threadRun      = KnownMethod{Class: threadClassName, Name: "run", Descriptor: "()V"}
	threadExit     = KnownMethod{Class: threadClassName, Name: "exit", Descriptor: "()V"}
	threadUncaught = KnownMethod{Class: threadClassName, Name: "dispatchUncaughtException", Descriptor: "(Ljava/lang/Throwable;)V"}
	threadNamed    = KnownMethod{Class: threadClassName, Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"}
	threadUnnamed  = KnownMethod{Class: threadClassName, Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"}
)

// The two thread groups that the VM creates, as handles that are valid for good.
var SystemThreadGroup, MainThreadGroup object.Handle

// ThreadsStarted counts the threads so far, and PeakThreads is the most that were alive at once.
var ThreadsStarted, PeakThreads atomic.Int64

// stackBytes turns the size that a program asked for, or zero, into that of the Java part of a stack.
func stackBytes(wanted int64) int {
	if wanted <= 0 {
		wanted = int64(Options.StackBytes)
	}
	if wanted == 0 {
		wanted = defaultStackBytes
	}
	// Frames of tiers 0 to 3 keep room for their whole operand stack, so the same recursion may need more than elsewhere.
	const allowance = 2
	return allowance*int(min(max(wanted, minStackBytes), 1<<40)) + stackReserve
}

// holderOf returns the object with a platform thread's status and settings, which is null until its constructor has run.
func holderOf(thread object.Ref) object.Ref {
	if threadHolder.Exists() {
		return threadHolder.Slot(thread).Load()
	}
	return thread
}

// adopt ties a java.lang.Thread to t. It needs the world lock.
func (t *Thread) adopt(thread object.Handle, daemon bool) {
	t.ABI.Current, t.ABI.Carrier = thread.Ref(), thread.Ref()
	threadIndex.Set(thread, Long(int64(t.index)))
	t.setStatus(threadstate.Runnable)
	if t.daemon = daemon; !daemon {
		world.users++
	}
	ThreadsStarted.Add(1)
	PeakThreads.Store(max(PeakThreads.Load(), int64(len(world.threads))))
}

// Start is Thread.start0.
func (t *Thread) Start(thread object.Handle) {
	t.startWith(thread, func(child *Thread) {
		if !isStillborn(child.Object()) {
			threadRun.Call(child, Object(child.Object()))
		}
	})
}

// StartService runs a function on a new daemon thread of the system group.
func (t *Thread) StartService(name string, run func(*Thread)) {
	thread := threadNamed.New(t, Object(SystemThreadGroup), Object(t.NewString(name)))
	holderDaemon.Set(t.NewHandle(holderOf(thread.Ref())), Bool(true))
	t.joinGroup(thread, SystemThreadGroup)
	t.startWith(thread, run)
}

// joinGroup does what Thread.start would have.
func (t *Thread) joinGroup(thread, group object.Handle) {
	if Release.GroupsListThreads {
		groupAdd.Call(t, Object(group), Object(thread))
	}
}

func (t *Thread) startWith(thread object.Handle, run func(*Thread)) {
	holder := t.NewHandle(holderOf(thread.Ref()))
	var child *Thread
	var err error
	t.Exclusive(func() {
		if child, err = newThread(); err == nil {
			child.adopt(thread, holderDaemon.Get(t, holder).Bool())
		}
	})
	if err == nil {
		err = host.StartThread(stackBytes(holderStackSize.Get(t, holder).Long()), func(stack host.Stack) {
			child.begin(stack)
			host.NameThread(classfile.ToUTF8(child.Name()))
			child.Detach(child.Try(func() { run(child) }))
		})
	}
	if err == nil {
		return
	}
	if child != nil {
		t.Exclusive(func() {
			child.setStatus(threadstate.New)
			threadIndex.Set(thread, 0)
			child.retire()
		})
	}
	t.ThrowOutOfMemory("unable to create native thread: possibly out of memory or process/resource limits reached")
}

// Attach makes the calling OS thread a Java thread, which is then Running. The name may be empty, and the group,
// a global handle, zero. It returns nil if it fails.
func Attach(stack host.Stack, name string, group object.Handle, daemon bool) *Thread {
	t, err := beginThread(stack)
	if err != nil {
		return nil
	}
	if group.IsNull() {
		group = MainThreadGroup
	}
	if t.Try(func() { t.constructOwnThread(name, group, daemon); t.joinGroup(t.Object(), group) }) != 0 {
		t.Exclusive(t.retire)
		return nil
	}
	t.Release(t.HandleBase())
	return t
}

func beginThread(stack host.Stack) (*Thread, error) {
	world.Lock()
	t, err := newThread()
	world.Unlock()
	if err == nil {
		t.begin(stack)
	}
	return t, err
}

// constructOwnThread makes the Thread current before its constructor runs, which is how that knows it has no parent.
func (t *Thread) constructOwnThread(name string, group object.Handle, daemon bool) {
	thread := threadClass.New(t)
	t.Exclusive(func() { t.adopt(thread, daemon) })
	if !threadHolder.Exists() { // the constructor takes the current thread for the parent
		const normalPriority = 5
		holderPriority.Set(thread, Int(normalPriority))
	}
	if name == "" {
		t.Call(threadUnnamed.Get(t), Object(thread), Object(group), 0)
	} else {
		t.Call(threadNamed.Get(t), Object(thread), Object(group), Object(t.NewString(name)))
	}
	holderDaemon.Set(t.NewHandle(holderOf(thread.Ref())), Bool(daemon))
	t.setStatus(threadstate.Runnable)
}

// Detach ends a thread that has no Java frames, after reporting its uncaught exception if it has one.
// The thread may not be used afterwards.
func (t *Thread) Detach(uncaught object.Handle) {
	t.finish(uncaught)
	t.Exclusive(t.retire)
}

// finish ends the java.lang.Thread.
func (t *Thread) finish(uncaught object.Handle) {
	if !uncaught.IsNull() {
		if second := t.Try(func() { threadUncaught.Call(t, Object(t.Object()), Object(uncaught)) }); second != 0 {
			fatal.Printf("\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", ClassOf(second), t.Name())
		}
	}
	t.Try(func() { threadExit.Call(t, Object(t.Object())) })
	t.releaseLatest(len(t.locks.All()))
	t.Lock(t.Object())
	t.setStatus(threadstate.Terminated)
	threadIndex.Set(t.Object(), 0)
	t.Notify(t.Object(), true)
	t.Unlock(t.Object())
}

// Threads returns the java.lang.Thread of each live platform thread.
func (t *Thread) Threads() (threads []object.Handle) {
	t.Exclusive(func() {
		for _, other := range world.threads {
			if other.ABI.Carrier != 0 && ThreadOf(other.Object()) != nil && threadName.Slot(other.ABI.Carrier).Load() != 0 {
				threads = append(threads, t.NewHandle(other.ABI.Carrier))
			}
		}
	})
	return threads
}
