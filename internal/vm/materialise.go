package vm

// The objects that optimised code has done without, and that deoptimisation must make.

import (
	"math"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/frames"
)

// wholeFrame is an optimised frame with the objects of its site, once deoptimisation has made them.
type wholeFrame struct {
	frames.Frame
	objects []object.Handle
}

// makeObjects allocates the objects that an optimised frame has done without: the wanted ones, or all for nil.
// The others are null. It may collect, and throw.
func (t *Thread) makeObjects(bare frames.Frame, wanted []bool) wholeFrame {
	f, site := wholeFrame{Frame: bare}, bare.Site()
	t.checkRoomForElidedLocks(bare)
	objects := f.Code.Objects[site.ObjectStart:][:site.ObjectCount]
	for i, o := range objects {
		if wanted != nil && !wanted[i] {
			f.objects = append(f.objects, 0)
		} else if cached := f.cachedBox(o); cached != 0 {
			f.objects = append(f.objects, t.NewHandle(cached))
		} else if class := o.Class.Get(); class.IsArray() {
			f.objects = append(f.objects, t.NewHandle(t.allocateArray(class, int(o.Length))))
		} else {
			f.objects = append(f.objects, t.NewHandle(t.allocateInstance(class)))
		}
	}
	for i, o := range objects {
		if f.objects[i] == 0 {
			continue
		}
		for _, field := range f.Code.Fields[o.FieldStart:][:o.FieldCount] {
			kind, bits := classfile.Kind(field.Kind), f.appendValues(nil, field.Value[:])[0]
			Store(kind, f.objects[i].Ref().Addr()+mem.Addr(field.Offset), t.fromBits(kind, bits))
		}
	}
	return f
}

// makeObjectsForHandler is makeObjects for a handler in one of the frame's states. If the heap is full,
// it makes do with those that the handler and the callers can still reach. It returns the error if even they do not fit.
func (t *Thread) makeObjectsForHandler(bare frames.Frame, state int32, handler int) (f wholeFrame, failure object.Handle) {
	scope := t.Scope()
	if f.Frame = bare; bare.Site().ObjectCount == 0 || t.Try(func() { f = t.makeObjects(bare, nil) }) == 0 {
		return f, 0
	}
	t.Release(scope)
	dataflow := MethodByID(bare.Code.States[state].Method).Frames()
	live, locals := dataflow.LiveAt(handler), dataflow.Code.MaxLocals
	wanted := bare.ReachableObjects(state, func(slot int) bool { return slot < locals && live.Has(slot) })
	failure = t.Try(func() { f = t.makeObjects(bare, wanted) })
	return f, failure
}

// cachedBox returns what valueOf would find in its cache for an object, or null.
func (f wholeFrame) cachedBox(o code.Object) object.Ref {
	if !o.IsBox {
		return 0
	}
	name, index := ClassByID(o.Class).Name, int64(0)
	for _, field := range f.Code.Fields[o.FieldStart:][:o.FieldCount] {
		if index = int64(f.appendValues(nil, field.Value[:])[0]); classfile.Kind(field.Kind) != classfile.Long {
			index = int64(int32(index))
		}
	}
	if name != "java/lang/Character" {
		index -= math.MinInt8
	}
	holder := BootLoader.Find(name + "$" + strings.TrimPrefix(name, "java/lang/") + "Cache")
	cache := object.Slot(holder.DeclaredField("cache", "").Addr(0)).Load()
	if index < 0 || index >= int64(cache.Length()) {
		return 0
	}
	return cache.Element(int(index)).Load()
}

func (f wholeFrame) appendValues(values []uint64, locations []code.Location) []uint64 {
	for _, l := range locations {
		if l.Kind == code.ConstantHigh {
			low := &values[len(values)-1]
			*low = uint64(uint32(*low)) | uint64(l.Value)<<32
		}
		values = append(values, f.Read(l))
	}
	return values
}

// Read knows the objects too.
func (f wholeFrame) Read(l code.Location) uint64 {
	if l.Kind == code.Virtual {
		return uint64(f.objects[l.Value].Ref())
	}
	return f.Frame.Read(l)
}
