package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
)

// On x86 every load acquires and every store releases, so only a volatile store costs more than a plain one.
func inlineUnsafe(a *macro.Assembler, in intrinsic.Intrinsic, r Registers) {
	w, place, values := macro.WidthOf(in.Kind), macro.FieldAt(r.Args[1], r.Args[2], 0), r.Args[3:]
	whole := max(w, x.W32)
	switch in.Op {
	case intrinsic.UnsafeGet:
		widen(a, in.Kind, r.Dst, place)
		return
	case intrinsic.UnsafePut:
		if in.Order == intrinsic.Volatile {
			a.Move(whole, r.Tmp[0], values[0])
			a.Xchg(w, place, r.Tmp[0])
		} else {
			a.Move(w, place, values[0])
		}
	case intrinsic.UnsafeCompareAndSet, intrinsic.UnsafeCompareExchange:
		a.Mov(whole, x.RAX, values[0])
		a.Lock().Cmpxchg(w, place, values[1])
		if in.Op == intrinsic.UnsafeCompareAndSet {
			a.SetBool(x.Equal, r.Dst)
		} else {
			widen(a, in.Kind, r.Dst, x.RAX)
		}
	case intrinsic.UnsafeGetAndAdd:
		a.Mov(whole, r.Dst, values[0])
		a.Lock().Xadd(w, place, r.Dst)
		widen(a, in.Kind, r.Dst, r.Dst)
	case intrinsic.UnsafeGetAndSet:
		a.Mov(whole, r.Dst, values[0])
		a.Xchg(w, place, r.Dst)
		widen(a, in.Kind, r.Dst, r.Dst)
	}
	if in.Kind == classfile.Reference {
		a.RefWritten(place, r.Tmp[0])
	}
}

// dropClassBase makes the base null if the offset is a static field's: see intrinsic.PublicUnsafe.
// Only an array can be so large that such an offset is within it.
func (s *stub) dropClassBase() {
	done := s.NewLabel()
	s.Cmp(x.W64, arg2, x.Imm(mem.RootsStart))
	s.Jcc(x.AboveEqual, s.OutOfLine(func() {
		drop := s.NewLabel()
		s.jumpIfZero(arg1, done)
		s.LoadClass(x.R10, arg1)
		checkArray(&s.Assembler, x.R10, x.RAX, drop)
		s.Jmp(done)
		s.Bind(drop)
		s.Xor(x.W32, arg1, arg1)
		s.Jmp(done)
	}))
	s.Bind(done)
}

// copyMemory is (unsafe, source base, long offset, target base, long offset, long bytes).
func (s *stub) copyMemory() {
	s.longIf(x.W64, macro.Arg(7), s.SliceLength())
	s.Lea(x.W64, arg1, macro.FieldAt(arg1, arg2, 0))
	s.Lea(x.W64, arg0, macro.FieldAt(arg4, arg5, 0))
	s.Mov(x.W64, arg2, macro.Arg(7))
	s.JmpAddr(Move.Address())
}

// setMemory is (unsafe, base, long offset, long bytes, byte).
func (s *stub) setMemory() {
	s.longIf(x.W64, arg4, s.SliceLength())
	s.Lea(x.W64, arg0, macro.FieldAt(arg1, arg2, 0))
	s.Mov(x.W64, arg2, arg4)
	s.Mov(x.W32, arg1, macro.Arg(6))
	s.repeat(x.W8, arg1)
	s.JmpAddr(Fill.Address())
}
