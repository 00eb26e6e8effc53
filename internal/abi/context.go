package abi

import (
	"unsafe"

	"dewar/internal/mem"
)

// Context is the state of suspended machine code. A request stub pushes one below the return address
// of its caller; resuming pops the registers and returns. Go may build one anywhere on the Java stack.
type Context struct {
	Floats  [16]uint64 // low halves of the vector registers
	Regs    [16]uint64 // by hardware number; the stack pointer's place is unused
	Request Request
	Detail  uint32 // for ForeignCall, which function; otherwise zero, and the runtime's to use
	PC      mem.Addr
}

// ContextBytes is the size of a Context.
const ContextBytes = mem.Addr(unsafe.Sizeof(Context{}))

// SP is the stack pointer of the code at PC.
func (c *Context) SP() mem.Addr { return mem.Of(c) + ContextBytes }

// ContextAt returns the place of a Context that resumes with the stack pointer sp.
func ContextAt(sp mem.Addr) *Context { return mem.At[Context](sp - ContextBytes) }

// Registers with a role in Java calls, as indices of Context.Regs.
const (
	ResultReg = 0  // rax: the raw bits of any result
	MethodReg = 3  // rbx: the callee's meta.MethodID
	ThreadReg = 15 // r15: the Thread, always
)

// RegisterArgs is the number of argument slots passed in registers.
const RegisterArgs = 6

// ArgRegs carry the first argument slots: rdi, rsi, rdx, rcx, r8, r9.
var ArgRegs = [RegisterArgs]int{7, 6, 2, 1, 8, 9}

// Arg returns the place of an argument slot of the call that the context is about to make.
func (c *Context) Arg(t *Thread, slot int) *uint64 {
	if slot < RegisterArgs {
		return &c.Regs[ArgRegs[slot]]
	}
	return &t.Args[slot]
}
