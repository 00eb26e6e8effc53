package vm

// An unmounted continuation is three ordinary objects, so the collector knows nothing of frames in the heap:
//
//	Continuation.tail -> StackChunk -> long[]:   | frozen | stack image | lock entries | offset of each reference |
//	                                -> Object[]: the references, and then the mirrors of frames' classes that could be unloaded
//
// Both arrays are used again while they are large enough.

import (
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/classfile"
	"dewar/internal/interp"
	"dewar/internal/mem"
	"dewar/internal/object"
)

const chunkClassName = "jdk/internal/vm/StackChunk"

// The fields that jdk.InjectedBytes makes room for in a StackChunk.
const (
	chunkImageOffset      = object.HeaderBytes
	chunkReferencesOffset = chunkImageOffset + object.RefBytes
)

var (
	chunkClass = KnownClass{Name: chunkClassName}
	// chunkBottom differs from StackChunk.sp, which stays zero, while there are frames.
	chunkBottom = KnownField{Class: chunkClassName, Name: "bottom"}
)

// stop is where a continuation was frozen.
type stop uint32

const (
	stoppedInYield  stop = iota // the image starts with a return address
	stoppedInWait               // likewise
	stoppedEntering             // the image starts with the context of a MonitorEnter request
)

// frozen is the start of the long[]. A pointer to it is stale after a safepoint.
type frozen struct {
	stackBytes, lockBytes uint32
	references, classes   uint32
	stop                  stop
	_                     uint32
}

const frozenBytes = mem.Addr(unsafe.Sizeof(frozen{}))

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
	return object.Field[frozen](chunk.Slot(chunkImageOffset).Load(), object.ElementsOffset(3))
}

func (f *frozen) image() mem.Addr { return mem.Of(f) + frozenBytes }

func (f *frozen) stack() []byte { return mem.Slice[byte](f.image(), int(f.stackBytes)) }

func (f *frozen) locks() []abi.LockEntry {
	start := f.image() + mem.Addr(f.stackBytes)
	return memSlice[abi.LockEntry](start, start+mem.Addr(f.lockBytes))
}

func (f *frozen) offsets() []uint32 {
	return mem.Slice[uint32](f.image()+mem.Addr(f.stackBytes+f.lockBytes), int(f.references))
}

// skippedBytes is the part of a context that the image leaves out.
func (s stop) skippedBytes() mem.Addr {
	if s == stoppedEntering {
		return 0
	}
	return abi.ContextBytes - abi.SlotBytes
}

// exit lets the frames be walked where they lie. Their references are stale.
func (f *frozen) exit() exit {
	ctx := mem.At[abi.Context](f.image() - f.stop.skippedBytes())
	return exit{sp: ctx.SP(), pc: ctx.PC}
}

// restoreReferences brings the image up to date.
func (f *frozen) restoreReferences(chunk object.Ref) {
	references := chunk.Slot(chunkReferencesOffset).Load()
	for i, offset := range f.offsets() {
		*mem.At[object.Ref](f.image() + mem.Addr(offset)) = references.Element(i).Load()
	}
}

// prepareToFreeze makes room for the top mount, which must not be pinned, with one more lock. It may collect, and throw.
func (t *Thread) prepareToFreeze() {
	if t.freezer == nil {
		t.freezer = new(freezer)
	}
	z, m, e := t.freezer, t.topMount(), &t.exits[len(t.exits)-1]
	t.findReferences(e)
	lockBytes, start := t.ABI.LockTop+lockEntryBytes-m.locks, e.sp-abi.SlotBytes
	if e.ctx != nil {
		start = mem.Of(e.ctx)
	}
	references := len(z.slots) + int(lockBytes/lockEntryBytes)
	bytes := int(frozenBytes+m.base-start+lockBytes) + references*object.RefBytes
	if continuationTail.Slot(m.continuation.Ref()).Load() == 0 {
		chunk := t.allocateInstance(chunkClass.Get(t).Meta)
		continuationTail.Slot(m.continuation.Ref()).Store(chunk)
	}
	t.growChunk(m, chunkImageOffset, PrimitiveClass(classfile.Long), (bytes+abi.SlotBytes-1)/abi.SlotBytes)
	t.growChunk(m, chunkReferencesOffset, ObjectClass, references+len(z.classes))
}

func (m *mount) chunk() object.Ref { return continuationTail.Slot(m.continuation.Ref()).Load() }

func (t *Thread) growChunk(m *mount, offset uint32, element *Class, length int) {
	old := m.chunk().Slot(offset).Load()
	if old != 0 {
		// A thread that was once deep does not keep that room for ever.
		const slack, small = 4, 256
		if old.Length() >= length && old.Length() <= max(slack*length, small) {
			return
		}
		length += length / slack
	}
	array := t.allocateArray(t.ArrayOf(element).Meta, length)
	m.chunk().Slot(offset).Store(array)
}

// freeze moves the frames and locks of the top mount to the heap, after prepareToFreeze. It reaches no safepoint.
func (t *Thread) freeze(stop stop) {
	z, m, e := t.freezer, t.topMount(), &t.exits[len(t.exits)-1]
	ctx, chunk := abi.ContextAt(e.sp), m.chunk()
	if stop == stoppedEntering {
		interp.MoveFrame(ctx, -ctx.SP())
	}
	start, locks := mem.Of(ctx)+stop.skippedBytes(), memSlice[abi.LockEntry](m.locks, t.ABI.LockTop)
	f := headerOf(chunk)
	*f = frozen{
		stackBytes: uint32(m.base - start), lockBytes: uint32(t.ABI.LockTop - m.locks),
		references: uint32(len(z.slots) + len(locks)), classes: uint32(len(z.classes)), stop: stop,
	}
	copy(f.stack(), memSlice[byte](start, m.base))
	copy(f.locks(), locks)

	references, offsets := chunk.Slot(chunkReferencesOffset).Load(), f.offsets()
	for i, s := range z.slots {
		references.Element(i).Store(s.Load())
		offsets[i] = uint32(mem.Addr(s) - start)
	}
	for i, entry := range locks {
		references.Element(len(z.slots) + i).Store(entry.Object)
		offsets[len(z.slots)+i] = f.stackBytes + uint32(i)*uint32(lockEntryBytes)
	}
	for i, c := range z.classes {
		references.Element(len(offsets) + i).Store(c.Mirror().Ref())
	}
	*object.Field[uint32](chunk, chunkBottom.Field().Offset) = f.stackBytes
	t.ABI.LockTop, t.yielding = m.locks, true
}

// thaw undoes freeze, and returns the context that goes on as if the request had returned zero.
func (t *Thread) thaw(m *mount) *abi.Context {
	chunk := m.chunk()
	f := headerOf(chunk)
	f.restoreReferences(chunk)
	references := chunk.Slot(chunkReferencesOffset).Load()
	for i := range int(f.references + f.classes) {
		references.Element(i).Clear()
	}
	*object.Field[uint32](chunk, chunkBottom.Field().Offset) = 0

	start := m.base - mem.Addr(f.stackBytes)
	copy(memSlice[byte](start, m.base), f.stack())
	t.ABI.LockTop += mem.Addr(f.lockBytes)
	copy(memSlice[abi.LockEntry](m.locks, t.ABI.LockTop), f.locks())

	ctx := mem.At[abi.Context](start - f.stop.skippedBytes())
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(t.ABI))
	if f.stop == stoppedEntering {
		interp.MoveFrame(ctx, ctx.SP())
	} else {
		ctx.Regs[abi.ResultReg] = 0
	}
	return ctx
}
