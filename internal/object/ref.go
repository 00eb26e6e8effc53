// Package object defines references, object layout and the places that hold references.
//
//	0        4          8         12
//	| mark   | ClassID  | fields ...
//	| mark   | ClassID  | length  | elements (from 16 when they are 8 bytes wide)
//
//	mark: | identity hash: 27 | age: 3 | contended | locked |
package object

import (
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// Ref is a compressed reference, in the heap, in frames and in registers alike. Zero is null.
// Go code may hold one only between safepoints.
type Ref uint32

// The encoding of a Ref and the layout of an object.
const (
	RefShift  = 3
	RefBytes  = 4
	Alignment = 1 << RefShift

	MarkOffset   = 0
	ClassOffset  = 4
	HeaderBytes  = 8
	LengthOffset = 8
)

// The bits of the mark word.
const (
	Locked    = 1 << 0 // some thread's lock stack holds the object
	Contended = 1 << 1 // threads are parked waiting for the lock, so unlocking must wake one
	AgeShift  = 2
	AgeMask   = 7 << AgeShift
	HashShift = 5 // the hash is zero until first asked for
)

// Fields that the runtime adds to JDK classes, ahead of their own.
const (
	MirrorClassOffset  = 8  // java.lang.Class: the meta.ClassID it stands for
	MemberTargetOffset = 8  // java.lang.invoke.MemberName: the meta.MethodID, or the declaring meta.ClassID of a field
	MemberIndexOffset  = 12 // java.lang.invoke.MemberName: what meta.Link.Target holds for the member
)

// EntryPointStubOffset is where jdk.internal.foreign.abi.NativeEntryPoint has its one long, the address of its code.
// It is fixed because stored code may need linkToNative before that class is loaded.
const EntryPointStubOffset = 8

// NoVirtualIndex is the index of a MemberName that makes a virtual call of an interface's method.
const NoVirtualIndex = 0

// ElementsOffset is where an array's elements start, given log2 of their size.
func ElementsOffset(shift uint8) uint32 {
	if shift == 3 {
		return 16
	}
	return 12
}

// ArrayBytes is the aligned size of an array.
func ArrayBytes(class *meta.Class, length int) int {
	return mem.AlignUp(int(class.InstanceBytes)+length<<class.ElementShift, Alignment)
}

// RefAt returns the reference to the object at a.
func RefAt(a mem.Addr) Ref { return Ref(a >> RefShift) }

// Addr returns the object's address.
func (r Ref) Addr() mem.Addr { return mem.Addr(r) << RefShift }

// Mark returns the mark word, which other threads change atomically.
func (r Ref) Mark() *uint32 { return mem.At[uint32](r.Addr() + MarkOffset) }

// ClassID returns the object's class.
func (r Ref) ClassID() meta.ClassID { return *mem.At[meta.ClassID](r.Addr() + ClassOffset) }

// Class returns the object's class.
func (r Ref) Class() *meta.Class { return r.ClassID().Get() }

// Length returns an array's length.
func (r Ref) Length() int { return int(*mem.At[int32](r.Addr() + LengthOffset)) }

// Bytes returns the object's size.
func (r Ref) Bytes() int {
	class := r.Class()
	if class.IsArray() {
		return ArrayBytes(class, r.Length())
	}
	return int(class.InstanceBytes)
}

// Slot returns the reference field at a byte offset.
func (r Ref) Slot(offset uint32) Slot { return Slot(r.Addr() + mem.Addr(offset)) }

// Element returns an element of a reference array, unchecked.
func (r Ref) Element(index int) Slot {
	return Slot(r.Addr() + mem.Addr(ElementsOffset(2)) + mem.Addr(index)*RefBytes)
}

// Field views a primitive field. The pointer is stale after a safepoint.
func Field[T any](r Ref, offset uint32) *T { return mem.At[T](r.Addr() + mem.Addr(offset)) }

// Elements views an array's elements. The slice is stale after a safepoint.
func Elements[T any](r Ref) []T {
	return mem.Slice[T](r.Addr()+mem.Addr(r.Class().InstanceBytes), r.Length())
}
