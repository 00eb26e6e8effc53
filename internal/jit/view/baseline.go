package view

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// Baseline is the c1.VM of one compiler thread. Each compilation ends with Finish.
type Baseline struct {
	policy Policy
	bodies []meta.MethodID
	links  []facts.Link
}

// NewBaseline returns a view for C1.
func NewBaseline(p Policy) *Baseline { return &Baseline{policy: p} }

// Finish ends a compilation and returns its facts, none of which can fail in this run.
func (v *Baseline) Finish() *facts.Record {
	slices.Sort(v.bodies)
	r := &facts.Record{Bodies: slices.Clone(slices.Compact(v.bodies)), Links: slices.Clone(v.links)}
	v.bodies, v.links = v.bodies[:0], v.links[:0]
	return r
}

// Method implements c1.VM.
func (v *Baseline) Method(id meta.MethodID) (*classfile.Method, intrinsic.Intrinsic) {
	m := vm.MethodByID(id)
	v.bodies = append(v.bodies, id)
	if !m.HasCode() || !isVerified(m) || m.HasPrelude() {
		return nil, intrinsicOf(m)
	}
	return m.Method, intrinsicOf(m)
}

// Link implements c1.VM.
func (v *Baseline) Link(id meta.MethodID, bci int) meta.Link {
	m := vm.MethodByID(id)
	m.Prepare()
	link := m.PeekLink(bci)
	if link.State != meta.Unlinked {
		v.links = append(v.links, facts.Link{Method: id, BCI: int32(bci), Link: link})
	}
	return link
}

// ArrayClass implements c1.VM.
func (v *Baseline) ArrayClass(element classfile.Kind) meta.ClassID {
	return vm.PrimitiveArrayClass(element).ID()
}

// FieldOffset implements c1.VM.
func (v *Baseline) FieldOffset(class, field string) uint32 { return vm.BootFieldOffset(class, field) }
