package stubs

import (
	"sync"

	x "dewar/internal/asm/amd64"
	"dewar/internal/mem"
	"dewar/internal/object"
)

const waiterBuckets = 1024

var waiterCounts = sync.OnceValue(func() mem.Addr { return mem.Meta.Allocate(waiterBuckets * 4).Addr() })

// WaiterCount is where the runtime counts the threads that are in Object.wait on an object, and on others that share
// its bucket. A thread joins the count while it still holds the lock, so notify has nothing to do if it reads zero.
func WaiterCount(r object.Ref) *int32 {
	return mem.At[int32](waiterCounts() + mem.Addr(r%waiterBuckets)*4)
}

func (s generator) notify() {
	s.checkLockHeld(s.Slow)
	s.And(x.W32, x.RAX, x.Imm(waiterBuckets-1))
	s.Branch(x.W32, x.Scaled(x.RAX, 4, int32(waiterCounts())), x.NotEqual, x.Imm(0), s.Slow)
	s.Ret()
}
