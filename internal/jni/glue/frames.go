package glue

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/mem"
	"dewar/internal/object"
)

// LocalFrames is PushLocalFrame and PopLocalFrame. A frame starts with a handle to the object in the root marker,
// and a thread's handles start at an offset from its abi.Thread.
func (f *Fast) LocalFrames(push, pop *mem.Addr, marker object.Handle, handlesOffset int32) {
	f.running(push, func(a *assembler) {
		a.Mov(x.W64, tmp1, x.At(env, threadHandleTop))
		a.Mov(x.W32, result, arg1) // a negative capacity is large once zero-extended
		a.Lea(x.W64, tmp2, x.Indexed(tmp1, result, object.RefBytes, SpareHandleBytes))
		a.Cmp(x.W64, tmp2, x.At(env, threadHandleEnd))
		a.Jcc(x.AboveEqual, f.slow)
		a.Mov(x.W32, result, x.Deref(x.Imm(int32(marker)), 0))
		a.pushHandle(env)
		a.Clear(result)
	})
	f.running(pop, func(a *assembler) {
		done := a.NewLabel()
		a.Mov(x.W32, result, x.Deref(x.Imm(int32(marker)), 0))
		a.Lea(x.W64, tmp2, x.At(env, handlesOffset))
		a.Mov(x.W64, tmp1, x.At(env, threadHandleTop))
		search := a.Here()
		a.Sub(x.W64, tmp1, x.Imm(object.RefBytes))
		a.Cmp(x.W64, tmp1, tmp2)
		a.Jcc(x.Below, f.slow)
		a.Cmp(x.W32, result, x.At(tmp1, 0))
		a.Jcc(x.NotEqual, search)
		a.Mov(x.W64, x.At(env, threadHandleTop), tmp1)
		a.Mov(x.W64, result, arg1)
		a.unwrap(result)
		a.Test(x.W32, result, result)
		a.JccShort(x.Zero, done)
		a.pushHandle(env)
		a.Bind(done)
	})
}
