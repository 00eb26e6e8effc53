package gc

import (
	"dewar/internal/mem"
	"dewar/internal/object"
)

// rootSet is a copy of the runtime's roots. Collections update the copy, so a slot reported twice does no harm.
type rootSet struct {
	slots  []object.Slot
	values []object.Ref
}

func (r *rootSet) gather(runtime Runtime) {
	r.slots, r.values = r.slots[:0], r.values[:0]
	runtime.Roots(func(s object.Slot) {
		if ref := s.Load(); ref != 0 {
			r.slots, r.values = append(r.slots, s), append(r.values, ref)
		}
	})
}

func (r *rootSet) bounds() (start, end mem.Addr) {
	if len(r.values) == 0 {
		return 0, 0
	}
	start = mem.Of(&r.values[0])
	return start, start + mem.Addr(len(r.values))*object.RefBytes
}

func (r *rootSet) writeBack() {
	for i, s := range r.slots {
		*s.Ptr() = r.values[i]
	}
}

// rootArea returns the slots of mem.Roots.
func rootArea() (start, end mem.Addr) {
	return mem.RootsStart, mem.RootsStart + mem.Addr(mem.Roots.Used())
}
