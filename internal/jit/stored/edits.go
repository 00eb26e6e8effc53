package stored

import (
	"cmp"
	"encoding/binary"
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/vm"
	"dewar/internal/warm/contentkey"
)

// An edit changes the key of a class and of all its subtypes, but seldom what a piece of code used of them. So code also
// has prints of just that: each class's layout, each member's declaration, and the bytecode that was compiled.
// They are compared only where a key differs. What the instructions link to is checked as it always is.

// memberPrint describes a declaredMethod or staticField of a class that may be edited.
type memberPrint struct {
	symbol      uint64
	declaration uint64
	body        uint64 // zero if the code only calls the method
}

func declarationPrint(c *vm.Class, kind symbolKind, index int) uint64 {
	var buffer [256]byte
	switch {
	case kind == declaredMethod && index >= 0 && index < len(c.Methods):
		return contentkey.Print(vm.AppendDeclaration(buffer[:0], &c.Methods[index].Member))
	case kind == staticField && index >= 0 && index < len(c.Fields):
		return contentkey.Print(vm.AppendDeclaration(buffer[:0], &c.Fields[index].Member))
	}
	return 0
}

// bodyPrint spells out the constant pool's entries, since an edit anywhere renumbers them.
func bodyPrint(m *vm.Method) uint64 {
	body, pool := m.Code(), &m.Class.File.Pool
	text := make([]byte, 0, 16*len(body.Bytes))
	numbers := func(values ...int) {
		for _, v := range values {
			text = binary.AppendUvarint(text, uint64(v))
		}
	}
	entry := func(index int) {
		ref := pool.MemberRef(index)
		numbers(int(pool.Tag(index)), int(pool.Bits(index)))
		for _, part := range [...]string{ref.Class, ref.Name, pool.Descriptor(index), pool.ClassName(index), pool.String(index)} {
			text = append(append(text, part...), 0)
		}
	}
	numbers(body.MaxStack, body.MaxLocals, len(body.Bytes))
	for in := range bytecode.All(body.Bytes) {
		if in.Op.Has(bytecode.Links) {
			numbers(int(body.Bytes[in.BCI]), in.Value)
			entry(in.Index)
		} else {
			text = append(text, body.Bytes[in.BCI:in.Next()]...)
		}
	}
	for _, h := range body.Handlers() {
		numbers(h.Start, h.End, h.Target)
		entry(h.CatchType)
	}
	return contentkey.Print(text)
}

// kinshipOf is a print of which of the classes that may be edited are subtypes of which, given each symbol's address.
// A layout names its supertypes, but two loaders may each have a class of one name.
func (c *Code) kinshipOf(addresses []uint32) uint32 {
	classes, pairs := make([]*meta.Class, 0, 64), make([]byte, 0, 256)
	for i, s := range c.symbols {
		if s.kind == definedClass && c.classes[s.index].layout != 0 {
			classes = append(classes, meta.ClassID(addresses[i]).Get())
		}
	}
	for i, sub := range classes {
		for j, super := range classes {
			if i != j && sub.IsSubtypeOf(super) {
				pairs = binary.AppendUvarint(pairs, uint64(i*len(classes)+j))
			}
		}
	}
	return uint32(contentkey.Print(pairs))
}

// takePrints follows the naming of everything in a record.
func (n *Namer) takePrints(record *facts.Record) {
	n.kinship = n.kinshipOf(n.addresses)
	clear(n.compiledIn)
	for _, id := range record.Bodies {
		n.compiledIn[id] = true
	}
	for i := range record.Links {
		n.compiledIn[record.Links[i].Method] = true
	}
	for i, s := range n.symbols {
		if s.kind != declaredMethod && s.kind != staticField {
			continue
		}
		if c := vm.ClassByID(meta.ClassID(n.addresses[s.of-1])); c.MayBeEdited() {
			p := memberPrint{symbol: uint64(i + 1), declaration: declarationPrint(c, s.kind, int(s.index))}
			if id := meta.MethodID(n.addresses[i]); n.compiledIn[id] {
				if n.bodies[id] == 0 {
					n.bodies[id] = bodyPrint(vm.MethodByID(id))
				}
				p.body = n.bodies[id]
			}
			n.prints = append(n.prints, p)
		}
	}
}

// findEdited returns the index that the next symbol's member has in a class with another key.
func (b *Binding) findEdited(c *vm.Class, s symbol) (uint32, facts.Obstacle) {
	number := uint64(len(b.addresses))
	at, _ := slices.BinarySearchFunc(b.prints, number, func(p memberPrint, number uint64) int { return cmp.Compare(p.symbol, number) })
	// Members seldom move far, so the search goes outwards: 0, -1, 1, -2 and so on.
	for step := range 2 * (int(s.index) + len(c.Methods) + len(c.Fields) + 1) {
		index := int(s.index) + (step>>1 ^ -(step & 1))
		if declarationPrint(c, s.kind, index) != b.prints[at].declaration {
			continue
		}
		if s.kind == declaredMethod {
			if m, body := &c.Methods[index], b.prints[at].body; body != 0 && body != bodyPrint(m) {
				return 0, facts.Obstacle{Cause: facts.BodyChanged, Name: c.Name, Method: m}
			} else if b.dispatchesThroughHandle(m, number) {
				break
			}
		}
		return uint32(index), facts.Obstacle{}
	}
	return 0, facts.Obstacle{Cause: facts.ClassChanged, Name: c.Name}
}

// dispatchesThroughHandle reports whether the code may hold a method's place in a table, with no link to check that by.
func (b *Binding) dispatchesThroughHandle(m *vm.Method, number uint64) bool {
	mode, _, _ := m.Dispatch()
	return mode != meta.CallDirect &&
		slices.ContainsFunc(b.record.Reads, func(r facts.Read) bool { return r.Kind == facts.MethodIDKind && uint64(r.Value) == number })
}
