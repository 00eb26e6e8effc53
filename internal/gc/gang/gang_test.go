package gang

import (
	"sync/atomic"
	"testing"
)

func TestEachCalledHelperJoinsOnceAndIsAwaited(t *testing.T) {
	g := new(Gang)
	for round := range 40 {
		helpers := round % 4
		var arrived atomic.Int32
		var arrivals Signal
		var mu Mutex
		members, count := 0, 0
		g.Run(func(member int) {
			if member == 0 {
				g.Call(helpers)
			}
			arrived.Add(1)
			arrivals.Raise()
			arrivals.Await(func() bool { return int(arrived.Load()) > helpers })
			for range 1000 {
				mu.Lock()
				members, count = members|1<<member, count+1
				mu.Unlock()
			}
		})
		if members != 2<<helpers-1 || count != 1000*(helpers+1) {
			t.Fatalf("with %d helpers the members were %b, and counted to %d", helpers, members, count)
		}
	}
}
