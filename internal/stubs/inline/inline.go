// Package inline emits the short intrinsics in any registers, so that their stubs and C1's code are the same instructions.
package inline

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
)

// FieldOffsets returns the offset of an instance field of a boot class.
type FieldOffsets func(class, field string) uint32

// Registers are the places of an inlined operation. Floats and doubles are in vector registers.
// Arguments may share a register; the others are distinct from them and from each other.
type Registers struct {
	// Args has one register for each argument, not slot, the receiver first. They keep their values.
	// The receiver is not null. An Unsafe is never read, so it may be x.NoReg.
	Args []x.Reg
	// Dst gets the result, if there is one. It must be rax where NeedsRAX says so.
	Dst      x.Reg
	Tmp      [2]x.Reg
	FloatTmp x.Reg
}

// family is a group of operations that one function emits.
type family uint8

const (
	unknown family = iota
	unsafeAccess
	arithmetic
	indexCheck
	fence
	threadField
	objectField
	classQuery
	nothing
)

func familyOf(op intrinsic.Op) family {
	switch {
	case op.IsUnsafeAccess():
		return unsafeAccess
	case op.IsPure():
		return arithmetic
	}
	switch op {
	case intrinsic.CheckIndex:
		return indexCheck
	case intrinsic.Fence:
		return fence
	case intrinsic.CurrentThread, intrinsic.CurrentCarrier, intrinsic.ScopedCache, intrinsic.SetScopedCache,
		intrinsic.SetCurrent, intrinsic.Pin, intrinsic.SpinWait:
		return threadField
	case intrinsic.ReferenceGet, intrinsic.RefersTo, intrinsic.ReferenceClear, intrinsic.GetUTF16, intrinsic.PutUTF16:
		return objectField
	case intrinsic.ObjectInit, intrinsic.GetClass, intrinsic.HashCode, intrinsic.IdentityHash, intrinsic.IsInstance,
		intrinsic.Cast, intrinsic.IsHidden, intrinsic.IsInterface, intrinsic.IsPrimitive, intrinsic.IsArray,
		intrinsic.ClassModifiers, intrinsic.ClassAccessFlags, intrinsic.GetLength:
		return classQuery
	case intrinsic.Announce, intrinsic.KeepAlive:
		return nothing
	}
	return unknown
}

// Knows reports whether Emit knows an operation.
func Knows(op intrinsic.Op) bool { return familyOf(op) != unknown }

// ClassFlag returns the flag that an operation tests in a mirror's class, or zero.
func ClassFlag(op intrinsic.Op) meta.ClassFlags {
	switch op {
	case intrinsic.IsHidden:
		return meta.Hidden
	case intrinsic.IsInterface:
		return meta.Interface
	case intrinsic.IsPrimitive:
		return meta.Primitive
	case intrinsic.IsArray:
		return meta.Array
	}
	return 0
}

// HasRareCase reports whether Emit may jump to its slow label, where the caller must call the method instead.
func HasRareCase(op intrinsic.Op) bool {
	switch op {
	case intrinsic.CheckIndex, intrinsic.ObjectInit, intrinsic.GetClass, intrinsic.HashCode, intrinsic.IdentityHash,
		intrinsic.Cast, intrinsic.GetLength, intrinsic.ClassAccessFlags:
		return true
	}
	return false
}

// NeedsRAX reports whether Registers.Dst must be rax.
func NeedsRAX(op intrinsic.Op) bool {
	switch op {
	case intrinsic.UnsafeCompareAndSet, intrinsic.UnsafeCompareExchange, intrinsic.MultiplyHigh, intrinsic.UnsignedMultiplyHigh:
		return true
	}
	return false
}

// Emit emits an operation for which Knows holds. It may leave code for the assembler's next Flush.
func Emit(a *macro.Assembler, in intrinsic.Intrinsic, r Registers, fields FieldOffsets, slow x.Label) {
	switch familyOf(in.Op) {
	case unsafeAccess:
		emitUnsafe(a, in, r)
	case arithmetic:
		if in.Kind.IsFloating() {
			emitFloat(a, in, r)
		} else {
			emitInteger(a, in, r)
		}
	case indexCheck:
		w, index, length := macro.WidthOf(in.Kind), r.Args[0], r.Args[1]
		a.Test(w, length, length)
		a.Jcc(x.Sign, slow)
		a.Cmp(w, index, length)
		a.Jcc(x.AboveEqual, slow)
		a.Mov(w, r.Dst, index)
	case fence:
		if in.Order == intrinsic.Volatile {
			a.StoreLoadFence()
		}
	case threadField:
		emitThread(a, in.Op, r)
	case objectField:
		emitAccess(a, in.Op, r, fields)
	case classQuery:
		emitClassQuery(a, in.Op, r, slow)
	}
}
