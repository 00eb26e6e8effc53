// Package vm is the runtime: classes, threads, monitors, frames and exceptions. A process has one VM.
//
// Go code that serves a Java thread follows three rules.
//
//   - It holds objects by object.Handle. A Ref, or a view of an object's memory, is stale after any method of
//     Thread that allocates, blocks or runs Java code. Handles last until the request ends, or until Release.
//   - It throws by Thread.Throw, which panics; the request loop or Thread.Try recovers.
//   - It waits only inside Thread.Blocking, and holds no Go lock across anything that can reach a safepoint.
//
// Names and other text are modified UTF-8, and class names are in internal form.
package vm

import (
	"time"

	"dewar/internal/gc"
	"dewar/internal/host"
	"dewar/internal/jdk"
	"dewar/internal/options"
	"dewar/internal/warm/store"
)

// Cache is the warm cache, or nil. It is set before Run.
var Cache *store.Store

// What Run sets up.
var (
	Options *options.Options
	JDK     *jdk.JDK
	Release *jdk.Release
	Image   *jdk.Image
	Heap    *gc.Heap

	ObjectClass, ClassClass, StringClass *Class

	// Started is when Run began.
	Started time.Time

	extensions Extensions
	booted     bool // exceptions can be made
)

// Uptime is the time since Run began.
func Uptime() time.Duration { return time.Since(Started) }

// Processors is the number of processors that programs are told of.
func Processors() int {
	if Options.ActiveProcessorCount > 0 {
		return Options.ActiveProcessorCount
	}
	return host.Processors()
}
