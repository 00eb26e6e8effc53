package jit

import (
	"cmp"
	"time"

	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/jit/policy"
	"dewar/internal/observe/stream"
	"dewar/internal/vm"
)

// The JIT's events. All come under its lock, so that those of one piece of code are in order.
var (
	Requests        stream.Topic[Request]
	Compilations    stream.Topic[Compilation]
	Deoptimisations stream.Topic[Deoptimisation]
	Rejections      stream.Topic[Rejection]
	Sweeps          stream.Topic[Sweep]
)

// Request is the event of a method that asks for code. Each later event of that code repeats it.
type Request struct {
	ID     int
	Method *vm.Method
	Tier   int
	Loop   int // the bci at which the code is entered, or code.NoOSR
}

// Compilation is the event of a request that has been answered.
type Compilation struct {
	Request
	Code *code.Installed // nil if Err says why there is none
	Err  error
	// Stored code comes from the warm cache, and has no Trace. A Trace lasts only as long as the event.
	Stored bool
	Trace  *code.Trace
	Took   time.Duration
	// CacheLimitBytes is the most that the code cache may hold.
	CacheLimitBytes int
}

// Deoptimisation is the event of optimised code that goes out of use because it guessed wrongly.
type Deoptimisation struct {
	Request
	Code  *code.Installed
	Facts *facts.Record
	// Trap is where the code found that out for itself. Otherwise it is nil, and Cause says what the runtime found.
	Trap  *code.Site
	Cause string
	// Class is the one that was loaded, or that of the object at the trap, if there is one.
	Class *vm.Class
}

// Rejection is the event of stored code that cannot be used, for now or for good.
type Rejection struct {
	Method   *vm.Method
	Obstacle facts.Obstacle
}

// Sweep is the event of a sweep of the code cache.
type Sweep struct{ Number, FreedBytes, LiveBytes, LimitBytes int }

func requestFor(id int, m *method, tier policy.Tier, loop int) Request {
	if tier != policy.Optimised {
		loop = code.NoOSR // C1's code serves calls and loops alike
	}
	return Request{id, m.Method, int(tier), loop}
}

func (t *task) request() Request { return requestFor(t.id, t.method, t.tier, t.loop) }

// begin starts a compilation's clock, and returns its trace if anybody will read that. The compiler's last trace may be nil.
func (t *task) begin(last *code.Trace) *code.Trace {
	if t.began = vm.Uptime(); Compilations.On() {
		t.trace = cmp.Or(last, new(code.Trace))
		t.trace.Begin(t.method.ID())
	}
	return t.trace
}

func (j *JIT) announceOutcome(t *task, c *code.Installed, err error) {
	took := vm.Uptime() - t.began
	if j.totals.CompileTime += took; err == nil {
		j.totals.Compilations[t.tier]++
	} else {
		j.totals.Failures++
	}
	Compilations.Emit(Compilation{Request: t.request(), Code: c, Err: err, Trace: t.trace, Took: took, CacheLimitBytes: j.sweeper.limit})
}

func (j *JIT) announceRecalled(t *task, c *code.Installed) {
	j.totals.Recalled++
	Requests.Emit(t.request())
	Compilations.Emit(Compilation{Request: t.request(), Code: c, Stored: true, CacheLimitBytes: j.sweeper.limit})
}

func (j *JIT) announceObstacle(m *method, obstacle facts.Obstacle) {
	if obstacle.IsPermanent() {
		j.totals.Rejected++
	}
	Rejections.Emit(Rejection{m.Method, obstacle})
}

// announceRetired completes an event that has its cause.
func (j *JIT) announceRetired(c *code.Installed, d Deoptimisation) {
	j.totals.Deoptimisations++
	o := c.Owner.(*owner)
	d.Request, d.Code, d.Facts = requestFor(o.id, o.method, policy.Optimised, c.OSRBCI), c, o.facts
	Deoptimisations.Emit(d)
}

func (j *JIT) announceTrap(t *vm.Thread, c *code.Installed, site *code.Site) {
	d := Deoptimisation{Trap: site, Cause: site.Reason.String()}
	if Deoptimisations.On() && (site.Reason == code.TrapReceiverType || site.Reason == code.TrapCastFailed) {
		d.Class = t.TrappedOperand()
	}
	j.announceRetired(c, d)
}

// TrapFrames returns the frames of the Trap, innermost first, or none.
func (d Deoptimisation) TrapFrames() (frames []vm.Position) {
	if d.Trap == nil {
		return nil
	}
	for i := d.Trap.State; i >= 0; i = d.Code.States[i].Caller {
		frames = append(frames, vm.Position{Method: vm.MethodByID(d.Code.States[i].Method), BCI: int(d.Code.States[i].BCI)})
	}
	return frames
}
