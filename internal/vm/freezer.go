package vm

import (
	"sync"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// freezer is what a thread keeps between prepareToFreeze and freeze, and from one continuation to the next.
type freezer struct {
	slots   []object.Slot   // on the stack, and not null
	mirrors []object.Handle // of the classes that could be unloaded

	shapes [1 << shapeBits]shape
	epoch  uint32 // of the shapes
}

const shapeBits = 10

// shape remembers a suspended frame, which makes a walk several times as fast.
type shape struct {
	pc         mem.Addr
	place      uint64 // the method and bci of an interpreter frame
	bytes      mem.Addr
	references []int32       // offsets in the frame; those of registers are negative
	unloadable object.Handle // a mirror
}

// findReferences fills the freezer's slots and mirrors for the frames of a continuation.
func (t *Thread) findReferences(e *frames.Exit) {
	z := t.freezer
	if z.epoch != frozenCode.epoch {
		z.epoch = frozenCode.epoch
		clear(z.shapes[:])
	}
	slots, mirrors := z.slots[:0], z.mirrors[:0]
	for sp, pc := e.SP, e.PC; pc != mounting.dismount; pc = *mem.At[mem.Addr](sp - abi.SlotBytes) {
		var place uint64
		if pc-interpreterStart < interpreterBytes {
			place = *mem.At[uint64](sp)
		}
		s := &z.shapes[(uint64(pc)+place)*0x9e3779b97f4a7c15>>(64-shapeBits)]
		if s.pc != pc || s.place != place {
			t.describeShape(s, e, sp, pc, place)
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

func (t *Thread) describeShape(s *shape, e *frames.Exit, sp, pc mem.Addr, place uint64) {
	f := frames.Frame{Code: code.At(pc), SP: sp, PC: pc}
	if sp == e.SP {
		f.Ctx = e.Ctx
	}
	noteFrozen(f.Code)
	*s = shape{pc: pc, place: place, bytes: f.ReturnAddress() + abi.SlotBytes - sp, references: s.references[:0]}
	t.visitFrame(f, func(slot object.Slot) { s.references = append(s.references, int32(mem.Addr(slot)-sp)) })
	class := methodOf(f).Class
	if class.cohort != nil {
		s.unloadable = class.Mirror()
	}
	// What a subroutine's frame holds depends on its caller.
	if f.Code.Kind != code.Optimised && methodOf(f).Frames().HasSubroutines {
		s.pc = 0
	}
}

// frozenCode is the code that frames in the heap may be in, which is not swept. Only Running threads use it.
var frozenCode struct {
	sync.Mutex
	set map[*code.Installed]bool
	// epoch changes when a shape may have come to describe code that is not in the set, or a method that is gone.
	epoch uint32
}

func noteFrozen(c *code.Installed) {
	frozenCode.Lock()
	defer frozenCode.Unlock()
	if frozenCode.set == nil {
		frozenCode.set = map[*code.Installed]bool{}
	}
	frozenCode.set[c] = true
}

// recountFrozenCode walks the heap. The world must have stayed stopped since a full collection.
func recountFrozenCode() {
	old, class := frozenCode.set, chunkClass.class.Load()
	if len(old) == 0 || class == nil {
		return
	}
	set := map[*code.Installed]bool{}
	for f := range allFrames { // a thread may be between prepareToFreeze and freeze
		if old[f.Code] {
			set[f.Code] = true
		}
	}
	var seen [1 << shapeBits]*code.Installed // spares most frames the map
	for r := range Heap.Objects {
		if r.ClassID() != class.ID() || frozenIn(r) == nil {
			continue
		}
		e := frozenIn(r).Exit()
		for f := range e.Frames {
			if f.Code.Kind == code.Mount {
				break
			}
			if last := &seen[f.PC%mem.Addr(len(seen))]; *last != f.Code {
				*last, set[f.Code] = f.Code, true
			}
		}
	}
	frozenCode.set = set
	frozenCode.epoch++
}
