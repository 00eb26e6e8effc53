// Package macro holds the machine sequences that the interpreter, C1, C2 and the stubs share.
//
// A sequence changes the flags, its destination and the temporaries that it is given, and nothing else.
// Registers passed to one sequence are distinct unless it says otherwise. References are zero-extended.
// A class operand is a register that holds a zero-extended ClassID, or the immediate that Class returns.
package macro

import (
	"encoding/binary"
	"slices"

	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// Assembler is an encoder that knows the VM. The zero value is ready.
type Assembler struct {
	x.Assembler
	deferred    []func()
	relocations []code.Relocation
}

// Reset empties the assembler and keeps its memory.
func (a *Assembler) Reset() {
	a.Assembler.Reset()
	clear(a.deferred)
	a.deferred = a.deferred[:0]
}

// OutOfLine returns a label for rare code, which emit writes at the next Flush.
func (a *Assembler) OutOfLine(emit func()) x.Label {
	l := a.NewLabel()
	a.deferred = append(a.deferred, func() { a.Bind(l); emit() })
	return l
}

// Flush emits the waiting out-of-line code. Control must not fall into it.
func (a *Assembler) Flush() {
	for i := 0; i < len(a.deferred); i++ { // the list may grow meanwhile
		a.deferred[i]()
	}
	clear(a.deferred)
	a.deferred = a.deferred[:0]
}

// Finish flushes, and gives c its own copy of the bytes and relocations.
func (a *Assembler) Finish(c *code.Compiled) {
	a.Lend(c)
	c.Bytes, c.Relocations = slices.Clone(c.Bytes), slices.Clone(c.Relocations)
}

// Lend is Finish without the copies, for code that is installed before the next Reset.
func (a *Assembler) Lend(c *code.Compiled) {
	a.Flush()
	a.relocations = slices.Grow(a.relocations[:0], len(a.Relocs()))[:len(a.Relocs())]
	c.Bytes, c.Relocations = a.Code(), a.relocations
	for i, r := range a.Relocs() {
		kind := code.RelocationKind(r.Symbol.Kind - x.FirstUserKind)
		switch {
		case r.Form == x.Rel32 && r.Symbol.Kind == x.Address:
			kind = code.RelocStubCall
		case r.Symbol.Kind == x.CodeStart:
			kind = code.RelocSelf
		case r.Symbol.Kind == x.Address:
			kind = code.RelocStub
		}
		field := c.Bytes[r.Offset:]
		c.Relocations[i] = code.Relocation{Offset: r.Offset, Kind: kind, Target: r.Symbol.Value, Addend: int32(binary.LittleEndian.Uint32(field))}
		clear(field[:4])
	}
}

// Install finishes the code and puts it in the cache.
func (a *Assembler) Install(kind code.Kind, name string) *code.Installed {
	c := code.Compiled{Kind: kind, Name: name, OSRBCI: code.NoOSR}
	a.Lend(&c)
	return code.Install(&c)
}

// Address is a VM address as a relocated immediate. x.Deref makes a memory operand of it.
func (a *Assembler) Address(kind code.RelocationKind, addr uint32) x.Operand {
	return a.SymImm(x.Symbol{Kind: x.FirstUserKind + x.SymbolKind(kind), Value: addr})
}

// Memory is the memory at a relocated VM address.
func (a *Assembler) Memory(kind code.RelocationKind, addr uint32) x.Operand {
	return x.Deref(a.Address(kind, addr), 0)
}

// Class is a class as a relocated immediate.
func (a *Assembler) Class(id meta.ClassID) x.Operand { return a.Address(code.RelocClass, uint32(id)) }

// Method is a method as a relocated immediate.
func (a *Assembler) Method(id meta.MethodID) x.Operand {
	return a.Address(code.RelocMethod, uint32(id))
}
