package stream

import (
	"slices"
	"testing"
)

func TestListenersHearWhatFollowsInOrder(t *testing.T) {
	var topic Topic[int]
	var heard []int
	if topic.Emit(1); topic.On() {
		t.Error("a new topic is on")
	}
	topic.Listen(func(n int) { heard = append(heard, n) })
	topic.Listen(func(n int) { heard = append(heard, -n) })
	if topic.Emit(2); !topic.On() || !slices.Equal(heard, []int{2, -2}) {
		t.Errorf("heard %v", heard)
	}
}

func TestAnEventThatNobodyHearsAllocatesNothing(t *testing.T) {
	var topic Topic[[4]string]
	if allocations := testing.AllocsPerRun(10, func() { topic.Emit([4]string{t.Name()}) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
