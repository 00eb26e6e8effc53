package vm

import (
	"cmp"
	"fmt"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// exit is where a run of machine frames has called the runtime or C. The run ends at the return address that Call pushed.
type exit struct {
	sp, pc mem.Addr // of the innermost frame; sp is zero if there is none
	// ctx is nil if that frame is in a call, and otherwise holds its registers at a request.
	ctx *abi.Context
	// native is the Go method that is running, which has no frame.
	native *Method
}

func exitOf(ctx *abi.Context) exit {
	e := exit{sp: ctx.SP(), pc: ctx.PC}
	switch ctx.Request {
	case abi.FirstCall, abi.EntryCheck, abi.GoMethod, abi.LongCall, abi.NativeThrow:
		return e
	case abi.Invalidated:
		e.pc -= code.PatchBytes
	}
	e.ctx = ctx
	return e
}

// callerOfStub is the exit above a stub that has faulted, and had pushed nothing.
func callerOfStub(ctx *abi.Context) exit {
	return exit{sp: ctx.SP() + abi.SlotBytes, pc: *mem.At[mem.Addr](ctx.SP())}
}

func (t *Thread) nativeExit() exit { return exit{sp: t.ABI.NativeSP, pc: t.ABI.NativePC} }

// frame is a machine frame: one Java frame or, in optimised code, several.
// Go keeps a struct of four words in registers; a fifth would make stack walks much slower.
type frame struct {
	code   *code.Installed
	sp, pc mem.Addr
	ctx    *abi.Context // as in exit
}

// CallbackReturn is the return address of a method that was called from an abi.Callback frame.
var CallbackReturn mem.Addr

// frames yields the frames of one run, innermost first. It passes over C code that has called back.
func (e *exit) frames(yield func(frame) bool) {
	for part := *e; part.walk(yield) && part.isAtCallback(); {
		callback := mem.At[abi.Callback](part.sp)
		part = exit{sp: callback.NativeSP, pc: callback.NativePC}
	}
}

// walk yields frames, and moves the exit past them, until the run ends or C code comes between.
func (e *exit) walk(yield func(frame) bool) (finished bool) {
	if e.sp == 0 {
		return true
	}
	f := frame{sp: e.sp, pc: e.pc, ctx: e.ctx}
	for ; f.pc != returnedStub && f.pc != CallbackReturn; f.ctx = nil {
		if f.code = code.At(f.pc); f.code == nil || f.code.Kind == code.Stub {
			panic("cannot walk the stack from " + describePC(f.pc))
		}
		returnAddress := f.returnAddress()
		if !yield(f) {
			return false
		}
		f.sp, f.pc = returnAddress+abi.SlotBytes, *mem.At[mem.Addr](returnAddress)
	}
	e.sp, e.pc, e.ctx = f.sp, f.pc, nil
	return true
}

func (e *exit) isAtCallback() bool { return e.sp != 0 && e.pc == CallbackReturn }

// framesBelowC is walk as an iterator.
func (e *exit) framesBelowC(yield func(frame) bool) { e.walk(yield) }

// eachExit yields the runs of frames of a thread that is this one or is stopped, innermost first.
func (t *Thread) eachExit(yield func(*exit) bool) {
	if t.inCode {
		if e := t.nativeExit(); !yield(&e) {
			return
		}
	}
	for i := len(t.exits) - 1; i >= 0 && yield(&t.exits[i]); i-- {
	}
}

// topFrame returns the frame that made the present request.
func (t *Thread) topFrame() frame {
	e := &t.exits[len(t.exits)-1]
	return frame{code: code.At(e.pc), sp: e.sp, pc: e.pc, ctx: e.ctx}
}

// returnAddress returns where the frame's return address is.
func (f frame) returnAddress() mem.Addr {
	if f.code.Kind == code.Interpreter {
		return f.sp + mem.Addr(f.header().Method.Get().FrameBytes)
	}
	return f.sp + mem.Addr(f.code.FrameBytes)
}

// header is for interpreter and baseline frames.
func (f frame) header() *abi.Frame { return mem.At[abi.Frame](f.sp) }

func (f frame) methodID() meta.MethodID {
	if f.code.Kind == code.Interpreter {
		return f.header().Method
	}
	return f.code.Method
}

// method returns the outermost method of the frame.
func (f frame) method() *Method { return MethodByID(f.methodID()) }

func (f frame) site() *code.Site {
	site := f.code.SiteAt(f.pc)
	if site == nil {
		panic("no site at " + describePC(f.pc))
	}
	return site
}

// bci is for frames that are not optimised.
func (f frame) bci() int {
	switch f.code.Kind {
	case code.Interpreter:
		return int(f.header().BCI)
	case code.Baseline:
		return int(f.site().BCI)
	}
	return 0
}

// Position is where a Java frame is. The BCI of a native method is 0.
type Position struct {
	Method *Method
	BCI    int
}

// Line returns the source line: -2 in a native method, and -1 if it is not recorded.
func (p Position) Line() int {
	if p.Method.Flags.IsNative() {
		return -2
	}
	return p.Method.Code().Line(p.BCI)
}

func (p Position) String() string {
	return fmt.Sprintf("%s.%s(%s:%d) bci %d", p.Method.Class, p.Method.Name, p.Method.Class.File.SourceFile(), p.Line(), p.BCI)
}

// Stack yields the Java frames of a thread that is this one or is stopped, innermost first and hidden ones included.
// In a Go method, the first is that method. The frames below a virtual thread's are left out.
func (t *Thread) Stack(yield func(Position) bool) {
	t.positions(below(t.virtualMount()), yield)
}

func (t *Thread) positions(s stretch, yield func(Position) bool) {
	for e := range t.eachExit {
		if !e.positions(s, yield) {
			return
		}
	}
}

// stretch selects the frames from one address up to, but not including, another.
type stretch struct{ low, high mem.Addr }

// below selects the frames of a mount, or all for nil.
func below(m *abi.Mount) stretch { return stretch{high: cmp.Or(mem.Of(m), ^mem.Addr(0))} }

// positions reports whether outer runs of frames are wanted too.
func (e *exit) positions(s stretch, yield func(Position) bool) bool {
	if e.sp >= s.high || e.native != nil && e.sp >= s.low && !yield(Position{Method: e.native}) {
		return false
	}
	for f := range e.frames {
		if f.sp >= s.high || f.sp >= s.low && f.code.Kind != code.Mount && !f.positions(yield) {
			return false
		}
	}
	return true
}

func (f frame) positions(yield func(Position) bool) bool {
	if f.code.Kind != code.Optimised {
		return yield(Position{f.method(), f.bci()})
	}
	for i := f.site().State; i >= 0; i = f.code.States[i].Caller {
		if state := &f.code.States[i]; !yield(Position{MethodByID(state.Method), int(state.BCI)}) {
			return false
		}
	}
	return true
}

func describePC(pc mem.Addr) string {
	if c := code.At(pc); c != nil {
		return fmt.Sprintf("%s+%#x (tier %d, pc %#x)", c.Name, pc-c.Start, c.Tier, pc)
	}
	return "native code at " + host.Describe(pc)
}

func memSlice[T any](start, end mem.Addr) []T {
	var one T
	return mem.Slice[T](start, int(end-start)/int(unsafe.Sizeof(one)))
}
