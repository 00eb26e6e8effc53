// Package threaddump tells what the threads are doing and waiting for: the text of a dump, and deadlocks.
package threaddump

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
	"dewar/internal/vm/fatal"
	"dewar/internal/vm/threadstate"
)

const threadClassName = "java/lang/Thread"

var (
	threadID          = vm.KnownField{Class: threadClassName, Name: "tid"}
	threadParkBlocker = vm.KnownField{Class: threadClassName, Name: "parkBlocker"}
)

// Text describes the stack and locks of every thread, and any deadlocks, in the form that tools for thread dumps
// read. It runs no Java code, so it works when the heap is full. The caller is no Java thread, or is Blocking.
func Text() string {
	const patience = 500 * time.Millisecond
	stuck := time.AfterFunc(patience, func() {
		stacks := make([]byte, 1<<20)
		fatal.Printf("The Java threads are slow to stop. The runtime is here:\n%s\n", stacks[:runtime.Stack(stacks, true)])
	})
	var dump strings.Builder
	fmt.Fprintf(&dump, "%s\nFull thread dump dewar (%s %s):\n\n", time.Now().Format(time.DateTime), vm.JDK.RuntimeVersion, vm.Options.Mode)
	(*vm.Thread)(nil).StopTheWorld("PrintThreads", func() {
		stuck.Stop()
		for _, t := range vm.StoppedThreads() {
			dumpThread(&dump, t)
		}
		dumpDeadlocks(&dump)
	})
	return dump.String()
}

func dumpDeadlocks(dump *strings.Builder) {
	threads := map[object.Ref]*vm.Thread{}
	for _, t := range vm.StoppedThreads() {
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
			fmt.Fprintf(dump, format, nameOf(threads[w.Thread]), w.Lock.Addr(), classOf(w.Lock), nameOf(threads[w.Owner]))
		}
		dump.WriteString("Java stack information for the threads listed above:\n" + strings.Repeat("=", 51) + "\n")
		for _, w := range cycle {
			fmt.Fprintf(dump, "\"%s\":\n", nameOf(threads[w.Thread]))
			dumpStack(dump, threads[w.Thread].PlatformView(), w.Thread, w.status)
		}
		dump.WriteByte('\n')
	}
	if len(cycles) == 1 {
		dump.WriteString("Found 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		fmt.Fprintf(dump, "Found %d deadlocks.\n\n", len(cycles))
	}
}

func dumpThread(dump *strings.Builder, t *vm.Thread) {
	view := t.PlatformView()
	thread, daemon, status := t.ABI.Carrier, "", view.Status
	if t.IsDaemon() {
		daemon = "daemon "
	}
	fmt.Fprintf(dump, "\"%s\" #%d %sprio=%d tid=0x%016x nid=%d %s\n   java.lang.Thread.State: %s\n",
		nameOf(t), ID(thread), daemon, t.Priority(), mem.Of(t.ABI), t.OSThread, activity(status), status)

	dumpStack(dump, view, thread, status)
	if mounted, ok := t.MountedView(); ok {
		fmt.Fprintf(dump, "   Mounted virtual thread #%d\n", ID(t.ABI.Current))
		dumpStack(dump, mounted, t.ABI.Current, status)
	}
	dump.WriteByte('\n')
}

func dumpStack(dump *strings.Builder, v vm.View, thread object.Ref, status threadstate.Bits) {
	monitors, depth := v.MonitorsByFrame(), 0
	for p := range v.Stack {
		if p.Method.IsHidden() {
			continue
		}
		if fmt.Fprintf(dump, "\tat %s\n", asElement(p)); depth == 0 {
			dumpObstacle(dump, v, thread, status)
		}
		for ; len(monitors) != 0 && monitors[0].Depth <= depth; monitors = monitors[1:] {
			dumpObject(dump, "locked", monitors[0].Object)
		}
		depth++
	}
}

func dumpObstacle(dump *strings.Builder, v vm.View, thread object.Ref, status threadstate.Bits) {
	if v.AwaitedClass != nil {
		fmt.Fprintf(dump, "\t- waiting on the Class initialization monitor for %s\n", printable.Name(v.AwaitedClass.String()))
	}
	switch status {
	case threadstate.Blocked:
		dumpObject(dump, "waiting to lock", v.Awaited)
	case threadstate.Parked, threadstate.TimedParked:
		dumpObject(dump, "parking to wait for ", ParkBlocker(thread))
	default:
		dumpObject(dump, "waiting on", v.Awaited)
	}
}

func dumpObject(dump *strings.Builder, relation string, r object.Ref) {
	if r != 0 {
		fmt.Fprintf(dump, "\t- %s <0x%016x> (a %s)\n", relation, r.Addr(), classOf(r))
	}
}

// asElement spells a position as a stack trace does.
func asElement(p vm.Position) string {
	source := p.Method.Class.File.SourceFile()
	switch line := p.Line(); {
	case p.Method.Flags.IsNative():
		source = "Native Method"
	case source == "":
		source = "Unknown Source"
	case line >= 0:
		source = fmt.Sprintf("%s:%d", source, line)
	}
	return printable.Name(fmt.Sprintf("%s.%s(%s)", p.Method.Class, p.Method.Name, source))
}

// activity ends the first line of a thread in a dump.
func activity(s threadstate.Bits) string {
	switch {
	case s == threadstate.Blocked:
		return "waiting for monitor entry"
	case s == threadstate.Waiting || s == threadstate.TimedWaiting:
		return "in Object.wait()"
	case s.IsWaiting():
		return "waiting on condition"
	}
	return "runnable"
}

// ID returns that of a java.lang.Thread.
func ID(thread object.Ref) int64 {
	return *object.Field[int64](thread, threadID.Field().Offset)
}

// ParkBlocker returns what a java.lang.Thread has said that it parks for.
func ParkBlocker(thread object.Ref) object.Ref { return threadParkBlocker.Slot(thread).Load() }

func nameOf(t *vm.Thread) string { return printable.Name(t.Name()) }

func classOf(r object.Ref) string { return printable.Name(vm.ClassByID(r.ClassID()).String()) }
