package host

// #include "host.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"sync/atomic"
	"syscall"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
)

// Stack is the part of a thread's stack that Java and foreign code may use. Guard pages lie below it.
type Stack struct{ Low, Top mem.Addr }

// threadCount counts those that were started or adopted.
func threadCount() *atomic.Int32 { return (*atomic.Int32)(unsafe.Pointer(&C.dewar_threads)) }

// threadPs is the number of Ps that there are for them.
func threadPs() *atomic.Int32 { return (*atomic.Int32)(unsafe.Pointer(&C.dewar_thread_ps)) }

// threadBlockBytes is room for the C library's thread block and thread-local variables, which it takes from the stack.
const threadBlockBytes = 32 << 10

// StartThread runs a function on a new OS thread, to which its goroutine is locked. The thread ends when it returns.
func StartThread(javaStackBytes int, run func(Stack)) error {
	prepareProcess()
	bytes := mem.AlignUp(javaStackBytes, mem.PageBytes) + C.HOST_STACK_BYTES + threadBlockBytes
	token := cgo.NewHandle(run)
	code := keepRoom(int(threadCount().Add(1)))
	if code == 0 {
		providePs()
		code = C.dewar_start_thread(C.uintptr_t(bytes), C.uintptr_t(token))
	}
	if code != 0 {
		threadCount().Add(-1)
		token.Delete()
		cutPs()
		return errors.New("pthread_create failed: " + syscall.Errno(code).Error())
	}
	return nil
}

// keepRoom returns an error number if one of so many threads would leave too little for Go. See spare.c.
func keepRoom(threads int) C.int {
	const spareBesidesProcessors, threadsPerSpareMapping = 8, 512
	if threads <= fewestThreadPs {
		return 0
	}
	spares := min(2*(threads-fewestThreadPs), Processors()+spareBesidesProcessors)
	return C.dewar_keep_room(C.int(spares), C.int(threads/threadsPerSpareMapping))
}

//export dewarRunThread
func dewarRunThread(token, low, top uintptr) {
	run := cgo.Handle(token).Value().(func(Stack))
	cgo.Handle(token).Delete()
	run(Stack{Low: mem.Addr(low), Top: mem.Addr(top)})
}

// Adopt serves a ForeignCall from a thread that C created and that nothing is serving. It may go on to Resume the
// thread any number of times, and returns the context from which the thread continues alone.
// It must be set before C can call a foreign stub.
var Adopt func(ctx *abi.Context, stack Stack) *abi.Context

//export dewarAdoptThread
func dewarAdoptThread(context, low uintptr) uintptr {
	ctx := mem.At[abi.Context](mem.Addr(context))
	ctx.Request = abi.ForeignCall
	providePs()
	return uintptr(mem.Of(Adopt(ctx, Stack{Low: mem.Addr(low), Top: mem.Addr(context)})))
}
