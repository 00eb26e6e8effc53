package gc

import (
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// The fields of the fake VM's classes.
const (
	left, right, value, extra = 8, 12, 16, 24 // a node; value is an int64

	referent, queue, next, discovered, timestamp = 8, 12, 16, 20, 24
)

const stackSlots = 64

// fakeVM is a runtime with one thread, a few classes and a stack, each slot of which it reports twice.
type fakeVM struct {
	*Heap
	tb    testing.TB
	tlab  abi.TLAB
	stack []object.Ref
	clock *int64

	node, bytes, refs, soft, weak, final, phantom *meta.Class
}

func newVM(tb testing.TB, config Config) *fakeVM {
	tb.Helper()
	vm := &fakeVM{tb: tb}
	var err error
	if vm.Heap, err = New(config, vm); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(vm.release)
	vm.stack = mem.Slice[object.Ref](mem.Meta.Allocate(stackSlots*object.RefBytes).Addr(), stackSlots)
	vm.clock = mem.At[int64](mem.Meta.Allocate(8).Addr())
	vm.SetReferenceLayout(ReferenceLayout{
		Referent: referent, Discovered: discovered, Next: next, Timestamp: timestamp, Clock: mem.Of(vm.clock),
	})
	vm.node = newClass(meta.Instance, 32, meta.RefRun{Offset: left, Count: 2}, meta.RefRun{Offset: extra, Count: 1})
	vm.bytes = newClass(meta.PrimitiveArray, 12)
	vm.refs = newClass(meta.ObjectArray, 12)
	vm.refs.ElementShift = 2
	strong := meta.RefRun{Offset: queue, Count: 2}
	vm.soft = newClass(meta.SoftReference, 32, strong)
	vm.weak = newClass(meta.WeakReference, 24, strong)
	vm.final = newClass(meta.FinalReference, 24, strong)
	vm.phantom = newClass(meta.PhantomReference, 24, strong)
	return vm
}

// checkedVM verifies the heap around every collection.
func checkedVM(t *testing.T, maxBytes int) *fakeVM {
	t.Helper()
	return newVM(t, Config{MaxBytes: maxBytes, Verify: true, Poison: true})
}

// release leaves the fixed areas as the next heap expects them.
func (vm *fakeVM) release() {
	mem.Discard(mem.HeapStart, mem.HeapEnd-mem.HeapStart)
	mem.Discard(mem.CardsStart, mem.MetaStart-mem.CardsStart)
}

func newClass(shape meta.Shape, bytes uint32, runs ...meta.RefRun) *meta.Class {
	class := meta.ClassID(mem.Meta.Allocate(int(meta.VirtualTableOffset))).Get()
	class.Shape, class.InstanceBytes = shape, bytes
	class.RefRuns, class.RefRunCount = mem.Meta.Allocate(len(runs)*int(unsafe.Sizeof(runs[0]))), uint32(len(runs))
	copy(class.Runs(), runs)
	return class
}

func (vm *fakeVM) Roots(visit func(object.Slot)) {
	for i := range 2 * stackSlots {
		visit(object.Slot(mem.Of(&vm.stack[i%stackSlots])))
	}
}

func (vm *fakeVM) TLABs(visit func(*abi.TLAB)) { visit(&vm.tlab) }

// tryNew returns null when the heap is full.
func (vm *fakeVM) tryNew(class *meta.Class, length int) object.Ref {
	bytes := object.ArrayBytes(class, length)
	at := vm.Allocate(&vm.tlab, bytes)
	if at == 0 {
		if !vm.Collect(Young, "Allocation Failure", bytes) {
			return 0
		}
		if at = vm.Allocate(&vm.tlab, bytes); at == 0 {
			vm.tb.Fatalf("no room for %d bytes, though Collect promised it", bytes)
		}
	}
	ref := object.RefAt(at)
	*object.Field[meta.ClassID](ref, object.ClassOffset) = class.ID()
	if class.IsArray() {
		*object.Field[int32](ref, object.LengthOffset) = int32(length)
	}
	return ref
}

func (vm *fakeVM) new(class *meta.Class, length int) object.Ref {
	ref := vm.tryNew(class, length)
	if ref == 0 {
		vm.tb.Fatalf("out of memory with %d of %d bytes used", vm.Used(), vm.Max())
	}
	return ref
}

func (vm *fakeVM) newNode(n int64) object.Ref {
	ref := vm.new(vm.node, 0)
	*object.Field[int64](ref, value) = n
	return ref
}

func valueOf(node object.Ref) int64 { return *object.Field[int64](node, value) }

func (vm *fakeVM) collect(kind Kind) { vm.Collect(kind, "test", 0) }

func (vm *fakeVM) isOld(ref object.Ref) bool { return vm.old.contains(ref.Addr()) }

// inBothKinds runs a test of behaviour that young and full collections share.
func inBothKinds(t *testing.T, test func(t *testing.T, vm *fakeVM, kind Kind)) {
	t.Run("young", func(t *testing.T) { test(t, checkedVM(t, 16*mib), Young) })
	t.Run("full", func(t *testing.T) { test(t, checkedVM(t, 16*mib), Full) })
}
