package profile

import (
	"bytes"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

func newProfile(t *testing.T, stores int) Profile {
	t.Helper()
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	return New(append(bytes.Repeat([]byte{byte(bytecode.Aastore)}, stores), byte(bytecode.Return)), nil)
}

func TestTypesPutsTheFrequentRowFirst(t *testing.T) {
	p := newProfile(t, 2)
	*mem.At[Types](p.Cell(0)) = Types{Rows: [2]Row{{16, 1}, {32, 5}}, Other: 2}
	*mem.At[Types](p.Cell(1)) = Types{Rows: [2]Row{{16, 1}, {16, 5}}}
	if got := p.Types(0); got.Rows != [2]Row{{32, 5}, {16, 1}} || got.Total() != 8 {
		t.Errorf("two classes: %v", got)
	}
	if got := p.Types(1); got.Rows != [2]Row{{16, 6}} {
		t.Errorf("one class in both rows: %v", got)
	}
	if p.Cell(2) != 0 {
		t.Error("a return has a cell")
	}
}

func TestTooManyCellsGiveAnEmptyProfile(t *testing.T) {
	if p := newProfile(t, 60000); p != 0 || p.Types(7) != (Types{}) || p.Branch(7) != (Branch{}) || p.Case(7, 0) != 0 {
		t.Errorf("got profile %#x", p)
	}
}

func TestForgetMovesTheSurvivorFirst(t *testing.T) {
	p := newProfile(t, 1)
	cell := mem.At[Types](p.Cell(0))
	*cell = Types{Rows: [2]Row{{16, 9}, {32, 5}}, Other: 2}
	p.Forget([]byte{byte(bytecode.Aastore), byte(bytecode.Return)}, func(id meta.ClassID) bool { return id == 16 })
	if want := (Types{Rows: [2]Row{{32, 5}}, Other: 2}); *cell != want {
		t.Errorf("got %v, want %v", *cell, want)
	}
}
