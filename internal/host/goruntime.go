package host

// Go's scheduler is tuned here for a process whose threads mostly run outside Go.
//
// A thread that is in Java code keeps its P (Go's permit to run) until Go's monitor takes it back,
// and a thread that finds no free P waits for that. So there is a P for each Java thread besides one for
// each processor. Go's collector slows down with many Ps, so their number is capped, and past the cap a thread
// gives up its P whenever it leaves Go. monitor.c says why the monitor is slowed down.

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"
	_ "unsafe" // for linkname
)

const (
	// fewestThreadPs covers the threads that the class library starts, so that booting stops Go's world only once.
	fewestThreadPs = 8
	// With fewer than a server has busy threads, woken threads that await a processor hold them all, and the rest queue up.
	mostThreadPs = 256
)

var changingPs sync.Mutex

// Processors is the number of processors that the process may use, a container's limit included.
// Use it in place of runtime.GOMAXPROCS, which this package raises.
var Processors = sync.OnceValue(func() int {
	if os.Getenv("GOMAXPROCS") != "" { // meant for programs that their users know to be in Go
		runtime.SetDefaultGOMAXPROCS()
	}
	return min(runtime.GOMAXPROCS(0), runtime.NumCPU())
})

var prepareProcess = sync.OnceFunc(func() {
	CatchFaults()
	if os.Getenv("GOMEMLIMIT") != "" {
		debug.SetMemoryLimit(math.MaxInt64)
	}
	debug.SetMaxThreads(math.MaxInt32)
	paceGoHeap(firstGoHeapBytes, 0)
})

// providePs follows a rise in the number of threads.
func providePs() {
	if !shortOfPs() {
		return
	}
	changingPs.Lock()
	defer changingPs.Unlock()
	if ps := threadPs().Load(); ps < mostThreadPs && shortOfPs() {
		setThreadPs(max(fewestThreadPs, 2*ps))
	}
}

// cutPs follows the refusal of a thread. Go would want one for each P when it collects. The next start adds Ps again.
func cutPs() {
	changingPs.Lock()
	defer changingPs.Unlock()
	setThreadPs(2)
}

func setThreadPs(ps int32) {
	runtime.GOMAXPROCS(Processors() + int(ps))
	if threadPs().Store(ps); ps == mostThreadPs {
		keepPolling()
	}
}

// Giving up the last busy P wakes a thread unless one is waiting in Go's poller, and a timer keeps one there.
var keepPolling = sync.OnceFunc(func() { time.AfterFunc(math.MaxInt64/2, func() {}) })

func shortOfPs() bool { return threadCount().Load() > threadPs().Load() }

// Go keeps these open to other packages; see go.dev/issue/67401. No Go function may be called between entry and exit.

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
