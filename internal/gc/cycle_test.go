package gc

import (
	"bytes"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// steppedVM has no background thread: the test does that work.
func steppedVM(t *testing.T, config Config) *fakeVM {
	t.Helper()
	config.MaxBytes, config.Stress, config.Verify, config.Poison = 32*mib, true, true, true
	if config.PauseGoal == 0 {
		config.PauseGoal = time.Hour
	}
	vm := newVM(t, config)
	vm.background.started = true
	return vm
}

func (vm *fakeVM) catchUp() {
	for vm.advance(never) {
	}
}

// markOldSpace makes every object old, and has the background mark what is reachable now.
func (vm *fakeVM) markOldSpace() {
	vm.stack[stackSlots-1] = vm.newNode(0) // so that the first pause does not finish marking
	vm.collect(Full)
	vm.collect(Young)
	vm.catchUp()
	if vm.cycle.phase != marking {
		vm.tb.Fatalf("the phase is %d", vm.cycle.phase)
	}
}

func (vm *fakeVM) finishCycle() {
	for vm.catchUp(); vm.cycle.phase != resting; vm.catchUp() {
		vm.collect(Young)
	}
}

// weaklyHeld leaves a node with the value 7, and a child with 8, reachable only by the weak reference in slot 1.
func (vm *fakeVM) weaklyHeld() {
	vm.stack[0] = vm.newNode(7)
	vm.stack[0].Slot(left).Store(vm.newNode(8))
	vm.refer(1, vm.weak)
	vm.stack[2] = vm.newNode(0)
	vm.collect(Full)
	vm.stack[0] = 0
	vm.collect(Young)
	vm.catchUp()
}

func TestAReferentThatIsTakenDuringMarkingSurvives(t *testing.T) {
	for name, hide := range map[string]func(vm *fakeVM) (find func() object.Ref){
		"on the stack": func(vm *fakeVM) func() object.Ref {
			vm.stack[0] = vm.referent(1)
			return func() object.Ref { return vm.stack[0] }
		},
		"in a marked object": func(vm *fakeVM) func() object.Ref {
			vm.stack[2].Slot(left).Store(vm.referent(1))
			return func() object.Ref { return vm.stack[2].Slot(left).Load() }
		},
		"in a young object": func(vm *fakeVM) func() object.Ref {
			vm.stack[0] = vm.newNode(0)
			*vm.stack[0].Slot(left).Ptr() = vm.referent(1)
			return func() object.Ref { return vm.stack[0].Slot(left).Load() }
		},
		"in a large new array, without a card mark": func(vm *fakeVM) func() object.Ref {
			vm.stack[0] = vm.new(vm.refs, mib)
			*vm.stack[0].Element(mib / 2).Ptr() = vm.referent(1)
			return func() object.Ref { return vm.stack[0].Element(mib / 2).Load() }
		},
		"in a global handle": func(vm *fakeVM) func() object.Ref { return vm.NewGlobal(vm.referent(1)).Ref },
	} {
		t.Run(name, func(t *testing.T) {
			vm := steppedVM(t, Config{})
			vm.weaklyHeld()
			handle := vm.NewWeak(vm.referent(1))
			find := hide(vm)
			vm.finishCycle()
			vm.expectPending()
			if node := find(); node != vm.referent(1) || node != handle.Ref() || valueOf(node.Slot(left).Load()) != 8 {
				t.Fatal("the node was lost")
			}
		})
	}
}

func TestACycleClearsWeakReferencesOnce(t *testing.T) {
	vm := steppedVM(t, Config{})
	vm.weaklyHeld()
	handle := vm.NewWeak(vm.referent(1))
	vm.stack[1].Slot(queue).Store(vm.stack[2]) // so that it is found again
	vm.finishCycle()
	vm.expectPending(1)
	if vm.referent(1) != 0 || !handle.IsNull() {
		t.Fatal("the reference and the handle should be cleared")
	}
}

func TestRevivalForFinalizationMaySpanPauses(t *testing.T) {
	const weak, final, phantom, length = 1, 2, 3, 20 * stepEntries
	vm := steppedVM(t, Config{Wishes: sizing.Wishes{PauseGoal: 1}})
	for i := range int64(length) {
		node := vm.newNode(i)
		node.Slot(left).Store(vm.stack[0])
		vm.stack[0] = node
	}
	vm.refer(weak, vm.weak)
	vm.refer(final, vm.final)
	vm.refer(phantom, vm.phantom)
	vm.collect(Full)
	vm.stack[0] = 0
	vm.collect(Young)
	vm.finishCycle()
	vm.expectPending(weak, final)
	count := 0
	for node := vm.referent(final); node != 0; node = node.Slot(left).Load() {
		count++
	}
	if count != length || vm.referent(phantom) != vm.referent(final) || vm.referent(weak) != 0 {
		t.Fatalf("%d nodes were revived", count)
	}
}

// thinOut leaves every n-th of some old nodes, in the array in slot 0.
func (vm *fakeVM) thinOut(count, n int) {
	vm.stack[0] = vm.new(vm.refs, count)
	for i := range count {
		node := vm.newNode(int64(i))
		vm.stack[0].Element(i).Store(node)
	}
	vm.collect(Full)
	for i := range count {
		if i%n != 0 {
			vm.stack[0].Element(i).Clear()
		}
	}
}

func TestEvacuationFreesWhatASweepCannot(t *testing.T) {
	const count, n = 100_000, 8
	vm := steppedVM(t, Config{})
	vm.thinOut(count, n)
	handle := vm.NewWeak(vm.stack[0].Element(count / 2).Load())
	vm.collect(Young)
	vm.finishCycle()
	for i := 0; i < count; i += n {
		if got := valueOf(vm.stack[0].Element(i).Load()); got != int64(i) {
			t.Fatalf("element %d has the value %d", i, got)
		}
	}
	if live := vm.stack[0].Bytes() + count/n*32; vm.Used() > live+live/10 || valueOf(handle.Ref()) != count/2 || vm.Stats().Full.Count != 1 {
		t.Fatalf("%d bytes are used, and %d alive", vm.Used(), live)
	}
}

func TestAPopularObjectStaysWhereItIs(t *testing.T) {
	const length = 2 * maxReferringCards * cardBytes / object.RefBytes
	vm := steppedVM(t, Config{})
	vm.stack[0] = vm.newNode(7)
	vm.stack[1] = vm.new(vm.bytes, 100*kib)
	vm.collect(Full)
	vm.stack[2] = vm.new(vm.refs, length)
	for i := 0; i < length; i += 64 {
		vm.stack[2].Element(i).Store(vm.stack[0])
	}
	before := vm.stack[0]
	vm.stack[1] = 0
	vm.collect(Young)
	vm.finishCycle()
	if vm.stack[0] != before || valueOf(vm.stack[2].Element(length-64).Load()) != 7 {
		t.Fatal("the object has moved")
	}
}

func TestLargeArraysComeAndGoWithoutAFullCollection(t *testing.T) {
	vm := steppedVM(t, Config{})
	for i := range 24 {
		vm.stack[i%3] = vm.new(vm.bytes, 3*mib+1000*i)
		if body := object.Elements[byte](vm.stack[i%3]); bytes.Count(body, []byte{0}) != len(body) {
			t.Fatal("a new array is not zeroed")
		}
		vm.collect(Young)
		vm.finishCycle()
	}
	if full := vm.Stats().Full.Count; full != 0 {
		t.Fatalf("%d full collections", full)
	}
}

func TestRoomThatCollectHasPromisedOutlastsTheCycle(t *testing.T) {
	vm := steppedVM(t, Config{})
	vm.markOldSpace()
	if !vm.Collect(Young, "test", 30*mib) {
		t.Fatal("there should be room")
	}
	vm.catchUp()
	if at, _ := vm.Allocate(nil, 30*mib); at == 0 || vm.InCycle() {
		t.Fatalf("allocated at %#x; in a cycle: %v", at, vm.InCycle())
	}
}

func TestACycleThatFallsDueAsAPauseEndsCausesNoFullCollection(t *testing.T) {
	vm := steppedVM(t, Config{})
	vm.config.Stress = false // so that the pause starts no cycle
	Collected.Listen(func(Collection) { vm.policy.CycleTrigger = 0 })
	if !vm.Collect(Young, "test", mib) || vm.InCycle() || vm.Stats().Full.Count != 0 {
		t.Fatalf("in a cycle: %v; %+v", vm.InCycle(), vm.Stats().Full)
	}
}

func TestSmallHolesAreNoRoomForALargeArray(t *testing.T) {
	const count, length = 3000, 8 * kib
	vm := steppedVM(t, Config{})
	vm.stack[0] = vm.new(vm.refs, count)
	for i := range count {
		array := vm.new(vm.bytes, length)
		vm.stack[0].Element(i).Store(array)
	}
	vm.collect(Full)
	for i := 0; i < count; i += 2 {
		vm.stack[0].Element(i).Clear()
	}
	vm.config.Stress = false // so that nothing is evacuated
	vm.collect(Soon)
	vm.finishCycle()
	if vm.IsShortOf(6*mib) || vm.needsCycle(mib) {
		t.Fatal("there is room above the holes")
	}
	vm.new(vm.bytes, 6*mib)
	if !vm.IsShortOf(6*mib) || !vm.needsCycle(mib) {
		t.Fatal("the next array needs a cycle")
	}
	vm.collect(Soon)
	vm.finishCycle()
	if vm.IsShortOf(6 * mib) {
		t.Fatal("the first array's room should be free")
	}
}

func TestManyDirtyCardsBringAPauseForward(t *testing.T) {
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 64 * mib, Strategy: sizing.ShortPauses, PauseGoal: 100 * time.Microsecond}})
	vm.background.started = true
	vm.stack[0] = vm.new(vm.refs, mib)
	vm.collect(Full)
	vm.new(vm.bytes, 400*kib)
	if vm.hasManyDirtyCards() {
		t.Error("no card is dirty yet")
	}
	if vm.stack[0].Element(0).Written(mib); !vm.hasManyDirtyCards() {
		t.Error("every card is dirty")
	}
}

func TestVerifierChecksMarksAndRememberedSets(t *testing.T) {
	for want, damage := range map[string]func(vm *fakeVM){
		"was not marked": func(vm *fakeVM) {
			vm.weaklyHeld()
			*vm.stack[2].Slot(left).Ptr() = vm.referent(1)
		},
		"is not remembered": func(vm *fakeVM) {
			vm.thinOut(10_000, 2)
			vm.stack[1] = vm.new(vm.refs, 100_000)
			for range 2 {
				vm.collect(Young)
				vm.catchUp()
			}
			*vm.stack[1].Element(50_000).Ptr() = vm.stack[0].Element(5000).Load()
		},
	} {
		t.Run(want, func(t *testing.T) {
			vm := steppedVM(t, Config{})
			damage(vm)
			defer func() {
				if got, _ := recover().(Corruption); !strings.Contains(got.Error(), want) {
					t.Errorf("the verifier said %q", got)
				}
			}()
			vm.finishCycle()
		})
	}
}

func TestAllocationIsSlowedOnlyWhileItOutrunsACycle(t *testing.T) {
	vm := steppedVM(t, Config{})
	vm.markOldSpace()
	vm.pacer.Plan(mib, time.Hour, 1)
	vm.new(vm.bytes, 100*kib)
	if delay := vm.Delay(16); delay <= 0 || delay > sizing.MostDebt {
		t.Errorf("the delay is %v", delay)
	}
	vm.finishCycle()
	vm.new(vm.bytes, 100*kib)
	if delay := vm.Delay(16); delay != 0 {
		t.Errorf("after the cycle the delay is %v", delay)
	}
}

func TestIdleMemoryGoesBackToTheSystem(t *testing.T) {
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 256 * mib}})
	for i := range 40 {
		vm.stack[i] = vm.new(vm.bytes, mib)
		object.Elements[byte](vm.stack[i])[0] = 1
	}
	vm.collect(Full)
	clear(vm.stack[1:])
	vm.collect(Idle)
	pages := make([]byte, (vm.to.reservedEnd-mem.HeapStart)/mem.PageBytes)
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, mem.HeapStart, uintptr(len(pages)*mem.PageBytes), uintptr(unsafe.Pointer(&pages[0]))); errno != 0 {
		t.Fatal(errno)
	}
	if resident := (len(pages) - bytes.Count(pages, []byte{0})) * mem.PageBytes; resident > 2*mib {
		t.Errorf("%d bytes are resident", resident)
	}
}
