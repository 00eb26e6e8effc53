package jni

import (
	"fmt"
	"os"

	"dewar/internal/jni/glue"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/observe/printable"
	"dewar/internal/vm"
)

// locals is what a thread's local references need besides its handle stack.
type locals struct {
	cursor mem.Addr // where the search for a deleted reference goes on
}

func (c call) locals() *locals {
	if c.t.Foreign == nil {
		c.t.Foreign = new(locals)
	}
	return c.t.Foreign.(*locals)
}

func (c call) hasRoom(count int) bool {
	return count >= 0 && c.t.Scope()+mem.Addr(count)*object.RefBytes+glue.SpareHandleBytes < c.t.ABI.HandleEnd
}

// local makes a local reference. Deleting references out of order leaves holes, which are used once the stack is full.
func (c call) local(ref object.Ref) vm.Value {
	if ref == 0 || c.hasRoom(1) {
		return vm.Object(c.t.NewHandle(ref))
	}
	l, bottom, top := c.locals(), c.t.HandleBase(), c.t.Scope()
	for range (top - bottom) / object.RefBytes {
		if l.cursor += object.RefBytes; l.cursor < bottom || l.cursor >= top {
			l.cursor = bottom
		}
		if slot := object.Slot(l.cursor); slot.Load() == 0 {
			*slot.Ptr() = ref
			return vm.Value(slot)
		}
	}
	c.t.ThrowOutOfMemory("too many local references")
	return 0
}

// fenceLocals keeps DeleteLocalRef from trimming the handles that exist now.
func fenceLocals(t *vm.Thread) { t.NewHandle(vm.ObjectClass.Mirror().Ref()) }

func isGlobal(h object.Handle) bool { return h < mem.CodeStart || vm.Heap.IsWeak(h) }

// bookkeeping runs the functions that work on the handle stack or the pending exception themselves.
func (c call) bookkeeping(f function) (result vm.Value, handled bool) {
	t := c.t
	switch f {
	case awaitSafepoint: // serving any call has done that
	case exceptionOccurred:
		result = c.local(t.ABI.Pending)
	case exceptionClear:
		t.ABI.Pending = 0
	case exceptionDescribe:
		c.describeException()
	case ensureLocalCapacity, pushLocalFrame:
		if !c.hasRoom(c.int(1)) {
			return statusNoMemory, true
		}
		if f == pushLocalFrame {
			marker := c.frameMarker()
			t.NewHandle(marker.Ref())
		}
	case popLocalFrame:
		marker := c.frameMarker()
		survivor := c.handle(1).Ref()
		c.popFrame(marker.Ref())
		result = c.local(survivor)
	case deleteLocalRef:
		if !isGlobal(c.handle(1)) {
			*object.Slot(c.handle(1)).Ptr() = 0
		}
	case newGlobalRef, newWeakGlobalRef:
		if ref := c.handle(1).Ref(); ref != 0 && f == newGlobalRef {
			result = vm.Object(vm.Heap.NewGlobal(ref))
		} else if ref != 0 {
			result = vm.Object(vm.Heap.NewWeak(ref))
		}
	case deleteGlobalRef, deleteWeakGlobalRef:
		if isGlobal(c.handle(1)) {
			vm.Heap.Free(c.handle(1))
		}
	case isSameObject:
		result = vm.Bool(c.handle(1).Ref() == c.handle(2).Ref())
	case getObjectRefType:
		result = refType(c.handle(1))
	case releasePrimitiveArrayCritical: // the machine code has found no open region
	default:
		return 0, false
	}
	return result, true
}

// frameMarker returns the object, known to nothing else, whose handle starts each local frame.
// Its first use puts the two functions into machine code.
func (c call) frameMarker() object.Handle {
	if c.marker.Load() == 0 {
		scope := c.t.Scope()
		marker := vm.NewRoot(c.t.NewObject(vm.ObjectClass))
		if c.t.Release(scope); c.marker.CompareAndSwap(0, uint64(marker)) {
			var fast glue.Fast
			fast.LocalFrames(&c.functions[pushLocalFrame], &c.functions[popLocalFrame], marker, int32(c.t.HandleBase()-mem.Of(c.t.ABI)))
			fast.Install()
		}
	}
	return object.Handle(c.marker.Load())
}

func (c call) popFrame(marker object.Ref) {
	for at := c.t.Scope() - object.RefBytes; at >= c.t.HandleBase(); at -= object.RefBytes {
		if object.Slot(at).Load() == marker {
			c.t.Release(at)
			return
		}
	}
}

func refType(h object.Handle) vm.Value {
	const invalid, local, global, weak = 0, 1, 2, 3
	switch {
	case h == 0:
		return invalid
	case !isGlobal(h):
		return local
	case vm.Heap.IsWeak(h):
		return weak
	}
	return global
}

func (c call) describeException() {
	defer c.t.Release(c.t.Scope())
	if exception := c.t.TakePending(); exception != 0 {
		fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", printable.Name(c.t.Name()))
		c.t.PrintStackTrace(exception)
	}
}
