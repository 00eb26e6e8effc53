package jit

import (
	"math/bits"
	"slices"
	"time"

	"dewar/internal/code"
	"dewar/internal/jit/past"
	"dewar/internal/jit/policy"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

// task is one compilation.
type task struct {
	id     int
	method *method
	tier   policy.Tier
	loop   int // the bci of the loop that asked, or code.NoOSR

	variant       *past.Variant // the result as it is stored, if it is
	unloadings    uint32        // vm.Unloadings as the compilation began
	redefinitions uint32        // likewise vm.Redefinitions
	classes       []*vm.Class   // for the owner

	began time.Duration // see begin
	trace *code.Trace

	// When its Work reaches patience, a method takes its C1 task back and compiles it itself.
	patience  uint64
	takenBack bool

	// What the queue has seen of the method: when it last ran, its counts then, and its Work for each millisecond.
	seenAt time.Duration
	seen   policy.Counts
	rate   float64
}

func (j *JIT) newTask(m *method, tier policy.Tier, loop int) *task {
	j.tasks++
	t := &task{id: j.tasks, method: m, tier: tier, loop: loop}
	*t.busy() = true
	Requests.Emit(t.request())
	return t
}

// busy returns the flag that keeps the method from asking for the same thing twice.
func (t *task) busy() *bool {
	if t.loop == code.NoOSR {
		return &t.method.compilingCall
	}
	return &t.method.compilingLoop
}

// compiler carries out tasks. It keeps its buffers between them, and serves one goroutine at a time.
type compiler func(*task)

// queue holds the tasks of one kind of compiler, and starts its threads as they are needed.
type queue struct {
	tasks       []*task
	idle        []chan struct{} // see waitIdle
	newCompiler func() compiler
	spare       []compiler // for Java threads that compile for themselves

	threads, mostThreads int
}

const (
	// baselineBatch is the number of tasks for which a C1 thread is woken, as waking costs about as much as one of them.
	baselineBatch = 8
	// sampleTime is the shortest time over which a method's rate is measured.
	sampleTime = time.Millisecond
	// staleTime is how long a queued method may lie unused. It asks again when it next runs.
	staleTime = 100 * time.Millisecond
)

// compilerThreads divides the threads between C1 and C2. Their number grows with the logarithm of the processors.
func compilerThreads(asked, processors int) (c1, c2 int) {
	if asked == 0 {
		asked = min(processors*3/4, 2*bits.Len(uint(processors)))
	}
	c1 = max(1, asked/3)
	return c1, max(1, asked-c1)
}

func (q *queue) setUp(mostThreads int, newCompiler func() compiler) {
	q.mostThreads, q.newCompiler = mostThreads, renewing(newCompiler)
}

func (q *queue) backlog() int { return len(q.tasks) / q.mostThreads }

func (j *JIT) queueOf(t *task) *queue {
	if t.tier == policy.Optimised {
		return &j.optimising
	}
	return &j.baseline
}

func (j *JIT) enqueue(t *task) {
	q := j.queueOf(t)
	t.seenAt, t.seen = vm.Uptime(), t.method.counts()
	q.tasks = append(q.tasks, t)
	switch {
	case q == &j.baseline && t.loop == code.NoOSR && len(q.tasks) < baselineBatch:
	case len(q.idle) > 0:
		q.wakeThread()
	default:
		j.addThreads(q)
	}
}

// remove reports whether the task was still queued.
func (q *queue) remove(t *task) bool {
	i := slices.Index(q.tasks, t)
	if i >= 0 {
		q.tasks = slices.Delete(q.tasks, i, i+1)
	}
	return i >= 0
}

// runHere carries out a task on the goroutine of the Java thread that waits for it.
func (j *JIT) runHere(t *task) {
	defer reading.Begin().End()
	q := j.queueOf(t)
	var compile compiler
	j.locked(func() {
		if last := len(q.spare) - 1; last >= 0 {
			compile, q.spare = q.spare[last], q.spare[:last]
		}
	})
	if compile == nil {
		compile = q.newCompiler()
	}
	compile(t)
	j.locked(func() { q.spare = append(q.spare, compile) })
}

// takeHottest removes the stale tasks, and then the one whose method runs most. It returns nil if none is left.
func (q *queue) takeHottest(now time.Duration) *task {
	q.tasks = slices.DeleteFunc(q.tasks, func(t *task) bool {
		stale := t.sample(now)
		if stale {
			*t.busy() = false
			t.method.lookAgain()
		}
		return stale
	})
	if len(q.tasks) == 0 {
		return nil
	}
	best := 0
	for i, t := range q.tasks {
		if t.rate > q.tasks[best].rate {
			best = i
		}
	}
	hottest := q.tasks[best]
	q.tasks = slices.Delete(q.tasks, best, best+1)
	return hottest
}

// sample updates the rate, and reports whether the method has stopped running.
func (t *task) sample(now time.Duration) (stale bool) {
	elapsed, counts := now-t.seenAt, t.method.counts()
	if elapsed < sampleTime {
		return false
	}
	if counts == t.seen {
		t.rate = min(t.rate, float64(time.Millisecond)/float64(elapsed))
		return elapsed > staleTime
	}
	latest := float64(counts.Since(t.seen).Work()) * float64(time.Millisecond) / float64(elapsed)
	t.rate, t.seenAt, t.seen = (t.rate+latest)/2, now, counts
	return false
}
