package reading

import "testing"

func TestFreeingWaitsOnlyForEarlierReadings(t *testing.T) {
	freed := 0
	first, second := Begin(), Begin()
	After(func() { freed++ })
	later := Begin()
	if second.End(); freed != 0 {
		t.Fatal("freed while an earlier reading was open")
	}
	if first.End(); freed != 1 {
		t.Fatalf("freed %d times once the earlier readings had ended", freed)
	}
	later.End()
	if After(func() { freed++ }); freed != 2 {
		t.Error("freeing waited with no reading open")
	}
}
