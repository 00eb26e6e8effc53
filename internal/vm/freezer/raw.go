package freezer

// The stub of a yield leaves references in the image, where no collector would find them. So each stop of the world
// begins by settling such raw images: it gives them the form that Freeze does.

import (
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/vm/frames"
)

var (
	raw     *abi.RawChunks // nil until the first mount
	settler *Freezer
)

// NewRawChunks makes the one list of raw images, for the stubs.
func NewRawChunks() *abi.RawChunks {
	settler, raw = new(Freezer), mem.At[abi.RawChunks](mem.Meta.Allocate(int(unsafe.Sizeof(abi.RawChunks{}))).Addr())
	return raw
}

// SettleRawChunks must come first whenever the world has stopped.
func SettleRawChunks() {
	if raw == nil {
		return
	}
	for _, chunk := range raw.Chunks[:min(raw.Count, abi.MostRawChunks)] {
		if f := frozenIn(chunk); f != nil && f.Stop == abi.StoppedRaw {
			e := f.Exit()
			settler.findReferences(&e)
			f.Stop = abi.StoppedInYield
			f.TakeReferences(chunk, settler.slots, settler.mirrors, f.Image())
		}
		header := frames.HeaderOf(chunk)
		header.Listed, header.RawRoom = 0, 0 // the next yield sizes the arrays afresh
	}
	raw.Count = 0
}
