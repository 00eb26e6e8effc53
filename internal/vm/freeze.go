package vm

// Freezing moves a continuation to the heap, in the form that frames.Frozen describes, and thawing moves it back.

import (
	"dewar/internal/abi"
	"dewar/internal/classfile"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

const chunkClassName = "jdk/internal/vm/StackChunk"

var (
	chunkClass = KnownClass{Name: chunkClassName}
	// chunkBottom differs from StackChunk.sp, which stays zero, while there are frames.
	chunkBottom = KnownField{Class: chunkClassName, Name: "bottom"}
)

// frozenOf returns nil for a continuation that has no frames in the heap.
func frozenOf(continuation object.Ref) *frames.Frozen {
	if chunk := continuationTail.Slot(continuation).Load(); chunk != 0 {
		return frozenIn(chunk)
	}
	return nil
}

func frozenIn(chunk object.Ref) *frames.Frozen {
	if *object.Field[uint32](chunk, chunkBottom.Field().Offset) == 0 {
		return nil
	}
	return frames.HeaderOf(chunk)
}

// prepareToFreeze makes room for the top mount, which must not be pinned, with one more lock. It may collect, and throw.
func (t *Thread) prepareToFreeze() {
	if t.freezer == nil {
		t.freezer = new(freezer)
	}
	z, m, e := t.freezer, t.topMount(), &t.exits[len(t.exits)-1]
	t.findReferences(e)
	lockBytes, start := t.ABI.LockTop+lockEntryBytes-m.Locks, e.SP-abi.SlotBytes
	if e.Ctx != nil {
		start = mem.Of(e.Ctx)
	}
	stackBytes, references := int(mem.Of(m)-start), len(z.slots)+int(lockBytes/lockEntryBytes)
	elements := references + len(z.mirrors)
	chunk := t.NewHandle(chunkOf(m))
	if chunk == 0 {
		chunk = t.NewHandle(t.allocateInstance(chunkClass.Get(t).Meta))
	} else if rawChunks.Count < abi.MostRawChunks { // one that yields twice is likely to go on
		references, elements = max(references, frames.MostReferences(stackBytes)), max(elements, frames.MostReferences(stackBytes))
	}
	bytes := int(abi.FrozenBytes+lockBytes) + stackBytes + references*object.RefBytes
	t.growChunk(chunk, abi.ChunkImageOffset, PrimitiveClass(classfile.Long), (bytes+abi.SlotBytes-1)/abi.SlotBytes)
	frames.HeaderOf(chunk.Ref()).RawRoom = 0 // the next allocation may fail
	t.growChunk(chunk, abi.ChunkReferencesOffset, ObjectClass, elements)
	frames.HeaderOf(chunk.Ref()).RawRoom = frames.RawRoom(chunk.Ref())
	continuationTail.Slot(m.Continuation).Store(chunk.Ref())
}

func chunkOf(m *abi.Mount) object.Ref { return continuationTail.Slot(m.Continuation).Load() }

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

// freeze moves the frames and locks of the top mount to the heap, after prepareToFreeze. It reaches no safepoint.
func (t *Thread) freeze(stop abi.Stop) {
	m, e := t.topMount(), &t.exits[len(t.exits)-1]
	ctx, chunk := abi.ContextAt(e.SP), chunkOf(m)
	if stop == abi.StoppedEntering {
		interp.MoveFrame(ctx, -ctx.SP())
	}
	start := mem.Of(ctx) + frames.SkippedBytes(stop)
	f := frames.HeaderOf(chunk)
	f.StackBytes, f.LockBytes, f.Stop = uint32(mem.Of(m)-start), uint32(t.ABI.LockTop-m.Locks), stop
	copy(f.Stack(), memSlice[byte](start, mem.Of(m)))
	copy(f.Locks(), memSlice[abi.LockEntry](m.Locks, t.ABI.LockTop))
	f.TakeReferences(chunk, t.freezer.slots, t.freezer.mirrors, start)
	*object.Field[uint32](chunk, chunkBottom.Field().Offset) = f.StackBytes
	t.ABI.LockTop, t.yielding = m.Locks, true
}

// thaw undoes freeze, and returns the context that goes on as if the request had returned zero.
func (t *Thread) thaw(m *abi.Mount) *abi.Context {
	chunk := chunkOf(m)
	f := frames.HeaderOf(chunk)
	f.RestoreReferences(chunk)
	references := chunk.Slot(abi.ChunkReferencesOffset).Load()
	for i := range int(f.References + f.Classes) {
		references.Element(i).Clear()
	}
	*object.Field[uint32](chunk, chunkBottom.Field().Offset) = 0

	start := mem.Of(m) - mem.Addr(f.StackBytes)
	copy(memSlice[byte](start, mem.Of(m)), f.Stack())
	t.ABI.LockTop += mem.Addr(f.LockBytes)
	copy(memSlice[abi.LockEntry](m.Locks, t.ABI.LockTop), f.Locks())
	f.LockBytes, f.References, f.Classes = 0, 0, 0 // as a raw image needs them

	ctx := mem.At[abi.Context](start - frames.SkippedBytes(f.Stop))
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(t.ABI))
	if f.Stop == abi.StoppedEntering {
		interp.MoveFrame(ctx, ctx.SP())
	} else {
		ctx.Regs[abi.ResultReg] = 0
	}
	return ctx
}
