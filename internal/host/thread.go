package host

// #include "host.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"syscall"

	"dewar/internal/abi"
	"dewar/internal/mem"
)

// Stack is the part of a thread's stack that Java and foreign code may use. Guard pages lie below it.
type Stack struct{ Low, Top mem.Addr }

// threadBlockBytes is room for the C library's thread block and thread-local variables, which it takes from the stack.
const threadBlockBytes = 32 << 10

// StartThread runs a function on a new OS thread, to which its goroutine is locked. The thread ends when it returns.
func StartThread(javaStackBytes int, run func(Stack)) error {
	prepareProcess()
	token := cgo.NewHandle(run)
	bytes := mem.AlignUp(javaStackBytes, mem.PageBytes) + C.HOST_STACK_BYTES + threadBlockBytes
	addThreads(1)
	if code := C.dewar_start_thread(C.uintptr_t(bytes), C.uintptr_t(token)); code != 0 {
		addThreads(-1)
		token.Delete()
		return errors.New("pthread_create failed: " + syscall.Errno(code).Error())
	}
	return nil
}

//export dewarRunThread
func dewarRunThread(token, low, top uintptr) {
	run := cgo.Handle(token).Value().(func(Stack))
	cgo.Handle(token).Delete()
	run(Stack{Low: mem.Addr(low), Top: mem.Addr(top)})
	addThreads(-1)
}

// Adopt serves a ForeignCall from a thread that C created and that nothing is serving. It may go on to Resume the
// thread any number of times, and returns the context from which the thread continues alone.
// It must be set before C can call a foreign stub.
var Adopt func(ctx *abi.Context, stack Stack) *abi.Context

//export dewarAdoptThread
func dewarAdoptThread(context, low uintptr) uintptr {
	ctx := mem.At[abi.Context](mem.Addr(context))
	ctx.Request = abi.ForeignCall
	addThreads(1)
	defer addThreads(-1)
	return uintptr(mem.Of(Adopt(ctx, Stack{Low: mem.Addr(low), Top: mem.Addr(context)})))
}
