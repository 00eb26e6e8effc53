package gc

import (
	"sync/atomic"
	"time"

	"dewar/internal/gc/gang"
	"dewar/internal/mem"
)

const (
	// A collection works alone for soloTime, since waking a helper and sharing objects with it cost more than a short
	// one can gain. Then it calls one more helper for each helperTime.
	soloTime   = 1500 * time.Microsecond
	helperTime = 100 * time.Microsecond

	maxSharedEntries = 512
)

// crew spreads the work of a collection over threads. The thread that collects leads, with a worker of its own.
type crew struct {
	gang    gang.Gang
	helpers []*worker
	eager   bool // helpers are called at once

	limit int // of the threads, the leader's included
	began time.Time

	mu      gang.Mutex
	pool    stack // work that any member may take
	pooled  atomic.Bool
	busy    atomic.Int32 // members that have work
	hungry  atomic.Int32 // members that wait for some
	stopped atomic.Bool
	news    gang.Signal
}

// begin starts a collection, or a stretch of concurrent marking.
func (c *crew) begin(threads int) { c.limit, c.began = threads, time.Now() }

// run has the leader run a job, with the helpers that it recruits meanwhile. What they leave undone becomes the leader's.
func (c *crew) run(leader *worker, job func(w *worker)) {
	rules, called := leader.rules, 0
	c.gang.Run(func(member int) {
		if member == 0 {
			job(leader)
			called = c.gang.Called()
			return
		}
		helper := c.helpers[member-1]
		helper.rules = rules
		job(helper)
	})
	for _, helper := range c.helpers[:called] {
		leader.absorb(helper)
	}
}

// recruit is for the leader, when it has work to spare.
func (c *crew) recruit(leader *worker) {
	wanted := c.limit - 1
	if c.gang.Called() >= wanted {
		return
	}
	if !c.eager {
		wanted = min(wanted, int((time.Since(c.began)-soloTime)/helperTime))
	}
	for i := range wanted {
		if c.helpers[i] == nil {
			stacks, err := mem.Map(leader.heap.stackBytes())
			if err != nil {
				c.limit = i + 1
				return
			}
			c.helpers[i] = leader.heap.newWorker(stacks)
			c.helpers[i].shares = true
		}
	}
	if wanted > c.gang.Called() {
		c.gang.Call(wanted)
	}
}

// each runs a task for each number below count. They are begun in order.
func (c *crew) each(leader *worker, count int, task func(w *worker, i int)) {
	var next atomic.Int64
	c.run(leader, func(w *worker) {
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			if w == leader && i+1 < count {
				c.recruit(leader)
			}
			task(w, i)
		}
	})
}

// trace takes steps until the leader's work list, and all that it leads to, is done. If it is told to stop first,
// it leaves the rest on that list and returns false.
func (c *crew) trace(leader *worker, step func(*worker), stop func() bool) bool {
	c.busy.Store(1)
	c.stopped.Store(false)
	c.run(leader, func(w *worker) {
		for more := w == leader || c.take(w); more; more = c.take(w) {
			for !w.work.isEmpty() && !c.stopped.Load() {
				step(w)
				if stop() {
					c.stopped.Store(true)
				} else if w.work.len() > 1 {
					c.offer(w, w == leader)
				}
			}
			c.busy.Add(-1)
			c.news.Raise()
		}
	})
	c.pool.give(&leader.work, c.pool.len())
	c.pooled.Store(false)
	leader.shares = false
	return leader.work.isEmpty()
}

// offer gives half of a worker's list to those that wait. The leader needs no atomic instructions until it first does so.
func (c *crew) offer(w *worker, leads bool) {
	if leads {
		c.recruit(w)
	}
	if c.hungry.Load() == 0 || c.pooled.Load() {
		return
	}
	w.shares = true
	c.mu.Lock()
	if half := w.work.len() / 2; half > maxSharedEntries {
		w.work.give(&c.pool, maxSharedEntries)
	} else {
		w.work.giveOldest(&c.pool, half) // they lead to the most
	}
	c.pooled.Store(true)
	c.mu.Unlock()
	c.news.Raise()
}

// take waits for work, and returns false when there will be no more.
func (c *crew) take(w *worker) bool {
	c.hungry.Add(1)
	defer c.hungry.Add(-1)
	for {
		c.news.Await(func() bool { return c.pooled.Load() || c.busy.Load() == 0 || c.stopped.Load() })
		if c.stopped.Load() {
			return false
		}
		c.mu.Lock()
		found, finished := !c.pool.isEmpty(), c.busy.Load() == 0
		if found {
			c.busy.Add(1)
			c.pool.give(&w.work, c.pool.len())
			c.pooled.Store(false)
		}
		c.mu.Unlock()
		if found || finished {
			return found
		}
	}
}

func never() bool { return false }
