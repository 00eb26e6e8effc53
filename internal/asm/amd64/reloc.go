package amd64

// SymbolKind says how to read the value of a Symbol. Kinds from FirstUserKind up belong to the caller.
type SymbolKind uint8

const (
	// Address is a fixed address, for code that is never stored.
	Address SymbolKind = iota
	// CodeStart is the address at which this code is installed.
	CodeStart
	// FirstUserKind is the first kind that the encoder does not interpret.
	FirstUserKind
)

// Symbol names a number that is known only when code is installed.
type Symbol struct {
	Kind  SymbolKind
	Value uint32
}

// RelocForm is the way a symbol's value enters the code.
type RelocForm uint8

// Each form adds to the four bytes already in the code.
const (
	// Abs32 adds the value.
	Abs32 RelocForm = iota
	// Rel32 adds the distance from the end of the field to the value.
	Rel32
)

// Reloc is a 32-bit field of the code that depends on a symbol.
type Reloc struct {
	Offset uint32
	Form   RelocForm
	Symbol Symbol
}

// Mark makes the immediate or displacement of o relative to a symbol, and always 32 bits wide.
// The result is valid with this assembler until Reset.
func (a *Assembler) Mark(o Operand, s Symbol) Operand {
	if k := o & kindMask; k != kindMem && k != kindImm || o.symbol() != 0 || len(a.symbols)+1 >= symbolLimit {
		panic("amd64: cannot mark this operand")
	}
	a.symbols = append(a.symbols, s)
	return o | Operand(len(a.symbols))<<symbolShift
}

// SymImm is the value of a symbol as an immediate.
func (a *Assembler) SymImm(s Symbol) Operand { return a.Mark(Imm(0), s) }

// Relocs lists the relocations in order of offset. It is valid until Reset.
func (a *Assembler) Relocs() []Reloc { return a.relocs }

func (a *Assembler) reloc(form RelocForm, s Symbol) {
	a.relocs = append(a.relocs, Reloc{uint32(len(a.buf)), form, s})
}
