package verify

import (
	"fmt"

	"dewar/internal/bytecode"
)

const fallsOffEnd = "Control flow falls through code end"

// checkTypes is verification by type checking (JVMS 4.10.1).
func (v *verifier) checkTypes() {
	code := v.code.Bytes
	reachable, localsChanged, handlers := true, true, sweepHandlers(v.code)
	for bci := 0; bci < len(code); {
		v.bci = bci
		if v.marks[bci] >= firstStackMap {
			if reachable {
				v.match(bci, v.frame[v.stackBase:], "Instruction type does not match stack map at %d")
			}
			v.assume(&v.stackMaps[v.marks[bci]-firstStackMap])
			localsChanged = true
		} else if !reachable {
			v.reject("Expecting a stack map frame", "Expected stackmap frame at this location.")
		}
		covering := handlers.advance(bci)
		v.matchHandlers(covering, localsChanged)

		in := bytecode.Decode(code, bci)
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			v.reject("Bad instruction", "Subroutines cannot be used with stack maps")
		}
		v.checkOperands(in)
		v.execute(in)
		if in.Op == bytecode.Invokespecial { // a constructor that throws may already have initialised its object
			v.matchHandlers(covering, true)
		}
		if in.Op.Has(bytecode.Branches | bytecode.Switches) {
			v.spendOnStorage(len(v.frame))
			for target := range in.Targets(code) {
				v.match(target, v.frame[v.stackBase:], "Inconsistent stackmap frames at branch target %d")
			}
		}
		reachable, localsChanged = !in.Op.Has(bytecode.NoFallThrough), in.Op.Has(bytecode.StoresLocal)
		bci = in.Next()
	}
	if reachable {
		v.reject(fallsOffEnd, "")
	}
}

func (v *verifier) assume(declared *stackMap) {
	v.frame = append(v.frame[:v.stackBase], declared.stack...)
	clear(v.frame[copy(v.frame, declared.locals):v.stackBase])
	*v.constructorState() = declared.constructorState
}

// matchHandlers checks the edges to the current instruction's handlers. With the same locals as the
// previous instruction, only the ranges that begin here are new.
func (v *verifier) matchHandlers(covering []int, localsChanged bool) {
	v.spend(len(covering))
	for _, i := range covering {
		if h := v.code.Handler(i); h.Start == v.bci || localsChanged {
			v.match(h.Target, []Type{v.caught(h.CatchType)}, "Stack map does not match the one at exception handler %d")
		}
	}
}

// match checks that the current locals and the given stack fit the stack map at target.
// The complaint formats the target.
func (v *verifier) match(target int, stack []Type, complaint string) {
	if v.marks[target] < firstStackMap {
		v.reject(fmt.Sprint("Expecting a stackmap frame at branch target ", target), "Expected stackmap frame at this location.")
	}
	declared := &v.stackMaps[v.marks[target]-firstStackMap]
	v.spend(len(declared.locals) + len(stack))
	if len(stack) != len(declared.stack) {
		v.reject(fmt.Sprintf(complaint, target), "Current frame's stack size doesn't match stackmap.")
	}
	for i, want := range declared.locals {
		if !v.isAssignable(v.frame[i], want) {
			v.mismatch(fmt.Sprintf(complaint, target), v.frame[i], i, v.describe(want))
		}
	}
	for i, want := range declared.stack {
		if !v.isAssignable(stack[i], want) {
			v.mismatch(fmt.Sprintf(complaint, target), stack[i], v.stackBase+i, v.describe(want))
		}
	}
	if *v.constructorState() == uninitializedThis && declared.constructorState != uninitializedThis {
		v.reject(fmt.Sprintf(complaint, target), "Current frame's flags are not assignable to stack map frame's.")
	}
}
