// Package profile holds what tiers 0 and 3 learn about a method's branches and types.
//
//	| uint16 for each bci: its cell's distance from the start, in grains | cells ... |
//
// Generated code updates cells without locks, so counts are approximate and may change under a reader.
package profile

import (
	"math"
	"unsafe"

	"dewar/internal/bytecode"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// Profile is the value of meta.Method.Profile. The zero Profile reads as if nothing had run.
type Profile mem.Low

// Of returns a method's profile.
func Of(m *meta.Method) Profile { return Profile(m.Profile) }

// CellGrain is the unit, in bytes, of the map from bci to cell.
const CellGrain = 8

// Branch is the cell of a conditional branch.
type Branch struct{ Taken, NotTaken uint32 }

// Types is the cell of invokevirtual and invokeinterface (the receiver), of checkcast and instanceof
// (the operand), and of aastore (the value). The first two classes seen get a row each.
type Types struct {
	Rows  [2]Row
	Other uint32 // objects of any further class
	Null  uint32 // not zero once null was seen; calls do not record it
}

// Row counts the objects of one class. Class is zero in an unused row.
type Row struct {
	Class meta.ClassID
	Count uint32
}

// Total is the number of objects seen.
func (t Types) Total() uint64 {
	return uint64(t.Rows[0].Count) + uint64(t.Rows[1].Count) + uint64(t.Other)
}

// CountBytes is the size of a count. A switch's cell has one for the default and then one for each case.
const CountBytes = 4

// HasTypes reports whether an instruction's cell is a Types.
func HasTypes(op bytecode.Op) bool {
	return op == bytecode.Invokevirtual || op == bytecode.Invokeinterface ||
		op == bytecode.Checkcast || op == bytecode.Instanceof || op == bytecode.Aastore
}

func cellBytes(code []byte, bci int) int {
	switch op := bytecode.Op(code[bci]); {
	case HasTypes(op):
		return int(unsafe.Sizeof(Types{}))
	case op.Has(bytecode.Switches):
		return mem.AlignUp((1+bytecode.DecodeSwitch(code, bci).Cases)*CountBytes, CellGrain)
	case op.Has(bytecode.Branches) && op.Info().Pops != "":
		return int(unsafe.Sizeof(Branch{}))
	}
	return 0
}

// New allocates an empty profile for a class file's bytecode.
// It returns zero for the rare method that has more cells than the map can reach.
func New(code []byte, metadata *mem.Ledger) Profile {
	first := mem.AlignUp(2*len(code), CellGrain)
	size := first
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		size += cellBytes(code, bci)
	}
	if size/CellGrain > math.MaxUint16 {
		return 0
	}
	p := metadata.Allocate(size)
	cells := mem.Slice[uint16](p.Addr(), len(code))
	for bci, next := 0, first; bci < len(code); bci += bytecode.Length(code, bci) {
		if bytes := cellBytes(code, bci); bytes != 0 {
			cells[bci] = uint16(next / CellGrain)
			next += bytes
		}
	}
	return Profile(p)
}

// Cell returns the address of the cell of the instruction at bci, or zero if it has none.
func (p Profile) Cell(bci int) mem.Addr {
	if p == 0 {
		return 0
	}
	grains := *mem.At[uint16](mem.Addr(p) + 2*mem.Addr(bci))
	if grains == 0 {
		return 0
	}
	return mem.Addr(p) + mem.Addr(grains)*CellGrain
}

// Branch returns the counts of the conditional branch at bci.
func (p Profile) Branch(bci int) Branch {
	if cell := p.Cell(bci); cell != 0 {
		return *mem.At[Branch](cell)
	}
	return Branch{}
}

// Types returns the classes seen at bci, the more frequent row first.
func (p Profile) Types(bci int) Types {
	cell := p.Cell(bci)
	if cell == 0 {
		return Types{}
	}
	t := *mem.At[Types](cell)
	if t.Rows[0].Class == t.Rows[1].Class { // two threads raced to claim a row
		t.Rows[0].Count, t.Rows[1] = t.Rows[0].Count+t.Rows[1].Count, Row{}
	}
	if t.Rows[1].Count > t.Rows[0].Count {
		t.Rows[0], t.Rows[1] = t.Rows[1], t.Rows[0]
	}
	return t
}

// DefaultCase names a switch's default for Case.
const DefaultCase = -1

// Case returns how often the switch at bci took case i, as bytecode.Switch numbers them.
func (p Profile) Case(bci, i int) uint32 {
	if cell := p.Cell(bci); cell != 0 {
		return *mem.At[uint32](cell + mem.Addr(1+i)*CountBytes)
	}
	return 0
}

// Forget empties the rows of the classes that are gone. No code may be updating the profile.
func (p Profile) Forget(code []byte, isGone func(meta.ClassID) bool) {
	for bci, op := range code {
		if !HasTypes(bytecode.Op(op)) || p.Cell(bci) == 0 { // an operand has no cell
			continue
		}
		cell := mem.At[Types](p.Cell(bci))
		var kept [len(cell.Rows)]Row
		count := 0
		for _, row := range cell.Rows {
			if row.Class != 0 && !isGone(row.Class) {
				kept[count] = row
				count++
			}
		}
		cell.Rows = kept
	}
}
