package vm

import (
	"fmt"
	"syscall"

	"golang.org/x/arch/x86/x86asm"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/vm/frames"
)

// UnsafeFault is what touching a mapped file beyond its end throws.
const UnsafeFault = "a fault occurred in an unsafe memory access operation"

func (t *Thread) answerFault(ctx *abi.Context, signal syscall.Signal, address mem.Addr) *abi.Context {
	c := code.At(ctx.PC)
	if c != nil && c.Kind == code.Optimised && signal == syscall.SIGSEGV {
		if site := c.SiteAt(ctx.PC); site != nil && site.Kind == code.NullFault {
			return t.deoptimise()
		}
	}
	if c != nil && c.Kind == code.Stub && signal == syscall.SIGBUS && code.At(frames.CallerOfStub(ctx).PC) != nil {
		*t.lastExit() = frames.CallerOfStub(ctx)
		t.Throw(InternalError, UnsafeFault)
	}
	if c != nil && c.Kind != code.Stub && signal == syscall.SIGBUS && address >= mem.HeapEnd && t.deferFault(ctx) {
		return ctx
	}
	t.crash(fmt.Sprintf("%v at address %#x, in %s\nregisters: %x", signal, address, frames.DescribePC(ctx.PC-1), ctx.Regs), false)
	return nil
}

// deferFault skips an access in compiled code, which has no site there and so cannot throw. The error comes at the
// thread's next call, as MappedByteBuffer allows.
func (t *Thread) deferFault(ctx *abi.Context) bool {
	pc := ctx.PC - 1
	in, err := x86asm.Decode(mem.Slice[byte](pc, maxInstructionBytes), 64)
	if err != nil {
		return false
	}
	ctx.PC, t.faulted, t.ABI.StackLimit = pc+mem.Addr(in.Len), true, abi.StopAtEntry
	return true
}

const maxInstructionBytes = 15

func (t *Thread) throwDeferredFault() {
	t.faulted = false
	t.Exclusive(func() { t.ABI.StackLimit = t.stackLimit() })
	t.Throw(InternalError, UnsafeFault)
}
