package host

// Each sampled thread has a timer on its own processor time, so that it is interrupted at any instruction and a thread
// that waits is left alone. The kernel looks at such timers on its ticks, which are 1 to 10 ms apart. So a sample weighs
// the time that its thread has used since the last one.

// #include "sample.h"
import "C"

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
)

// This fails to compile unless NativePC follows NativeSP, as the handler expects.
var _ [8]byte = [unsafe.Offsetof(abi.Thread{}.NativePC) - unsafe.Offsetof(abi.Thread{}.NativeSP)]byte{}

// SampledThread tells a Sampler where to look. Its pointers must stay valid for the rest of the run.
type SampledThread struct {
	OSThread int
	Stack    Stack
	ABI      *abi.Thread
	// While Go serves a request, InCode is false and Context is the address of the request's abi.Context.
	InCode  *bool
	Context *mem.Addr
}

// Sample is a thread as a signal found it.
type Sample struct {
	Age, CPU time.Duration
	// InGo says that the thread was not on its Java stack. SP is then the address of an abi.Context, or zero.
	InGo               bool
	PC, SP, MethodReg  mem.Addr
	NativeSP, NativePC mem.Addr
	// Stack is a copy from SP upwards. It ends before Top if the stack is very deep.
	Stack []byte
	Top   mem.Addr
}

// Sampler interrupts threads. A process has at most one, and its user provides the lock.
type Sampler struct {
	shared *C.struct_samples
	spare  []Timer
}

// Timer is the sampling of one thread.
type Timer struct{ record *C.struct_sampled_thread }

// NewSampler takes over SIGPROF.
func NewSampler() (*Sampler, error) {
	shared, err := mem.Map(C.sizeof_struct_samples)
	if err != nil {
		return nil, err
	}
	C.dewar_catch_samples(C.uintptr_t(shared))
	return &Sampler{shared: mem.At[C.struct_samples](shared)}, nil
}

// CopyStacks makes later samples have a Stack.
func (s *Sampler) CopyStacks() { atomic.StoreUint32((*uint32)(&s.shared.with_stacks), 1) }

// Start samples a thread, which need not be the caller's.
func (s *Sampler) Start(t SampledThread) (Timer, error) {
	timer, err := s.newTimer()
	if err != nil {
		return Timer{}, err
	}
	*timer.record = C.struct_sampled_thread{
		low: C.uintptr_t(t.Stack.Low), top: C.uintptr_t(t.Stack.Top), in_code: C.uintptr_t(mem.Of(t.InCode)),
		context: C.uintptr_t(mem.Of(t.Context)), native_sp: C.uintptr_t(mem.Of(&t.ABI.NativeSP)),
	}
	atomic.StoreInt32((*int32)(&timer.record.tid), int32(t.OSThread))
	if code := C.dewar_start_timer(C.uintptr_t(mem.Of(timer.record)), C.long(time.Millisecond)); code != 0 {
		s.spare = append(s.spare, timer)
		return Timer{}, syscall.Errno(code)
	}
	return timer, nil
}

// newTimer's records are never freed, since a late signal may read one.
func (s *Sampler) newTimer() (timer Timer, err error) {
	if len(s.spare) == 0 {
		page, err := mem.Map(mem.PageBytes)
		if err != nil {
			return Timer{}, err
		}
		records := mem.Slice[C.struct_sampled_thread](page, mem.PageBytes/C.sizeof_struct_sampled_thread)
		for i := range records {
			s.spare = append(s.spare, Timer{&records[i]})
		}
	}
	timer, s.spare = s.spare[0], s.spare[1:]
	return timer, nil
}

// Stop ends the sampling of a thread.
func (s *Sampler) Stop(t Timer) {
	C.dewar_stop_timer(C.uintptr_t(mem.Of(t.record)))
	s.spare = append(s.spare, t)
}

// Drain visits the samples that have been taken, in no order. A Stack lasts only as long as the visit.
func (s *Sampler) Drain(visit func(Sample)) {
	for i := range s.shared.slots {
		slot := &s.shared.slots[i]
		if atomic.LoadUint32((*uint32)(&slot.state)) != C.SLOT_FULL {
			continue
		}
		visit(Sample{
			Age: time.Duration(C.dewar_monotonic() - slot.time), CPU: time.Duration(slot.cpu), InGo: slot.in_go != 0,
			PC: mem.Addr(slot.pc), SP: mem.Addr(slot.sp), MethodReg: mem.Addr(slot.rbx), Top: mem.Addr(slot.top),
			NativeSP: mem.Addr(slot.native_sp), NativePC: mem.Addr(slot.native_pc),
			Stack: mem.Slice[byte](mem.Of(&s.shared.stacks[i]), int(slot.copied)),
		})
		atomic.StoreUint32((*uint32)(&slot.state), C.SLOT_FREE)
	}
}
