package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// The arguments of System.arraycopy, and the classes of the arrays.
const (
	copyFrom, copyFromIndex    = arg0, arg1
	copyTo, copyToIndex        = arg2, arg3
	copyLength                 = arg4
	copyFromClass, copyToClass = x.R10, x.R11
)

func (s *stub) arrayCopy() {
	references, mixed := s.NewLabel(), s.NewLabel()
	s.jumpIfZero(copyFrom, s.slow)
	s.jumpIfZero(copyTo, s.slow)
	s.LoadClass(copyFromClass, copyFrom)
	s.LoadClass(copyToClass, copyTo)
	s.branch(x.W8, x.At(copyToClass, macro.ClassShape), x.NotEqual, x.Imm(int32(meta.PrimitiveArray)), references)
	s.branch(x.W32, copyFromClass, x.NotEqual, copyToClass, s.slow)
	s.checkCopyBounds()
	const shift, first = x.RAX, copyToClass
	s.Movzx(x.W8, shift, x.At(copyFromClass, macro.ClassElementShift))
	s.Shiftx(x.SHL, x.W64, x.R12, copyLength, shift)
	s.longIf(x.W64, x.R12, intrinsic.SliceBytes)
	s.Mov(x.W32, first, x.At(copyFromClass, macro.ClassInstanceBytes))
	for _, r := range [...]x.Reg{copyFromIndex, copyToIndex} {
		s.Shiftx(x.SHL, x.W64, r, r, shift)
		s.Add(x.W64, r, first)
	}
	s.Lea(x.W64, source, macro.FieldAt(copyFrom, copyFromIndex, 0))
	s.Lea(x.W64, target, macro.FieldAt(copyTo, copyToIndex, 0))
	s.Mov(x.W64, count, x.R12)
	s.JmpAddr(Move.Address())

	s.Bind(references)
	for _, class := range [...]x.Reg{copyToClass, copyFromClass} {
		s.branch(x.W8, x.At(class, macro.ClassShape), x.NotEqual, x.Imm(int32(meta.ObjectArray)), s.slow)
	}
	s.checkCopyBounds()
	s.longIf(x.W32, copyLength, intrinsic.SliceBytes/object.RefBytes)
	s.CheckSubtype(copyFromClass, copyToClass, x.RAX, mixed)
	s.elementAddress(source, copyFrom, copyFromIndex, object.RefBytes)
	s.elementAddress(target, copyTo, copyToIndex, object.RefBytes)
	s.Lea(x.W64, count, x.Scaled(copyLength, object.RefBytes, 0))
	s.JmpAddr(MoveRefs.Address())

	s.Bind(mixed)
	s.checkedCopy()
}

func (s *stub) checkCopyBounds() {
	s.checkRange(copyFrom, copyFromIndex, copyLength, 0)
	s.checkRange(copyTo, copyToIndex, copyLength, 0)
}

// checkRange goes the slow way unless an array has length elements from index on. It leaves those two zero-extended.
// With a shift, the array is of bytes that make up wider elements.
func (s *stub) checkRange(array, index, length x.Reg, shift int) {
	s.Mov(x.W32, index, index)
	s.Mov(x.W32, length, length)
	s.Lea(x.W64, x.RAX, x.Indexed(index, length, 1, 0)) // a negative operand makes the sum too large
	if shift != 0 {
		s.Shl(x.W64, x.RAX, shift)
	}
	s.Mov(x.W32, x.R14, macro.LengthOf(array))
	s.branch(x.W64, x.RAX, x.Above, x.R14, s.slow)
}

// elementAddress changes rax, which is the only register that dst may not be. The index is zero-extended.
func (a *assembler) elementAddress(dst, array, index x.Reg, w x.Width) {
	a.Lea(x.W64, dst, a.Element(array, index, shiftOf(w), x.RAX))
}

func shiftOf(w x.Width) uint8 { return [...]uint8{x.W16: 1, x.W32: 2, x.W64: 3}[w] }

// checkedCopy checks each element as it stores it. The arrays differ in class and so cannot overlap.
// At a bad element the fallback starts again, and finds the same one.
func (s *stub) checkedCopy() {
	const from, to, left, value = x.R12, x.R13, x.R14, arg5
	const class, element = copyFromClass, copyToClass
	done, storable := s.NewLabel(), s.NewLabel()
	s.jumpIfZero(copyLength, done)
	s.elementAddress(from, copyFrom, copyFromIndex, object.RefBytes)
	s.elementAddress(to, copyTo, copyToIndex, object.RefBytes)
	s.Mov(x.W32, left, copyLength)
	s.Mov(x.W32, element, x.At(copyToClass, macro.ClassElement))
	next := s.Here()
	s.Mov(x.W32, value, x.At(from, 0))
	s.jumpIfZero(value, storable)
	s.LoadClass(class, value)
	s.CheckSubtype(class, element, x.RAX, s.slow)
	s.Bind(storable)
	s.StoreRef(x.At(to, 0), value, x.RAX)
	s.Add(x.W64, from, x.Imm(object.RefBytes))
	s.Add(x.W64, to, x.Imm(object.RefBytes))
	s.Dec(x.W32, left)
	s.Jcc(x.NotZero, next)
	s.Bind(done)
	s.Ret()
}
