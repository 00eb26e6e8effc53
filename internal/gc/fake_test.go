package gc

import (
	"sync"
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/gc/sizing"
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

// fakeVM is one thread of a runtime with a few classes. It has a stack, each slot of which is reported twice.
type fakeVM struct {
	*fakeRuntime
	tlab  abi.TLAB
	stack []object.Ref
}

type fakeRuntime struct {
	*Heap
	tb      testing.TB
	world   sync.RWMutex // each thread has it for reading while it runs
	threads []*fakeVM
	clock   *int64

	node, bytes, refs, soft, weak, final, phantom *meta.Class
}

func (r *fakeRuntime) newThread() *fakeVM {
	vm := &fakeVM{fakeRuntime: r, stack: mem.Slice[object.Ref](mem.Meta.Allocate(stackSlots*object.RefBytes).Addr(), stackSlots)}
	r.threads = append(r.threads, vm)
	return vm
}

func newVM(tb testing.TB, config Config) *fakeVM {
	tb.Helper()
	vm := (&fakeRuntime{tb: tb}).newThread()
	var err error
	if vm.Heap, err = New(config, vm); err != nil {
		tb.Fatal(err)
	}
	vm.world.RLock()
	tb.Cleanup(vm.release)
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
	return newVM(t, Config{Wishes: sizing.Wishes{MaxBytes: maxBytes}, Verify: true, Poison: true})
}

// release leaves the fixed areas as the next heap expects them.
func (vm *fakeVM) release() {
	vm.background.hold()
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

func (r *fakeRuntime) Roots(visit func(object.Slot)) {
	for _, vm := range r.threads {
		for i := range 2 * stackSlots {
			visit(object.Slot(mem.Of(&vm.stack[i%stackSlots])))
		}
	}
}

func (r *fakeRuntime) TLABs(visit func(*abi.TLAB)) {
	for _, vm := range r.threads {
		visit(&vm.tlab)
	}
}

func (r *fakeRuntime) Pause(kind Kind, cause string) { r.stopAndCollect(kind, cause, 0) }

func (r *fakeRuntime) stopAndCollect(kind Kind, cause string, wantedBytes int) bool {
	r.world.Lock()
	defer r.world.Unlock()
	return r.Collect(kind, cause, wantedBytes)
}

// blocking lets pauses happen during a function.
func (vm *fakeVM) blocking(f func()) {
	vm.world.RUnlock()
	defer vm.world.RLock()
	f()
}

// tryNew returns null when the heap is full.
func (vm *fakeVM) tryNew(class *meta.Class, length int) object.Ref {
	bytes := object.ArrayBytes(class, length)
	at, staleBytes := vm.Allocate(&vm.tlab, bytes)
	for ; at == 0; at, staleBytes = vm.Allocate(&vm.tlab, bytes) {
		var madeRoom bool
		if vm.blocking(func() { madeRoom = vm.stopAndCollect(Young, "Allocation Failure", bytes) }); !madeRoom {
			return 0
		}
	}
	clear(mem.Slice[byte](at, staleBytes))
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

func (vm *fakeVM) collect(kind Kind) { vm.blocking(func() { vm.Pause(kind, "test") }) }

func (vm *fakeVM) isOld(ref object.Ref) bool { return vm.old.contains(ref.Addr()) }

// inBothKinds runs a test of behaviour that young and full collections share.
func inBothKinds(t *testing.T, test func(t *testing.T, vm *fakeVM, kind Kind)) {
	t.Run("young", func(t *testing.T) { test(t, checkedVM(t, 16*mib), Young) })
	t.Run("full", func(t *testing.T) { test(t, checkedVM(t, 16*mib), Full) })
}
