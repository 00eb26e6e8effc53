// Package glue generates the machine code between Java and C: the wrappers of native methods,
// and those JNI functions that are frequent and simple enough not to cross to Go.
package glue

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
)

// Offsets in abi.Thread.
const (
	threadState     = int32(unsafe.Offsetof(abi.Thread{}.State))
	threadHandleTop = int32(unsafe.Offsetof(abi.Thread{}.HandleTop))
	threadHandleEnd = int32(unsafe.Offsetof(abi.Thread{}.HandleEnd))
	threadCritical  = int32(unsafe.Offsetof(abi.Thread{}.Critical))
	threadNativeSP  = int32(unsafe.Offsetof(abi.Thread{}.NativeSP))
	threadNativePC  = int32(unsafe.Offsetof(abi.Thread{}.NativePC))
)

// FloatArgs is the number of vector registers that carry C arguments. The integer ones are abi.ArgRegs.
const FloatArgs = 8

type assembler struct{ macro.Assembler }

// startRunning leaves the Safe state, or jumps to stopped, which must store Safe again, if a safepoint is under way.
func (a *assembler) startRunning(thread, tmp x.Reg, stopped x.Label) {
	a.Mov(x.W32, tmp, x.Imm(int32(abi.Running)))
	a.Xchg(x.W32, x.At(thread, threadState), tmp)
	a.Cmp(x.W32, x.At(thread, macro.ThreadPoll), x.Imm(0))
	a.Jcc(x.NotEqual, stopped)
}

// unwrap replaces a handle, which may be null, by its reference.
func (a *assembler) unwrap(handle x.Reg) {
	null := a.NewLabel()
	a.Test(x.W64, handle, handle)
	a.JccShort(x.Zero, null)
	a.Mov(x.W32, handle, x.At(handle, 0))
	a.Bind(null)
}

// widen loads a value of a descriptor letter, extended to at least 32 bits.
func (a *assembler) widen(kind byte, dst x.Reg, src x.Operand) {
	switch width := widthOf(kind); kind {
	case 'Z', 'C':
		a.Movzx(width, dst, src)
	case 'B', 'S':
		a.Movsx(x.W32, width, dst, src)
	default:
		a.Move(width, dst, src)
	}
}

func widthOf(kind byte) x.Width { return macro.WidthOf(classfile.Kind(kind)) }

func shiftOf(kind byte) uint8 { return classfile.SizeShift(classfile.Kind(kind)) }
