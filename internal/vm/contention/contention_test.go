package contention

import (
	"testing"

	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/stubs"
)

// movingHeap holds only young objects.
type movingHeap struct{}

func (movingHeap) IsYoung(object.Ref) bool { return true }

func (movingHeap) MovedOld() func(object.Ref) bool { return nil }

func newObject(mark uint32) object.Ref {
	r := object.RefAt(mem.Meta.Allocate(object.HeaderBytes).Addr())
	*r.Mark() = mark
	return r
}

// lockedMonitor returns a table, and a handle to an object that some thread has locked.
func lockedMonitor(t *testing.T) (*Table, object.Handle) {
	if err := mem.MapAreas(); err != nil {
		t.Fatal(err)
	}
	slot := object.NewRoots(1)
	slot.Store(newObject(object.Locked))
	return &Table{Heap: movingHeap{}}, object.Handle(slot)
}

// unlock returns whom the owner wakes.
func unlock(table *Table, monitor object.Handle) (parked *Contender, virtual object.Ref) {
	if *monitor.Ref().Mark() &^= object.Locked; *monitor.Ref().Mark()&object.Contended == 0 {
		return nil, 0
	}
	return table.TakeEntrants(monitor.Ref())
}

func TestEachEntrantIsWokenInTurn(t *testing.T) {
	table, monitor := lockedMonitor(t)
	entrants := []Contender{{Monitor: monitor}, {Monitor: monitor}, {Monitor: monitor}}
	for i := range 2 * len(entrants) { // each also wakes once for no reason
		if table.AcquireOrQueue(&entrants[i%len(entrants)]) {
			t.Fatal("took a lock that is held")
		}
	}
	for i := range entrants {
		if woken, _ := unlock(table, monitor); woken != &entrants[i] || !table.AcquireOrQueue(woken) {
			t.Fatalf("entrant %d has not got the lock", i)
		}
	}
	if woken, _ := unlock(table, monitor); woken != nil || *monitor.Ref().Mark() != 0 || len(*table.tableOf(monitor.Ref())) != 0 {
		t.Error("something is left of the contention")
	}
}

func TestOneEntrantOfEachKindIsWoken(t *testing.T) {
	table, monitor := lockedMonitor(t)
	_, thread := lockedMonitor(t)
	unmounted, carrier := &Contender{Monitor: monitor, Virtual: thread}, &Contender{Monitor: monitor}
	table.AcquireOrQueue(unmounted)
	table.AcquireOrQueue(carrier)
	if parked, virtual := unlock(table, monitor); parked != carrier || virtual != thread.Ref() {
		t.Errorf("woke %v and %v", parked, virtual)
	}
}

func TestWaitersFollowTheirObject(t *testing.T) {
	table, monitor := lockedMonitor(t)
	impatient, patient, from := &Contender{Monitor: monitor}, &Contender{Monitor: monitor}, monitor.Ref()
	table.AddWaiter(impatient)
	table.AddWaiter(patient)
	object.Slot(monitor).Store(newObject(object.Locked))
	if table.Rekey(); *stubs.WaiterCount(from) != 0 || *stubs.WaiterCount(monitor.Ref()) != 2 {
		t.Fatal("the count has stayed behind")
	}
	if notified, done := table.EndWait(impatient, true); notified || !done {
		t.Fatal("a waiter cannot give up")
	}
	table.Notify(monitor.Ref(), false, func(*Contender) {})
	if notified, _ := table.EndWait(patient, true); !notified {
		t.Fatal("the notification is lost")
	}
	if woken, _ := unlock(table, monitor); woken != patient || *stubs.WaiterCount(monitor.Ref()) != 0 {
		t.Errorf("woke %v", woken)
	}
}
