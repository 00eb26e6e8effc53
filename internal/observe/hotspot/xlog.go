// Package hotspot writes the VM's events in the formats that tools for HotSpot read.
package hotspot

import (
	"errors"

	"dewar/internal/gc"
	"dewar/internal/jdk"
	"dewar/internal/jit"
	"dewar/internal/observe/printable"
	"dewar/internal/options"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

// Start opens the logs that the options ask for.
func Start(o *options.Options, j *jdk.JDK, compiler *jit.JIT) error {
	startXlog(&o.Log)
	startPrinting(o, compiler)
	return errors.Join(o.Log.Open(), startPerfMap(o), startCompilationLog(o, j))
}

func startXlog(log *xlog.Log) {
	// A program can turn these on as it runs.
	vm.ClassLoads.Listen(func(e vm.ClassLoad) {
		if log.Enabled(xlog.ClassLoad) {
			log.Printf(xlog.ClassLoad, "%s source: %s", printable.Name(e.Class.String()), printable.Name(e.Source))
		}
	})
	vm.ClassUnloads.Listen(func(c *vm.Class) {
		if log.Enabled(xlog.ClassUnload) {
			log.Printf(xlog.ClassUnload, "unloading class %s 0x%016x", printable.Name(c.String()), c.ID())
		}
	})
	gc.Collected.Listen(func(e gc.Collection) {
		if log.Enabled(xlog.GC) {
			log.Printf(xlog.GC, "GC(%d) %s (%s) %dM->%dM(%dM) %.3fms",
				e.Number, e.Name(), e.Cause, e.BytesBefore>>20, e.BytesAfter>>20, e.CommittedBytes>>20, e.Took.Seconds()*1000)
		}
	})
	gc.Cycled.Listen(func(e gc.Cycle) {
		if log.Enabled(xlog.GC) {
			log.Printf(xlog.GC, "Concurrent Cycle %d: old %dM->%dM, live %dM, %.3fms",
				e.Number, e.BytesBefore>>20, e.BytesAfter>>20, e.LiveBytes>>20, e.Took.Seconds()*1000)
		}
	})
	if log.Enabled(xlog.Safepoint) {
		logSafepoints(log)
	}
	if log.Enabled(xlog.CodeCache) {
		logCodeCache(log)
	}
}

func logSafepoints(log *xlog.Log) {
	lastEnded := int64(0)
	vm.Safepoints.Listen(func(e vm.Safepoint) {
		began, reached, ended := e.Began.Nanoseconds(), e.Reached.Nanoseconds(), vm.Uptime().Nanoseconds()
		log.Printf(xlog.Safepoint, `Safepoint "%s", Time since last: %d ns, Reaching safepoint: %d ns, At safepoint: %d ns, Total: %d ns`,
			e.Reason, began-lastEnded, reached-began, ended-reached, ended-began)
		lastEnded = ended
	})
}

func logCodeCache(log *xlog.Log) {
	full := false
	jit.Compilations.Listen(func(e jit.Compilation) {
		if errors.Is(e.Err, jit.ErrCacheFull) && !full {
			full = true
			log.Printf(xlog.CodeCache, "CodeCache is full. Compilation waits for a sweep.")
		}
	})
	jit.Sweeps.Listen(func(e jit.Sweep) {
		full = false
		log.Printf(xlog.CodeCache, "Sweep(%d) %dK->%dK(%dK)", e.Number, (e.LiveBytes+e.FreedBytes)>>10, e.LiveBytes>>10, e.LimitBytes>>10)
	})
	vm.Exits.Listen(func(int) {
		for _, line := range segmentLines() {
			log.Printf(xlog.CodeCache, "%s", line)
		}
	})
}
