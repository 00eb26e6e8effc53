// Package abi is the contract between generated code and the runtime: the thread block,
// the calling convention, frames and requests. docs/architecture.md explains how they fit.
package abi

import (
	"dewar/internal/mem"
	"dewar/internal/object"
)

// Thread is the part of a thread that generated code reads. A pointer to it is also the thread's JNIEnv*.
type Thread struct {
	JNIFunctions mem.Addr

	// StackLimit is the lowest address a new frame may use. It is StopAtEntry while Poll is set,
	// so that the check at method entry is a safepoint poll too.
	StackLimit mem.Addr
	Poll       uint32 // not zero when the thread must make a Safepoint request
	State      State

	TLAB TLAB

	LockTop  mem.Addr // first free LockEntry; a zero entry lies below the first
	LockEnd  mem.Addr
	Current  object.Ref // Thread.currentThread()
	Carrier  object.Ref // Thread.currentCarrierThread()
	Scoped   object.Ref // Thread.scopedValueCache()
	HashSeed uint32     // xorshift32 (13, 17, 5) state; a new identity hash is its top 27 bits, if not zero

	Pins  uint32   // how often the running continuation has been pinned
	Mount mem.Addr // the innermost Mount frame, or zero

	Operands [2]uint64 // of a request
	Result   uint64    // of a request

	HandleTop mem.Addr // first free 4-byte slot of the handle stack, which holds JNI's local references too
	HandleEnd mem.Addr
	// Pending is the exception that a JNI function left for the native method's caller, or the runtime for a call that catches.
	Pending object.Ref
	Errno   int32 // saved by the switch to Go and restored by the switch back
	// Critical counts the open JNI critical regions. While there are any, C code runs in the Running state.
	Critical uint32
	// NativeSP and NativePC locate the frame of the native method whose C code is running.
	NativeSP, NativePC mem.Addr
	// Callbacks counts the calls into Java that are on the stack: from Go, and from C through a Callback frame.
	Callbacks uint32
	// SpinsLost[ref%SpinBuckets] counts how often in a row the thread has spun in vain for an object's lock.
	SpinsLost [SpinBuckets]uint8

	// Args[i] is argument slot i of the call being made, for i >= RegisterArgs.
	// On entry to OSR code it holds every slot of the replaced frame, and then the frame's Lock.
	Args [MaxArgs]uint64

	// HotChecks caches, each at its Bucket, checks that have failed so often that they throw a shared exception.
	HotChecks [CheckBuckets]Check
	// SharedExceptions[request-ThrowNull] is that exception. It is there if HotChecks has a check with the request.
	SharedExceptions [ThrowIncompatible - ThrowNull]object.Ref
}

// SpinBuckets is the size of Thread.SpinsLost.
const SpinBuckets = 64

// MaxArgs bounds Thread.Args.
const MaxArgs = 400

// StopAtEntry is a StackLimit that fails every unsigned check.
const StopAtEntry = ^mem.Addr(0)

// TLAB is a thread-local allocation buffer. The bytes from Top to End are zero.
type TLAB struct {
	Top, End mem.Addr
	// RefillBytes is the collector's: how large it made the buffer last time.
	RefillBytes int
	// TakenBytes, less End - Top, is all that the thread has allocated.
	TakenBytes int
}

// State says whether a thread may be touching the heap.
type State uint32

// A thread that leaves Safe stores Running atomically and then looks at Poll.
const (
	Running State = iota // in Java code, or in Go code that serves it
	Safe                 // in C, or blocked: a safepoint does not wait for it
)

// LockEntry is one acquisition of an object's lock.
type LockEntry struct {
	Object object.Ref
	Nested uint32 // 1 if a lower entry holds the same object, so that releasing this one leaves the mark alone
}
