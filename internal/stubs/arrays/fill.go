package arrays

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/stubs/routine"
	"dewar/internal/stubs/stub"
)

// fillArray is Arrays.fill, of a whole array or from one index to another.
func (s generator) fillArray() {
	const array, from, length, pattern = stub.Arg0, x.R12, x.R13, x.RSI
	w, value, fill := macro.WidthOf(s.Kind), stub.Arg1, routine.Fill
	s.JumpIfZero(array, s.Slow)
	s.Clear(from)
	s.Mov(x.W32, length, macro.LengthOf(array))
	if classfile.ArgCount(s.Descriptor) > 2 {
		value = stub.Arg3
		s.Mov(x.W32, from, stub.Arg1)
		s.Mov(x.W32, length, stub.Arg2)
		s.Sub(x.W32, length, from)
		s.CheckRange(array, from, length, 0)
	}
	if s.Kind == classfile.Reference {
		fill = routine.FillRefs
		s.CheckArrayStore(array, value, x.RAX, x.R10, x.R11, s.Slow)
	}
	s.CheckShort(length)
	s.Mov(x.W64, pattern, value)
	s.RepeatElement(w, pattern)
	s.ElementAddress(routine.Target, array, from, w)
	s.Lea(x.W64, routine.Count, x.Scaled(length, int(w), 0))
	s.JmpAddr(fill.Address())
}
