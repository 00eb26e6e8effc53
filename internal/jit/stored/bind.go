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
	Method *vm.Method // that is to get the code

	addresses  []uint32 // by symbol number
	checker    *facts.Checker
	unloadable []*vm.Class // among those found
	edited     bool        // one of those has another key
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
	if meta.MethodID(b.addresses[b.compiled.Method]) != b.Method.ID() || b.edited && b.checker == nil && b.kinshipOf(b.addresses[1:]) != b.kinship {
		return nil, nil, facts.Obstacle{Cause: facts.ClassChanged, Name: b.Method.Class.Name}
	}
	if b.checker == nil {
		b.checker = &facts.Checker{Record: mapRecord(b.record, lookUp), Edited: b.edited}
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
		return b.findClass(t, s.index)
	case primitiveClass:
		address = uint32(vm.PrimitiveClass(classfile.Kind(s.index)).ID())
	case arrayClass:
		address = uint32(t.ArrayOf(vm.ClassByID(meta.ClassID(of))).ID())
	case declaredMethod, staticField:
		return b.findMember(vm.ClassByID(meta.ClassID(of)), s)
	case handleIntrinsic:
		name, descriptor, _ := strings.Cut(b.name(b.classes[s.index]), " ")
		address = uint32(vm.ClassByID(meta.ClassID(of)).FindMethod(name, descriptor).ID())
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

func (b *Binding) findMember(c *vm.Class, s symbol) (uint32, facts.Obstacle) {
	var obstacle facts.Obstacle
	if b.edited && c.Key != b.classes[b.symbols[s.of-1].index].key {
		s.index, obstacle = b.findEdited(c, s)
	}
	switch {
	case obstacle.Exists():
		return 0, obstacle
	case s.kind == staticField:
		return c.Fields[s.index].Offset, obstacle
	}
	return uint32(c.Methods[s.index].ID()), obstacle
}

// findClass takes the class that the method would get by the name, and otherwise the one with the key.
// The first of the classes is the method's own.
func (b *Binding) findClass(t *vm.Thread, index uint32) (uint32, facts.Obstacle) {
	wanted, named := &b.classes[index], b.Method.Class
	var keyed *vm.Class
	if index != 0 {
		if keyed = vm.ClassByKey(wanted.key); keyed != nil && wanted.loader != vm.NotBuiltIn {
			return uint32(keyed.ID()), facts.Obstacle{}
		}
		loader := named.Loader
		if wanted.loader != vm.NotBuiltIn {
			loader = wanted.loader.Loader()
		}
		named = t.FindQuietly(loader, b.name(*wanted))
	}
	switch {
	case named != nil && named.Key == wanted.key:
	case named != nil && named.MayBeEdited() && named.Layout() == wanted.layout:
		b.edited = true
	case keyed != nil && !b.isOfTwinLoader(keyed):
		named = keyed
	case named != nil:
		return 0, facts.Obstacle{Cause: facts.ClassChanged, Name: named.Name}
	default:
		host, _, _ := strings.Cut(b.name(*wanted), vm.SiteSeparator)
		return 0, facts.Obstacle{Cause: facts.ClassMissing, Name: host}
	}
	return uint32(named.ID()), facts.Obstacle{}
}

// isOfTwinLoader reports whether the code was compiled for a copy of the method in the loader of c.
func (b *Binding) isOfTwinLoader(c *vm.Class) bool {
	original := vm.ClassByKey(b.classes[0].key)
	return original != nil && original.Loader == c.Loader && c.Loader != b.Method.Class.Loader
}
