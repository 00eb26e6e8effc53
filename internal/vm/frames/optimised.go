package frames

import (
	"math/bits"

	"dewar/internal/abi"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// Read returns the bits at a location of an optimised frame. It gives zero for an object that has not been made.
func (f Frame) Read(l code.Location) uint64 {
	switch l.Kind {
	case code.InFrame:
		return *mem.At[uint64](f.SP + mem.Addr(l.Value))
	case code.InRegister:
		return f.Ctx.Regs[l.Value]
	case code.InFloat:
		return f.Ctx.Floats[l.Value]
	case code.Constant:
		return uint64(int64(l.Value))
	case code.InRoot:
		return uint64(object.Slot(l.Value).Load())
	}
	return 0
}

// ElidedLocks returns where the objects are that an optimised frame counts as locked.
func (f Frame) ElidedLocks() []code.Location {
	site := f.Site()
	return f.Code.Values[site.ElidedStart:][:site.ElidedCount]
}

// VisitOptimised reports the references of an optimised frame.
func (f Frame) VisitOptimised(visit func(object.Slot)) {
	site := f.Site()
	for _, slot := range f.Code.RefSlots[site.RefStart:][:site.RefCount] {
		visit(object.Slot(f.SP + mem.Addr(slot)*abi.SlotBytes))
	}
	for regs := site.RefRegs; regs != 0; regs &= regs - 1 {
		visit(object.Slot(mem.Of(&f.Ctx.Regs[bits.TrailingZeros16(regs)])))
	}
}

// ReachableObjects says which of the site's unallocated objects the locks, a state and its callers lead to.
// Of that state's own slots, only the live ones count.
func (f Frame) ReachableObjects(innermost int32, isLive func(slot int) bool) []bool {
	site := f.Site()
	reached := make([]bool, site.ObjectCount)
	var reach func(l code.Location)
	reach = func(l code.Location) {
		if l.Kind != code.Virtual || reached[l.Value] {
			return
		}
		reached[l.Value] = true
		o := f.Code.Objects[int(site.ObjectStart)+int(l.Value)]
		for _, field := range f.Code.Fields[o.FieldStart:][:o.FieldCount] {
			reach(field.Value[0])
		}
	}
	for _, l := range f.ElidedLocks() {
		reach(l)
	}
	for i := innermost; i >= 0; i = f.Code.States[i].Caller {
		state := &f.Code.States[i]
		reach(state.Lock)
		for slot, l := range f.Code.Values[state.Start:][:state.Count] {
			if i != innermost || isLive(slot) {
				reach(l)
			}
		}
	}
	return reached
}
