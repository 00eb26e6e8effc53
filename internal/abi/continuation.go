package abi

import (
	"unsafe"

	"dewar/internal/mem"
	"dewar/internal/object"
)

// Mount is the frame of Continuation.enterSpecial. The frames of the continuation lie below it.
type Mount struct {
	Outer        mem.Addr // the Mount that this one runs in, or zero
	Continuation object.Ref
	// Virtual is not zero for a virtual thread's. A zero entry then parts its locks from the carrier's.
	Virtual           uint32
	OuterLocks, Locks mem.Addr // Thread.LockTop before it was mounted, and its own first entry
	// OuterPins and Callbacks are the thread's, from before it was mounted.
	OuterPins, Callbacks uint32
}

// The fields that jdk.InjectedBytes makes room for in a StackChunk.
const (
	ChunkImageOffset      = object.HeaderBytes // a long[] that starts with a Frozen
	ChunkReferencesOffset = ChunkImageOffset + object.RefBytes
)

// Frozen describes the frames of an unmounted continuation, whose image follows it.
type Frozen struct {
	StackBytes, LockBytes uint32
	References, Classes   uint32
	Stop                  Stop
	// RawRoom is the most StackBytes of a raw image: one whose references would fit however many they are.
	RawRoom uint32
	Listed  uint32 // not zero while the chunk is in RawChunks
	// Contender is the runtime's record of a virtual thread that has stopped at a monitor.
	Contender uint32
}

// FrozenBytes is the size of a Frozen.
const FrozenBytes = mem.Addr(unsafe.Sizeof(Frozen{}))

// Stop is where and how a continuation was frozen.
type Stop uint32

// The stops. An image starts with a return address, except that of StoppedEntering.
const (
	StoppedInYield Stop = iota
	// StoppedRaw is StoppedInYield with no locks, and with its references still in the image. It lasts until the world stops.
	StoppedRaw
	StoppedInWait
	StoppedEntering // the image starts with the context of a MonitorEnter request
)

// RawChunks lists each StackChunk that has had a raw image since the world last stopped.
// Its size bounds what they add to a pause.
type RawChunks struct {
	Count  uint32 // may pass MostRawChunks a little
	Chunks [MostRawChunks]object.Ref
}

// MostRawChunks is the size of RawChunks.
const MostRawChunks = 4096
