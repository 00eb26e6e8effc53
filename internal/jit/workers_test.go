package jit

import (
	"testing"
	"testing/synctest"
	"time"

	"dewar/internal/options"
)

func TestThreadsAreAddedForBacklogAndMemory(t *testing.T) {
	for _, c := range []struct {
		threads, tasks, freeBytes int
		want                      bool
	}{
		{0, 1, 0, true},
		{1, tasksPerThread, 1 << 30, false},
		{1, tasksPerThread + 1, 1 << 30, true},
		{1, 1000, threadBytes, false},
		{2, 2 * tasksPerThread, 1 << 30, false},
		{3, 1000, 1 << 30, false},
	} {
		q := queue{threads: c.threads, mostThreads: 3, tasks: make([]*task, c.tasks)}
		if got := q.wantsThread(func() int { return c.freeBytes }); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// A trickle of tasks, each well within idleTime of the last, must not keep every thread.
func TestThreadsThatAreNotNeededRetire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, compiled := &JIT{options: options.Default()}, 0
		q := &j.optimising
		q.setUp(3, func() compiler { return func(*task) { compiled++ } })
		j.locked(func() {
			for range 3 {
				j.startThread(q)
			}
		})
		const tasks = 10
		for range tasks {
			time.Sleep(idleTime / 4)
			synctest.Wait()
			j.locked(func() { queued(q, 1); q.wakeThread() })
		}
		synctest.Wait()
		if q.threads != 1 {
			t.Errorf("the trickle has kept %d threads", q.threads)
		}
		time.Sleep(10 * idleTime)
		synctest.Wait()
		if q.threads != 1 || compiled != tasks {
			t.Errorf("%d threads are left, and %d tasks were done", q.threads, compiled)
		}

		// The last thread stays for good, unless it takes itself for one of two.
		j.locked(func() { q.threads++; q.wakeThread() })
		time.Sleep(2 * idleTime)
	})
}
