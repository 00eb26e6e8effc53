package gc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"dewar/internal/abi"
	"dewar/internal/gc/sizing"
	"dewar/internal/mem"
	"dewar/internal/object"
)

func TestNearlyAllOfTheHeapHoldsLiveData(t *testing.T) {
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 32 * mib}})
	for _, length := range []int{100, 8000, 2_400_000, 400_000} {
		live := 0
		for {
			if vm.stack[1] = vm.tryNew(vm.bytes, length); vm.stack[1] == 0 {
				break
			}
			node := vm.tryNew(vm.node, 0)
			if node == 0 {
				break
			}
			node.Slot(left).Store(vm.stack[0])
			node.Slot(right).Store(vm.stack[1])
			vm.stack[0] = node
			live += node.Bytes() + vm.stack[1].Bytes()
		}
		if live > vm.Max() || live+length < vm.Max()/100*99 {
			t.Errorf("arrays of %d bytes filled %d bytes of %d", length, live, vm.Max())
		}
		if used, committed := vm.Used(), vm.Committed(); used > committed || committed > vm.Max() {
			t.Errorf("used %d, committed %d, max %d", used, committed, vm.Max())
		}
		clear(vm.stack)
	}
	vm.new(vm.bytes, 31*mib)
	if vm.tryNew(vm.bytes, 1<<40) != 0 {
		t.Error("an array larger than the heap was allocated")
	}
}

func TestANearlyFullHeapStillHasYoungCollections(t *testing.T) {
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 32 * mib}})
	vm.stack[0] = vm.new(vm.bytes, 30*mib)
	for range 100_000 {
		vm.stack[1] = vm.new(vm.bytes, 1000)
	}
	if full := vm.Stats().Full.Count; full > 1 {
		t.Errorf("%d full collections", full)
	}
}

func TestSurvivorsAgeAndArePromoted(t *testing.T) {
	vm := checkedVM(t, 16*mib)
	vm.stack[0] = vm.newNode(1)
	vm.collect(Young)
	if vm.isOld(vm.stack[0]) || *vm.stack[0].Mark() != 1<<object.AgeShift {
		t.Fatalf("a first survivor should be young, of age 1; its mark is %#x", *vm.stack[0].Mark())
	}
	for range sizing.MaxTenure {
		vm.collect(Young)
	}
	if !vm.isOld(vm.stack[0]) || valueOf(vm.stack[0]) != 1 {
		t.Fatal("the survivor was not promoted")
	}
}

func TestALargeNewArrayNeedsNoCardMarks(t *testing.T) {
	vm := checkedVM(t, 16*mib)
	vm.stack[0] = vm.newNode(5)
	vm.stack[1] = vm.new(vm.refs, mib)
	*vm.stack[1].Element(mib / 2).Ptr(), vm.stack[0] = vm.stack[0], 0
	if !vm.isOld(vm.stack[1]) {
		t.Fatal("the array should be in the old space")
	}
	vm.collect(Young)
	vm.collect(Young)
	if got := valueOf(vm.stack[1].Element(mib / 2).Load()); got != 5 {
		t.Fatalf("the element's value is %d", got)
	}
}

func TestThreadsGetSeparateMemory(t *testing.T) {
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 16 * mib}})
	type piece struct{ start, end mem.Addr }
	var pieces [4][]piece
	var threads sync.WaitGroup
	for i := range pieces {
		threads.Go(func() {
			var tlab abi.TLAB
			taken := 0
			for bytes := 16; ; bytes = 8 + bytes*5%4096 {
				at, _ := vm.Allocate(&tlab, bytes)
				if at == 0 {
					break
				}
				pieces[i] = append(pieces[i], piece{at, at + mem.Addr(bytes)})
				taken += bytes
			}
			if got := tlab.TakenBytes - int(tlab.End-tlab.Top); got != taken {
				t.Errorf("the buffer counts %d bytes, want %d", got, taken)
			}
		})
	}
	threads.Wait()
	all := slices.Concat(pieces[:]...)
	slices.SortFunc(all, func(a, b piece) int { return cmp.Compare(a.start, b.start) })
	total := 0
	for i, p := range all {
		if i > 0 && p.start < all[i-1].end {
			t.Fatalf("%#x overlaps %#x", p, all[i-1])
		}
		total += int(p.end - p.start)
	}
	if eden := vm.Stats().Now[Eden].Committed; total < eden/10*9 {
		t.Errorf("only %d bytes of eden's %d were handed out", total, eden)
	}
}

func TestVerifierNamesTheFault(t *testing.T) {
	faults := map[string]func(vm *fakeVM, old object.Ref){
		"its card is clean": func(vm *fakeVM, old object.Ref) { *old.Slot(left).Ptr() = vm.newNode(0) },
		"is not an object":  func(_ *fakeVM, old object.Ref) { old.Slot(left).Store(old + 1) },
		"the root at":       func(vm *fakeVM, _ object.Ref) { vm.stack[1] = vm.newNode(0) + 1 },
		"a bad header":      func(_ *fakeVM, old object.Ref) { *object.Field[uint32](old, object.ClassOffset) = 8 },
	}
	for want, damage := range faults {
		t.Run(want, func(t *testing.T) {
			vm := checkedVM(t, 16*mib)
			vm.stack[0] = vm.newNode(0)
			vm.collect(Full)
			damage(vm, vm.stack[0])
			defer func() {
				if got, _ := recover().(Corruption); !strings.Contains(got.Error(), want) {
					t.Errorf("the verifier said %q", got)
				}
			}()
			vm.collect(Young)
		})
	}
}

func TestLogAndCounts(t *testing.T) {
	var log strings.Builder
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: 32 * mib}})
	Collected.Listen(func(c Collection) {
		fmt.Fprintf(&log, "GC(%d) %s (%s) %dM->%dM(%dM) %.3fms\n", c.Number, c.Name(), c.Cause, c.BytesBefore/mib, c.BytesAfter/mib, c.CommittedBytes/mib, c.Took.Seconds())
	})
	vm.stack[0] = vm.new(vm.bytes, 3*mib)
	vm.new(vm.bytes, 2*mib)
	vm.Collect(Young, "Allocation Failure", 0)
	vm.stack[0] = 0
	vm.Collect(Full, "System.gc()", 0)
	want := regexp.MustCompile(`^GC\(0\) Pause Young \(Allocation Failure\) 5M->3M\(32M\) [\d.]+ms
GC\(1\) Pause Full \(System.gc\(\)\) 3M->0M\(32M\) [\d.]+ms\n$`)
	if !want.MatchString(log.String()) {
		t.Errorf("the log is:\n%s", &log)
	}
	if s := vm.Stats(); s.Young.Count != 1 || s.Full.Count != 1 || vm.Collections() != 2 {
		t.Errorf("stats: %+v", s)
	}
}

func TestTheLargestHeapFitsItsAddresses(t *testing.T) {
	vm := newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: sizing.MaxHeapBytes, YoungBytes: 8 * gib}, Verify: true})
	if vm.to.reservedEnd > mem.HeapEnd {
		t.Fatalf("the spaces end at %#x", vm.to.reservedEnd)
	}
	vm.stack[0] = vm.newNode(9)
	vm.collect(Young)
	vm.collect(Full)
	if got := valueOf(vm.stack[0]); got != 9 {
		t.Fatalf("the value is %d", got)
	}
}
