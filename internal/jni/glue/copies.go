package glue

// The JNI functions that allocate, in the Java heap or in C's.

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// allocating runs macro's allocation sequences, which want the thread in its Java register. body must jump to
// giveUp, not to slow.
func (f *Fast) allocating(body func(giveUp x.Label)) {
	a, slow := &f.a, f.slow
	f.needHandle()
	a.Push(macro.Thread)
	a.Mov(x.W64, macro.Thread, env)
	body(a.OutOfLine(func() {
		a.Pop(macro.Thread)
		a.Jmp(slow)
	}))
	a.Pop(macro.Thread)
}

// NewArray is New<Type>Array.
func (f *Fast) NewArray(place *mem.Addr, kind byte, class meta.ClassID) {
	f.running(place, func(a *assembler) {
		f.allocating(func(giveUp x.Label) { a.AllocateArray(result, a.Class(class), arg1, shiftOf(kind), tmp1, giveUp) })
		f.localResult()
	})
}

// NewObjectArray leaves to Go an array that starts filled, and the first one of its class.
func (f *Fast) NewObjectArray(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		const class = tmp3
		a.Test(x.W64, arg3, arg3)
		a.Jcc(x.NotZero, f.slow)
		f.object(class, arg2)
		a.Mov(x.W32, class, macro.Field(class, object.MirrorClassOffset))
		a.Test(x.W8, x.At(class, macro.ClassFlags), x.Imm(int32(meta.Primitive)))
		a.Jcc(x.NotZero, f.slow)
		a.Mov(x.W32, class, x.At(class, macro.ClassArrayClass))
		a.Test(x.W32, class, class)
		a.Jcc(x.Zero, f.slow)
		f.allocating(func(giveUp x.Label) { a.AllocateArray(result, class, arg1, shiftOf('L'), tmp1, giveUp) })
		f.localResult()
	})
}

// copyOut returns a copy from malloc, ended by a zero, of tmp1 bytes at the address in tmp2.
func (f *Fast) copyOut() {
	a, slow := &f.a, f.slow
	saved := [...]x.Reg{env, arg1, arg2, tmp1, tmp2} // an odd number aligns the stack
	f.setIsCopy(1)
	for _, r := range saved {
		a.Push(r)
	}
	restore := func() {
		for i := range saved {
			a.Pop(saved[len(saved)-1-i])
		}
	}
	a.Lea(x.W64, x.RDI, x.At(tmp1, 1))
	f.callC(f.Malloc)
	a.Test(x.W64, result, result)
	a.Jcc(x.Zero, a.OutOfLine(func() {
		restore()
		a.Jmp(slow)
	}))
	a.Mov(x.W64, x.RDI, result)
	a.Mov(x.W64, x.RSI, x.At(x.RSP, 0))
	a.Mov(x.W64, x.RDX, x.At(x.RSP, 8))
	a.Mov(x.W8, x.Indexed(x.RDI, x.RDX, 1, 0), x.Imm(0))
	f.callC(f.Memmove)
	restore()
}

// elements loads the size in bytes of the array in result into tmp1, and the address of its elements into tmp2.
func (f *Fast) elements(kind byte) {
	f.a.Mov(x.W32, tmp1, macro.LengthOf(result))
	if shiftOf(kind) != 0 {
		f.a.Shl(x.W64, tmp1, int(shiftOf(kind)))
	}
	f.a.Lea(x.W64, tmp2, macro.Field(result, int32(object.ElementsOffset(shiftOf(kind)))))
}

// GetElements is Get<Type>ArrayElements.
func (f *Fast) GetElements(place *mem.Addr, kind byte) {
	f.running(place, func(*assembler) {
		f.object(result, arg1)
		f.elements(kind)
		f.copyOut()
	})
}

// The modes of ReleaseElements besides 0, which copies back and frees.
const (
	Commit = 1 // only copies back
	Abort  = 2 // only frees
)

// ReleaseElements is Release<Type>ArrayElements. It leaves Commit to Go.
func (f *Fast) ReleaseElements(place *mem.Addr, kind byte) {
	f.running(place, func(a *assembler) {
		copied := a.NewLabel()
		a.Cmp(x.W32, arg3, x.Imm(Commit))
		a.Jcc(x.Equal, f.slow)
		f.object(result, arg1)
		f.elements(kind)
		a.Push(env)
		a.Push(arg2)
		a.Push(arg2) // aligns the stack
		a.Cmp(x.W32, arg3, x.Imm(Abort))
		a.JccShort(x.Equal, copied)
		a.Mov(x.W64, x.RDI, tmp2)
		a.Mov(x.W64, x.RSI, arg2)
		a.Mov(x.W64, x.RDX, tmp1)
		f.callC(f.Memmove)
		a.Bind(copied)
		a.Mov(x.W64, x.RDI, x.At(x.RSP, 0))
		f.callC(f.Free)
		a.Pop(env)
		a.Pop(env)
		a.Pop(env)
	})
}

// ReleaseString is each of the three functions that release a string's characters, which are always a copy.
func (f *Fast) ReleaseString(place *mem.Addr) {
	f.begin(place)
	f.a.Mov(x.W64, x.RDI, arg2)
	f.a.MovConst(result, int64(f.Free))
	f.a.JmpIndirect(result)
}

// stringValue replaces the String in result by its array, and gives up on one that no constructor has run for.
func (f *Fast) stringValue() {
	f.a.Mov(x.W32, result, macro.Field(result, f.StringValue))
	f.a.Test(x.W32, result, result)
	f.a.Jcc(x.Zero, f.slow)
}

// GetStringLength is the JNI function of that name, as are the methods that follow.
func (f *Fast) GetStringLength(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		f.object(result, arg1)
		a.Movzx(x.W8, tmp1, macro.Field(result, f.StringCoder))
		f.stringValue()
		a.Shiftx(x.SHR, x.W32, result, macro.LengthOf(result), tmp1)
	})
}

// GetStringUTFChars leaves to Go a string that is not its own encoding, that is with a character outside 1 to 127.
func (f *Fast) GetStringUTFChars(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		plain := a.NewLabel()
		f.object(result, arg1)
		a.Cmp(x.W8, macro.Field(result, f.StringCoder), x.Imm(0))
		a.Jcc(x.NotEqual, f.slow)
		f.stringValue()
		f.elements('B')
		a.Mov(x.W32, tmp3, tmp1)
		scan := a.Here()
		a.Dec(x.W32, tmp3)
		a.JccShort(x.Sign, plain)
		a.Cmp(x.W8, x.Indexed(tmp2, tmp3, 1, 0), x.Imm(0))
		a.Jcc(x.Greater, scan)
		a.Jmp(f.slow)
		a.Bind(plain)
		f.copyOut()
	})
}

// NewStringUTF leaves text that is not ASCII to Go.
func (f *Fast) NewStringUTF(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		const length, value = arg2, arg3
		a.Test(x.W64, arg1, arg1)
		a.Jcc(x.Zero, f.slow)
		a.Mov(x.W64, length, x.Imm(-1))
		scan := a.Here()
		a.Inc(x.W64, length)
		a.Cmp(x.W8, x.Indexed(arg1, length, 1, 0), x.Imm(0))
		a.Jcc(x.Greater, scan)
		a.Jcc(x.Less, f.slow)
		f.allocating(func(giveUp x.Label) {
			a.AllocateArray(value, a.Class(f.Bytes), length, 0, tmp1, giveUp)
			a.AllocateInstance(result, a.Class(f.String), tmp1, giveUp)
		})
		a.StoreRef(macro.Field(result, f.StringValue), value, tmp1)
		a.Push(env)
		a.Push(result)
		a.Push(result) // aligns the stack
		a.Lea(x.W64, x.RDI, macro.Field(value, int32(object.ElementsOffset(0))))
		f.callC(f.Memmove)
		a.Pop(result)
		a.Pop(result)
		a.Pop(env)
		f.localResult()
	})
}
