package vm

// What the freezer needs of the runtime: room in the heap, and the meaning of frames.

import (
	"dewar/internal/abi"
	"dewar/internal/bytecode/flow"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
	"dewar/internal/vm/freezer"
)

const chunkClassName = "jdk/internal/vm/StackChunk"

var (
	chunkClass = KnownClass{Name: chunkClassName}
	// chunkBottom differs from StackChunk.sp, which stays zero, while there are frames.
	chunkBottom = KnownField{Class: chunkClassName, Name: "bottom"}
)

// describeFrame is freezer.Runtime.Describe.
func describeFrame(f frames.Frame, visit func(object.Slot)) (unloadable object.Handle, alike bool) {
	var kinds []flow.Slot
	visitFrame(f, &kinds, visit)
	m := methodOf(f)
	if m.Class.MayBeUnloaded() {
		unloadable = m.Class.Mirror()
	}
	// What a subroutine's frame holds depends on its caller.
	return unloadable, f.Code.Kind == code.Optimised || !m.Frames().HasSubroutines
}

// prepareToFreeze makes room for the top mount, which must not be pinned, with one more lock. It may collect, and throw.
func (t *Thread) prepareToFreeze() {
	if t.freezer == nil {
		t.freezer = new(freezer.Freezer)
	}
	m := t.topMount()
	longs, objects := t.freezer.Measure(t.ABI, t.lastExit())
	chunk := t.NewHandle(freezer.ChunkOf(m.Continuation))
	if chunk == 0 {
		chunk = t.NewHandle(t.allocateInstance(chunkClass.Get(t).Meta))
	}
	t.growChunk(chunk, abi.ChunkImageOffset, PrimitiveClass(classfile.Long), longs)
	frames.HeaderOf(chunk.Ref()).RawRoom = 0 // the next allocation may fail
	t.growChunk(chunk, abi.ChunkReferencesOffset, ObjectClass, objects)
	frames.HeaderOf(chunk.Ref()).RawRoom = frames.RawRoom(chunk.Ref())
	continuationTail.Slot(m.Continuation).Store(chunk.Ref())
}

func (t *Thread) growChunk(chunk object.Handle, offset uint32, element *Class, length int) {
	old := chunk.Ref().Slot(offset).Load()
	if old != 0 {
		// A thread that was once deep does not keep that room for ever.
		const slack, small = 4, 256
		if old.Length() >= length && old.Length() <= max(slack*length, small) {
			return
		}
		length += length / slack
	}
	array := t.allocateArray(t.ArrayOf(element).Meta, length)
	chunk.Ref().Slot(offset).Store(array)
}

// freeze follows prepareToFreeze, and makes the present request the top mount's last. It reaches no safepoint.
func (t *Thread) freeze(stop abi.Stop) {
	t.freezer.Freeze(t.ABI, t.lastExit(), stop)
	t.yielding = true
}
