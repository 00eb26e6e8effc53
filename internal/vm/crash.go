package vm

import (
	"runtime/debug"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/observe/printable"
	"dewar/internal/vm/fatal"
	"dewar/internal/vm/frames"
)

// Abort reports a fatal error with the Java stack, and ends the process.
func (t *Thread) Abort(problem string) { t.crash(problem, false) }

// crash reports a fault in the VM or in native code, and ends the process.
func (t *Thread) crash(problem string, inGo bool) {
	fatal.Report(Options, problem, func() {
		if inGo {
			fatal.Printf("%s\n", debug.Stack())
		}
		t.printFramesAtCrash()
	}, Exits.Emit)
}

func (t *Thread) printFramesAtCrash() {
	if last := len(t.exits) - 1; last >= 0 && t.exits[last].Ctx != nil && t.exits[last].Ctx.Request == abi.Fault {
		t.exits[last] = t.exitAboveFault(t.exits[last])
	}
	fatal.Printf("Java frames of thread \"%s\":\n", printable.Name(t.Name()))
	printed, printPosition := 0, func(p Position) bool {
		fatal.Printf("\tat %s\n", printable.Name(p.String()))
		return true
	}
	for e := range t.eachExit {
		if e.Native != 0 {
			printPosition(Position{Method: MethodByID(e.Native)})
		}
		for f := range e.Frames {
			if printed++; printed > 100 {
				return
			}
			if f.Code.Kind != code.Interpreter {
				fatal.Printf("    in %s\n", printable.Name(frames.DescribePC(f.PC)))
			}
			if f.Code.Kind == code.Interpreter || f.Code.Kind == code.Native || f.Code.SiteAt(f.PC) != nil {
				positionsOf(f, printPosition)
			}
		}
	}
}

// exitAboveFault skips the code that faulted if it has no frame that the walker knows.
func (t *Thread) exitAboveFault(e frames.Exit) frames.Exit {
	switch c := code.At(e.PC); {
	case c == nil || t.ABI.NativeSP != 0:
		return t.nativeExit()
	case c.Kind == code.Stub:
		return frames.CallerOfStub(e.Ctx)
	}
	return e
}
