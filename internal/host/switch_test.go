package host

import (
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
)

// onThread runs a function on a new thread and waits for it.
func onThread(t testing.TB, run func(*abi.Thread, Stack)) {
	t.Helper()
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	err := StartThread(1<<20, func(stack Stack) {
		defer close(done)
		run(newThread(), stack)
	})
	if err != nil {
		t.Fatal(err)
	}
	<-done
}

func newThread() *abi.Thread {
	return mem.At[abi.Thread](mem.Meta.Allocate(int(unsafe.Sizeof(abi.Thread{}))).Addr())
}

func machineCode(bytes ...byte) mem.Addr {
	at := mem.NonMethodCode.Allocate(len(bytes)).Addr()
	copy(mem.Slice[byte](at, len(bytes)), bytes)
	return at
}

func TestStackHasTheSizeAskedFor(t *testing.T) {
	onThread(t, func(_ *abi.Thread, stack Stack) {
		if size := stack.Top - stack.Low; size < 1<<20 || size > 2<<20 {
			t.Errorf("the stack has %d bytes", size)
		}
		*mem.At[byte](stack.Low) = 1
	})
}

func TestImpossibleThreadIsAnError(t *testing.T) {
	if StartThread(1<<60, func(Stack) {}) == nil {
		t.Error("started a thread with an impossible stack")
	}
}

func TestForeignCallKeepsRegisters(t *testing.T) {
	onThread(t, func(thread *abi.Thread, stack Stack) {
		ctx := CallC(stack.Top, ForeignStub(700))
		for i := range ctx.Regs {
			ctx.Regs[i], ctx.Floats[i] = uint64(100+i), uint64(200+i)
		}
		want := *ctx
		ctx = Resume(thread, ctx)
		const rsp, r11 = 4, 11
		want.Regs[rsp], want.Regs[r11] = ctx.Regs[rsp], ctx.Regs[r11]
		if ctx.Request != abi.ForeignCall || ctx.Detail != 700 || ctx.Regs != want.Regs || ctx.Floats != want.Floats {
			t.Errorf("got %+v", *ctx)
		}
		ctx.Regs[abi.ResultReg] = 42
		if ctx = Resume(thread, ctx); ctx.Request != abi.Returned || ctx.Regs[abi.ResultReg] != 42 {
			t.Errorf("got %+v", *ctx)
		}
	})
}

func TestErrnoIsSaved(t *testing.T) {
	onThread(t, func(thread *abi.Thread, stack Stack) {
		Resume(thread, CallC(stack.Top, Library(0).Symbol("close"), 1<<30))
		if syscall.Errno(thread.Errno) != syscall.EBADF {
			t.Errorf("errno is %d", thread.Errno)
		}
	})
}

var missing *byte

func TestFaultsBecomeRequests(t *testing.T) {
	onThread(t, func(thread *abi.Thread, stack Stack) {
		load := machineCode(0x48, 0x8b, 0x07, 0xc3) // mov rax, [rdi]; ret
		ctx := Resume(thread, CallC(stack.Top, load, 24))
		if ctx.Request != abi.Fault || ctx.PC != load+1 || thread.Operands != [2]uint64{uint64(syscall.SIGSEGV), 24} {
			t.Errorf("generated code: %v at %#x, %v", ctx.Request, ctx.PC, thread.Operands)
		}
		if ctx = Resume(thread, CallC(stack.Top, Library(0).Symbol("strlen"), 0)); ctx.Request != abi.Fault {
			t.Errorf("C code: %v", ctx.Request)
		}
		recurse := machineCode(0xe8, 0xfb, 0xff, 0xff, 0xff)
		if ctx = Resume(thread, CallC(stack.Top, recurse)); ctx.Request != abi.Fault {
			t.Errorf("overflow: %v", ctx.Request)
		}
		defer func() {
			if recover() == nil {
				t.Error("Go's own fault did not panic")
			}
		}()
		*missing = 1
	})
}

func TestThreadFromCIsAdoptedUntilItEnds(t *testing.T) {
	const entry = 5
	var calls []uint32
	Adopt = func(ctx *abi.Context, _ Stack) *abi.Context {
		calls = append(calls, ctx.Detail)
		ctx = Resume(newThread(), ctx)
		calls = append(calls, ctx.Detail)
		return ctx
	}
	onThread(t, func(thread *abi.Thread, stack Stack) {
		id := stack.Low
		Resume(thread, CallC(stack.Top, Library(0).Symbol("pthread_create"), uint64(id), 0, uint64(ForeignStub(entry)), 0))
		Resume(thread, CallC(stack.Top, Library(0).Symbol("pthread_join"), *mem.At[uint64](id), 0))
	})
	if len(calls) != 2 || calls[0] != entry || calls[1] != ThreadExit {
		t.Errorf("calls: %v", calls)
	}
}

func TestLibrariesInstallHandlersOnTheSignalStack(t *testing.T) {
	type action struct {
		handler uint64
		_       [16]uint64 // mask
		flags   uint64
		_       uint64 // restorer
	}
	onThread(t, func(thread *abi.Thread, stack Stack) {
		const ignore, onStack = 1, 0x0800_0000
		sigaction, a := Library(0).Symbol("sigaction"), mem.At[action](stack.Low)
		*a = action{handler: ignore}
		Resume(thread, CallC(stack.Top, sigaction, uint64(syscall.SIGUSR2), uint64(stack.Low), 0))
		Resume(thread, CallC(stack.Top, sigaction, uint64(syscall.SIGUSR2), 0, uint64(stack.Low)))
		if a.flags&onStack == 0 {
			t.Errorf("flags are %#x", a.flags)
		}
	})
}

func TestDispatchedSignalArrives(t *testing.T) {
	CatchFaults()
	SetDisposition(syscall.SIGUSR1, Dispatch)
	if err := syscall.Kill(syscall.Getpid(), syscall.SIGUSR1); err != nil {
		t.Fatal(err)
	}
	if got := NextSignal(); got != syscall.SIGUSR1 {
		t.Errorf("got %v", got)
	}
	if old := SetDisposition(syscall.SIGUSR1, Default); old != Dispatch {
		t.Errorf("the old disposition was %d", old)
	}
	if SetDisposition(syscall.SIGSEGV, Dispatch) != Refused || SetDisposition(syscall.SIGKILL, Dispatch) != Refused {
		t.Error("accepted a signal that cannot be handled")
	}
}

func TestMoreThreadsThanPsWaitAndWake(t *testing.T) {
	const threads = 2 * mostThreadPs
	gate, started, woken := new(uint32), make(chan bool, threads), make(chan bool, threads)
	for range threads {
		err := StartThread(64<<10, func(Stack) {
			started <- true
			FutexWait(new(uint32), 0, time.Microsecond)
			for atomic.LoadUint32(gate) == 0 {
				FutexWait(gate, 0, Forever)
			}
			woken <- true
		})
		if err != nil {
			t.Fatal(err)
		}
		<-started
	}
	if len(woken) != 0 {
		t.Error("a thread passed the closed gate")
	}
	atomic.StoreUint32(gate, 1)
	FutexWake(gate, threads)
	for range threads {
		<-woken
	}
}

func BenchmarkCrossing(b *testing.B) {
	onThread(b, func(thread *abi.Thread, stack Stack) {
		loop := machineCode(0xff, 0xd7, 0xeb, 0xfc) // call rdi; jmp back
		ctx := CallC(stack.Top, loop, uint64(ForeignStub(1)))
		Run(thread, ctx, func(ctx *abi.Context) *abi.Context {
			if !b.Loop() {
				return nil
			}
			return ctx
		})
	})
}
