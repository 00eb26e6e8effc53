package arrays

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/routine"
	"dewar/internal/stubs/stub"
)

// The arguments of System.arraycopy, and the classes of the arrays.
const (
	copyFrom, copyFromIndex    = stub.Arg0, stub.Arg1
	copyTo, copyToIndex        = stub.Arg2, stub.Arg3
	copyLength                 = stub.Arg4
	copyFromClass, copyToClass = x.R10, x.R11
)

func (s generator) arrayCopy() {
	references, mixed := s.NewLabel(), s.NewLabel()
	s.JumpIfZero(copyFrom, s.Slow)
	s.JumpIfZero(copyTo, s.Slow)
	s.LoadClass(copyFromClass, copyFrom)
	s.LoadClass(copyToClass, copyTo)
	s.Branch(x.W8, x.At(copyToClass, macro.ClassShape), x.NotEqual, x.Imm(int32(meta.PrimitiveArray)), references)
	s.Branch(x.W32, copyFromClass, x.NotEqual, copyToClass, s.Slow)
	s.checkCopyBounds()
	const shift, first = x.RAX, copyToClass
	s.Movzx(x.W8, shift, x.At(copyFromClass, macro.ClassElementShift))
	s.Shiftx(x.SHL, x.W64, x.R12, copyLength, shift)
	s.LongIf(x.W64, x.R12, intrinsic.SliceBytes)
	s.Mov(x.W32, first, x.At(copyFromClass, macro.ClassInstanceBytes))
	for _, r := range [...]x.Reg{copyFromIndex, copyToIndex} {
		s.Shiftx(x.SHL, x.W64, r, r, shift)
		s.Add(x.W64, r, first)
	}
	s.Lea(x.W64, routine.Source, macro.FieldAt(copyFrom, copyFromIndex, 0))
	s.Lea(x.W64, routine.Target, macro.FieldAt(copyTo, copyToIndex, 0))
	s.Mov(x.W64, routine.Count, x.R12)
	s.JmpAddr(routine.Move.Address())

	s.Bind(references)
	for _, class := range [...]x.Reg{copyToClass, copyFromClass} {
		s.Branch(x.W8, x.At(class, macro.ClassShape), x.NotEqual, x.Imm(int32(meta.ObjectArray)), s.Slow)
	}
	s.checkCopyBounds()
	s.LongIf(x.W32, copyLength, intrinsic.SliceBytes/object.RefBytes)
	s.CheckSubtype(copyFromClass, copyToClass, x.RAX, mixed)
	s.ElementAddress(routine.Source, copyFrom, copyFromIndex, object.RefBytes)
	s.ElementAddress(routine.Target, copyTo, copyToIndex, object.RefBytes)
	s.Lea(x.W64, routine.Count, x.Scaled(copyLength, object.RefBytes, 0))
	s.JmpAddr(routine.MoveRefs.Address())

	s.Bind(mixed)
	s.checkedCopy()
}

func (s generator) checkCopyBounds() {
	s.CheckRange(copyFrom, copyFromIndex, copyLength, 0)
	s.CheckRange(copyTo, copyToIndex, copyLength, 0)
}

// checkedCopy checks each element as it stores it. The arrays differ in class and so cannot overlap.
// At a bad element the fallback starts again, and finds the same one.
func (s generator) checkedCopy() {
	const from, to, left, value = x.R12, x.R13, x.R14, stub.Arg5
	const class, element = copyFromClass, copyToClass
	done, storable := s.NewLabel(), s.NewLabel()
	s.JumpIfZero(copyLength, done)
	s.ElementAddress(from, copyFrom, copyFromIndex, object.RefBytes)
	s.ElementAddress(to, copyTo, copyToIndex, object.RefBytes)
	s.Mov(x.W32, left, copyLength)
	s.Mov(x.W32, element, x.At(copyToClass, macro.ClassElement))
	next := s.Here()
	s.Mov(x.W32, value, x.At(from, 0))
	s.JumpIfZero(value, storable)
	s.LoadClass(class, value)
	s.CheckSubtype(class, element, x.RAX, s.Slow)
	s.Bind(storable)
	s.StoreRef(x.At(to, 0), value, x.RAX)
	s.Add(x.W64, from, x.Imm(object.RefBytes))
	s.Add(x.W64, to, x.Imm(object.RefBytes))
	s.Dec(x.W32, left)
	s.Jcc(x.NotZero, next)
	s.Bind(done)
	s.Ret()
}
