// Package gang runs a job on the calling thread, and on as many helper threads as the job turns out to need.
// Nobody waits for a helper to arrive, so a job must be written to finish with any number of them.
package gang

import (
	"sync/atomic"

	"dewar/internal/host"
)

// Gang is a set of helper threads. One thread at a time may use it.
type Gang struct {
	started int
	refused bool // by the system, which is not asked again

	mu             Mutex
	job            func(member int)
	called, joined int
	vacancies      atomic.Int32
	inside         atomic.Int32
	calls, left    Signal
}

// Run runs job(0), and returns when each helper that has joined, as member 1, 2 and so on, has finished too.
func (g *Gang) Run(job func(member int)) {
	g.job = job
	job(0)
	if g.called == 0 {
		return
	}
	g.mu.Lock()
	g.called, g.joined = 0, 0
	g.vacancies.Store(0)
	g.mu.Unlock()
	g.left.Await(func() bool { return g.inside.Load() == 0 })
}

// Called is the number of helpers that the present job has asked for.
func (g *Gang) Called() int { return g.called }

// Call lets helpers join the present job until there have been so many. Only member 0 may call.
func (g *Gang) Call(helpers int) {
	g.Start(helpers)
	g.mu.Lock()
	g.called = helpers
	g.vacancies.Store(int32(g.called - g.joined))
	g.mu.Unlock()
	g.calls.Raise()
}

// Start makes sure that so many helpers exist, if the system allows.
func (g *Gang) Start(helpers int) {
	for ; g.started < helpers && !g.refused; g.started++ {
		g.refused = host.StartThread(0, func(host.Stack) { g.serve() }) != nil
	}
}

func (g *Gang) serve() {
	for {
		g.calls.Await(func() bool { return g.vacancies.Load() > 0 })
		if member := g.join(); member != 0 {
			g.job(member)
			g.inside.Add(-1)
			g.left.Raise()
		}
	}
}

func (g *Gang) join() (member int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.joined == g.called {
		return 0
	}
	g.joined++
	g.vacancies.Add(-1)
	g.inside.Add(1)
	return g.joined
}
