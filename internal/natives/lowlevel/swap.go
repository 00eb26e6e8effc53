package lowlevel

import (
	"math/bits"
	"runtime/debug"
	"unsafe"

	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/natives/bulk"
	"dewar/internal/vm"
)

// copySwapped is (unsafe, base, offset, base, offset, bytes, element size).
func copySwapped(t *vm.Thread, args []vm.Value) vm.Value {
	for at, bytes := range bulk.Moves(args[1], args[2], args[3], args[4], args[5], intrinsic.SliceBytes/4) {
		t.Poll()
		swapSlice(t, args, mem.Addr(at), int(bytes))
	}
	return 0
}

func swapSlice(t *vm.Thread, args []vm.Value, at mem.Addr, bytes int) {
	from, to := args[1].Handle().Ref().Addr()+mem.Addr(args[2])+at, args[3].Handle().Ref().Addr()+mem.Addr(args[4])+at
	faulted := faults(func() {
		switch args[6].Long() {
		case 2:
			swap(mem.Slice[uint16](to, bytes/2), mem.Slice[uint16](from, bytes/2))
		case 4:
			swap(mem.Slice[uint32](to, bytes/4), mem.Slice[uint32](from, bytes/4))
		default:
			swap(mem.Slice[uint64](to, bytes/8), mem.Slice[uint64](from, bytes/8))
		}
	})
	if faulted {
		t.Throw(vm.InternalError, vm.UnsafeFault)
	}
}

func swap[T uint16 | uint32 | uint64](to, from []T) {
	copy(to, from) // they may overlap
	for i, element := range to {
		to[i] = T(bits.ReverseBytes64(uint64(element)) >> (64 - 8*unsafe.Sizeof(element)))
	}
}

// faults reports whether an access has touched a mapped file beyond its end.
func faults(access func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	access()
	return false
}
