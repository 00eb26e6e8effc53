package vm

import (
	"math"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm/cohort"
)

// Value is a Java value in Go: the bits of a primitive, or a Handle. Its kind is known from elsewhere.
type Value uint64

// Int makes a Value of an int, or of a narrower integer.
func Int(i int32) Value { return Value(int64(i)) }

// Long makes a Value.
func Long(l int64) Value { return Value(l) }

// Float makes a Value.
func Float(f float32) Value { return Value(math.Float32bits(f)) }

// Double makes a Value.
func Double(d float64) Value { return Value(math.Float64bits(d)) }

// Object makes a Value.
func Object(h object.Handle) Value { return Value(h) }

// Bool makes a Value.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Int reads an int, or a narrower integer.
func (v Value) Int() int32 { return int32(v) }

// Long reads a long.
func (v Value) Long() int64 { return int64(v) }

// Float reads a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double reads a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Bool reads a boolean.
func (v Value) Bool() bool { return uint8(v) != 0 }

// Handle reads a reference.
func (v Value) Handle() object.Handle { return object.Handle(v) }

// fromBits turns a slot's content into a Value.
func (t *Thread) fromBits(kind classfile.Kind, bits uint64) Value {
	switch kind {
	case classfile.Reference:
		return Object(t.NewHandle(object.Ref(bits)))
	case classfile.Long, classfile.Double:
		return Value(bits)
	case classfile.Float:
		return Value(uint32(bits))
	}
	return Int(int32(bits))
}

func (v Value) bits(kind classfile.Kind) uint64 {
	if kind == classfile.Reference {
		return uint64(v.Handle().Ref())
	}
	return uint64(v)
}

// Load reads a value of a kind from a field or an array element.
func (t *Thread) Load(kind classfile.Kind, at mem.Addr) Value {
	if kind == classfile.Reference {
		return t.fromBits(kind, uint64(atomic.LoadUint32(mem.At[uint32](at))))
	}
	return LoadPrimitive(kind, at)
}

// LoadPrimitive is Load for a kind that needs no handle.
func LoadPrimitive(kind classfile.Kind, at mem.Addr) Value {
	switch kind {
	case classfile.Boolean:
		return Value(*mem.At[uint8](at))
	case classfile.Byte:
		return Int(int32(*mem.At[int8](at)))
	case classfile.Char:
		return Value(*mem.At[uint16](at))
	case classfile.Short:
		return Int(int32(*mem.At[int16](at)))
	case classfile.Long, classfile.Double:
		return Value(atomic.LoadUint64(mem.At[uint64](at)))
	case classfile.Float:
		return Value(atomic.LoadUint32(mem.At[uint32](at)))
	}
	return Int(atomic.LoadInt32(mem.At[int32](at)))
}

// Store writes a value of a kind to a field or an array element.
func Store(kind classfile.Kind, at mem.Addr, v Value) {
	switch kind {
	case classfile.Boolean:
		*mem.At[uint8](at) = uint8(v) & 1
	case classfile.Byte:
		*mem.At[uint8](at) = uint8(v)
	case classfile.Char, classfile.Short:
		*mem.At[uint16](at) = uint16(v)
	case classfile.Int, classfile.Float:
		*mem.At[uint32](at) = uint32(v)
	case classfile.Reference:
		object.Slot(at).Store(v.Handle().Ref())
	default:
		*mem.At[uint64](at) = uint64(v)
	}
}

// Get reads the field of an object, or of zero if it is static.
func (f *Field) Get(t *Thread, h object.Handle) Value { return t.Load(f.Kind(), f.Addr(h.Ref())) }

// Set writes the field of an object, or of zero if it is static.
func (f *Field) Set(h object.Handle, v Value) { Store(f.Kind(), f.Addr(h.Ref()), v) }

// Element reads an element of a reference array, unchecked.
func (t *Thread) Element(array object.Handle, index int) object.Handle {
	return t.NewHandle(array.Ref().Element(index).Load())
}

// SetElement writes an element of a reference array, unchecked.
func SetElement(array object.Handle, index int, value object.Handle) {
	array.Ref().Element(index).Store(value.Ref())
}

// NewRoot returns a handle in mem.Roots, which is valid for good. Null gives zero.
func NewRoot(h object.Handle) object.Handle { return (*cohort.Cohort)(nil).NewRoot(h) }
