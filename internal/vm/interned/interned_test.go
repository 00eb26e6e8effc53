package interned

import (
	"slices"
	"strconv"
	"testing"

	"dewar/internal/mem"
	"dewar/internal/object"
)

// weakSlots is the set of those that are in use.
type weakSlots map[object.Handle]bool

func (w weakSlots) NewWeak(r object.Ref) object.Handle {
	slot := object.NewRoots(1)
	slot.Store(r)
	w[object.Handle(slot)] = true
	return object.Handle(slot)
}

func (w weakSlots) Free(h object.Handle) { delete(w, h) }

func (w weakSlots) collect() {
	for h := range w {
		object.Slot(h).Clear()
	}
}

func newTable(t *testing.T) (*Table, weakSlots) {
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	weak := weakSlots{}
	return New(weak), weak
}

func TestTheFirstLiveStringIsCanonical(t *testing.T) {
	table, weak := newTable(t)
	text := []byte("a")
	if table.Add(text, 1) != 1 || table.Add(text, 2) != 1 || !table.Is(text, 1) || table.Is(text, 2) {
		t.Fatal("the second has replaced the first")
	}
	if weak.collect(); table.Find("a") != 0 || table.Add(text, 3) != 3 || table.FindLasting("a") != 0 {
		t.Fatal("a dead string is still canonical")
	}
	root := table.AddLasting("a", 4)
	if weak.collect(); root.Ref() != 3 || table.Find("a") != 3 || table.AddLasting("a", 5) != root || len(weak) != 0 {
		t.Error("a literal has not taken over the string that was there")
	}
	if got := table.Lasting(); !slices.Equal(got, []object.Ref{3}) {
		t.Errorf("lasting: %v", got)
	}
}

func TestDeadStringsAreDropped(t *testing.T) {
	table, weak := newTable(t)
	for i := range 10 * leastGrowth * partCount {
		if table.Add([]byte(strconv.Itoa(i)), 1); i%4096 == 0 {
			weak.collect()
		}
	}
	entries := 0
	for i := range table.parts {
		entries += len(table.parts[i].byText)
	}
	if entries > 2*leastGrowth*partCount || len(weak) != entries {
		t.Errorf("%d entries and %d slots are left", entries, len(weak))
	}
}
