package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
)

// A BigInteger's magnitude is an int[] with the most significant int first. These stubs walk it backwards from its end,
// and take two ints at a time as one 64-bit limb. Their callers have checked the lengths.

const limb = int32(x.W64)

// The operands of multiply. The addresses are ends, and the lengths count ints.
const (
	leftEnd, leftLength   = x.RDI, x.RSI
	rightEnd, rightLength = x.R8, x.RCX
	productEnd            = x.R9
)

// The registers of addRow.
const (
	multiplier       = x.RDX
	rowIn, rowOut    = x.R10, x.R11
	rowCarry, rowTop = x.R12, x.R13
)

// loadLimb and storeLimb keep the flags. storeLimb changes its register.
func (a *assembler) loadLimb(dst x.Reg, at x.Operand) { a.Rorx(x.W64, dst, at, 32) }

func (a *assembler) storeLimb(at x.Operand, src x.Reg) {
	a.Rorx(x.W64, src, src, 32)
	a.Mov(x.W64, at, src)
}

// addRow adds multiplier times the whole limbs of the right operand to those before rowOut.
// It leaves rowIn and rowOut at the starts of those limbs, and the carry in rowCarry. It changes rax, rbx and r14.
func (a *assembler) addRow() {
	const low, sum, left = x.RAX, x.RBX, x.R14
	done := a.NewLabel()
	a.Mov(x.W64, rowIn, rightEnd)
	a.Clear(rowCarry)
	a.Mov(x.W32, left, rightLength)
	a.Shr(x.W32, left, 1)
	a.Jcc(x.Zero, done)
	a.Align(16)
	next := a.Here()
	a.Sub(x.W64, rowIn, x.Imm(limb))
	a.Sub(x.W64, rowOut, x.Imm(limb))
	a.loadLimb(low, x.At(rowIn, 0))
	a.loadLimb(sum, x.At(rowOut, 0))
	a.Mulx(x.W64, rowTop, low, low)
	a.accumulate(sum, low)
	a.accumulate(sum, rowCarry)
	a.storeLimb(x.At(rowOut, 0), sum)
	a.Mov(x.W64, rowCarry, rowTop)
	a.Dec(x.W32, left)
	a.Jcc(x.NotZero, next)
	a.Bind(done)
}

// accumulate adds to the 128 bits of rowTop:sum.
func (a *assembler) accumulate(sum, addend x.Reg) {
	a.Add(x.W64, sum, addend)
	a.Adc(x.W64, rowTop, x.Imm(0))
}

// multiply writes leftLength+rightLength ints. It keeps the right operand's registers and rbp.
func (a *assembler) multiply() {
	const word = int32(x.W32)
	a.Mov(x.W64, rowOut, productEnd)
	a.Mov(x.W32, x.RAX, rightLength)
	clearing := a.Here()
	a.Sub(x.W64, rowOut, x.Imm(word))
	a.Mov(x.W32, x.At(rowOut, 0), x.Imm(0))
	a.Dec(x.W32, x.RAX)
	a.Jcc(x.NotZero, clearing)

	row := func() {
		even := a.NewLabel()
		a.Mov(x.W64, rowOut, productEnd)
		a.addRow()
		a.Test(x.W8, rightLength, x.Imm(1))
		a.JccShort(x.Zero, even)
		// The odd int at the top gives 96 bits: one int of the product, and the carry.
		a.Sub(x.W64, rowOut, x.Imm(word))
		a.Mov(x.W32, x.RAX, x.At(rowIn, -word))
		a.Mov(x.W32, x.RBX, x.At(rowOut, 0))
		a.Mulx(x.W64, rowTop, x.RAX, x.RAX)
		a.accumulate(rowCarry, x.RAX)
		a.accumulate(rowCarry, x.RBX)
		a.Mov(x.W32, x.At(rowOut, 0), rowCarry)
		a.Shr(x.W64, rowCarry, 32)
		a.Shl(x.W64, rowTop, 32)
		a.Or(x.W64, rowCarry, rowTop)
		a.Bind(even)
	}
	last, done := a.NewLabel(), a.NewLabel()
	next := a.Here()
	a.branch(x.W32, leftLength, x.Below, x.Imm(2), last)
	a.loadLimb(multiplier, x.At(leftEnd, -limb))
	row()
	a.storeLimb(x.At(rowOut, -limb), rowCarry)
	a.Sub(x.W64, leftEnd, x.Imm(limb))
	a.Sub(x.W64, productEnd, x.Imm(limb))
	a.Sub(x.W32, leftLength, x.Imm(2))
	a.Jmp(next)
	a.Bind(last)
	a.jumpIfZero(leftLength, done)
	a.Mov(x.W32, multiplier, x.At(leftEnd, -word))
	row()
	a.Mov(x.W32, x.At(rowOut, -word), rowCarry)
	a.Bind(done)
}

// bigMultiply is (x, length, y, length, z) or, to square, (x, length, z, length).
func (s *stub) bigMultiply() {
	const result = x.RBP
	right, length, product := arg2, arg3, arg4
	if s.Op == intrinsic.BigSquare {
		right, length, product = arg0, arg1, arg2
	}
	s.branch(x.W32, arg1, x.LessEqual, x.Imm(0), s.slow)
	s.branch(x.W32, length, x.LessEqual, x.Imm(0), s.slow)
	s.Mov(x.W32, x.RAX, arg1)
	s.Mov(x.W32, x.R10, length)
	s.Imul(x.W64, x.RAX, x.R10)
	s.branch(x.W64, x.RAX, x.Above, x.Imm(2*intrinsic.SliceBytes), s.slow) // the bytecode polls
	s.Mov(x.W32, result, product)
	if s.Op == intrinsic.BigMultiply {
		s.provideProduct(result)
	}
	s.Mov(x.W32, leftLength, arg1)
	s.Mov(x.W32, rightLength, length)
	s.Lea(x.W32, productEnd, x.Indexed(leftLength, rightLength, 1, 0))
	s.elementAddress(productEnd, result, productEnd, x.W32)
	s.elementAddress(rightEnd, right, rightLength, x.W32)
	s.elementAddress(leftEnd, arg0, leftLength, x.W32)
	s.multiply()
	s.returnInt(result)
}

// provideProduct allocates the product if it is null or too short, which the callers of older releases leave to this method.
func (s *stub) provideProduct(product x.Reg) {
	const class, length = x.R10, x.R12
	fresh, ready := s.NewLabel(), s.NewLabel()
	s.Lea(x.W32, length, x.Indexed(arg1, arg3, 1, 0))
	s.jumpIfZero(product, fresh)
	s.branch(x.W32, macro.LengthOf(product), x.GreaterEqual, length, ready)
	s.Bind(fresh)
	s.LoadClass(class, arg0)
	s.AllocateArray(product, class, length, 2, x.R11, s.slow)
	s.Bind(ready)
}
