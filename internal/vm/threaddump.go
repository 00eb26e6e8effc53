package vm

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/fatal"
)

var (
	threadID          = KnownField{Class: threadClassName, Name: "tid"}
	threadParkBlocker = KnownField{Class: threadClassName, Name: "parkBlocker"}
)

// ThreadDump describes the stack and locks of every thread, and any deadlocks, in the form that tools for thread dumps
// read. It runs no Java code, so it works when the heap is full. The caller is no Java thread, or is Blocking.
func ThreadDump() string {
	const patience = 500 * time.Millisecond
	stuck := time.AfterFunc(patience, func() {
		stacks := make([]byte, 1<<20)
		fatal.Printf("The Java threads are slow to stop. The runtime is here:\n%s\n", stacks[:runtime.Stack(stacks, true)])
	})
	var dump strings.Builder
	fmt.Fprintf(&dump, "%s\nFull thread dump dewar (%s %s):\n\n", time.Now().Format(time.DateTime), JDK.RuntimeVersion, Options.Mode)
	(*Thread)(nil).StopTheWorld("PrintThreads", func() {
		stuck.Stop()
		for _, t := range world.threads {
			if t.ABI.Carrier != 0 {
				t.dumpTo(&dump)
			}
		}
		dumpDeadlocks(&dump)
	})
	return classfile.ToUTF8(dump.String())
}

func dumpDeadlocks(dump *strings.Builder) {
	threads := map[object.Ref]*Thread{}
	for _, t := range world.threads {
		threads[t.ABI.Carrier] = t
	}
	cycles := Deadlocks(true)
	for _, cycle := range cycles {
		dump.WriteString("Found one Java-level deadlock:\n=============================\n")
		for _, w := range cycle {
			format := "\"%s\":\n  waiting to lock monitor 0x%016x (object 0x%016[2]x, a %s),\n  which is held by \"%s\"\n\n"
			if w.IsParked() {
				format = "\"%s\":\n  waiting for ownable synchronizer 0x%016x, (a %s),\n  which is held by \"%s\"\n\n"
			}
			fmt.Fprintf(dump, format, threads[w.Thread].Name(), w.Lock.Addr(), ClassByID(w.Lock.ClassID()), threads[w.Owner].Name())
		}
		dump.WriteString("Java stack information for the threads listed above:\n" + strings.Repeat("=", 51) + "\n")
		for _, w := range cycle {
			fmt.Fprintf(dump, "\"%s\":\n", threads[w.Thread].Name())
			threads[w.Thread].platformView().dumpTo(dump, w.Thread, w.status)
		}
		dump.WriteByte('\n')
	}
	if len(cycles) == 1 {
		dump.WriteString("Found 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		fmt.Fprintf(dump, "Found %d deadlocks.\n\n", len(cycles))
	}
}

func (t *Thread) dumpTo(dump *strings.Builder) {
	thread, daemon, status := t.ABI.Carrier, "", t.status()
	if t.daemon {
		daemon = "daemon "
	}
	var priority int32
	if holder := holderOf(thread); holder != 0 {
		priority = *object.Field[int32](holder, holderPriority.Field().Offset)
	}
	fmt.Fprintf(dump, "\"%s\" #%d %sprio=%d tid=0x%016x nid=%d %s\n   java.lang.Thread.State: %s\n",
		t.Name(), idOfThread(thread), daemon, priority, mem.Of(t.ABI), t.OSThread, status.activity(), status)

	t.platformView().dumpTo(dump, thread, status)
	if t.virtualMount() != nil {
		if view, ok := ViewOf(object.Handle(slotOf(&t.ABI.Current))); ok {
			fmt.Fprintf(dump, "   Mounted virtual thread #%d\n", idOfThread(t.ABI.Current))
			view.dumpTo(dump, t.ABI.Current, status)
		}
	}
	dump.WriteByte('\n')
}

func (v View) dumpTo(dump *strings.Builder, thread object.Ref, status threadStatus) {
	monitors, depth := v.MonitorsByFrame(), 0
	for p := range v.Stack {
		if p.Method.IsHidden() {
			continue
		}
		if fmt.Fprintf(dump, "\tat %s\n", p.asElement()); depth == 0 {
			v.dumpObstacle(dump, thread, status)
		}
		for ; len(monitors) != 0 && monitors[0].Depth <= depth; monitors = monitors[1:] {
			dumpObject(dump, "locked", monitors[0].Object)
		}
		depth++
	}
}

func (v View) dumpObstacle(dump *strings.Builder, thread object.Ref, status threadStatus) {
	switch status {
	case statusBlocked:
		dumpObject(dump, "waiting to lock", v.Awaited)
	case statusParked, statusTimedParked:
		dumpObject(dump, "parking to wait for ", threadParkBlocker.Slot(thread).Load())
	default:
		dumpObject(dump, "waiting on", v.Awaited)
	}
}

func dumpObject(dump *strings.Builder, relation string, r object.Ref) {
	if r != 0 {
		fmt.Fprintf(dump, "\t- %s <0x%016x> (a %s)\n", relation, r.Addr(), ClassByID(r.ClassID()))
	}
}

// asElement spells a position as a stack trace does.
func (p Position) asElement() string {
	source := p.Method.Class.File.SourceFile()
	switch line := p.Line(); {
	case p.Method.Flags.IsNative():
		source = "Native Method"
	case source == "":
		source = "Unknown Source"
	case line >= 0:
		source = fmt.Sprintf("%s:%d", source, line)
	}
	return fmt.Sprintf("%s.%s(%s)", p.Method.Class, p.Method.Name, source)
}

// activity ends the first line of a thread in a dump.
func (s threadStatus) activity() string {
	switch {
	case s == statusBlocked:
		return "waiting for monitor entry"
	case s == statusWaiting || s == statusTimedWaiting:
		return "in Object.wait()"
	case s&waitingBit != 0:
		return "waiting on condition"
	}
	return "runnable"
}

func (s threadStatus) String() string {
	switch s {
	case statusBlocked:
		return "BLOCKED (on object monitor)"
	case statusSleeping:
		return "TIMED_WAITING (sleeping)"
	case statusWaiting:
		return "WAITING (on object monitor)"
	case statusTimedWaiting:
		return "TIMED_WAITING (on object monitor)"
	case statusParked:
		return "WAITING (parking)"
	case statusTimedParked:
		return "TIMED_WAITING (parking)"
	case statusTerminated:
		return "TERMINATED"
	}
	return "RUNNABLE"
}

func idOfThread(thread object.Ref) int64 {
	return *object.Field[int64](thread, threadID.Field().Offset)
}
