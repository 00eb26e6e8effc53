package vm

import (
	"math"
	"strconv"
	"time"

	"dewar/internal/classfile"
	"dewar/internal/gc"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

const maxArrayLength = math.MaxInt32 - 2

// allocate returns an object with only its class set.
func (t *Thread) allocate(class *meta.Class, bytes int) object.Ref {
	at, staleBytes := t.claim(bytes)
	if staleBytes > 0 {
		clear(mem.Slice[byte](at, staleBytes))
	}
	*mem.At[meta.ClassID](at + object.ClassOffset) = class.ID()
	return object.RefAt(at)
}

// claim returns memory whose first staleBytes need zeroing.
func (t *Thread) claim(bytes int) (at mem.Addr, staleBytes int) {
	t.stressCollector()
	tlab := &t.ABI.TLAB
	if mem.Addr(bytes) <= tlab.End-tlab.Top {
		tlab.Top += mem.Addr(bytes)
		return tlab.Top - mem.Addr(bytes), 0
	}
	if Heap.IsShortOf(bytes) {
		t.awaitFreshCycle("Large Allocation", func() bool { return Heap.IsShortOf(bytes) })
	}
	if delay := Heap.Delay(bytes); delay > 0 {
		t.doze(delay)
	}
	if at, staleBytes = Heap.Allocate(tlab, bytes); at != 0 {
		return at, staleBytes
	}
	// Another thread may collect while this one waits its turn.
	t.Exclusive(func() {
		if at, staleBytes = Heap.Allocate(tlab, bytes); at != 0 || t.outOfMemory {
			return
		}
		t.stopOthers("CollectForAllocation", func() {
			if !mayCollect() {
				at, staleBytes = Heap.AllocateOld(bytes)
			} else if collect(gc.Young, "Allocation Failure", bytes) {
				at, staleBytes = Heap.Allocate(tlab, bytes)
			}
		})
	})
	if at == 0 {
		t.throwHeapFull("Java heap space")
	}
	return at, staleBytes
}

// neverWoken is a futex to sleep on, since Go's own sleep is never shorter than a millisecond.
var neverWoken uint32

func (t *Thread) doze(d time.Duration) { t.Blocking(func() { host.FutexWait(&neverWoken, 0, d) }) }

func (t *Thread) allocateInstance(class *meta.Class) object.Ref {
	return t.allocate(class, int(class.InstanceBytes))
}

func (t *Thread) allocateArray(class *meta.Class, length int) object.Ref {
	t.CheckLength(length)
	if length > maxArrayLength {
		t.throwHeapFull("Requested array size exceeds VM limit")
	}
	bytes := object.ArrayBytes(class, length)
	if bytes > zeroingSliceBytes {
		return t.allocateLongArray(class, length)
	}
	array := t.allocate(class, bytes)
	*object.Field[int32](array, object.LengthOffset) = int32(length)
	return array
}

// zeroingSliceBytes are zeroed between safepoint polls.
const zeroingSliceBytes = 2 << 20

// allocateLongArray lets safepoints happen while it zeroes. Meanwhile an array of references passes for an int[].
func (t *Thread) allocateLongArray(class *meta.Class, length int) object.Ref {
	standIn := class
	if class.Shape == meta.ObjectArray {
		standIn = t.ArrayOf(PrimitiveClass(classfile.Int)).Meta
	}
	defer t.Release(t.Scope())
	at, staleBytes := t.claim(object.ArrayBytes(class, length))
	*mem.At[uint64](at), *mem.At[int32](at + object.LengthOffset) = uint64(standIn.ID())<<32, int32(length)
	array := t.NewHandle(object.RefAt(at))
	for done := int(object.ElementsOffset(0)); done < staleBytes; done += zeroingSliceBytes {
		t.Poll()
		clear(mem.Slice[byte](array.Ref().Addr()+mem.Addr(done), min(zeroingSliceBytes, staleBytes-done)))
	}
	if standIn != class {
		*object.Field[meta.ClassID](array.Ref(), object.ClassOffset) = class.ID()
		Heap.Renew(array.Ref())
	}
	return array.Ref()
}

// CheckLength throws unless an array may have this length.
func (t *Thread) CheckLength(length int) {
	if length < 0 {
		t.Throw("java/lang/NegativeArraySizeException", strconv.Itoa(length))
	}
}

// NewObject initialises a concrete class and allocates an instance, without running a constructor.
func (t *Thread) NewObject(c *Class) object.Handle {
	t.Initialise(c)
	return t.NewHandle(t.allocateInstance(c.Meta))
}

// NewObjectEarly is NewObject for a linked class that the caller will initialise before anything uses the instance.
func (t *Thread) NewObjectEarly(c *Class) object.Handle {
	return t.NewHandle(t.allocateInstance(c.Meta))
}

// NewArray allocates an array of a type of element.
func (t *Thread) NewArray(element *Class, length int) object.Handle {
	return t.NewHandle(t.allocateArray(t.ArrayOf(element).Meta, length))
}

// NewArrayOf makes a reference array of what a function gives for each item, and releases the handles that it used.
func NewArrayOf[T any](t *Thread, element *Class, items []T, convert func(T) object.Handle) object.Handle {
	array := t.NewArray(element, len(items))
	for i, item := range items {
		scope := t.Scope()
		SetElement(array, i, convert(item))
		t.Release(scope)
	}
	return array
}

// NewBytes copies bytes that are not in the Java heap into a byte[]. Nil gives null.
func (t *Thread) NewBytes(data []byte) object.Handle {
	if data == nil {
		return 0
	}
	array := t.NewArray(PrimitiveClass(classfile.Byte), len(data))
	copy(object.Elements[byte](array.Ref()), data)
	return array
}

// NewMultiArray is multianewarray for an array class.
func (t *Thread) NewMultiArray(c *Class, lengths []int) object.Handle {
	for _, length := range lengths {
		t.CheckLength(length)
	}
	if len(lengths) == 1 {
		return t.NewArray(c.Element, lengths[0])
	}
	return NewArrayOf(t, c.Element, make([]struct{}, lengths[0]), func(struct{}) object.Handle {
		return t.NewMultiArray(c.Element, lengths[1:])
	})
}

var finalizerRegister = KnownMethod{Class: "java/lang/ref/Finalizer", Name: "register", Descriptor: "(Ljava/lang/Object;)V"}

// RegisterFinalizer arranges for an object's finalize method to be called, if it has one.
func (t *Thread) RegisterFinalizer(h object.Handle) {
	if h.Ref().Class().Flags&meta.Finalizable != 0 {
		finalizerRegister.Call(t, Object(h))
	}
}
