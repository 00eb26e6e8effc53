package vm

// The stub of a yield leaves references in the image, where no collector would find them. So each stop of the world
// begins by settling such raw images: it gives them the form that freeze does.

import (
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/object"
)

var rawChunks struct {
	*abi.RawChunks // nil until the first mount
	settler        *Thread
}

func newRawChunks() *abi.RawChunks {
	rawChunks.settler = &Thread{freezer: new(freezer)}
	rawChunks.RawChunks = mem.At[abi.RawChunks](mem.Meta.Allocate(int(unsafe.Sizeof(abi.RawChunks{}))).Addr())
	return rawChunks.RawChunks
}

func settleRawChunks() {
	if rawChunks.RawChunks == nil {
		return
	}
	for _, chunk := range rawChunks.Chunks[:min(rawChunks.Count, abi.MostRawChunks)] {
		if f := frozenIn(chunk); f != nil && f.Stop == abi.StoppedRaw {
			e := f.exit()
			rawChunks.settler.findReferences(&e)
			f.Stop = abi.StoppedInYield
			f.takeReferences(chunk, rawChunks.settler.freezer, f.image())
		}
		header := headerOf(chunk)
		header.Listed, header.RawRoom = 0, 0 // the next yield sizes the arrays afresh
	}
	rawChunks.Count = 0
}

// At worst each slot of an image is a reference, which takes an offset after the image and an element of the Object[].
// A frame's class takes no more than its return address would.
func mostReferences(stackBytes int) int { return stackBytes / abi.SlotBytes }

// rawRoom is abi.Frozen.RawRoom for the arrays that a chunk has.
func rawRoom(chunk object.Ref) uint32 {
	imageBytes := chunk.Slot(abi.ChunkImageOffset).Load().Length()*abi.SlotBytes - int(abi.FrozenBytes)
	slots := min(imageBytes/(abi.SlotBytes+object.RefBytes), chunk.Slot(abi.ChunkReferencesOffset).Load().Length())
	return uint32(slots * abi.SlotBytes)
}
