package bigint

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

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
func (s generator) loadLimb(dst x.Reg, at x.Operand) { s.Rorx(x.W64, dst, at, 32) }

func (s generator) storeLimb(at x.Operand, src x.Reg) {
	s.Rorx(x.W64, src, src, 32)
	s.Mov(x.W64, at, src)
}

// addRow adds multiplier times the whole limbs of the right operand to those before rowOut.
// It leaves rowIn and rowOut at the starts of those limbs, and the carry in rowCarry. It changes rax, rbx and r14.
func (s generator) addRow() {
	const low, sum, left = x.RAX, x.RBX, x.R14
	done := s.NewLabel()
	s.Mov(x.W64, rowIn, rightEnd)
	s.Clear(rowCarry)
	s.Mov(x.W32, left, rightLength)
	s.Shr(x.W32, left, 1)
	s.Jcc(x.Zero, done)
	s.Align(16)
	next := s.Here()
	s.Sub(x.W64, rowIn, x.Imm(limb))
	s.Sub(x.W64, rowOut, x.Imm(limb))
	s.loadLimb(low, x.At(rowIn, 0))
	s.loadLimb(sum, x.At(rowOut, 0))
	s.Mulx(x.W64, rowTop, low, low)
	s.accumulate(sum, low)
	s.accumulate(sum, rowCarry)
	s.storeLimb(x.At(rowOut, 0), sum)
	s.Mov(x.W64, rowCarry, rowTop)
	s.Dec(x.W32, left)
	s.Jcc(x.NotZero, next)
	s.Bind(done)
}

// accumulate adds to the 128 bits of rowTop:sum.
func (s generator) accumulate(sum, addend x.Reg) {
	s.Add(x.W64, sum, addend)
	s.Adc(x.W64, rowTop, x.Imm(0))
}

// multiply writes leftLength+rightLength ints. It keeps the right operand's registers and rbp.
func (s generator) multiply() {
	const word = int32(x.W32)
	s.Mov(x.W64, rowOut, productEnd)
	s.Mov(x.W32, x.RAX, rightLength)
	clearing := s.Here()
	s.Sub(x.W64, rowOut, x.Imm(word))
	s.Mov(x.W32, x.At(rowOut, 0), x.Imm(0))
	s.Dec(x.W32, x.RAX)
	s.Jcc(x.NotZero, clearing)

	row := func() {
		even := s.NewLabel()
		s.Mov(x.W64, rowOut, productEnd)
		s.addRow()
		s.Test(x.W8, rightLength, x.Imm(1))
		s.JccShort(x.Zero, even)
		// The odd int at the top gives 96 bits: one int of the product, and the carry.
		s.Sub(x.W64, rowOut, x.Imm(word))
		s.Mov(x.W32, x.RAX, x.At(rowIn, -word))
		s.Mov(x.W32, x.RBX, x.At(rowOut, 0))
		s.Mulx(x.W64, rowTop, x.RAX, x.RAX)
		s.accumulate(rowCarry, x.RAX)
		s.accumulate(rowCarry, x.RBX)
		s.Mov(x.W32, x.At(rowOut, 0), rowCarry)
		s.Shr(x.W64, rowCarry, 32)
		s.Shl(x.W64, rowTop, 32)
		s.Or(x.W64, rowCarry, rowTop)
		s.Bind(even)
	}
	last, done := s.NewLabel(), s.NewLabel()
	next := s.Here()
	s.Branch(x.W32, leftLength, x.Below, x.Imm(2), last)
	s.loadLimb(multiplier, x.At(leftEnd, -limb))
	row()
	s.storeLimb(x.At(rowOut, -limb), rowCarry)
	s.Sub(x.W64, leftEnd, x.Imm(limb))
	s.Sub(x.W64, productEnd, x.Imm(limb))
	s.Sub(x.W32, leftLength, x.Imm(2))
	s.Jmp(next)
	s.Bind(last)
	s.JumpIfZero(leftLength, done)
	s.Mov(x.W32, multiplier, x.At(leftEnd, -word))
	row()
	s.Mov(x.W32, x.At(rowOut, -word), rowCarry)
	s.Bind(done)
}

// bigMultiply is (x, length, y, length, z) or, to square, (x, length, z, length).
func (s generator) bigMultiply() {
	const result = x.RBP
	right, length, product := stub.Arg2, stub.Arg3, stub.Arg4
	if s.Op == intrinsic.BigSquare {
		right, length, product = stub.Arg0, stub.Arg1, stub.Arg2
	}
	s.Branch(x.W32, stub.Arg1, x.LessEqual, x.Imm(0), s.Slow)
	s.Branch(x.W32, length, x.LessEqual, x.Imm(0), s.Slow)
	s.Mov(x.W32, x.RAX, stub.Arg1)
	s.Mov(x.W32, x.R10, length)
	s.Imul(x.W64, x.RAX, x.R10)
	s.Branch(x.W64, x.RAX, x.Above, x.Imm(2*intrinsic.SliceBytes), s.Slow) // the bytecode polls
	s.Mov(x.W32, result, product)
	if s.Op == intrinsic.BigMultiply {
		s.provideProduct(result)
	}
	s.Mov(x.W32, leftLength, stub.Arg1)
	s.Mov(x.W32, rightLength, length)
	s.Lea(x.W32, productEnd, x.Indexed(leftLength, rightLength, 1, 0))
	s.ElementAddress(productEnd, result, productEnd, x.W32)
	s.ElementAddress(rightEnd, right, rightLength, x.W32)
	s.ElementAddress(leftEnd, stub.Arg0, leftLength, x.W32)
	s.multiply()
	s.ReturnInt(result)
}

// provideProduct allocates the product if it is null or too short, which the callers of older releases leave to this method.
func (s generator) provideProduct(product x.Reg) {
	const class, length = x.R10, x.R12
	fresh, ready := s.NewLabel(), s.NewLabel()
	s.Lea(x.W32, length, x.Indexed(stub.Arg1, stub.Arg3, 1, 0))
	s.JumpIfZero(product, fresh)
	s.Branch(x.W32, macro.LengthOf(product), x.GreaterEqual, length, ready)
	s.Bind(fresh)
	s.LoadClass(class, stub.Arg0)
	s.AllocateArray(product, class, length, 2, x.R11, s.Slow)
	s.Bind(ready)
}
