// Package host is dewar's link to C: the stack switch, threads, signals and shared libraries.
//
// A thread's pthread stack is shared between Go and Java:
//
//	high   the C library's thread block
//	       host stack: Go's scheduler, and cgo calls
//	Top    Java frames, contexts and foreign C frames
//	Low    guard pages
package host

// #cgo CFLAGS: -O2 -Wall
// #cgo LDFLAGS: -ldl -lpthread
// #include "host.h"
import "C"

import (
	"cmp"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
)

// These fail to compile if host.h and abi.Context disagree.
var (
	_ [C.CONTEXT_FLOATS]byte  = [unsafe.Offsetof(abi.Context{}.Floats)]byte{}
	_ [C.CONTEXT_REGS]byte    = [unsafe.Offsetof(abi.Context{}.Regs)]byte{}
	_ [C.CONTEXT_REQUEST]byte = [unsafe.Offsetof(abi.Context{}.Request)]byte{}
	_ [C.CONTEXT_PC]byte      = [unsafe.Offsetof(abi.Context{}.PC)]byte{}
)

// switchCode is laid out as a Go function value expects: it points to the address of the code.
var switchCode = &struct{ entry unsafe.Pointer }{C.dewar_switch}

// Run restores every register from a context, abi.ThreadReg included, and runs until a request. It then goes on with
// the context that serve returns, until the request is Returned. It returns that context, or nil once serve does.
// It keeps no state, so serve may build a context below the suspended one and run that.
// Neither t nor a context may be in Go's memory.
//
// After a Fault outside the code area, or one that overflowed the stack, the context is only good for a report.
//
// To Go's runtime the machine code is one long system call. Going through cgo instead costs twice as much.
func Run(t *abi.Thread, ctx *abi.Context, serve func(*abi.Context) *abi.Context) *abi.Context {
	enter := *(*func(context, thread, errno mem.Addr) mem.Addr)(unsafe.Pointer(&switchCode))
	thread, errno, next := mem.Of(t), mem.Of(&t.Errno), mem.Of(ctx)
	for next != 0 {
		if shortOfPs() {
			entersyscallblock()
		} else {
			entersyscall()
		}
		next = enter(next, thread, errno)
		exitsyscall()

		ctx = mem.At[abi.Context](next)
		switch ctx.Request {
		case C.EXIT_RETURNED:
			ctx.Request = abi.Returned
		case C.EXIT_FOREIGN:
			ctx.Request = abi.ForeignCall
		case C.EXIT_FAULT:
			ctx.Request = abi.Fault
			t.Operands = *mem.At[[2]uint64](mem.Addr(C.dewar_fault_address()))
		}
		if ctx.Request == abi.Returned {
			return ctx
		}
		next = mem.Of(serve(ctx))
	}
	return nil
}

// Resume is Run until the first request.
func Resume(t *abi.Thread, ctx *abi.Context) *abi.Context {
	var request *abi.Context
	returned := Run(t, ctx, func(ctx *abi.Context) *abi.Context {
		request = ctx
		return nil
	})
	return cmp.Or(returned, request)
}

// RequestExit is where a request stub jumps, with the stack pointer at a complete abi.Context.
func RequestExit() mem.Addr { return mem.Addr(C.dewar_leave) }

// CallC builds, below sp, a context that calls a C function with up to six integer arguments.
// Resuming it leads to any number of ForeignCall requests and then to Returned, with the result in abi.ResultReg.
func CallC(sp, function mem.Addr, args ...uint64) *abi.Context {
	const stackAlignment = 16
	sp = sp&^(stackAlignment-1) - abi.SlotBytes
	*mem.At[mem.Addr](sp) = mem.Addr(C.dewar_returned)
	ctx := abi.ContextAt(sp)
	*ctx = abi.Context{PC: function}
	for i, arg := range args {
		ctx.Regs[abi.ArgRegs[i]] = arg
	}
	return ctx
}

// ForeignStubs is the number of foreign stubs.
const ForeignStubs = C.FOREIGN_STUBS

// ThreadExit is the foreign stub that an adopted thread calls if it ends while Go is still serving it.
const ThreadExit = C.FOREIGN_THREAD_EXIT

// ForeignStub returns a C function that makes a ForeignCall request with number as its Detail.
func ForeignStub(number int) mem.Addr {
	return mem.Addr(C.dewar_foreign_stubs) + mem.Addr(number)*C.FOREIGN_STUB_BYTES
}
