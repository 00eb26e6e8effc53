package vm

import (
	"os"
	"runtime/debug"
	"sync"

	"dewar/internal/abi"
	"dewar/internal/code"
)

// crashStatus is what a shell reports for a process that aborts.
const crashStatus = 134

// crashing is never released, so that one report is printed whole.
var crashing sync.Mutex

// Abort reports a fatal error with the Java stack, and ends the process.
func (t *Thread) Abort(problem string) { t.crash(problem, false) }

// crash reports a fault in the VM or in native code, and ends the process.
func (t *Thread) crash(problem string, inGo bool) {
	crashing.Lock()
	defer os.Exit(crashStatus) // also when the stack is too damaged to walk
	defer announceCrash()
	defer runCommands(Options.OnError)
	openErrorFile()
	printError("#\n# A fatal error has been detected by dewar: %s\n#\n", problem)
	if inGo {
		printError("%s\n", debug.Stack())
	}
	if last := len(t.exits) - 1; last >= 0 && t.exits[last].ctx != nil && t.exits[last].ctx.Request == abi.Fault {
		t.exits[last] = t.exitAboveFault(t.exits[last])
	}
	printError("Java frames of thread \"%s\":\n", t.Name())
	printed := 0
	for e := range t.eachExit {
		if e.native != nil {
			printError("\tat %s\n", Position{Method: e.native})
		}
		for f := range e.frames {
			if printed++; printed > 100 {
				return
			}
			if f.code.Kind != code.Interpreter {
				printError("    in %s\n", describePC(f.pc))
			}
			if f.code.Kind == code.Interpreter || f.code.Kind == code.Native || f.code.SiteAt(f.pc) != nil {
				f.positions(func(p Position) bool { printError("\tat %s\n", p); return true })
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
