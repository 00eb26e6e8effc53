package vm

import (
	"maps"
	"sync"

	"dewar/internal/abi"
	"dewar/internal/object"
	"dewar/internal/options"
)

// tracedFailures is how many of a check's failures get a message and a trace under -XX:+OmitStackTraceInFastThrow.
// Every tier counts and nothing is stored, so cold and warm runs throw alike.
const tracedFailures = 1 << 17

// ConversionsName is the class that unboxes reflective arguments. Its exceptions always have traces, since
// those are how reflection tells a bad argument from a failure of the method.
const ConversionsName = "sun/invoke/util/ValueConversions"

var failures struct {
	sync.Mutex
	counts map[abi.Check]int32
}

var sharedClasses = [...]*KnownClass{abi.ThrowNull: &nullPointer, abi.ThrowIndex: &badIndex, abi.ThrowDivide: &arithmetic, abi.ThrowCast: &badCast}

// omitsTraces is false without C2, as on HotSpot.
func omitsTraces() bool {
	const optimisedTier = 4
	return Options.Optimiser.OmitStackTraceInFastThrow && Options.Mode != options.Interpreted && Options.TieredStopAtLevel >= optimisedTier
}

// countFailure returns the shared exception that a check is to throw, or null if it gets one of its own.
func (t *Thread) countFailure(check abi.Check) object.Ref {
	cached, request := &t.ABI.HotChecks[check.Place.Bucket()], check.Place.Request()
	shared := &t.ABI.SharedExceptions[request-abi.ThrowNull]
	if *cached == check {
		return *shared
	}
	if !omitsTraces() || MethodByID(check.Method).Class.Name == ConversionsName || addFailure(check) <= tracedFailures {
		return 0
	}
	if *shared == 0 {
		*shared = t.NewObject(sharedClasses[request].Get(t)).Ref() // Throwable takes null fields to mean immutable
	}
	*cached = check
	return *shared
}

func addFailure(check abi.Check) (count int32) {
	failures.Lock()
	defer failures.Unlock()
	if failures.counts == nil {
		failures.counts = map[abi.Check]int32{}
	}
	count = min(failures.counts[check], tracedFailures) + 1
	failures.counts[check] = count
	return count
}

// forgetFailures drops the checks of unloaded classes. The world must be stopped.
func forgetFailures() {
	maps.DeleteFunc(failures.counts, func(check abi.Check, _ int32) bool { return MethodByID(check.Method).Class.IsUnloaded() })
	for _, t := range world.threads {
		clear(t.ABI.HotChecks[:])
	}
}
