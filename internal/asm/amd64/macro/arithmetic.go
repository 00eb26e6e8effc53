package macro

import x "dewar/internal/asm/amd64"

// Divide divides rax by a divisor that is not zero, rax or rdx, as Java does.
// The quotient is left in rax and the remainder in rdx.
func (a *Assembler) Divide(w x.Width, divisor x.Operand) {
	done := a.NewLabel()
	a.Cmp(w, divisor, x.Imm(-1))
	a.Jcc(x.Equal, a.OutOfLine(func() { // the least value divided by -1 would fault
		a.Neg(w, x.RAX)
		a.Clear(x.RDX)
		a.Jmp(done)
	}))
	a.Cdq(w)
	a.Idiv(w, divisor)
	a.Bind(done)
}

// FloatToInt is f2i, f2l, d2i or d2l: NaN gives zero, and other values out of range saturate.
func (a *Assembler) FloatToInt(to, from x.Width, dst, src x.Reg) {
	done := a.NewLabel()
	a.CvtFloatToInt(to, from, dst, src)
	a.Cmp(to, dst, x.Imm(1)) // only the least value overflows
	a.Jcc(x.Overflow, a.OutOfLine(func() {
		a.Clear(dst)
		a.Ucomis(from, src, src)
		a.Jcc(x.Parity, done)
		a.Fmov(from, dst, src)
		a.Not(from, dst)
		a.Movsx(x.W64, from, dst, dst)
		a.Sar(x.W64, dst, 63)
		a.Btc(to, dst, x.Imm(int32(to)*8-1))
		a.Jmp(done)
	}))
	a.Bind(done)
}

// IntToFloat is i2f, i2d, l2f or l2d.
func (a *Assembler) IntToFloat(to, from x.Width, dst x.Reg, src x.Operand) {
	a.Clear(dst)
	a.CvtIntToFloat(to, from, dst, src)
}

// FloatRemainder is frem or drem. dst may be either operand.
func (a *Assembler) FloatRemainder(w x.Width, dst, dividend, divisor x.Reg) {
	const incomplete = 1 << 10
	scratch := RequestOperand(0)
	a.Fmov(w, scratch, divisor)
	a.Fld(w, scratch)
	a.Fmov(w, scratch, dividend)
	a.Fld(w, scratch)
	a.Mov(x.W64, RequestOperand(1), x.RAX)
	step := a.Here()
	a.Fprem()
	a.Fnstsw()
	a.Test(x.W32, x.RAX, x.Imm(incomplete))
	a.Jcc(x.NotZero, step)
	a.Mov(x.W64, x.RAX, RequestOperand(1))
	a.Fstp(w, scratch)
	a.Fpop()
	a.Fmov(w, dst, scratch)
}

// FloatNegate flips the sign. dst may be src or the vector register tmp.
func (a *Assembler) FloatNegate(w x.Width, dst, src, tmp x.Reg) {
	a.signMask(w, tmp)
	a.V(x.VXORPS, x.W128, dst, src, tmp)
}

// FloatAbs clears the sign. dst may be src or the vector register tmp.
func (a *Assembler) FloatAbs(w x.Width, dst, src, tmp x.Reg) {
	a.signMask(w, tmp)
	a.V(x.VANDNPS, x.W128, dst, tmp, src)
}

func (a *Assembler) signMask(w x.Width, dst x.Reg) {
	a.V(x.VPCMPEQD, x.W128, dst, dst, dst)
	a.VShift(x.VPSLLQ, x.W128, dst, dst, byte(w)*8-1)
}

// FloatMinMax is Math.min for FMIN and Math.max for FMAX: NaN wins, and -0 is less than 0. dst may be either operand.
func (a *Assembler) FloatMinMax(op x.FloatOp, w x.Width, dst, left, right x.Reg) {
	done := a.NewLabel()
	a.Ucomis(w, left, right)
	a.Jcc(x.Equal, a.OutOfLine(func() { // equal or unordered
		unordered, merge := a.NewLabel(), x.VORPS
		if op == x.FMAX {
			merge = x.VANDPS
		}
		a.JccShort(x.Parity, unordered)
		a.V(merge, x.W128, dst, left, right)
		a.Jmp(done)
		a.Bind(unordered)
		a.Float(x.FADD, w, dst, left, right)
		a.Jmp(done)
	}))
	a.Float(op, w, dst, left, right)
	a.Bind(done)
}

// Compare gives -1, 0 or 1, as lcmp does. dst may be either operand.
func (a *Assembler) Compare(w x.Width, dst x.Reg, left, right x.Operand) {
	done := a.NewLabel()
	a.Cmp(w, left, right)
	a.Mov(x.W32, dst, x.Imm(-1))
	a.JccShort(x.Less, done)
	a.SetBool(x.NotEqual, dst)
	a.Bind(done)
}

// FloatCompare gives -1, 0 or 1, and unordered (-1 or 1) if either operand is NaN.
func (a *Assembler) FloatCompare(w x.Width, dst, left, right x.Reg, unordered int) {
	if unordered > 0 {
		left, right = right, left
	}
	a.Clear(dst)
	a.Ucomis(w, left, right)
	a.Setcc(x.Above, dst)
	a.Sbb(x.W32, dst, x.Imm(0))
	if unordered > 0 {
		a.Neg(x.W32, dst)
	}
}

// JumpIfZero tests an int or a reference.
func (a *Assembler) JumpIfZero(r x.Reg, target x.Label) {
	a.Test(x.W32, r, r)
	a.Jcc(x.Zero, target)
}

// SetBool gives 1 if the condition holds and 0 if not.
func (a *Assembler) SetBool(c x.Cond, dst x.Reg) {
	a.Setcc(c, dst)
	a.Movzx(x.W8, dst, dst)
}

// FloatToHalf is Float.floatToFloat16.
func (a *Assembler) FloatToHalf(dst, src, vectorTmp x.Reg) {
	a.Vcvtps2ph(x.W128, vectorTmp, src)
	a.Fmov(x.W32, dst, vectorTmp)
	a.Movsx(x.W32, x.W16, dst, dst)
}

// HalfToFloat is Float.float16ToFloat.
func (a *Assembler) HalfToFloat(dst, src x.Reg) {
	a.Fmov(x.W32, dst, src)
	a.VUnary(x.VCVTPH2PS, x.W128, dst, dst)
}

// RepeatElement fills a register with copies of the element in its low bytes. It changes rax.
func (a *Assembler) RepeatElement(w x.Width, r x.Reg) {
	if w == x.W64 {
		return
	}
	a.Movzx(w, r, r)
	a.MovConst(x.RAX, int64(^uint64(0)/(1<<(8*w)-1))) // a one in each element
	a.Imul(x.W64, r, x.RAX)
}
