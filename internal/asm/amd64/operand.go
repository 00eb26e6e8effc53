// Package amd64 encodes x86-64-v3 instructions into a position-independent buffer.
//
// Operands come in Intel order, destination first, and one method serves every form:
//
//	a.Add(W32, RAX, Imm(1))
//	a.Mov(W32, RAX, Scaled(RBX, 8, 12))     // [rbx*8+12]
//	a.Mov(W64, At(RSP, 8), RCX)
//
// An impossible combination of operands is a bug in the caller, and panics.
package amd64

import "math/bits"

// Operand is a register, a memory address or a 32-bit immediate, packed so that it
// is passed in one machine register:
//
//	63       32 31    14 13 12 11 10 9    5 4   0
//	| disp/imm | symbol | kind |scale| index | base |
type Operand uint64

// Reg is an operand that must be a register. Registers are the numbers 0 to 31.
type Reg = Operand

// The general and the vector registers.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X1
	X2
	X3
	X4
	X5
	X6
	X7
	X8
	X9
	X10
	X11
	X12
	X13
	X14
	X15
	// NoReg stands for an absent base or index. It is not a register.
	NoReg
)

const (
	indexShift  = 5
	scaleShift  = 10
	symbolShift = 14
	symbolLimit = 1 << 18

	kindMask  Operand = 3 << 12
	kindMem   Operand = 1 << 12
	kindLabel Operand = 3 << 12 // RIP-relative; the symbol bits hold the label
	kindImm   Operand = 2 << 12

	absent = 31
)

// Width is the size in bytes of an operation.
type Width uint8

// W32 and W64 also select single and double precision; W128, W256 and W512 select xmm, ymm and zmm.
const (
	W8   Width = 1
	W16  Width = 2
	W32  Width = 4
	W64  Width = 8
	W128 Width = 16
	W256 Width = 32
	W512 Width = 64 // needs AVX-512
)

// Shift is the binary logarithm of the width.
func (w Width) Shift() uint8 { return uint8(bits.TrailingZeros8(uint8(w))) }

// Imm is an immediate, sign-extended in 64-bit operations.
func Imm(v int32) Operand { return Operand(uint32(v))<<32 | kindImm }

// At is [base+disp].
func At(base Reg, disp int32) Operand {
	return Operand(uint32(disp))<<32 | kindMem | absent<<indexShift | base
}

// Abs is [addr].
func Abs(addr int32) Operand { return At(absent, addr) }

// Scaled is [index*scale+disp].
func Scaled(index Reg, scale int, disp int32) Operand { return Indexed(NoReg, index, scale, disp) }

// Indexed is [base+index*scale+disp]. Either register may be NoReg; scale is 1, 2, 4 or 8.
func Indexed(base, index Reg, scale int, disp int32) Operand {
	if index == RSP {
		panic("amd64: rsp cannot be an index")
	}
	return Operand(uint32(disp))<<32 | kindMem | Operand(bits.TrailingZeros(uint(scale))&3)<<scaleShift |
		min(index, absent)<<indexShift | min(base, absent)
}

// AtLabel is the memory at a label, addressed relative to the instruction.
func AtLabel(l Label) Operand { return kindLabel | Operand(l)<<symbolShift }

// IsReg reports whether o is a general or vector register.
func (o Operand) IsReg() bool { return o < NoReg }

// IsVector reports whether o is a vector register.
func (o Operand) IsVector() bool { return o >= X0 && o < NoReg }

// IsMem reports whether o is a memory address.
func (o Operand) IsMem() bool { return o&kindMem != 0 }

// IsImm reports whether o is an immediate.
func (o Operand) IsImm() bool { return o&kindMask == kindImm }

// Value is the immediate or the displacement.
func (o Operand) Value() int32 { return int32(o >> 32) }

// Plus adds to the immediate or the displacement.
func (o Operand) Plus(delta int32) Operand { return o + Operand(uint32(delta))<<32 }

func (o Operand) symbol() uint32 { return uint32(o) >> symbolShift }

func (o Operand) isImm8() bool { return o.symbol() == 0 && fits8(o.Value()) }

func fits8(v int32) bool { return v == int32(int8(v)) }

// Cond is a condition on the flags.
type Cond uint8

// Below and Above compare unsigned or floating values; Less and Greater compare signed ones.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater

	Zero    = Equal
	NotZero = NotEqual
	Carry   = Below
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Swapped is the condition that holds when the compared operands change places.
func (c Cond) Swapped() Cond {
	switch c {
	case Below, Above, AboveEqual, BelowEqual:
		return c ^ 5
	case Less, Greater, GreaterEqual, LessEqual:
		return c ^ 3
	}
	return c
}

// Deref is the memory disp bytes past the address that a register or an immediate holds.
func Deref(pointer Operand, disp int32) Operand {
	if pointer.IsReg() {
		return At(pointer, disp)
	}
	return pointer.Plus(disp)&^kindMask | Abs(0)
}
