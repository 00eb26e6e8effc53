package jit

import (
	"testing"

	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

func queued(q *queue, calls uint32) *task {
	m := &method{Method: &vm.Method{Meta: &meta.Method{Invocations: calls, InvocationLimit: vm.NoLimit}}, compilingCall: true}
	t := &task{method: m, loop: code.NoOSR}
	q.tasks = append(q.tasks, t)
	return t
}

func TestHottestTaskComesFirst(t *testing.T) {
	var q queue
	cool, hot, warm := queued(&q, 10), queued(&q, 1000), queued(&q, 100)
	for i, want := range []*task{hot, warm, cool, nil} {
		if got := q.takeHottest(sampleTime); got != want {
			t.Errorf("task %d is %+v, want %+v", i, got, want)
		}
	}
}

func TestStaleTaskIsDroppedAndMayAskAgain(t *testing.T) {
	var q queue
	stale, running := queued(&q, 0), queued(&q, 1)
	if got := q.takeHottest(2 * staleTime); got != running || len(q.tasks) != 0 {
		t.Errorf("took %+v and left %d", got, len(q.tasks))
	}
	if m := stale.method; m.compilingCall || m.Meta.InvocationLimit != 0 {
		t.Errorf("the dropped method is busy: %v, with limit %d", m.compilingCall, m.Meta.InvocationLimit)
	}
}

func TestCompilerThreads(t *testing.T) {
	for _, c := range []struct{ asked, processors, c1, c2 int }{
		{0, 1, 1, 1}, {0, 2, 1, 1}, {0, 4, 1, 2}, {0, 64, 4, 10}, {1, 64, 1, 1}, {6, 2, 2, 4},
	} {
		if c1, c2 := compilerThreads(c.asked, c.processors); c1 != c.c1 || c2 != c.c2 {
			t.Errorf("%+v: got %d and %d", c, c1, c2)
		}
	}
}
