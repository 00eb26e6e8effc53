package lang

import (
	"math"
	"sync"
	"time"

	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var threadClass = vm.KnownClass{Name: "java/lang/Thread"}

func objectNative(name string) vm.Native {
	switch name {
	case "notify", "notifyAll":
		all := name == "notifyAll"
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Notify(args[0].Handle(), all) })
	case "wait0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			timeout := host.Forever
			if args[1].Long() != 0 {
				timeout = milliseconds(t, args[1].Long())
			}
			t.Wait(args[0].Handle(), timeout)
		})
	}
	return nil
}

func milliseconds(t *vm.Thread, count int64) time.Duration {
	if count < 0 {
		t.Throw(vm.IllegalArgumentException, "timeout value is negative")
	}
	return time.Duration(min(count, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond
}

// nextThreadID is the counter that Thread increments. Lower ids are reserved, the main thread's among them.
var nextThreadID = sync.OnceValue(func() mem.Addr {
	const firstFree = 4
	counter := mem.Meta.Allocate(8).Addr()
	*mem.At[int64](counter) = firstFree
	return counter
})

func threadNative(name string) vm.Native {
	switch name {
	case "start0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Start(args[0].Handle()) })
	case "yield0":
		return convert.Action(func(t *vm.Thread, _ []vm.Value) { t.Blocking(host.Yield) })
	case "sleepNanos0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			if args[0].Long() < 0 {
				t.Throw(vm.IllegalArgumentException, "nanosecond timeout value out of range")
			}
			t.Sleep(time.Duration(args[0].Long()))
		})
	case "sleep":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Sleep(milliseconds(t, args[0].Long())) })
	case "interrupt0":
		return convert.Action(func(_ *vm.Thread, args []vm.Value) {
			if target := vm.ThreadOf(args[0].Handle()); target != nil {
				target.Interrupt()
			}
		})
	case "stop0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Stop(args[0].Handle(), args[1].Handle()) })
	case "suspend0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Suspend(args[0].Handle()) })
	case "resume0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Resume(args[0].Handle()) })
	case "findScopedValueBindings":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(findScopedValues(t)) }
	case "holdsLock":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.CheckNotNull(args[0].Handle())
			return vm.Bool(t.HoldsLock(args[0].Handle()))
		}
	case "getNextThreadIdOffset":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(int64(nextThreadID())) }
	case "getThreads":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			return vm.Object(convert.NewArray(t, threadClass.Get(t), t.Threads()))
		}
	case "getStackTrace0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			stack := stacksOf(t, args[0].Handle())[0]
			if stack == nil {
				return 0
			}
			return vm.Object(NewStackTrace(t, stack))
		}
	case "dumpThreads":
		return dumpThreads
	case "setNativeName":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			if vm.ThreadOf(args[0].Handle()) == t {
				host.NameThread(convert.Text(args[1].Handle()))
			}
		})
	case "setPriority0", "clearInterruptEvent", "ensureMaterializedForStackWalk":
		return convert.Nothing // Linux gives ordinary users no priorities, and the other two are for Windows and for compilers
	}
	return nil
}

func dumpThreads(t *vm.Thread, args []vm.Value) vm.Value {
	threads := convert.Elements(t, args[0].Handle())
	return vm.Object(vm.NewArrayOf(t, t.ArrayOf(elementClass.Get(t)), stacksOf(t, threads...), func(stack []vm.Position) object.Handle {
		return NewStackTrace(t, stack)
	}))
}

// stacksOf returns the visible frames of each java.lang.Thread at one moment.
func stacksOf(t *vm.Thread, threads ...object.Handle) [][]vm.Position {
	stacks := make([][]vm.Position, len(threads))
	t.StopTheWorld("GetStackTraces", func() {
		for i, thread := range threads {
			if view, alive := vm.ViewOf(thread); alive {
				stacks[i] = VisibleStack(t, view, WholeStack)
			}
		}
	})
	return stacks
}

// WholeStack is a depth without a limit, as is any other that is negative.
const WholeStack = -1

// VisibleStack lists up to depth frames that are not hidden, and keeps their classes. It never returns nil.
func VisibleStack(t *vm.Thread, view vm.View, depth int) []vm.Position {
	stack := []vm.Position{}
	for p := range view.Stack {
		if len(stack) == depth {
			break
		}
		if !p.Method.IsHidden() {
			t.Keep(p.Method.Class)
			stack = append(stack, p)
		}
	}
	return stack
}
