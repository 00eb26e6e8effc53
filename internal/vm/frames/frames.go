// Package frames reads machine frames, on a stack or frozen in the heap. It knows methods only by their ids.
package frames

import (
	"fmt"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// Exit is where a run of machine frames has called the runtime or C. The run ends at the return address that Go pushed.
type Exit struct {
	SP, PC mem.Addr // of the innermost frame; SP is zero if there is none
	// Ctx is nil if that frame is in a call, and otherwise holds its registers at a request.
	Ctx *abi.Context
	// Native is the Go method that is running, which has no frame.
	Native meta.MethodID
}

// ExitOf describes the frames that have made a request.
func ExitOf(ctx *abi.Context) Exit {
	e := Exit{SP: ctx.SP(), PC: ctx.PC}
	switch ctx.Request {
	case abi.FirstCall, abi.EntryCheck, abi.GoMethod, abi.LongCall, abi.NativeThrow:
		return e
	case abi.Invalidated:
		e.PC -= code.PatchBytes
	}
	e.Ctx = ctx
	return e
}

// CallerOfStub is the exit above a stub that has faulted, and had pushed nothing.
func CallerOfStub(ctx *abi.Context) Exit {
	return Exit{SP: ctx.SP() + abi.SlotBytes, PC: *mem.At[mem.Addr](ctx.SP())}
}

// Frame is a machine frame: one Java frame or, in optimised code, several.
// Go keeps a struct of four words in registers; a fifth would make stack walks much slower.
type Frame struct {
	Code   *code.Installed
	SP, PC mem.Addr
	Ctx    *abi.Context // as in Exit
}

// CallbackReturn is the return address of a method that was called from an abi.Callback frame.
var CallbackReturn mem.Addr

// GoReturn is the return address of a method that Go has called. The Context of any outer request lies just above it.
var GoReturn mem.Addr

// Frames yields the frames of one run, innermost first. It passes over C code that has called back.
func (e *Exit) Frames(yield func(Frame) bool) {
	for part := *e; part.walk(yield) && part.IsAtCallback(); {
		callback := mem.At[abi.Callback](part.SP)
		part = Exit{SP: callback.NativeSP, PC: callback.NativePC}
	}
}

// walk yields frames, and moves the exit past them, until the run ends or C code comes between.
func (e *Exit) walk(yield func(Frame) bool) (finished bool) {
	if e.SP == 0 {
		return true
	}
	f := Frame{SP: e.SP, PC: e.PC, Ctx: e.Ctx}
	for known := GoReturn; f.PC != GoReturn && f.PC != CallbackReturn; f.Ctx = nil {
		if f.PC != known { // deep recursion repeats one place, and each look-up waits for the one before
			if known, f.Code = f.PC, code.At(f.PC); f.Code == nil || f.Code.Kind == code.Stub {
				panic("cannot walk the stack from " + DescribePC(f.PC))
			}
		}
		returnAddress := f.ReturnAddress()
		if !yield(f) {
			return false
		}
		f.SP, f.PC = returnAddress+abi.SlotBytes, *mem.At[mem.Addr](returnAddress)
	}
	e.SP, e.PC, e.Ctx = f.SP, f.PC, nil
	return true
}

// IsAtCallback reports whether FramesBelowC stopped at C code that has called back.
func (e *Exit) IsAtCallback() bool { return e.SP != 0 && e.PC == CallbackReturn }

// FramesBelowC is walk as an iterator.
func (e *Exit) FramesBelowC(yield func(Frame) bool) { e.walk(yield) }

// ReturnAddress returns where the frame's return address is.
func (f Frame) ReturnAddress() mem.Addr {
	if f.Code.Kind == code.Interpreter {
		return f.SP + mem.Addr(f.Header().Method.Get().FrameBytes)
	}
	return f.SP + mem.Addr(f.Code.FrameBytes)
}

// Header is for interpreter and baseline frames.
func (f Frame) Header() *abi.Frame { return mem.At[abi.Frame](f.SP) }

// MethodID is that of the outermost method.
func (f Frame) MethodID() meta.MethodID {
	if f.Code.Kind == code.Interpreter {
		return f.Header().Method
	}
	return f.Code.Method
}

// Site describes where a compiled frame has stopped.
func (f Frame) Site() *code.Site {
	site := f.Code.SiteAt(f.PC)
	if site == nil {
		panic("no site at " + DescribePC(f.PC))
	}
	return site
}

// BCI is for frames that are not optimised.
func (f Frame) BCI() int {
	switch f.Code.Kind {
	case code.Interpreter:
		return int(f.Header().BCI)
	case code.Baseline:
		return int(f.Site().BCI)
	}
	return 0
}

// DescribePC names an address in generated or native code.
func DescribePC(pc mem.Addr) string {
	if c := code.At(pc); c != nil {
		return fmt.Sprintf("%s+%#x (tier %d, pc %#x)", c.Name, pc-c.Start, c.Tier, pc)
	}
	return "native code at " + host.Describe(pc)
}

// Innermost returns the frame that has called the runtime.
func (e *Exit) Innermost() Frame { return Frame{Code: code.At(e.PC), SP: e.SP, PC: e.PC, Ctx: e.Ctx} }
