package vm

import (
	"strings"

	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/code"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// unwind returns the context that enters an exception's handler. If the present run of frames has none,
// it returns nil with the exception in flight. The frames stay whole until then, as finding a handler may run Java code.
func (t *Thread) unwind(exception object.Handle) *abi.Context {
	t.lastExit().Native = 0
	e := *t.lastExit()
	var passed mem.Addr // a place in optimised code that has nothing to do for this exception; deep recursion repeats it
	for f := range e.FramesBelowC {
		if f.PC == passed {
			continue
		}
		switch passed = 0; f.Code.Kind {
		case code.Interpreter, code.Baseline:
			m := methodOf(f)
			if handler := t.findHandler(m, f.BCI(), &exception); handler >= 0 {
				return t.enterHandler(f.Header(), m, f.Code, handler, exception)
			}
			if m.balance.Load() == unbalanced {
				exception = t.unwindFence(m, exception)
			} else if m.Meta.Flags&meta.Synchronized != 0 {
				t.release(f.Header().Lock)
			}
		case code.Optimised:
			thrown, locks := exception, t.ABI.LockTop
			if ctx := t.unwindOptimised(f, &exception); ctx != nil {
				return ctx
			}
			if exception == thrown && t.ABI.LockTop == locks && f.Site().ElidedCount == 0 {
				passed = f.PC
			}
		case code.Mount:
			t.abandonMount()
		}
	}
	if e.IsAtCallback() {
		return t.returnWithPending(e.SP, e.PC, exception)
	}
	t.roots.exception = exception.Ref()
	return nil
}

// returnWithPending resumes a caller that looks for an exception after its call.
func (t *Thread) returnWithPending(sp, pc mem.Addr, exception object.Handle) *abi.Context {
	t.ABI.Pending = exception.Ref()
	ctx := t.contextAt(sp, pc)
	ctx.Regs[abi.ResultReg] = 0
	return ctx
}

func (t *Thread) unwindOptimised(f frames.Frame, exception *object.Handle) *abi.Context {
	site := f.Site()
	if site.Catches && !f.Code.Invalid() {
		return t.returnWithPending(f.SP, f.PC, *exception)
	}
	t.takeNestedLocks(f)
	for i := site.State; i >= 0; i = f.Code.States[i].Caller {
		state := &f.Code.States[i]
		m := MethodByID(state.Method)
		handler := t.findHandler(m, int(state.BCI), exception)
		if handler < 0 {
			t.releaseMethodLock(f, state)
			continue
		}
		if f.Ctx == nil {
			extensions.Compiler.Trapped(t, f.Code, &code.Site{State: i, Reason: code.TrapCaught})
		}
		whole, failure := t.makeObjectsForHandler(f, i, handler)
		if failure != 0 {
			*exception = failure
			t.dropFrame(f, i)
			return nil
		}
		header, _ := t.rebuild(whole, i)
		if f.Code.OSRBCI != code.NoOSR {
			f.Code.Method.Get().BackEdgeLimit = 0 // the loop's next trip moves it back to this code
		}
		return t.enterHandler(header, m, nil, handler, *exception)
	}
	return nil
}

func (t *Thread) releaseMethodLock(f frames.Frame, state *code.FrameState) {
	if state.Method.Get().Flags&meta.Synchronized != 0 && state.Lock.Kind != code.Virtual {
		t.release(object.Ref(f.Read(state.Lock)))
	}
}

// dropFrame ends a state and its callers, whose handlers cannot run because there is no room for the frame's objects.
// It releases the monitors that those handlers would have.
func (t *Thread) dropFrame(f frames.Frame, innermost int32) {
	entered := 0
	for i := innermost; i >= 0; i = f.Code.States[i].Caller {
		state := &f.Code.States[i]
		m, bci := MethodByID(state.Method), int(state.BCI)
		if site := f.Site(); i == site.State && site.Kind == code.DoneSite {
			bci += bytecode.Length(m.Code().Bytes, bci)
		}
		entered += m.Frames().MonitorsAt(bci)
		t.releaseMethodLock(f, state)
	}
	for _, l := range f.ElidedLocks() {
		if l.Kind == code.Virtual {
			entered--
		}
	}
	t.releaseLatest(entered)
}

// findHandler returns the bci of the handler, or -1. An error in resolving a catch type replaces the exception.
func (t *Thread) findHandler(m *Method, bci int, exception *object.Handle) int {
	if m.IsPrepared() && !m.hasHandlers {
		return -1
	}
	body := m.Code()
	for i := range body.HandlerCount() {
		h := body.Handler(i)
		if !h.Covers(bci) {
			continue
		}
		if h.CatchType == 0 {
			return h.Target
		}
		caught := m.Edition().ResolvedClass(h.CatchType)
		if caught == nil {
			var failure object.Handle
			if caught, failure = t.resolveCatchType(m.Edition(), h.CatchType); caught == nil {
				*exception = failure
				continue
			}
		}
		if caught.IsInstance(*exception) {
			return h.Target
		}
	}
	return -1
}

// resolveCatchType returns the class, or else the error. The stack is still as deep as at the throw, and it or the heap
// may be too full to ask a loader. A java.* class that the boot loader has is then the only answer that there can be.
func (t *Thread) resolveCatchType(c *Class, index int) (caught *Class, failure object.Handle) {
	failure = t.Try(func() { caught = t.ResolveClass(c, index) })
	if name := c.File.Pool.ClassName(index); failure != 0 && strings.HasPrefix(name, "java/") && virtualMachineError.Get(t).IsInstance(failure) {
		caught = BootLoader.Find(name)
	}
	return caught, failure
}

func (t *Thread) enterHandler(header *abi.Frame, m *Method, c *code.Installed, bci int, exception object.Handle) *abi.Context {
	if !m.HasCaught.Load() {
		m.HasCaught.Store(true)
	}
	*mem.At[uint64](header.Slot(int(m.Meta.MaxLocals))) = uint64(exception.Ref())
	if c != nil && c.Kind == code.Baseline && !c.Invalid() {
		if pc := c.EntryAt(bci); pc != 0 {
			return t.contextAt(mem.Of(header), pc)
		}
	}
	header.Method, header.BCI = m.ID(), uint32(bci)
	return t.interpret(header, 1)
}

// interpret returns a context that continues a frame at its bci, with depth operands.
func (t *Thread) interpret(header *abi.Frame, depth int) *abi.Context {
	ctx := t.contextAt(mem.Of(header), 0)
	interp.Resume(ctx, header, depth)
	return ctx
}
