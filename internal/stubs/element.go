package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/stubs/stub"
)

// referenceElement returns the place that reflect.Array.get or set is asked for, and leaves the array's class in a register.
// Arrays of primitives, which need boxes, are a rare case.
func (s generator) referenceElement(class x.Reg) x.Operand {
	return s.element(class, meta.ObjectArray, 2)
}

func (s generator) element(class x.Reg, shape meta.Shape, shift uint8) x.Operand {
	const index, tmp = x.R12, x.R13
	s.JumpIfZero(stub.Arg0, s.Slow)
	s.LoadClass(class, stub.Arg0)
	s.Branch(x.W8, x.At(class, macro.ClassShape), x.NotEqual, x.Imm(int32(shape)), s.Slow)
	s.Mov(x.W32, index, stub.Arg1)
	s.Branch(x.W32, index, x.AboveEqual, macro.LengthOf(stub.Arg0), s.Slow)
	return s.Element(stub.Arg0, index, shift, tmp)
}

func (s generator) getElement() { s.ReturnInt(s.referenceElement(x.R10)) }

func (s generator) setElement() {
	const wanted, class = x.R10, x.R11
	place, fits := s.referenceElement(wanted), s.NewLabel()
	s.JumpIfZero(stub.Arg2, fits)
	s.Mov(x.W32, wanted, x.At(wanted, macro.ClassElement))
	s.LoadClass(class, stub.Arg2)
	s.CheckSubtype(class, wanted, x.RAX, s.Slow)
	s.Bind(fits)
	s.StoreRef(place, stub.Arg2, x.RAX)
	s.Ret()
}

// primitiveElement is reflect.Array.getInt, setInt and their like, for an array of just that type.
func (s generator) primitiveElement() {
	const class = x.R10
	w := macro.WidthOf(s.Kind)
	place := s.element(class, meta.PrimitiveArray, w.Shift())
	s.Branch(x.W8, x.At(class, macro.ClassElementKind), x.NotEqual, x.Imm(int32(s.Kind)), s.Slow)
	if s.Op == intrinsic.SetPrimitive {
		s.Mov(w, place, stub.Arg2)
	} else {
		s.Load(s.Kind, x.RAX, place)
	}
	s.Ret()
}
