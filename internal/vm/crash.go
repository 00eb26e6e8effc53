package vm

import (
	"runtime/debug"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/vm/fatal"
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
	if last := len(t.exits) - 1; last >= 0 && t.exits[last].ctx != nil && t.exits[last].ctx.Request == abi.Fault {
		t.exits[last] = t.exitAboveFault(t.exits[last])
	}
	fatal.Printf("Java frames of thread \"%s\":\n", t.Name())
	printed := 0
	for e := range t.eachExit {
		if e.native != nil {
			fatal.Printf("\tat %s\n", Position{Method: e.native})
		}
		for f := range e.frames {
			if printed++; printed > 100 {
				return
			}
			if f.code.Kind != code.Interpreter {
				fatal.Printf("    in %s\n", describePC(f.pc))
			}
			if f.code.Kind == code.Interpreter || f.code.Kind == code.Native || f.code.SiteAt(f.pc) != nil {
				f.positions(func(p Position) bool { fatal.Printf("\tat %s\n", p); return true })
			}
		}
	}
}

// exitAboveFault skips the code that faulted if it has no frame that the walker knows.
func (t *Thread) exitAboveFault(e exit) exit {
	switch c := code.At(e.pc); {
	case c == nil || t.ABI.NativeSP != 0:
		return t.nativeExit()
	case c.Kind == code.Stub:
		return callerOfStub(e.ctx)
	}
	return e
}
