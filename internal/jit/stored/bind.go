package stored

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// Binding is the search for a Code's symbols in this run. What it has found stays found, so trying again is cheap.
type Binding struct {
	*Code
	addresses  []uint32 // by symbol number
	checker    *facts.Checker
	unloadable []*vm.Class // among those found
}

// Bind goes on with the search. Once every fact holds it returns the code, and a record whose objects have roots.
// No safepoint comes between the last check and the return.
func (b *Binding) Bind(t *vm.Thread) (*code.Compiled, *facts.Record, facts.Obstacle) {
	if b.resume(t); b.addresses == nil {
		b.addresses = make([]uint32, 1, len(b.symbols)+1)
	}
	for len(b.addresses) <= len(b.symbols) {
		address, obstacle := b.find(t, b.symbols[len(b.addresses)-1])
		if obstacle.Exists() {
			return nil, nil, obstacle
		}
		if b.symbols[len(b.addresses)-1].kind == definedClass {
			b.keep(t, vm.ClassByID(meta.ClassID(address)))
		}
		b.addresses = append(b.addresses, address)
	}
	lookUp := func(_ addressKind, number uint32) uint32 { return b.addresses[number] }
	if b.checker == nil {
		b.checker = &facts.Checker{Record: mapRecord(b.record, lookUp)}
	}
	if obstacle := b.checker.Check(t); obstacle.Exists() {
		return nil, nil, obstacle
	}
	for i, s := range b.symbols {
		if s.kind == objectRoot {
			b.addresses[i+1] = uint32(b.checker.Root(facts.Object(s.index)))
		}
	}
	for _, s := range b.record.CallSites {
		b.checker.Root(s.Site)
		b.checker.Root(s.Target)
	}
	compiled := mapCompiled(b.compiled, lookUp)
	return &compiled, &b.checker.Record, facts.Obstacle{}
}

func (b *Binding) find(t *vm.Thread, s symbol) (uint32, facts.Obstacle) {
	var address uint32
	switch of := b.addresses[s.of]; s.kind {
	case definedClass:
		return b.findClass(t, b.classes[s.index])
	case primitiveClass:
		address = uint32(vm.PrimitiveClass(classfile.Kind(s.index)).ID())
	case arrayClass:
		address = uint32(t.ArrayOf(vm.ClassByID(meta.ClassID(of))).ID())
	case declaredMethod:
		address = uint32(vm.ClassByID(meta.ClassID(of)).Methods[s.index].ID())
	case handleIntrinsic:
		name, descriptor, _ := strings.Cut(b.name(b.classes[s.index]), " ")
		address = uint32(vm.ClassByID(meta.ClassID(of)).FindMethod(name, descriptor).ID())
	case staticField:
		address = vm.ClassByID(meta.ClassID(of)).Fields[s.index].Offset
	case mirrorRoot:
		address = uint32(meta.ClassID(of).Get().Mirror)
	case constantRoot, appendixRoot:
		link, obstacle := facts.LinkAhead(t, vm.MethodByID(meta.MethodID(of)), int(s.index))
		if s.kind == appendixRoot {
			return link.Extra, obstacle
		}
		return link.Target, obstacle
	case sharedStub:
		address = s.index
	}
	return address, facts.Obstacle{}
}

func (b *Binding) findClass(t *vm.Thread, wanted className) (uint32, facts.Obstacle) {
	c := vm.ClassByKey(wanted.key)
	if c != nil {
		return uint32(c.ID()), facts.Obstacle{}
	}
	name := b.name(wanted)
	switch c = t.LoadQuietly(wanted.loader, name); {
	case c == nil:
		return 0, facts.Obstacle{Cause: facts.ClassMissing, Name: name}
	case c.Key != wanted.key:
		return 0, facts.Obstacle{Cause: facts.ClassChanged, Name: name}
	}
	return uint32(c.ID()), facts.Obstacle{}
}
