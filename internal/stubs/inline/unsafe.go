package inline

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
)

// On x86 every load acquires and every store releases, so only a volatile store costs more than a plain one.
func emitUnsafe(a *macro.Assembler, in intrinsic.Intrinsic, r Registers) {
	w, place, values := macro.WidthOf(in.Kind), macro.FieldAt(r.Args[1], r.Args[2], 0), r.Args[3:]
	whole := max(w, x.W32)
	switch in.Op {
	case intrinsic.UnsafeGet:
		if in.Kind == classfile.Boolean {
			a.Cmp(w, place, x.Imm(0))
			a.SetBool(x.NotEqual, r.Dst)
		} else {
			a.Load(in.Kind, r.Dst, place)
		}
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
			a.Load(in.Kind, r.Dst, x.RAX)
		}
	case intrinsic.UnsafeGetAndAdd:
		a.Mov(whole, r.Dst, values[0])
		a.Lock().Xadd(w, place, r.Dst)
		a.Load(in.Kind, r.Dst, r.Dst)
	case intrinsic.UnsafeGetAndSet:
		a.Mov(whole, r.Dst, values[0])
		a.Xchg(w, place, r.Dst)
		a.Load(in.Kind, r.Dst, r.Dst)
	}
	if in.Kind == classfile.Reference {
		a.RefWritten(place, r.Tmp[0])
	}
}
