package frames

import (
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// An unmounted continuation is three ordinary objects, so the collector knows nothing of frames in the heap:
//
//	Continuation.tail -> StackChunk -> long[]:   | abi.Frozen | stack image | lock entries | offset of each reference |
//	                                -> Object[]: the references, and then the mirrors of frames' classes that could be unloaded
//
// Both arrays are used again while they are large enough.

const lockEntryBytes = uint32(unsafe.Sizeof(abi.LockEntry{}))

// Frozen is the start of the long[]. A pointer to it is stale after a safepoint.
type Frozen abi.Frozen

// HeaderOf views the start of the long[] of a StackChunk, which need not hold frames.
func HeaderOf(chunk object.Ref) *Frozen {
	return object.Field[Frozen](chunk.Slot(abi.ChunkImageOffset).Load(), object.ElementsOffset(3))
}

// Image returns where the frames begin.
func (f *Frozen) Image() mem.Addr { return mem.Of(f) + abi.FrozenBytes }

// Stack views the frames.
func (f *Frozen) Stack() []byte { return mem.Slice[byte](f.Image(), int(f.StackBytes)) }

// Locks views the lock entries.
func (f *Frozen) Locks() []abi.LockEntry {
	return mem.Slice[abi.LockEntry](f.End(), int(f.LockBytes/lockEntryBytes))
}

func (f *Frozen) offsets() []uint32 {
	return mem.Slice[uint32](f.Image()+mem.Addr(f.StackBytes+f.LockBytes), int(f.References))
}

// SkippedBytes is the part of a context that the image leaves out.
func SkippedBytes(s abi.Stop) mem.Addr {
	if s == abi.StoppedEntering {
		return 0
	}
	return abi.ContextBytes - abi.SlotBytes
}

// Exit lets the frames be walked where they lie. Their references are stale.
func (f *Frozen) Exit() Exit {
	ctx := mem.At[abi.Context](f.Image() - SkippedBytes(f.Stop))
	return Exit{SP: ctx.SP(), PC: ctx.PC}
}

// End is where the Mount would be if the image were a stack.
func (f *Frozen) End() mem.Addr { return f.Image() + mem.Addr(f.StackBytes) }

// RestoreReferences brings the image up to date.
func (f *Frozen) RestoreReferences(chunk object.Ref) {
	references := chunk.Slot(abi.ChunkReferencesOffset).Load()
	for i, offset := range f.offsets() {
		*mem.At[object.Ref](f.Image() + mem.Addr(offset)) = references.Element(i).Load()
	}
}

// TakeReferences fills the Object[], from the locks of the image and the slots and class mirrors of frames that begin at start.
func (f *Frozen) TakeReferences(chunk object.Ref, slots []object.Slot, mirrors []object.Handle, start mem.Addr) {
	locks := f.Locks()
	f.References, f.Classes = uint32(len(slots)+len(locks)), uint32(len(mirrors))
	references, offsets := chunk.Slot(abi.ChunkReferencesOffset).Load(), f.offsets()
	for i, s := range slots {
		references.Element(i).Store(s.Load())
		offsets[i] = uint32(mem.Addr(s) - start)
	}
	for i, entry := range locks {
		references.Element(len(slots) + i).Store(entry.Object)
		offsets[len(slots)+i] = f.StackBytes + uint32(i)*lockEntryBytes
	}
	for i, mirror := range mirrors {
		references.Element(len(offsets) + i).Store(mirror.Ref())
	}
}

// MostReferences bounds those of an image. At worst each slot is a reference, which takes an offset after the image
// and an element of the Object[]. A frame's class takes no more than its return address would.
func MostReferences(stackBytes int) int { return stackBytes / abi.SlotBytes }

// RawRoom is abi.Frozen.RawRoom for the arrays that a chunk has.
func RawRoom(chunk object.Ref) uint32 {
	imageBytes := chunk.Slot(abi.ChunkImageOffset).Load().Length()*abi.SlotBytes - int(abi.FrozenBytes)
	slots := min(imageBytes/(abi.SlotBytes+object.RefBytes), chunk.Slot(abi.ChunkReferencesOffset).Load().Length())
	return uint32(slots * abi.SlotBytes)
}
