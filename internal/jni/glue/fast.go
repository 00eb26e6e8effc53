package glue

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Fast builds JNI functions in machine code. Each handles the usual case, and otherwise jumps with its arguments
// unchanged to the same function in Go, which is the one that throws and that waits for safepoints.
//
// The low half of a jfieldID is the offset of an instance field or the address of a static one.
type Fast struct {
	// The C library's functions.
	Memmove, Malloc, Free mem.Addr
	// The class String, the offsets of its fields, and the class byte[].
	String, Bytes            meta.ClassID
	StringValue, StringCoder int32
	// Mirror is java.lang.Class, which NewObject refuses.
	Mirror meta.ClassID

	a       assembler
	entries []entry
	// slow gives up on the function being built, from the Running state.
	slow x.Label
}

type entry struct {
	place *mem.Addr
	label x.Label
}

// The C arguments, and the registers that are free besides.
const (
	env, arg1, arg2, arg3, arg4 = x.RDI, x.RSI, x.RDX, x.RCX, x.R8
	result, tmp1, tmp2, tmp3    = x.RAX, x.R9, x.R10, x.R11
)

// SpareHandleBytes at the end of the handle stack are not for local references, so that the runtime has room to work.
const SpareHandleBytes = 256 << 10

// Install puts the code in the cache, and replaces each function that was given by its fast form.
func (f *Fast) Install() {
	start := f.a.Install(code.Stub, "JNI functions").Start
	for _, e := range f.entries {
		*e.place = start + mem.Addr(f.a.LabelOffset(e.label))
	}
}

// begin starts a function that stands in for the one at place, and returns a label that jumps to that one.
func (f *Fast) begin(place *mem.Addr) x.Label {
	a, general := &f.a, int64(*place)
	a.Flush()
	a.Align(16)
	f.entries = append(f.entries, entry{place, a.Here()})
	return a.OutOfLine(func() {
		a.MovConst(result, general)
		a.JmpIndirect(result)
	})
}

// running builds a function whose body may touch the heap.
func (f *Fast) running(place *mem.Addr, body func(a *assembler)) {
	a, general := &f.a, f.begin(place)
	f.slow = a.OutOfLine(func() {
		f.stopRunning()
		a.Jmp(general)
	})
	a.startRunning(env, result, f.slow)
	body(a)
	f.stopRunning()
	a.Ret()
}

// stopRunning stores Safe, which is 1, unless a critical region is open.
func (f *Fast) stopRunning() {
	_ = [1]struct{}{}[abi.Safe-1]
	f.a.Cmp(x.W32, x.At(env, threadCritical), x.Imm(0))
	f.a.Setcc(x.Equal, x.At(env, threadState))
}

// object loads the reference of a handle, and gives up on null.
func (f *Fast) object(dst, handle x.Reg) {
	f.a.Test(x.W64, handle, handle)
	f.a.Jcc(x.Zero, f.slow)
	f.a.Mov(x.W32, dst, x.At(handle, 0))
	f.a.Test(x.W32, dst, dst)
	f.a.Jcc(x.Zero, f.slow)
}

func (f *Fast) callC(function mem.Addr) {
	f.a.MovConst(result, int64(function))
	f.a.CallIndirect(result)
}

// needHandle loads the top of the handle stack into tmp1, and gives up if the stack is full.
func (f *Fast) needHandle() {
	f.a.Mov(x.W64, tmp1, x.At(env, threadHandleTop))
	f.a.Lea(x.W64, tmp2, x.At(tmp1, SpareHandleBytes))
	f.a.Cmp(x.W64, tmp2, x.At(env, threadHandleEnd))
	f.a.Jcc(x.AboveEqual, f.slow)
}

// setIsCopy stores through the pointer in arg2, unless that is null.
func (f *Fast) setIsCopy(value int32) {
	unasked := f.a.NewLabel()
	f.a.Test(x.W64, arg2, arg2)
	f.a.JccShort(x.Zero, unasked)
	f.a.Mov(x.W8, x.At(arg2, 0), x.Imm(value))
	f.a.Bind(unasked)
}

// localResult replaces the reference in result by a new local handle.
func (f *Fast) localResult() {
	a, null := &f.a, f.a.NewLabel()
	a.Test(x.W32, result, result)
	a.JccShort(x.Zero, null)
	f.needHandle()
	a.pushHandle(env)
	a.Bind(null)
}

// pushHandle replaces the reference in result by a handle at the top of the stack, which is in tmp1.
func (a *assembler) pushHandle(thread x.Reg) {
	a.Mov(x.W32, x.At(tmp1, 0), result)
	a.Mov(x.W64, result, tmp1)
	a.Add(x.W64, tmp1, x.Imm(object.RefBytes))
	a.Mov(x.W64, x.At(thread, threadHandleTop), tmp1)
}

func (f *Fast) field(static bool) x.Operand {
	f.a.Mov(x.W32, tmp2, arg2)
	if static {
		return x.At(tmp2, 0)
	}
	f.object(tmp1, arg1)
	return macro.FieldAt(tmp1, tmp2, 0)
}

// GetField is Get<Type>Field or GetStatic<Type>Field.
func (f *Fast) GetField(place *mem.Addr, kind byte, static bool) {
	f.running(place, func(a *assembler) {
		dst := result
		if classfile.Kind(kind).IsFloating() {
			dst = x.X0
		}
		a.widen(kind, dst, f.field(static))
		if kind == 'L' {
			f.localResult()
		}
	})
}

// SetField is Set<Type>Field or SetStatic<Type>Field.
func (f *Fast) SetField(place *mem.Addr, kind byte, static bool) {
	f.running(place, func(a *assembler) {
		switch field := f.field(static); {
		case kind == 'L':
			a.unwrap(arg3)
			a.StoreRef(field, arg3, tmp3)
		case classfile.Kind(kind).IsFloating():
			a.Fmov(widthOf(kind), field, x.X0)
		case kind == 'Z':
			a.And(x.W32, arg3, x.Imm(1))
			fallthrough
		default:
			a.Mov(widthOf(kind), field, arg3)
		}
	})
}

// ArrayRegion is Get<Type>ArrayRegion or Set<Type>ArrayRegion.
func (f *Fast) ArrayRegion(place *mem.Addr, kind byte, set bool) {
	f.running(place, func(a *assembler) {
		const array, start, count, buffer = result, tmp1, tmp2, arg4
		shift := shiftOf(kind)
		f.object(array, arg1)
		a.Mov(x.W32, start, arg2)
		a.Mov(x.W32, count, arg3)
		a.Mov(x.W32, tmp3, macro.LengthOf(array))
		a.Sub(x.W64, tmp3, start) // negative arguments are large once zero-extended
		a.Cmp(x.W64, tmp3, count)
		a.Jcc(x.Less, f.slow)

		elements, other := x.RSI, x.RDI
		if set {
			elements, other = other, elements
		}
		a.Push(env) // which also aligns the stack
		a.Lea(x.W64, elements, a.Element(array, start, shift, array))
		a.Mov(x.W64, other, buffer)
		a.Lea(x.W64, x.RDX, x.Scaled(count, 1<<shift, 0))
		f.callC(f.Memmove)
		a.Pop(env)
	})
}

// GetArrayLength is the JNI function of that name, as are the methods that follow.
func (f *Fast) GetArrayLength(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		f.object(result, arg1)
		a.Mov(x.W32, result, macro.LengthOf(result))
	})
}

// GetObjectArrayElement leaves an index out of bounds to Go.
func (f *Fast) GetObjectArrayElement(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		f.object(result, arg1)
		a.Mov(x.W32, tmp1, arg2)
		a.Cmp(x.W32, tmp1, macro.LengthOf(result))
		a.Jcc(x.AboveEqual, f.slow)
		a.Mov(x.W32, result, a.Element(result, tmp1, shiftOf('L'), result))
		f.localResult()
	})
}

// SetObjectArrayElement leaves null, and anything that throws, to Go.
func (f *Fast) SetObjectArrayElement(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		const array, value = result, arg4
		f.object(array, arg1)
		f.object(value, arg3)
		a.CheckArrayStore(array, value, tmp1, tmp2, tmp3, f.slow)
		a.Mov(x.W32, tmp1, arg2)
		a.Cmp(x.W32, tmp1, macro.LengthOf(array))
		a.Jcc(x.AboveEqual, f.slow)
		a.StoreRef(a.Element(array, tmp1, shiftOf('L'), array), value, tmp2)
	})
}

// GetPrimitiveArrayCritical pins the array by holding off safepoints.
func (f *Fast) GetPrimitiveArrayCritical(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		f.object(result, arg1)
		f.setIsCopy(0)
		a.Inc(x.W32, x.At(env, threadCritical))
		a.LoadClass(tmp1, result)
		a.Mov(x.W32, tmp1, x.At(tmp1, macro.ClassInstanceBytes))
		a.Lea(x.W64, result, macro.FieldAt(result, tmp1, 0))
	})
}

// ReleasePrimitiveArrayCritical leaves a release without a region to Go.
func (f *Fast) ReleasePrimitiveArrayCritical(place *mem.Addr) {
	a, general := &f.a, f.begin(place)
	a.Cmp(x.W32, x.At(env, threadCritical), x.Imm(0))
	a.Jcc(x.Equal, general)
	a.Dec(x.W32, x.At(env, threadCritical))
	f.stopRunning()
	a.Ret()
}

// BufferField is GetDirectBufferAddress or GetDirectBufferCapacity: it reads a field of an instance of direct.
func (f *Fast) BufferField(place *mem.Addr, direct meta.ClassID, kind byte, offset uint32) {
	f.running(place, func(a *assembler) {
		f.object(result, arg1)
		a.LoadClass(tmp1, result)
		a.CheckSubtypeOf(tmp1, direct, tmp2, f.slow)
		a.widen(kind, result, macro.Field(result, int32(offset)))
	})
}

// GetObjectClass leaves a class that has no mirror yet to Go.
func (f *Fast) GetObjectClass(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		f.object(result, arg1)
		a.LoadClass(result, result)
		a.Mov(x.W32, result, x.At(result, macro.ClassMirror))
		f.object(result, result)
		f.localResult()
	})
}

// IsInstanceOf leaves null to Go.
func (f *Fast) IsInstanceOf(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		no := a.NewLabel()
		f.object(tmp1, arg1)
		f.object(tmp2, arg2)
		a.LoadClass(tmp1, tmp1)
		a.Mov(x.W32, tmp2, macro.Field(tmp2, object.MirrorClassOffset))
		a.Clear(result)
		a.CheckSubtype(tmp1, tmp2, tmp3, no)
		a.Inc(x.W32, result)
		a.Bind(no)
	})
}

// IsSameObject compares references, either of which may be null.
func (f *Fast) IsSameObject(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		a.unwrap(arg1)
		a.unwrap(arg2)
		a.Clear(result)
		a.Cmp(x.W32, arg1, arg2)
		a.Setcc(x.Equal, result)
	})
}

// NewLocalRef leaves null to Go.
func (f *Fast) NewLocalRef(place *mem.Addr) {
	f.running(place, func(*assembler) {
		f.object(result, arg1)
		f.localResult()
	})
}

// DeleteLocalRef clears the handle, and takes cleared handles off the top of the stack.
// The stack follows the abi.Thread; handles from elsewhere are left alone.
func (f *Fast) DeleteLocalRef(place *mem.Addr) {
	f.running(place, func(a *assembler) {
		done := a.NewLabel()
		a.Cmp(x.W64, arg1, env)
		a.JccShort(x.Below, done)
		a.Cmp(x.W64, arg1, x.At(env, threadHandleTop))
		a.JccShort(x.AboveEqual, done)
		a.Mov(x.W32, x.At(arg1, 0), x.Imm(0))
		a.Mov(x.W64, tmp1, x.At(env, threadHandleTop))
		trim := a.Here()
		a.Mov(x.W64, x.At(env, threadHandleTop), tmp1)
		a.Sub(x.W64, tmp1, x.Imm(object.RefBytes))
		a.Cmp(x.W32, x.At(tmp1, 0), x.Imm(0))
		a.Jcc(x.Equal, trim)
		a.Bind(done)
	})
}

// EnsureLocalCapacity leaves failure to Go.
func (f *Fast) EnsureLocalCapacity(place *mem.Addr) {
	a, general := &f.a, f.begin(place)
	a.Mov(x.W32, tmp1, arg1)
	a.Mov(x.W64, tmp2, x.At(env, threadHandleTop))
	a.Lea(x.W64, tmp2, x.Indexed(tmp2, tmp1, object.RefBytes, 0))
	a.Cmp(x.W64, tmp2, x.At(env, threadHandleEnd))
	a.Jcc(x.Above, general)
	a.Clear(result)
	a.Ret()
}

// ExceptionCheck may stay Safe, as a collection never changes whether a reference is null.
func (f *Fast) ExceptionCheck(place *mem.Addr) {
	a := &f.a
	f.begin(place)
	a.Clear(result)
	a.Cmp(x.W32, x.At(env, macro.ThreadPending), x.Imm(0))
	a.Setcc(x.NotEqual, result)
	a.Ret()
}

// ExceptionOccurred answers only that there is none.
func (f *Fast) ExceptionOccurred(place *mem.Addr) {
	a, general := &f.a, f.begin(place)
	a.Cmp(x.W32, x.At(env, macro.ThreadPending), x.Imm(0))
	a.Jcc(x.NotEqual, general)
	a.Clear(result)
	a.Ret()
}
