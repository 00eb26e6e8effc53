package vm

import (
	"cmp"
	"fmt"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/vm/frames"
)

func (t *Thread) nativeExit() frames.Exit { return frames.Exit{SP: t.ABI.NativeSP, PC: t.ABI.NativePC} }

// eachExit yields the runs of frames of a thread that is this one or is stopped, innermost first.
func (t *Thread) eachExit(yield func(*frames.Exit) bool) {
	if t.inCode {
		if e := t.nativeExit(); !yield(&e) {
			return
		}
	}
	for i := len(t.exits) - 1; i >= 0 && yield(&t.exits[i]); i-- {
	}
}

// lastExit is where the present request was made.
func (t *Thread) lastExit() *frames.Exit { return &t.exits[len(t.exits)-1] }

// topFrame returns the frame that made the present request.
func (t *Thread) topFrame() frames.Frame { return t.lastExit().Innermost() }

// methodOf returns the outermost method of the frame.
func methodOf(f frames.Frame) *Method { return MethodByID(f.MethodID()) }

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
	t.positions(below(frames.VirtualMount(t.ABI)), yield)
}

func (t *Thread) positions(s stretch, yield func(Position) bool) {
	for e := range t.eachExit {
		if !positionsOfRun(e, s, yield) {
			return
		}
	}
}

// stretch selects the frames from one address up to, but not including, another.
type stretch struct{ low, high mem.Addr }

// below selects the frames of a mount, or all for nil.
func below(m *abi.Mount) stretch { return stretch{high: cmp.Or(mem.Of(m), ^mem.Addr(0))} }

// positionsOfRun reports whether outer runs of frames are wanted too.
func positionsOfRun(e *frames.Exit, s stretch, yield func(Position) bool) bool {
	if e.SP >= s.high || e.Native != 0 && e.SP >= s.low && !yield(Position{Method: MethodByID(e.Native)}) {
		return false
	}
	for f := range e.Frames {
		if f.SP >= s.high || f.SP >= s.low && f.Code.Kind != code.Mount && !positionsOf(f, yield) {
			return false
		}
	}
	return true
}

func positionsOf(f frames.Frame, yield func(Position) bool) bool {
	if f.Code.Kind != code.Optimised {
		return yield(Position{methodOf(f), f.BCI()})
	}
	for i := f.Site().State; i >= 0; i = f.Code.States[i].Caller {
		if state := &f.Code.States[i]; !yield(Position{MethodByID(state.Method), int(state.BCI)}) {
			return false
		}
	}
	return true
}
