package vm

// The stub of a yield leaves references in the image, where no collector would find them. So each stop of the world
// begins by settling such raw images: it gives them the form that freeze does.

import (
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/vm/frames"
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
			e := f.Exit()
			rawChunks.settler.findReferences(&e)
			f.Stop = abi.StoppedInYield
			f.TakeReferences(chunk, rawChunks.settler.freezer.slots, rawChunks.settler.freezer.mirrors, f.Image())
		}
		header := frames.HeaderOf(chunk)
		header.Listed, header.RawRoom = 0, 0 // the next yield sizes the arrays afresh
	}
	rawChunks.Count = 0
}
