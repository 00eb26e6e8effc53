// Package stored turns compiled code and the facts that it relies on into a form that holds no address,
// and back again in a later run.
//
// Every address is replaced by the number of a symbol, which says how to find the thing again: a class by its key,
// a method by its class and position, a constant by the instruction that loads it. Binding finds the symbols and
// then asks the VM each of the compiler's questions again. It runs no Java code.
package stored

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/vm"
)

// Code is one compilation by C2 in symbolic form. Its slices may be read-only memory.
type Code struct {
	data []byte // that the rest are views of

	symbols []symbol
	classes []className
	text    []byte // the names that classes and symbols refer to
	prints  []memberPrint
	kinship uint32 // see kinshipOf

	compiled code.Compiled
	record   facts.Record
}

// Loop is the bci at which the code is entered, or code.NoOSR.
func (c *Code) Loop() int { return c.compiled.OSRBCI }

// IsOfBootClasses reports whether the code needs only named classes of the boot loader.
func (c *Code) IsOfBootClasses() bool {
	return !slices.ContainsFunc(c.classes, func(n className) bool { return n.loader != vm.Boot })
}

// Bytes returns the code as it is stored. Their number is a multiple of 8.
func (c *Code) Bytes() []byte { return c.data }

// Read views the first code in data that the same build of dewar stored, and returns the rest.
func Read(data []byte) (c *Code, rest []byte) {
	w := wire{data: data, reading: true}
	c = new(Code)
	c.transfer(&w)
	c.data = data[:len(data)-len(w.data)]
	return c, w.data
}

func (c *Code) appendTo(data []byte) []byte {
	w := wire{data: data}
	c.transfer(&w)
	return w.data
}

func (c *Code) transfer(w *wire) {
	k, r := &c.compiled, &c.record
	header := [...]int32{int32(k.Kind), int32(k.Tier), int32(k.Method), int32(k.OSRBCI), int32(k.FrameBytes), int32(c.kinship)}
	single(w, &header)
	if w.reading {
		k.Kind, k.Tier, k.Method = code.Kind(header[0]), int(header[1]), meta.MethodID(header[2])
		k.OSRBCI, k.FrameBytes, c.kinship = int(header[3]), uint32(header[4]), uint32(header[5])
	}
	array(w, &c.symbols)
	array(w, &c.classes)
	array(w, &c.text)
	array(w, &c.prints)

	array(w, &r.Bodies)
	array(w, &r.Links)
	array(w, &r.Catches)
	array(w, &r.Names)
	array(w, &r.Initialised)
	array(w, &r.Selections)
	array(w, &r.UniqueTargets)
	array(w, &r.Objects)
	array(w, &r.Reads)
	array(w, &r.CallSites)

	array(w, &k.Bytes)
	array(w, &k.Relocations)
	array(w, &k.Sites)
	array(w, &k.States)
	array(w, &k.Values)
	array(w, &k.RefSlots)
	array(w, &k.Objects)
	array(w, &k.Fields)
}

// addressKind says what kind of thing an address is of.
type addressKind uint8

const (
	classAddress addressKind = iota
	methodAddress
	staticAddress
	rootAddress
	stubAddress
	baselineAddress // a link or a profile cell, which only C1 code refers to
)

// mapping replaces an address by a symbol's number, or the other way round. Zero stays zero.
type mapping func(kind addressKind, from uint32) uint32

func remap[T ~uint32 | ~int32 | ~int64](f mapping, kind addressKind, place *T) {
	if *place != 0 {
		*place = T(f(kind, uint32(*place)))
	}
}

// mapped returns a copy of items, each changed by a function.
func mapped[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}

// mapRecord returns a copy of the facts with every address mapped, and with no roots for the objects.
func mapRecord(r facts.Record, f mapping) facts.Record {
	mapTarget := func(t *facts.Target) {
		remap(f, classAddress, &t.Class)
		remap(f, methodAddress, &t.Resolved)
		remap(f, methodAddress, &t.Selected)
	}
	r.Bodies = mapped(r.Bodies, func(id *meta.MethodID) { remap(f, methodAddress, id) })
	r.Links = mapped(r.Links, func(l *facts.Link) { mapLink(l, f) })
	r.Catches = mapped(r.Catches, func(c *facts.Catch) {
		remap(f, methodAddress, &c.Method)
		remap(f, classAddress, &c.Class)
	})
	r.Names = mapped(r.Names, func(n *facts.Name) {
		remap(f, classAddress, &n.From)
		remap(f, classAddress, &n.Class)
	})
	r.Initialised = mapped(r.Initialised, func(id *meta.ClassID) { remap(f, classAddress, id) })
	r.Selections, r.UniqueTargets = mapped(r.Selections, mapTarget), mapped(r.UniqueTargets, mapTarget)
	r.Objects = mapped(r.Objects, func(o *facts.Constant) {
		remap(f, classAddress, &o.Class)
		o.Root, o.Owned = 0, false
	})
	r.Reads = mapped(r.Reads, func(read *facts.Read) {
		remap(f, classAddress, &read.Class)
		switch read.Source {
		case facts.Static:
			remap(f, staticAddress, &read.Offset)
		case facts.LinkRoot:
			remap(f, rootAddress, &read.Offset)
		}
		switch read.Kind {
		case facts.ClassIDKind:
			remap(f, classAddress, &read.Value)
		case facts.MethodIDKind:
			remap(f, methodAddress, &read.Value)
		}
	})
	return r
}

// mapLink follows the table in the description of meta.Link.
func mapLink(l *facts.Link, f mapping) {
	remap(f, methodAddress, &l.Method)
	remap(f, classAddress, &l.Guard)
	remap(f, classAddress, &l.Holder)
	switch {
	case l.IsStaticAccess():
		remap(f, staticAddress, &l.Target)
	case l.IsConstant():
		if classfile.Kind(l.Kind) == classfile.Reference {
			remap(f, rootAddress, &l.Target)
		}
	case l.Mode == meta.CallStatic, l.Mode == meta.CallDirect:
		remap(f, methodAddress, &l.Target)
		remap(f, rootAddress, &l.Extra)
	case l.Mode == meta.CallVirtual:
		remap(f, methodAddress, &l.Extra)
	case l.Mode == meta.CallInterface:
		remap(f, classAddress, &l.Extra)
	case !l.IsInstanceAccess():
		remap(f, classAddress, &l.Target)
	}
}

var relocatedKinds = [...]addressKind{
	code.RelocStubCall: stubAddress, code.RelocStub: stubAddress, code.RelocClass: classAddress, code.RelocMethod: methodAddress,
	code.RelocLink: baselineAddress, code.RelocProfile: baselineAddress, code.RelocRoot: rootAddress,
	code.RelocStatic: staticAddress, code.RelocCard: staticAddress, code.RelocDirectCall: methodAddress,
}

// mapCompiled returns the code with every address mapped. It shares the tables that hold none.
func mapCompiled(c code.Compiled, f mapping) code.Compiled {
	mapLocation := func(l *code.Location) {
		if l.Kind == code.InRoot {
			remap(f, rootAddress, &l.Value)
		}
	}
	remap(f, methodAddress, &c.Method)
	c.Relocations = mapped(c.Relocations, func(r *code.Relocation) {
		if r.Kind != code.RelocSelf {
			remap(f, relocatedKinds[r.Kind], &r.Target)
		}
	})
	c.States = mapped(c.States, func(s *code.FrameState) {
		remap(f, methodAddress, &s.Method)
		mapLocation(&s.Lock)
	})
	if slices.ContainsFunc(c.Values, func(l code.Location) bool { return l.Kind == code.InRoot }) {
		c.Values = mapped(c.Values, mapLocation)
	}
	c.Objects = mapped(c.Objects, func(o *code.Object) { remap(f, classAddress, &o.Class) })
	c.Fields = mapped(c.Fields, func(field *code.Field) { mapLocation(&field.Value[0]) })
	return c
}
