package macro

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Load reads a value of a kind from memory or a register. It extends a narrow one to an int.
func (a *Assembler) Load(k classfile.Kind, dst x.Reg, src x.Operand) {
	switch w := WidthOf(k); k {
	case classfile.Byte, classfile.Short:
		a.Movsx(x.W32, w, dst, src)
	case classfile.Boolean, classfile.Char:
		a.Movzx(w, dst, src)
	default:
		a.Move(w, dst, src)
	}
}

// StoreRef stores a reference, from a register or the immediate 0, with the collector's barrier.
// tmp may be value or a register of slot, if the caller needs it no more. The store is the first instruction,
// so it can stand in for a null check.
func (a *Assembler) StoreRef(slot, value x.Operand, tmp x.Reg) {
	a.Mov(x.W32, slot, value)
	if value != x.Imm(0) {
		a.RefWritten(slot, tmp)
	}
}

// RefWritten is the barrier for a reference that was stored by other means, such as an atomic instruction.
func (a *Assembler) RefWritten(slot x.Operand, tmp x.Reg) {
	a.Lea(x.W64, tmp, slot)
	a.Shr(x.W64, tmp, mem.CardShift)
	a.Mov(x.W8, x.At(tmp, mem.CardsStart), x.Imm(mem.CardDirty))
}

// StoreStaticRef is StoreRef for the static field at a known address.
func (a *Assembler) StoreStaticRef(addr uint32, value x.Operand) {
	a.Mov(x.W32, a.Memory(code.RelocStatic, addr), value)
	if value != x.Imm(0) {
		a.Mov(x.W8, a.Memory(code.RelocCard, addr), x.Imm(mem.CardDirty))
	}
}

// StoreLoadFence orders a volatile store before later loads.
func (a *Assembler) StoreLoadFence() {
	const belowFrame = -64 // another cache line than the frame's hot slots, and within the stack's slack
	a.Lock().Add(x.W32, x.At(x.RSP, belowFrame), x.Imm(0))
}

// Allocate makes a zeroed object of a constant, aligned size, or jumps to slow having changed only dst and tmp.
func (a *Assembler) Allocate(dst x.Reg, class x.Operand, bytes int32, tmp x.Reg, slow x.Label) {
	a.Mov(x.W64, dst, ThreadField(ThreadTLABTop))
	a.Lea(x.W64, tmp, x.At(dst, bytes))
	a.claim(dst, class, x.NoReg, tmp, slow)
}

// AllocateInstance is Allocate with the size read from the class.
func (a *Assembler) AllocateInstance(dst x.Reg, class x.Operand, tmp x.Reg, slow x.Label) {
	a.Mov(x.W32, tmp, x.Deref(class, ClassInstanceBytes))
	a.claimBytes(dst, class, x.NoReg, tmp, slow)
}

// AllocateArray makes an array with elements of 1<<shift bytes. The length is a register, of which the
// low half counts, or an immediate. A negative length is too large for any buffer, and so goes to slow.
func (a *Assembler) AllocateArray(dst x.Reg, class, length x.Operand, shift uint8, tmp x.Reg, slow x.Label) {
	const largestConstant = 1 << 20
	rounding := int32(object.ElementsOffset(shift)) + object.Alignment - 1
	if length.IsImm() && uint32(length.Value()) <= largestConstant {
		a.Mov(x.W64, dst, ThreadField(ThreadTLABTop))
		a.Lea(x.W64, tmp, x.At(dst, (rounding+length.Value()<<shift)&-object.Alignment))
		a.claim(dst, class, length, tmp, slow)
		return
	}
	a.Mov(x.W32, tmp, length)
	a.Lea(x.W64, tmp, x.Scaled(tmp, 1<<shift, rounding))
	a.And(x.W64, tmp, x.Imm(-object.Alignment))
	a.claimBytes(dst, class, length, tmp, slow)
}

// AllocateAnyArray is AllocateArray with the element size read from the class.
func (a *Assembler) AllocateAnyArray(dst x.Reg, class, length x.Operand, tmp x.Reg, slow x.Label) {
	a.Mov(x.W32, tmp, length)
	a.Movzx(x.W8, dst, x.Deref(class, ClassElementShift))
	a.Shiftx(x.SHL, x.W64, tmp, tmp, dst)
	a.Mov(x.W32, dst, x.Deref(class, ClassInstanceBytes))
	a.Lea(x.W64, tmp, x.Indexed(tmp, dst, 1, object.Alignment-1))
	a.And(x.W64, tmp, x.Imm(-object.Alignment))
	a.claimBytes(dst, class, length, tmp, slow)
}

// AllocateMatrix makes an array of rows that have elements of 1<<shift bytes, all in one piece of the buffer.
func (a *Assembler) AllocateMatrix(dst x.Reg, class x.Operand, rows, columns x.Reg, shift uint8, tmp [4]x.Reg, slow x.Label) {
	const largest, refShift = 1 << 20, 2
	row, rowBytes, left, word := tmp[0], tmp[1], tmp[2], tmp[3]
	sizeOf := func(bytes, length x.Reg, shift uint8) {
		a.Mov(x.W32, bytes, length)
		a.Cmp(x.W32, bytes, x.Imm(largest))
		a.Jcc(x.Above, slow)
		a.Lea(x.W64, bytes, x.Scaled(bytes, 1<<shift, int32(object.ElementsOffset(shift))+object.Alignment-1))
		a.And(x.W64, bytes, x.Imm(-object.Alignment))
	}
	sizeOf(rowBytes, columns, shift)
	sizeOf(row, rows, refShift)
	a.Mov(x.W32, left, rows)
	a.Mov(x.W64, word, left)
	a.Imul(x.W64, word, rowBytes)
	a.Add(x.W64, row, word)
	a.claimBytes(dst, class, rows, row, slow)
	done, next := a.NewLabel(), a.Here()
	a.Sub(x.W32, left, x.Imm(1))
	a.JccShort(x.Below, done)
	a.Sub(x.W64, row, rowBytes)
	a.Mov(x.W32, word, x.Deref(class, ClassElement))
	a.Mov(x.W32, x.At(row, object.ClassOffset), word)
	a.Mov(x.W32, x.At(row, object.LengthOffset), columns)
	a.Shr(x.W64, row, object.RefShift)
	a.Lea(x.W64, word, x.Indexed(left, dst, object.Alignment>>refShift, 0))
	a.Mov(x.W32, x.Scaled(word, 1<<refShift, int32(object.ElementsOffset(refShift))), row)
	a.Shl(x.W64, row, object.RefShift)
	a.Jmp(next)
	a.Bind(done)
}

func (a *Assembler) claimBytes(dst x.Reg, class, length x.Operand, bytes x.Reg, slow x.Label) {
	a.Mov(x.W64, dst, ThreadField(ThreadTLABTop))
	a.Add(x.W64, bytes, dst)
	a.claim(dst, class, length, bytes, slow)
}

// claim takes the memory from dst to end, writes the header and turns dst into a reference.
func (a *Assembler) claim(dst x.Reg, class, length x.Operand, end x.Reg, slow x.Label) {
	a.Cmp(x.W64, end, ThreadField(ThreadTLABEnd))
	a.Jcc(x.Above, slow)
	a.Mov(x.W64, ThreadField(ThreadTLABTop), end)
	a.Mov(x.W32, x.At(dst, object.ClassOffset), class)
	if length != x.NoReg {
		a.Mov(x.W32, x.At(dst, object.LengthOffset), length)
	}
	a.Shr(x.W64, dst, object.RefShift)
}

// CheckInitialised falls through if the class is initialised, or is being initialised by this thread.
func (a *Assembler) CheckInitialised(class x.Operand, fail x.Label) {
	done := a.NewLabel()
	a.Cmp(x.W32, x.Deref(class, ClassState), x.Imm(int32(meta.Initialised)))
	a.Jcc(x.NotEqual, a.OutOfLine(func() {
		a.Cmp(x.W64, x.Deref(class, ClassInitThread), Thread)
		a.Jcc(x.Equal, done)
		a.Jmp(fail)
	}))
	a.Bind(done)
}
