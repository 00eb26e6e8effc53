package management

import (
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/threaddump"
	"dewar/internal/vm"
)

const threadClass = "java/lang/Thread"

var cpuTimeDisabled, allocationDisabled atomic.Bool

func threadNative(name string) vm.Native {
	switch name {
	case "getThreads":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return newArray(t, threadClass, t.Threads()) }
	case "getThreadInfo1":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			for i, info := range threadInfos(t, idsOf(args[0]), detail{depth: int(args[1].Int())}) {
				vm.SetElement(args[2].Handle(), i, info)
			}
			return 0
		}
	case "dumpThreads0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			d := detail{monitors: args[1].Bool(), synchronizers: args[2].Bool(), depth: int(args[3].Int())}
			return newArray(t, newInfo.Class, threadInfos(t, idsOf(args[0]), d))
		}
	case "findDeadlockedThreads0", "findMonitorDeadlockedThreads0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			if stuck := deadlocked(t, name == "findDeadlockedThreads0"); len(stuck) != 0 {
				return newArray(t, threadClass, stuck)
			}
			return 0
		}
	case "getThreadTotalCpuTime0", "getThreadTotalCpuTime1":
		return measuring(name, func(thread *vm.Thread) int64 { return cpuTime(thread, schedulerClock) })
	case "getThreadUserCpuTime0", "getThreadUserCpuTime1":
		return measuring(name, func(thread *vm.Thread) int64 { return cpuTime(thread, userClock) })
	case "getThreadAllocatedMemory0", "getThreadAllocatedMemory1":
		return measuring(name, (*vm.Thread).AllocatedBytes)
	case "getTotalThreadAllocatedMemory":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Long(t.AllocatedByAll()) }
	case "resetContentionTimes0": // it comes only before the next one, which does that too
		return convert.Nothing
	case "setThreadContentionMonitoringEnabled0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.TimeStalls(args[0].Bool())
			return 0
		}
	case "setThreadCpuTimeEnabled0":
		return enabling(&cpuTimeDisabled)
	case "setThreadAllocatedMemoryEnabled0":
		return enabling(&allocationDisabled)
	case "resetPeakThreadCount0":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			vm.PeakThreads.Store(int64(len(t.Threads())))
			return 0
		}
	}
	return nil
}

func enabling(disabled *atomic.Bool) vm.Native {
	return func(_ *vm.Thread, args []vm.Value) vm.Value {
		disabled.Store(!args[0].Bool())
		return 0
	}
}

func idsOf(array vm.Value) []int64 {
	if array.Handle().IsNull() {
		return nil
	}
	return slices.Clone(object.Elements[int64](array.Handle().Ref()))
}

func countDaemons(t *vm.Thread, _ []vm.Value) (count vm.Value) {
	for _, h := range t.Threads() {
		if thread := vm.ThreadOf(h); thread != nil && thread.IsDaemon() {
			count++
		}
	}
	return count
}

// threadsWith returns the live platform thread that has each id, or null. Nil ids are all threads.
func threadsWith(t *vm.Thread, ids []int64) []object.Handle {
	if ids == nil {
		return t.Threads()
	}
	byID := make(map[int64]object.Handle, len(ids))
	for _, id := range ids {
		byID[id] = 0
	}
	for _, h := range t.Threads() {
		id := threaddump.ID(h.Ref())
		if _, wanted := byID[id]; wanted {
			byID[id] = h
		}
	}
	threads := make([]object.Handle, len(ids))
	for i, id := range ids {
		threads[i] = byID[id]
	}
	return threads
}

// measuring makes a native for one thread id or, if its name ends in 1, for an array of them. Id 0 is the caller.
func measuring(name string, measure func(*vm.Thread) int64) vm.Native {
	measureAll := func(t *vm.Thread, ids []int64) []int64 {
		results := slices.Repeat([]int64{undefined}, len(ids))
		for i, h := range threadsWith(t, ids) {
			if h == 0 {
				continue
			}
			if thread := vm.ThreadOf(h); thread != nil {
				results[i] = measure(thread)
			}
		}
		return results
	}
	if strings.HasSuffix(name, "1") {
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			results := measureAll(t, idsOf(args[0])) // which may let the array move
			copy(object.Elements[int64](args[1].Handle().Ref()), results)
		})
	}
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		if args[0].Long() == 0 {
			return vm.Long(measure(t))
		}
		return vm.Long(measureAll(t, []int64{args[0].Long()})[0])
	}
}

// Linux's clocks for one thread, as pthread_getcpuclockid would name them.
const (
	userClock      = 5
	schedulerClock = 6
)

func cpuTime(thread *vm.Thread, clock int32) int64 {
	var used unix.Timespec
	if thread.OSThread == 0 { // it has yet to run
		return 0
	}
	if unix.ClockGettime(^int32(thread.OSThread)<<3|clock, &used) != nil {
		return undefined
	}
	return used.Nano()
}
