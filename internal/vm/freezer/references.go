package freezer

import (
	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

const shapeBits = 10

// shape remembers a suspended frame, which makes a walk several times as fast.
type shape struct {
	pc         mem.Addr
	place      uint64 // the method and bci of an interpreter frame
	bytes      mem.Addr
	references []int32       // offsets in the frame; those of registers are negative
	unloadable object.Handle // a mirror
}

// epoch changes when a shape may have come to describe code that is not in use, or a method that is gone.
var epoch uint32

// ForgetShapes follows the unloading of classes. The world must be stopped.
func ForgetShapes() { epoch++ }

// findReferences fills the slots and mirrors for the frames of a continuation.
func (z *Freezer) findReferences(e *frames.Exit) {
	if z.epoch != epoch {
		z.epoch = epoch
		clear(z.shapes[:])
	}
	slots, mirrors := z.slots[:0], z.mirrors[:0]
	for sp, pc := e.SP, e.PC; pc != runtime.Dismount; pc = *mem.At[mem.Addr](sp - abi.SlotBytes) {
		var place uint64
		if pc-interpreterStart < interpreterBytes {
			place = *mem.At[uint64](sp)
		}
		s := &z.shapes[(uint64(pc)+place)*0x9e3779b97f4a7c15>>(64-shapeBits)]
		if s.pc != pc || s.place != place {
			s.describe(e, sp, pc, place)
		}
		for _, offset := range s.references {
			if slot := object.Slot(sp + mem.Addr(offset)); slot.Load() != 0 {
				slots = append(slots, slot)
			}
		}
		if s.unloadable != 0 && (len(mirrors) == 0 || mirrors[len(mirrors)-1] != s.unloadable) {
			mirrors = append(mirrors, s.unloadable)
		}
		sp += s.bytes
	}
	z.slots, z.mirrors = slots, mirrors
}

func (s *shape) describe(e *frames.Exit, sp, pc mem.Addr, place uint64) {
	f := frames.Frame{Code: code.At(pc), SP: sp, PC: pc}
	if sp == e.SP {
		f.Ctx = e.Ctx
	}
	noteFrozen(f.Code)
	*s = shape{place: place, bytes: f.ReturnAddress() + abi.SlotBytes - sp, references: s.references[:0]}
	var alike bool
	s.unloadable, alike = runtime.Describe(f, func(slot object.Slot) { s.references = append(s.references, int32(mem.Addr(slot)-sp)) })
	if alike {
		s.pc = pc
	}
}
