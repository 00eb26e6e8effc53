package report

import (
	"errors"
	"maps"
	"sync"
	"time"

	"dewar/internal/bytecode"
	"dewar/internal/code"
	"dewar/internal/gc"
	"dewar/internal/jit"
	"dewar/internal/mem"
	"dewar/internal/observe/listing"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
)

// recording is all that has been seen of a run. While the program runs it only takes notes, and leaves all spelling
// and reckoning to the end.
type recording struct {
	mu sync.Mutex

	compilations    []*compilation
	byCode          map[*code.Installed]*compilation
	deoptimisations []*deoptimisation
	rejections      map[*vm.Method]rejection
	loadedAt        map[*vm.Class]time.Duration
	collections     []collection
	codeCache       []codeCacheUse
	cacheFull       int

	stacks
}

type compilation struct {
	jit.Request
	began, ended time.Duration
	bytes        int
	stored       bool
	failure      error
	decisions    *listing.Decisions

	// Code that has been sampled has these. Heat is the time of each instruction.
	code *listing.Code
	heat map[uint32]time.Duration
	cpu  time.Duration
}

type deoptimisation struct {
	*compilation
	at     time.Duration
	cause  string
	reason code.TrapReason
	trap   vm.Position
	class  *vm.Class
	// bodies are the methods in the code, and calls its virtual and interface calls.
	bodies []*vm.Method
	calls  []vm.Position
}

type rejection struct {
	at        time.Duration
	reason    string
	permanent bool
}

// collection is one or, in a long run, several that came one after the other.
type collection struct {
	at, took    time.Duration
	count, full int
}

type codeCacheUse struct {
	at    time.Duration
	bytes int
}

func startRecording() *recording {
	r := &recording{byCode: map[*code.Installed]*compilation{}, rejections: map[*vm.Method]rejection{}, loadedAt: map[*vm.Class]time.Duration{}}
	jit.Compilations.Listen(locked(r, r.compiled))
	jit.Deoptimisations.Listen(locked(r, r.deoptimised))
	jit.Rejections.Listen(locked(r, r.rejected))
	jit.Sweeps.Listen(locked(r, r.swept))
	gc.Collected.Listen(locked(r, r.collected))
	vm.ClassLoads.Listen(locked(r, func(e vm.ClassLoad) { r.loadedAt[e.Class] = vm.Uptime() }))
	return r
}

func locked[E any](r *recording, note func(E)) func(E) {
	return func(e E) {
		r.mu.Lock()
		defer r.mu.Unlock()
		note(e)
	}
}

// compilationOf makes an empty record for code that has been seen to run before its event has come.
func (r *recording) compilationOf(installed *code.Installed) *compilation {
	c := r.byCode[installed]
	if c == nil {
		if c = new(compilation); installed != nil {
			r.byCode[installed] = c
		}
	}
	return c
}

func (r *recording) compiled(e jit.Compilation) {
	c, now := r.compilationOf(e.Code), vm.Uptime()
	c.Request, c.began, c.ended, c.stored, c.failure = e.Request, now-e.Took, now, e.Stored, e.Err
	if e.Code != nil {
		c.bytes, c.decisions = len(e.Code.Bytes), listing.DecisionsOf(e.Trace)
		r.codeCache = append(r.codeCache, codeCacheUse{now, mem.CodeUsed()})
	} else if errors.Is(e.Err, jit.ErrCacheFull) {
		r.cacheFull++
	}
	r.compilations = append(r.compilations, c)
}

func (r *recording) deoptimised(e jit.Deoptimisation) {
	d := &deoptimisation{compilation: r.compilationOf(e.Code), at: vm.Uptime(), cause: e.Cause, class: e.Class}
	if e.Trap != nil {
		d.reason, d.trap = e.Trap.Reason, e.TrapFrames()[0]
	}
	for _, id := range e.Facts.Bodies {
		d.bodies = append(d.bodies, vm.MethodByID(id))
	}
	for i := range e.Facts.Links {
		if l := &e.Facts.Links[i]; l.Op == bytecode.Invokevirtual || l.Op == bytecode.Invokeinterface {
			d.calls = append(d.calls, vm.Position{Method: vm.MethodByID(l.Method), BCI: int(l.BCI)})
		}
	}
	r.deoptimisations = append(r.deoptimisations, d)
}

func (r *recording) rejected(e jit.Rejection) {
	if !r.rejections[e.Method].permanent {
		r.rejections[e.Method] = rejection{vm.Uptime(), printable.Name(e.Obstacle.String()), e.Obstacle.IsPermanent()}
	}
}

// swept lets go of the code that earlier sweeps have freed.
func (r *recording) swept(e jit.Sweep) {
	r.codeCache = append(r.codeCache, codeCacheUse{vm.Uptime(), e.LiveBytes})
	maps.DeleteFunc(r.byCode, func(installed *code.Installed, _ *compilation) bool { return code.At(installed.Start) != installed })
}

const mostCollections = 8192

func (r *recording) collected(e gc.Collection) {
	latest := collection{at: vm.Uptime() - e.Took, took: e.Took, count: 1}
	if e.Kind != gc.Young {
		latest.full = 1
	}
	if r.collections = append(r.collections, latest); len(r.collections) < mostCollections {
		return
	}
	step, joined := 2*latest.at/mostCollections, r.collections[:1]
	for _, c := range r.collections[1:] {
		if last := &joined[len(joined)-1]; c.at-last.at <= 2*step {
			last.took, last.count, last.full = last.took+c.took, last.count+c.count, last.full+c.full
		} else {
			joined = append(joined, c)
		}
	}
	r.collections = joined
}
