package amd64

// Scalar floating point. W32 is float and W64 is double. Only the VEX forms are offered:
// they take three operands, and never pay for mixing with vector code.

// FloatOp is a scalar arithmetic operation.
type FloatOp uint8

// FMIN and FMAX follow the processor's rules for NaN and zeros, not Java's. FSQRT reads only y.
const (
	FSQRT FloatOp = 0x51
	FADD  FloatOp = 0x58
	FMUL  FloatOp = 0x59
	FSUB  FloatOp = 0x5c
	FMIN  FloatOp = 0x5d
	FDIV  FloatOp = 0x5e
	FMAX  FloatOp = 0x5f
)

func scalar(w Width) opcode {
	if w == W64 {
		return preF2 | map0F
	}
	return preF3 | map0F
}

// Float emits dst = x op y.
func (a *Assembler) Float(op FloatOp, w Width, dst, x Reg, y Operand) {
	a.vex(scalar(w)|opcode(op), dst, x, y)
}

// Fmov copies w bytes, unconverted, between a vector register and any register or memory.
func (a *Assembler) Fmov(w Width, dst, src Operand) {
	switch {
	case dst.IsVector() && src.IsVector():
		a.vex(map0F|0x28, dst, 0, src)
	case src.IsMem():
		a.vex(scalar(w)|0x10, dst, 0, src)
	case dst.IsMem():
		a.vex(scalar(w)|0x11, src, 0, dst)
	case dst.IsVector():
		a.vex((pre66 | map0F | 0x6e).sized(w), dst, 0, src)
	default:
		a.vex((pre66 | map0F | 0x7e).sized(w), src, 0, dst)
	}
}

// Move is Fmov if either operand is a vector register and Mov otherwise.
func (a *Assembler) Move(w Width, dst, src Operand) {
	if dst.IsVector() || src.IsVector() {
		a.Fmov(w, dst, src)
		return
	}
	a.Mov(w, dst, src)
}

// Ucomis compares as unsigned values do; NaN sets the zero, parity and carry flags.
func (a *Assembler) Ucomis(w Width, x Reg, y Operand) {
	op := map0F | 0x2e
	if w == W64 {
		op |= pre66
	}
	a.vex(op, x, 0, y)
}

// CvtIntToFloat converts an integer. It depends on the old dst, so Clear that first in hot code.
func (a *Assembler) CvtIntToFloat(to, from Width, dst Reg, src Operand) {
	a.vex((scalar(to) | 0x2a).sized(from), dst, dst, src)
}

// CvtFloatToInt truncates. NaN and values out of range give the least integer.
func (a *Assembler) CvtFloatToInt(to, from Width, dst Reg, src Operand) {
	a.vex((scalar(from) | 0x2c).sized(to), dst, 0, src)
}

// CvtFloat converts from one precision to the other.
func (a *Assembler) CvtFloat(from Width, dst Reg, src Operand) {
	a.vex(scalar(from)|0x5a, dst, mergeSource(dst, src), src)
}

// mergeSource picks the register for the unused upper lanes so as to add no dependency.
func mergeSource(dst Reg, src Operand) Reg {
	if src.IsReg() {
		return src
	}
	return dst
}

// Rounding is a direction for Round.
type Rounding uint8

// The directions, with the inexact exception suppressed.
const (
	RoundEven Rounding = 8 + iota
	RoundDown
	RoundUp
	RoundToZero
)

// Round rounds to an integral value.
func (a *Assembler) Round(mode Rounding, w Width, dst Reg, src Operand) {
	a.vex(pre66|map0F3A|0x0a|opcode(w>>3)|imm8, dst, mergeSource(dst, src), src)
	a.byte(byte(mode))
}

// Fma emits acc = x*y + acc with one rounding.
func (a *Assembler) Fma(w Width, acc, x Reg, y Operand) {
	a.vex((pre66 | map0F38 | 0xb9).sized(w), acc, x, y)
}

// Fld pushes a float or double on the x87 stack; Fstp pops one.
func (a *Assembler) Fld(w Width, mem Operand)  { a.encode(0xd9|opcode(w&W64>>1), 0, mem) }
func (a *Assembler) Fstp(w Width, mem Operand) { a.encode(0xd9|opcode(w&W64>>1), 3, mem) }

// Fprem takes one step of st0 %= st1. Fnstsw copies the status to ax. Fpop drops st0.
func (a *Assembler) Fprem()  { a.Bytes(0xd9, 0xf8) }
func (a *Assembler) Fnstsw() { a.Bytes(0xdf, 0xe0) }
func (a *Assembler) Fpop()   { a.Bytes(0xdd, 0xd8) }
