package jit

import (
	"slices"
	"sync"
	"time"

	"dewar/internal/host"
	"dewar/internal/jit/policy"
	"dewar/internal/vm"
	"dewar/internal/vm/reading"
)

// A warm run gives thousands of methods C1 code again, and asking for it would cost their threads more than compiling it.
// So a first call only leaves a note. A goroutine looks up the past of each noted method, and compiles those that got warm.
// While notes keep coming it naps between them, since waking it each time would cost as much again.
type scout struct {
	mu      sync.Mutex
	noted   []*vm.Method
	running bool
	pillow  uint32 // never changes
}

const (
	scoutBatch = 16 // notes, for which the goroutine starts
	napTime    = 100 * time.Microsecond
	mostNaps   = 20 // in a row
)

// FirstCall implements vm.Compiler.
func (j *JIT) FirstCall(m *vm.Method) {
	if !j.cache.Store.KnowsProgram() || !j.options.BackgroundCompilation || vm.LoadedClassCount.Load() < policy.InfantClasses {
		return
	}
	s := &j.scout
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.noted = append(s.noted, m); !s.running && len(s.noted) >= scoutBatch {
		s.running = true
		go j.runScout()
	}
}

func (j *JIT) runScout() {
	s := &j.scout
	var batch []*vm.Method
	for naps := 0; ; naps++ {
		s.mu.Lock()
		batch, s.noted = s.noted, batch[:0]
		going := len(batch) > 0 || naps < mostNaps
		s.running = going
		s.mu.Unlock()
		if !going {
			return
		}
		for _, m := range batch {
			j.compileIfKnown(m)
			naps = 0
		}
		if clear(batch); len(batch) < scoutBatch {
			host.FutexWait(&s.pillow, 0, napTime)
		}
	}
}

func (j *JIT) compileIfKnown(m *vm.Method) {
	defer reading.Begin().End()
	if m.Class.IsUnloaded() || existingRecord(m) != nil || !j.cache.Knows(m) {
		return
	}
	// The second look sets the new code's limits, which spares the method a request.
	for range 2 {
		var due *task
		j.locked(func() {
			if m.Class.IsUnloaded() {
				return
			}
			if due = j.review(j.recordOf(m)); due != nil && due.tier == policy.Optimised {
				j.enqueue(due)
				due = nil
			}
		})
		if due == nil {
			return
		}
		j.runHere(due)
	}
}

func (s *scout) forgetUnloaded() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noted = slices.DeleteFunc(s.noted, func(m *vm.Method) bool { return m.Class.IsUnloaded() })
}
