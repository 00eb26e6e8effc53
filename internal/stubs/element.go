package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/meta"
)

// referenceElement returns the place that reflect.Array.get or set is asked for, and leaves the array's class in a register.
// Arrays of primitives, which need boxes, are a rare case.
func (s *stub) referenceElement(class x.Reg) x.Operand {
	const index, tmp = x.R12, x.R13
	s.jumpIfZero(arg0, s.slow)
	s.LoadClass(class, arg0)
	s.branch(x.W8, x.At(class, classShape), x.NotEqual, x.Imm(int32(meta.ObjectArray)), s.slow)
	s.Mov(x.W32, index, arg1)
	s.branch(x.W32, index, x.AboveEqual, macro.LengthOf(arg0), s.slow)
	return s.Element(arg0, index, 2, tmp)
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
