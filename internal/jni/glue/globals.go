package glue

import (
	"unsafe"

	x "dewar/internal/asm/amd64"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// spareGlobals keeps the slots of deleted global references for the next ones. A thread that finds it in use goes to Go.
type spareGlobals struct {
	inUse, count uint32
	slots        [4096]uint32
}

// GlobalRefs is NewGlobalRef and DeleteGlobalRef.
func (f *Fast) GlobalRefs(create, remove *mem.Addr) {
	const count = tmp2
	var spare spareGlobals
	start := int32(mem.Meta.Allocate(int(unsafe.Sizeof(spare))).Addr())
	inUse, stored := x.Abs(start+int32(unsafe.Offsetof(spare.inUse))), x.Abs(start+int32(unsafe.Offsetof(spare.count)))
	slot := x.Scaled(count, 4, start+int32(unsafe.Offsetof(spare.slots)))
	exclusively := func(a *assembler, unlessCountIs int32, body func()) {
		slow := f.slow
		a.Mov(x.W32, count, x.Imm(1))
		a.Xchg(x.W32, inUse, count)
		a.Test(x.W32, count, count)
		a.Jcc(x.NotZero, slow)
		a.Mov(x.W32, count, stored)
		a.Cmp(x.W32, count, x.Imm(unlessCountIs))
		a.Jcc(x.Equal, a.OutOfLine(func() {
			a.Mov(x.W32, inUse, x.Imm(0))
			a.Jmp(slow)
		}))
		body()
		a.Mov(x.W32, stored, count)
		a.Mov(x.W32, inUse, x.Imm(0))
	}
	f.running(create, func(a *assembler) {
		f.object(tmp1, arg1)
		exclusively(a, 0, func() {
			a.Dec(x.W32, count)
			a.Mov(x.W32, result, slot)
		})
		a.StoreRef(x.At(result, 0), tmp1, tmp3)
	})
	f.running(remove, func(a *assembler) {
		a.Lea(x.W64, result, x.At(arg1, -mem.RootsStart))
		a.Cmp(x.W64, result, x.Imm(mem.MetaStart-mem.RootsStart))
		a.Jcc(x.AboveEqual, f.slow)
		exclusively(a, int32(len(spare.slots)), func() {
			a.Mov(object.RefBytes, x.At(arg1, 0), x.Imm(0))
			a.Mov(x.W32, slot, arg1)
			a.Inc(x.W32, count)
		})
	})
}
