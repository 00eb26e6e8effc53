package ids

import (
	"slices"
	"testing"
)

func TestFreedIndicesAreUsedAgain(t *testing.T) {
	var table Table[string]
	if len(table.Values()) != 0 || table.RemoveFunc(func(*string) bool { return true }) {
		t.Fatal("a new table holds something")
	}
	a, b, c := new("a"), new("b"), new("c")
	first, second := table.Add(a), table.Add(b)
	if !table.RemoveFunc(func(s *string) bool { return s == a }) || table.At(first) != nil || table.At(second) != b || table.At(0) != nil {
		t.Fatal("removed the wrong value")
	}
	if again := table.Add(c); again != first || !slices.Equal(table.Values(), []*string{c, b}) {
		t.Errorf("got index %d after %d was freed", again, first)
	}
}

func TestTheFirstToSettleASlotWins(t *testing.T) {
	const count = 2 * slotsPerPage
	slots := NewSlots[int](count)
	for i := range count {
		if first := new(i); slots.At(i) != nil || !slots.Settle(i, first) || slots.Settle(i, new(-1)) || slots.At(i) != first {
			t.Errorf("slot %d", i)
		}
	}
}
