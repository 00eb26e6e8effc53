package stored

import (
	"errors"
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// ErrNotStorable says that code holds an address that a later run could not find.
var ErrNotStorable = errors.New("the code refers to something that has no name")

// Namer makes symbols. It keeps its memory between compilations, and its zero value is ready.
type Namer struct {
	Code
	numbers   map[uint32]uint32        // by address
	lazy      map[uint32]func() symbol // for the addresses that do not say what they are
	addresses []uint32                 // of the symbols
	sharedEnd mem.Addr

	compiledIn map[meta.MethodID]bool
	bodies     map[meta.MethodID]uint64 // see bodyPrint
	failed     bool
}

// Symbolise returns the symbolic form of code that is not installed. Stubs below sharedEnd have the same address in every run.
func (n *Namer) Symbolise(compiled *code.Compiled, record *facts.Record, sharedEnd mem.Addr) (*Code, error) {
	if n.numbers == nil {
		n.numbers, n.lazy = map[uint32]uint32{}, map[uint32]func() symbol{}
		n.compiledIn, n.bodies = map[meta.MethodID]bool{}, map[meta.MethodID]uint64{}
	}
	clear(n.numbers)
	clear(n.lazy)
	n.symbols, n.classes, n.text, n.sharedEnd, n.failed = n.symbols[:0], n.classes[:0], n.text[:0], sharedEnd, false
	n.addresses, n.prints = n.addresses[:0], n.prints[:0]

	n.learnPlaces(record)
	n.number(methodAddress, uint32(compiled.Method))
	n.record, n.compiled = mapRecord(*record, n.number), mapCompiled(*compiled, n.number)
	if n.failed {
		return nil, ErrNotStorable
	}
	n.takePrints(record)
	n.data = n.appendTo(n.data[:0])
	c, _ := Read(slices.Clone(n.data))
	return c, nil
}

// learnPlaces finds out which static fields and root slots the code may refer to.
func (n *Namer) learnPlaces(record *facts.Record) {
	for i, o := range record.Objects {
		n.lazy[uint32(o.Root)] = func() symbol { return symbol{kind: objectRoot, index: uint32(i + 1)} }
	}
	for _, l := range record.Links {
		at := func(kind symbolKind) func() symbol {
			return func() symbol { return symbol{kind, n.number(methodAddress, uint32(l.Method)), uint32(l.BCI)} }
		}
		switch {
		case l.IsStaticAccess():
			n.learnStatic(l.Field())
		case l.IsConstant() && classfile.Kind(l.Kind) == classfile.Reference:
			n.lazy[l.Target] = at(constantRoot)
		case l.Mode == meta.CallStatic || l.Mode == meta.CallDirect:
			n.lazy[l.Extra] = at(appendixRoot)
		}
	}
	for _, read := range record.Reads {
		switch read.Source {
		case facts.Mirror:
			n.lazy[uint32(read.Class.Get().Mirror)] = func() symbol { return symbol{kind: mirrorRoot, of: n.number(classAddress, uint32(read.Class))} }
		case facts.Static:
			n.learnStatic(vm.ClassByID(read.Class).FieldAt(read.Offset))
		}
	}
}

func (n *Namer) learnStatic(f *vm.Field) {
	if f != nil {
		n.lazy[f.Offset] = func() symbol {
			return symbol{staticField, n.number(classAddress, uint32(f.Class.ID())), uint32(f.Index)}
		}
	}
}

// number is a mapping.
func (n *Namer) number(kind addressKind, address uint32) uint32 {
	if known := n.numbers[address]; known != 0 {
		return known
	}
	var s symbol
	switch describe := n.lazy[address]; {
	case kind == classAddress:
		s = n.class(vm.ClassByID(meta.ClassID(address)))
	case kind == methodAddress:
		s = n.method(vm.MethodByID(meta.MethodID(address)))
		n.failed = n.failed || uint32(vm.MethodByID(meta.MethodID(address)).ID()) != address
	case kind == stubAddress && mem.Addr(address) >= mem.CodeStart && mem.Addr(address) < n.sharedEnd:
		s = symbol{kind: sharedStub, index: address}
	case describe != nil:
		s = describe()
	default:
		n.failed = true
	}
	n.symbols, n.addresses = append(n.symbols, s), append(n.addresses, address)
	n.numbers[address] = uint32(len(n.symbols))
	return uint32(len(n.symbols))
}

func (n *Namer) class(c *vm.Class) symbol {
	switch {
	case c.IsPrimitive():
		return symbol{kind: primitiveClass, index: uint32(c.Kind)}
	case c.IsArray():
		return symbol{kind: arrayClass, of: n.number(classAddress, uint32(c.Element.ID()))}
	}
	loader, name := c.QuietName()
	described := className{key: c.Key, loader: loader}
	if c.MayBeEdited() {
		described.layout = c.Layout()
	}
	return symbol{kind: definedClass, index: n.addName(described, name)}
}

func (n *Namer) method(m *vm.Method) symbol {
	class := n.number(classAddress, uint32(m.Class.ID()))
	if n.failed = n.failed || m.IsSuccessor(); m.IsHandleIntrinsic() {
		return symbol{handleIntrinsic, class, n.addName(className{}, m.Name+" "+m.Descriptor)}
	}
	return symbol{declaredMethod, class, m.Meta.Index}
}

func (n *Namer) addName(name className, text string) uint32 {
	name.start = uint32(len(n.text))
	n.text = append(n.text, text...)
	name.end = uint32(len(n.text))
	n.classes = append(n.classes, name)
	return uint32(len(n.classes) - 1)
}
