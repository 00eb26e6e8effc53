// Package interp generates the interpreter: one machine-code template for each opcode, each of which ends by
// jumping straight to the next.
//
// The top operand is often kept in a register. Whether it is, and how many slots it stands for, is the state;
// each state has its own dispatch table. A template that pushes leaves its result there, and one that pops takes
// it from there, so most operands never reach the frame. Calls, requests and branch targets see all of them in it.
//
// References on the operand stack fill their slot, zero-extended, so that a call can load its arguments
// without knowing their types.
package interp

import (
	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// Config says what interpreter to generate.
type Config struct {
	// Count makes it count invocations and back edges, and update profiles.
	Count bool
	// ArrayClass gives the array class for a primitive element. Generate calls it.
	ArrayClass func(element classfile.Kind) meta.ClassID
}

// entryPoints are the places where the runtime enters the interpreter.
type entryPoints[Place any] struct {
	byArgs  [abi.RegisterArgs + 1]Place // of an unsynchronized method with so many argument slots
	general Place                       // of any method
	resume  Place
	returns [2][stateCount]Place // from a short or a long invoke instruction, by the result
}

var generated entryPoints[mem.Addr]

// Entry returns the address at which the interpreter runs a prepared method.
func Entry(m *meta.Method) mem.Addr {
	if m.Flags&meta.Synchronized != 0 || m.ArgSlots > abi.RegisterArgs {
		return generated.general
	}
	return generated.byArgs[m.ArgSlots]
}

// Resume sets a context up to execute frame.BCI with depth operand slots. The context must lie directly below the frame.
func Resume(ctx *abi.Context, frame *abi.Frame, depth int) {
	frame.Top = uint32(frame.Slot(int(frame.Method.Get().MaxLocals)+depth) - mem.Of(frame))
	ctx.PC = generated.resume
}

// MoveFrame adjusts the context of a request for a move of its frame. Only the interpreter has a stack address in a register.
func MoveFrame(ctx *abi.Context, distance mem.Addr) {
	if code.At(ctx.PC).Kind == code.Interpreter {
		ctx.Regs[top] += uint64(distance)
	}
}

// ReturnPoint is the return address for a frame that is in the call at bci, whose link must be Ready or Guarded.
// The frame goes on from its header alone.
func ReturnPoint(m *meta.Method, bci int) mem.Addr {
	op, length := *mem.At[bytecode.Op](m.Bytecode.Addr() + mem.Addr(bci)), shortInvoke
	if op == bytecode.Invokeinterface || op == bytecode.Invokedynamic || op >= callInterface && op < callInterface+bytecode.Op(stateCount) {
		length = longInvoke
	}
	return generated.returns[length][stateOf(classfile.Kind(m.LinkAt(bci).Kind))]
}
