package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
)

// referenceElement returns the place that reflect.Array.get or set is asked for, and leaves the array's class in a register.
// Arrays of primitives, which need boxes, are a rare case.
func (s *stub) referenceElement(class x.Reg) x.Operand {
	return s.element(class, meta.ObjectArray, 2)
}

func (s *stub) element(class x.Reg, shape meta.Shape, shift uint8) x.Operand {
	const index, tmp = x.R12, x.R13
	s.jumpIfZero(arg0, s.slow)
	s.LoadClass(class, arg0)
	s.branch(x.W8, x.At(class, macro.ClassShape), x.NotEqual, x.Imm(int32(shape)), s.slow)
	s.Mov(x.W32, index, arg1)
	s.branch(x.W32, index, x.AboveEqual, macro.LengthOf(arg0), s.slow)
	return s.Element(arg0, index, shift, tmp)
}

func (s *stub) getElement() { s.returnInt(s.referenceElement(x.R10)) }

func (s *stub) setElement() {
	const wanted, class = x.R10, x.R11
	place, fits := s.referenceElement(wanted), s.NewLabel()
	s.jumpIfZero(arg2, fits)
	s.Mov(x.W32, wanted, x.At(wanted, macro.ClassElement))
	s.LoadClass(class, arg2)
	s.CheckSubtype(class, wanted, x.RAX, s.slow)
	s.Bind(fits)
	s.StoreRef(place, arg2, x.RAX)
	s.Ret()
}

// primitiveElement is reflect.Array.getInt, setInt and their like, for an array of just that type.
func (s *stub) primitiveElement() {
	const class = x.R10
	w := macro.WidthOf(s.Kind)
	place := s.element(class, meta.PrimitiveArray, shiftOf(w))
	s.branch(x.W8, x.At(class, macro.ClassElementKind), x.NotEqual, x.Imm(int32(s.Kind)), s.slow)
	switch {
	case s.Op == intrinsic.SetPrimitive:
		s.Mov(w, place, arg2)
	case s.Kind == classfile.Byte || s.Kind == classfile.Short:
		s.Movsx(x.W32, w, x.RAX, place)
	default:
		s.transfer(w, x.RAX, place)
	}
	s.Ret()
}
