package vm

// An unmounted continuation is three ordinary objects, so the collector knows nothing of frames in the heap:
//
//	Continuation.tail -> StackChunk -> long[]:   | abi.Frozen | stack image | lock entries | offset of each reference |
//	                                -> Object[]: the references, and then the mirrors of frames' classes that could be unloaded
//
// Both arrays are used again while they are large enough.

import (
	"dewar/internal/abi"
	"dewar/internal/classfile"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/object"
)

const chunkClassName = "jdk/internal/vm/StackChunk"

var (
	chunkClass = KnownClass{Name: chunkClassName}
	// chunkBottom differs from StackChunk.sp, which stays zero, while there are frames.
	chunkBottom = KnownField{Class: chunkClassName, Name: "bottom"}
)

// frozen is the start of the long[]. A pointer to it is stale after a safepoint.
type frozen abi.Frozen

// frozenOf returns nil for a continuation that has no frames in the heap.
func frozenOf(continuation object.Ref) *frozen {
	if chunk := continuationTail.Slot(continuation).Load(); chunk != 0 {
		return frozenIn(chunk)
	}
	return nil
}

func frozenIn(chunk object.Ref) *frozen {
	if *object.Field[uint32](chunk, chunkBottom.Field().Offset) == 0 {
		return nil
	}
	return headerOf(chunk)
}

func headerOf(chunk object.Ref) *frozen {
	return object.Field[frozen](chunk.Slot(abi.ChunkImageOffset).Load(), object.ElementsOffset(3))
}

func (f *frozen) image() mem.Addr { return mem.Of(f) + abi.FrozenBytes }

func (f *frozen) stack() []byte { return mem.Slice[byte](f.image(), int(f.StackBytes)) }

func (f *frozen) locks() []abi.LockEntry {
	start := f.image() + mem.Addr(f.StackBytes)
	return memSlice[abi.LockEntry](start, start+mem.Addr(f.LockBytes))
}

func (f *frozen) offsets() []uint32 {
	return mem.Slice[uint32](f.image()+mem.Addr(f.StackBytes+f.LockBytes), int(f.References))
}

// skippedBytes is the part of a context that the image leaves out.
func skippedBytes(s abi.Stop) mem.Addr {
	if s == abi.StoppedEntering {
		return 0
	}
	return abi.ContextBytes - abi.SlotBytes
}

// exit lets the frames be walked where they lie. Their references are stale.
func (f *frozen) exit() exit {
	ctx := mem.At[abi.Context](f.image() - skippedBytes(f.Stop))
	return exit{sp: ctx.SP(), pc: ctx.PC}
}

// end is where the Mount would be if the image were a stack.
func (f *frozen) end() mem.Addr { return f.image() + mem.Addr(f.StackBytes) }

// restoreReferences brings the image up to date.
func (f *frozen) restoreReferences(chunk object.Ref) {
	references := chunk.Slot(abi.ChunkReferencesOffset).Load()
	for i, offset := range f.offsets() {
		*mem.At[object.Ref](f.image() + mem.Addr(offset)) = references.Element(i).Load()
	}
}

// takeReferences fills the Object[], from the locks of the image and what a freezer has found in frames that begin at start.
func (f *frozen) takeReferences(chunk object.Ref, z *freezer, start mem.Addr) {
	locks := f.locks()
	f.References, f.Classes = uint32(len(z.slots)+len(locks)), uint32(len(z.classes))
	references, offsets := chunk.Slot(abi.ChunkReferencesOffset).Load(), f.offsets()
	for i, s := range z.slots {
		references.Element(i).Store(s.Load())
		offsets[i] = uint32(mem.Addr(s) - start)
	}
	for i, entry := range locks {
		references.Element(len(z.slots) + i).Store(entry.Object)
		offsets[len(z.slots)+i] = f.StackBytes + uint32(i)*uint32(lockEntryBytes)
	}
	for i, c := range z.classes {
		references.Element(len(offsets) + i).Store(c.Mirror().Ref())
	}
}

// prepareToFreeze makes room for the top mount, which must not be pinned, with one more lock. It may collect, and throw.
func (t *Thread) prepareToFreeze() {
	if t.freezer == nil {
		t.freezer = new(freezer)
	}
	z, m, e := t.freezer, t.topMount(), &t.exits[len(t.exits)-1]
	t.findReferences(e)
	lockBytes, start := t.ABI.LockTop+lockEntryBytes-m.Locks, e.sp-abi.SlotBytes
	if e.ctx != nil {
		start = mem.Of(e.ctx)
	}
	stackBytes, references := int(mem.Of(m)-start), len(z.slots)+int(lockBytes/lockEntryBytes)
	elements := references + len(z.classes)
	chunk := t.NewHandle(chunkOf(m))
	if chunk == 0 {
		chunk = t.NewHandle(t.allocateInstance(chunkClass.Get(t).Meta))
	} else if rawChunks.Count < abi.MostRawChunks { // one that yields twice is likely to go on
		references, elements = max(references, mostReferences(stackBytes)), max(elements, mostReferences(stackBytes))
	}
	bytes := int(abi.FrozenBytes+lockBytes) + stackBytes + references*object.RefBytes
	t.growChunk(chunk, abi.ChunkImageOffset, PrimitiveClass(classfile.Long), (bytes+abi.SlotBytes-1)/abi.SlotBytes)
	headerOf(chunk.Ref()).RawRoom = 0 // the next allocation may fail
	t.growChunk(chunk, abi.ChunkReferencesOffset, ObjectClass, elements)
	headerOf(chunk.Ref()).RawRoom = rawRoom(chunk.Ref())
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
	ctx, chunk := abi.ContextAt(e.sp), chunkOf(m)
	if stop == abi.StoppedEntering {
		interp.MoveFrame(ctx, -ctx.SP())
	}
	start := mem.Of(ctx) + skippedBytes(stop)
	f := headerOf(chunk)
	f.StackBytes, f.LockBytes, f.Stop = uint32(mem.Of(m)-start), uint32(t.ABI.LockTop-m.Locks), stop
	copy(f.stack(), memSlice[byte](start, mem.Of(m)))
	copy(f.locks(), memSlice[abi.LockEntry](m.Locks, t.ABI.LockTop))
	f.takeReferences(chunk, t.freezer, start)
	*object.Field[uint32](chunk, chunkBottom.Field().Offset) = f.StackBytes
	t.ABI.LockTop, t.yielding = m.Locks, true
}

// thaw undoes freeze, and returns the context that goes on as if the request had returned zero.
func (t *Thread) thaw(m *abi.Mount) *abi.Context {
	chunk := chunkOf(m)
	f := headerOf(chunk)
	f.restoreReferences(chunk)
	references := chunk.Slot(abi.ChunkReferencesOffset).Load()
	for i := range int(f.References + f.Classes) {
		references.Element(i).Clear()
	}
	*object.Field[uint32](chunk, chunkBottom.Field().Offset) = 0

	start := mem.Of(m) - mem.Addr(f.StackBytes)
	copy(memSlice[byte](start, mem.Of(m)), f.stack())
	t.ABI.LockTop += mem.Addr(f.LockBytes)
	copy(memSlice[abi.LockEntry](m.Locks, t.ABI.LockTop), f.locks())
	f.LockBytes, f.References, f.Classes = 0, 0, 0 // as a raw image needs them

	ctx := mem.At[abi.Context](start - skippedBytes(f.Stop))
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(t.ABI))
	if f.Stop == abi.StoppedEntering {
		interp.MoveFrame(ctx, ctx.SP())
	} else {
		ctx.Regs[abi.ResultReg] = 0
	}
	return ctx
}
