package jit

import (
	"fmt"
	"slices"
	"time"

	"dewar/internal/host/memorylimit"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

const (
	// tasksPerThread is the backlog at which another thread starts.
	tasksPerThread = 16
	// threadBytes of memory must be free for each thread but the first of its kind.
	threadBytes = 128 << 20
	// idleTime is how long such a thread may go without a task.
	idleTime = 500 * time.Millisecond
)

// wantsThread reports whether a queue whose threads are all busy should have another.
func (q *queue) wantsThread(freeBytes func() int) bool {
	return q.threads == 0 || q.threads < q.mostThreads && len(q.tasks) > q.threads*tasksPerThread && freeBytes() > q.threads*threadBytes
}

// addThreads follows the queueing of a task that no idle thread can take.
func (j *JIT) addThreads(q *queue) {
	if j.options.DynamicCompilerThreads {
		if q.wantsThread(j.freeMemory) {
			j.startThread(q)
		}
		return
	}
	for q.threads < q.mostThreads {
		j.startThread(q)
	}
}

// freeMemory asks the system only now and then, as that reads files.
func (j *JIT) freeMemory() int {
	if now := vm.Uptime(); now > j.freeBytesUntil {
		j.freeBytes, j.freeBytesUntil = memorylimit.BytesLeft(), now+idleTime
	}
	return j.freeBytes
}

func (j *JIT) startThread(q *queue) {
	q.threads++
	j.traceThread(q, "Added")
	go j.serve(q)
}

func (j *JIT) traceThread(q *queue, change string) {
	if j.options.TraceCompilerThreads {
		name := "C1"
		if q == &j.optimising {
			name = "C2"
		}
		fmt.Printf("%7d %s %s compiler thread: %d of %d, %d tasks queued\n", vm.Uptime().Milliseconds(), change, name, q.threads, q.mostThreads, len(q.tasks))
	}
}

func (j *JIT) serve(q *queue) {
	compile := q.newCompiler()
	for {
		next, span := j.awaitTask(q)
		if next == nil {
			return
		}
		compile(next)
		span.End()
	}
}

// awaitTask returns nil if the thread is to retire. The reading begins under the lock, while the task's method is loaded.
func (j *JIT) awaitTask(q *queue) (*task, reading.Span) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for timedOut := false; ; timedOut = !j.waitIdle(q) {
		if next := q.takeHottest(vm.Uptime()); next != nil {
			return next, reading.Begin()
		}
		if timedOut && q.threads > 1 {
			q.threads--
			j.traceThread(q, "Retired")
			return nil, 0
		}
	}
}

// waitIdle gives up the lock until wakeThread picks this thread, and returns false if that took too long.
func (j *JIT) waitIdle(q *queue) (woken bool) {
	var timeout <-chan time.Time
	if j.options.DynamicCompilerThreads && q.threads > 1 {
		timeout = time.After(idleTime)
	}
	wake := make(chan struct{})
	q.idle = append(q.idle, wake)
	j.mu.Unlock()
	select {
	case <-wake:
		woken = true
	case <-timeout:
	}
	j.mu.Lock()
	q.idle = slices.DeleteFunc(q.idle, func(other chan struct{}) bool { return other == wake })
	return woken
}

// wakeThread picks the thread that worked last, so that those that are not needed stay idle and retire.
func (q *queue) wakeThread() {
	last := len(q.idle) - 1
	close(q.idle[last])
	q.idle = q.idle[:last]
}
