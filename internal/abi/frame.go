package abi

import (
	"unsafe"

	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Frame is the header of an interpreter or C1 frame, at the stack pointer, which does not move while it runs.
//
//	sp + FrameBytes     return address
//	                    operand stack, growing upwards
//	sp + SlotsOffset    locals, from 0 upwards
//	sp                  Frame
//
// Slots are 8 bytes. A long or double takes two, with the value in the lower one.
// The upper half of a 32-bit value is undefined.
type Frame struct {
	Method meta.MethodID // interpreter only: C1 frames are known by their code
	BCI    uint32        // interpreter only: stored before each call and request
	// Top is, during an interpreter frame's call, the offset from sp of the first free slot once the arguments are popped.
	Top  uint32
	Lock object.Ref // what a synchronized method locked; null until it has, undefined in other methods
}

// Sizes in a frame.
const (
	SlotBytes   = 8
	SlotsOffset = uint32(unsafe.Sizeof(Frame{}))
	// SpareSlots lie above the operand stack: room for an appendix, and for a handler's exception.
	SpareSlots = 1
)

// FrameBytes is the size of an interpreter or C1 frame.
func FrameBytes(maxLocals, maxStack int) uint32 {
	return SlotsOffset + uint32(maxLocals+maxStack+SpareSlots)*SlotBytes
}

// Slot returns the address of a local or, counting on from the locals, of an operand.
func (f *Frame) Slot(index int) mem.Addr {
	return mem.Of(f) + mem.Addr(SlotsOffset) + mem.Addr(index)*SlotBytes
}
