package view

import (
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// Baseline is the c1.VM. It records nothing: C1 code is not stored, and only an agent's redefinition can make it wrong.
type Baseline struct {
	// Root is the method that is being compiled, which may have been superseded while a loop runs in it.
	Root meta.MethodID
}

// Method implements c1.VM.
func (v Baseline) Method(id meta.MethodID) (*classfile.Method, intrinsic.Intrinsic) {
	m := vm.MethodByID(id)
	if !m.HasCode() || !isVerified(m) || m.HasPrelude() || m.IsSuperseded() && id != v.Root {
		return nil, intrinsicOf(m)
	}
	return m.Method, intrinsicOf(m)
}

// Link implements c1.VM.
func (Baseline) Link(id meta.MethodID, bci int) meta.Link {
	m := vm.MethodByID(id)
	m.Prepare()
	return m.PeekLink(bci)
}

// ArrayClass implements c1.VM.
func (Baseline) ArrayClass(element classfile.Kind) meta.ClassID {
	return vm.PrimitiveArrayClass(element).ID()
}

// FieldOffset implements c1.VM.
func (Baseline) FieldOffset(class, field string) uint32 { return vm.BootFieldOffset(class, field) }
