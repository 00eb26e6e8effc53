package vm

import (
	"syscall"

	"dewar/internal/abi"
	"dewar/internal/classfile"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/safepoint"
)

// run resumes a context and serves its requests until it returns. If an exception escapes, run throws it.
func (t *Thread) run(ctx *abi.Context, inC bool) uint64 {
	freeSP, nativeSP, nativePC := t.freeSP, t.ABI.NativeSP, t.ABI.NativePC
	t.ABI.NativeSP, t.inCode = 0, true
	if inC {
		safepoint.SetState(t.ABI, abi.Safe)
	}
	t.ABI.Callbacks++
	ctx = host.Run(t.ABI, ctx, t.serve)
	t.ABI.Callbacks--
	if inC {
		t.becomeRunning()
	}
	t.freeSP, t.ABI.NativeSP, t.ABI.NativePC, t.inCode = freeSP, nativeSP, nativePC, false
	if ctx == nil {
		panic(thrown{})
	}
	return ctx.Regs[abi.ResultReg]
}

// serve answers a request and returns the context to resume, or nil if an exception has ended the run.
func (t *Thread) serve(ctx *abi.Context) (next *abi.Context) {
	t.crossings[ctx.Request]++
	switch ctx.Request {
	case abi.ForeignCall:
		t.serveForeign(ctx)
		return ctx
	case abi.MonitorWake:
		wakeEntrant(object.Ref(t.ABI.Operands[0]))
		return ctx
	}
	scope, values := t.Scope(), len(t.values)
	t.enter(frames.ExitOf(ctx), ctx)
	var exception object.Handle
	if ctx.Request == abi.Throw {
		exception = t.NewHandle(object.Ref(t.ABI.Operands[0]))
	} else if thrown := t.Try(func() { next, exception = t.answerOrFail(ctx) }); thrown != 0 {
		exception = thrown
	}
	if exception != 0 {
		next = t.unwind(exception)
	} else if t.yielding {
		next = t.dismountContext()
	}
	t.leave()
	t.Release(scope)
	t.values = t.values[:values]
	return next
}

// answerOrFail returns the exception of a failed check, which is cheaper than throwing it.
func (t *Thread) answerOrFail(ctx *abi.Context) (*abi.Context, object.Handle) {
	if ctx.Request >= abi.ThrowNull && ctx.Request <= abi.ThrowIncompatible {
		return nil, t.failedCheck(ctx.Request, t.ABI.Operands[0], t.ABI.Operands[1])
	}
	request := ctx.Request
	returns := abi.Requests[request].Returns // otherwise the context may be overwritten
	next := t.answer(ctx)
	if returns && next == ctx && ctx.Detail == staleFrame && !t.yielding {
		next = t.deoptimise()
	} else if Redefinitions.Load() != 0 && !t.yielding {
		next = t.resumeAbandoned(request, next)
	}
	return next, 0
}

func (t *Thread) enter(e frames.Exit, ctx *abi.Context) {
	t.exits, t.inCode, t.freeSP = append(t.exits, e), false, mem.Of(ctx)
}

func (t *Thread) leave() { t.exits, t.inCode = t.exits[:len(t.exits)-1], true }

// serveForeign answers a ForeignCall request. The thread is Safe before and after, except in a critical region.
func (t *Thread) serveForeign(ctx *abi.Context) {
	regions := t.leaveC()
	t.enter(t.nativeExit(), ctx)
	if exception := t.Try(func() { extensions.Foreign.Serve(t, ctx) }); exception != 0 {
		t.ABI.Pending, ctx.Regs[abi.ResultReg], ctx.Floats[0] = exception.Ref(), 0, 0
		t.Release(mem.Addr(exception))
	}
	t.leave()
	t.returnToC(regions)
}

// ServeAttached resumes the C code of a thread that has just been attached, and serves it until it makes a
// ForeignCall for which detaches is true. It then detaches the thread and returns the context of that call.
func (t *Thread) ServeAttached(ctx *abi.Context, detaches func(*abi.Context) bool) *abi.Context {
	t.inCode = true
	safepoint.SetState(t.ABI, abi.Safe)
	host.Run(t.ABI, ctx, func(request *abi.Context) *abi.Context {
		if ctx = request; ctx.Request == abi.ForeignCall && detaches(ctx) {
			return nil
		}
		return t.serve(ctx)
	})
	t.becomeRunning()
	t.inCode, t.freeSP = false, mem.Of(ctx)
	t.Detach(t.TakePending())
	return ctx
}

// TakePending clears and returns the exception that JNI functions have left, or zero.
func (t *Thread) TakePending() object.Handle {
	exception := t.NewHandle(t.ABI.Pending)
	t.ABI.Pending = 0
	return exception
}

func (t *Thread) answer(ctx *abi.Context) *abi.Context {
	first, second := t.ABI.Operands[0], t.ABI.Operands[1]
	switch ctx.Request {
	case abi.FirstCall, abi.EntryCheck, abi.GoMethod, abi.LongCall:
		return t.answerCall(ctx)
	case abi.NativeThrow:
		t.Rethrow(t.TakePending())
	case abi.Safepoint:
		t.stressCollector()
		t.Poll()
		t.obey()
	case abi.Link:
		f := t.topFrame()
		t.linkInstruction(methodOf(f), f.BCI())
	case abi.NewInstance:
		t.ABI.Result = uint64(t.allocateInstance(meta.ClassID(first).Get()))
	case abi.NewArray:
		t.ABI.Result = uint64(t.allocateArray(meta.ClassID(first).Get(), int(int32(second))))
	case abi.NewMultiArray:
		lengths := make([]int, uint32(second))
		for i := range lengths {
			lengths[i] = int(int32(t.ABI.Args[i]))
		}
		t.ABI.Result = uint64(t.NewMultiArray(ClassByID(meta.ClassID(first)), lengths).Ref())
	case abi.CountFailure:
		t.countFailure(abi.Check{Method: meta.MethodID(first), Place: abi.CheckPlace(second)})
	case abi.NewFailure:
		t.ABI.Result = uint64(t.newFailure(abi.Request(t.ABI.Args[0]), first, second).Ref())
	case abi.RegisterFinalizer:
		t.RegisterFinalizer(t.NewHandle(object.Ref(first)))
	case abi.MonitorEnter:
		t.enterMonitor(t.NewHandle(object.Ref(first)))
	case abi.MonitorExit:
		t.exitMonitor(t.NewHandle(object.Ref(first)))
	case abi.InvocationLimit:
		t.stressCollector()
		extensions.Compiler.InvocationLimit(t, methodOf(t.topFrame()))
	case abi.BackEdgeLimit:
		t.stressCollector()
		return t.replaceOnStack(ctx)
	case abi.Trap, abi.Invalidated:
		return t.deoptimise()
	case abi.Resume:
		return t.resume()
	case abi.Fault:
		return t.answerFault(ctx, syscall.Signal(first), mem.Addr(second))
	default:
		panic("unexpected request: " + ctx.Request.String())
	}
	return ctx
}

// answerCall serves the requests that come between a call and the callee's frame.
func (t *Thread) answerCall(ctx *abi.Context) *abi.Context {
	id := meta.MethodID(ctx.Regs[abi.MethodReg])
	m, sp := MethodByID(id), ctx.SP()-abi.SlotBytes
	if ctx.Request == abi.FirstCall && id == m.ID() && !t.faulted && m.prepareSimply() {
		registers := ctx.Regs
		ctx = t.contextAt(sp, m.Meta.Entry)
		ctx.Regs = registers
		return ctx
	}
	args := t.takeArgs(ctx, m)
	t.Keep(m.Class) // it has no frame yet, and a method handle may have been all that led to it
	if t.faulted {
		t.throwDeferredFault()
	}
	switch ctx.Request {
	case abi.GoMethod:
		if m.prelude != nil {
			return t.callWithPrelude(ctx, m, args)
		}
		if m.balance.Load() == unbalanced {
			return t.callFenced(ctx, m, args)
		}
		return m.returning(ctx, t.callGo(m, args))
	case abi.LongCall:
		return m.returning(ctx, extensions.LongCall(t, m, args))
	case abi.FirstCall:
		if id.Get().Index&selectorIndex != 0 {
			m = t.selectAtFirstCall(ClassOf(args[0].Handle()), m)
		}
		t.prepare(m, args)
	case abi.EntryCheck:
		if t.Poll(); sp < t.stackLimit()+mem.Addr(m.largestFrame.Load())+stackCheckMargin {
			return m.returning(ctx, t.callPastLimit(m, args))
		}
		t.obey()
	}
	return t.callContext(sp, m, args)
}

// returning ends a call of m that has made a request.
func (m *Method) returning(ctx *abi.Context, result Value) *abi.Context {
	ctx.Regs[abi.ResultReg] = result.bits(classfile.Kind(m.Meta.Result))
	return ctx
}

// stackCheckMargin covers the frame of a native method's wrapper.
const stackCheckMargin = 4 << 10

func (t *Thread) callGo(m *Method, args []Value) Value {
	if m.native == nil {
		t.Throwf(UnsatisfiedLinkError, "'%s' is not built into dewar yet", m)
	}
	if Options.PrintCrossings {
		countGoMethod(m)
	}
	if m.Flags.IsNative() {
		t.lastExit().Native = m.ID()
	}
	if m.Flags.IsSynchronized() {
		locked := m.lockFor(args)
		t.Lock(locked)
		defer func() { t.release(locked.Ref()) }()
	}
	result := m.native(t, args)
	t.obey()
	return result
}
