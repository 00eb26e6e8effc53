package gc

import (
	"slices"
	"testing"

	"dewar/internal/gc/sizing"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// refer puts in a stack slot a new Reference to the object in slot 0.
func (vm *fakeVM) refer(slot int, class *meta.Class) {
	vm.stack[slot] = vm.new(class, 0)
	vm.stack[slot].Slot(referent).Store(vm.stack[0])
}

func (vm *fakeVM) referent(slot int) object.Ref { return vm.stack[slot].Slot(referent).Load() }

// expectPending takes the pending list, which must hold just the references in the given stack slots.
func (vm *fakeVM) expectPending(slots ...int) {
	vm.tb.Helper()
	var want []object.Ref
	for _, slot := range slots {
		want = append(want, vm.stack[slot])
	}
	has, got := vm.HasPending(), vm.takePending()
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || has != (len(want) > 0) {
		vm.tb.Fatalf("pending: %v %#x, want %#x", has, got, want)
	}
}

func TestReferencesFollowALiveReferent(t *testing.T) {
	inBothKinds(t, func(t *testing.T, vm *fakeVM, kind Kind) {
		vm.stack[0] = vm.newNode(7)
		classes := []*meta.Class{vm.soft, vm.weak, vm.final, vm.phantom}
		for i, class := range classes {
			vm.refer(i+1, class)
		}
		handle := vm.NewWeak(vm.stack[0])
		for range sizing.MaxTenure + 2 {
			vm.collect(kind)
			vm.expectPending()
			for i := range classes {
				if vm.referent(i+1) != vm.stack[0] || handle.Ref() != vm.stack[0] {
					t.Fatalf("reference %d or the weak handle lost its object", i)
				}
			}
		}
	})
}

func TestFinalizationComesBetweenWeakAndPhantom(t *testing.T) {
	inBothKinds(t, func(t *testing.T, vm *fakeVM, kind Kind) {
		const weak, final, phantom = 1, 2, 3
		vm.stack[0] = vm.newNode(7)
		vm.stack[0].Slot(left).Store(vm.newNode(8))
		vm.refer(weak, vm.weak)
		vm.refer(final, vm.final)
		vm.refer(phantom, vm.phantom)
		handle := vm.NewWeak(vm.stack[0])
		vm.stack[0] = 0

		vm.collect(kind)
		vm.collect(kind) // the pending list and the revived object must last until they are dealt with
		vm.expectPending(weak, final)
		revived := vm.referent(final)
		if vm.referent(weak) != 0 || vm.referent(phantom) != revived || handle.Ref() != revived {
			t.Fatal("only the weak reference should be cleared while the finalizer is due")
		}
		if valueOf(revived.Slot(left).Load()) != 8 || vm.stack[final].Slot(next).Load() != vm.stack[final] {
			t.Fatal("the object should be whole, and its FinalReference inactive")
		}

		vm.stack[final].Slot(referent).Store(0)
		vm.collect(Full)
		vm.expectPending(phantom)
		if vm.referent(phantom) != 0 || !handle.IsNull() {
			t.Fatal("the phantom reference and the weak handle should be cleared")
		}
	})
}

func TestADeadChainIsFinalizedAtOnce(t *testing.T) {
	inBothKinds(t, func(_ *testing.T, vm *fakeVM, kind Kind) {
		for slot := 1; slot <= 3; slot++ {
			node := vm.newNode(0)
			node.Slot(left).Store(vm.stack[0])
			vm.stack[0] = node
			vm.refer(slot, vm.final)
		}
		vm.stack[0] = 0
		vm.collect(kind)
		vm.expectPending(1, 2, 3)
	})
}

func TestAnUnreachableReferenceIsNotEnqueued(t *testing.T) {
	inBothKinds(t, func(_ *testing.T, vm *fakeVM, kind Kind) {
		vm.stack[0] = vm.newNode(0)
		vm.refer(1, vm.phantom)
		clear(vm.stack)
		vm.collect(kind)
		vm.expectPending()
	})
}

func TestSoftReferencesGoWhenLongUnusedOrAsALastResort(t *testing.T) {
	inBothKinds(t, func(t *testing.T, vm *fakeVM, kind Kind) {
		const recent, unused = 1, 2
		for _, slot := range []int{recent, unused} {
			vm.stack[0] = vm.newNode(int64(slot))
			vm.refer(slot, vm.soft)
		}
		vm.stack[0] = 0
		*object.Field[int64](vm.stack[unused], timestamp) = *vm.clock - 17*softMillisPerMiB
		*object.Field[int64](vm.stack[recent], timestamp) = *vm.clock - 14*softMillisPerMiB
		vm.collect(kind)
		vm.expectPending(unused)
		if valueOf(vm.referent(recent)) != recent || vm.referent(unused) != 0 {
			t.Fatal("only the long unused reference should be cleared")
		}
		vm.collect(LastResort)
		vm.expectPending(recent)
	})
}

func TestSoftReferencesAreClearedBeforeMemoryRunsOut(t *testing.T) {
	vm := checkedVM(t, 16*mib)
	vm.stack[0] = vm.new(vm.bytes, 10*mib)
	vm.refer(1, vm.soft)
	vm.stack[0] = 0
	vm.new(vm.bytes, 10*mib)
	vm.expectPending(1)
}

func TestGlobalHandles(t *testing.T) {
	inBothKinds(t, func(t *testing.T, vm *fakeVM, kind Kind) {
		strong, dying := vm.NewGlobal(vm.newNode(1)), vm.NewGlobal(vm.newNode(2))
		vm.Free(vm.NewWeak(strong.Ref())) // the next handle is listed as young twice
		kept, lost := vm.NewWeak(strong.Ref()), vm.NewWeak(dying.Ref())
		vm.Free(dying)
		vm.collect(kind)
		if valueOf(strong.Ref()) != 1 || kept.Ref() != strong.Ref() || !lost.IsNull() {
			t.Fatal("only the freed handle's object should be gone")
		}
		if vm.IsWeak(strong) || !vm.IsWeak(kept) || vm.IsWeak(0) {
			t.Fatal("IsWeak is wrong")
		}
		vm.Free(lost)
		if vm.NewGlobal(0) != dying || vm.NewWeak(0) != lost {
			t.Fatal("freed handles should be used again")
		}
	})
}
