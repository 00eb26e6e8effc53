package bigint

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

// Montgomery's product works on copies of its operands as plain limbs, the lowest first. They are on the stack,
// in the room that is always kept for C.
const (
	mostLimbs = 256

	factorAt   = 0
	modulusAt  = factorAt + mostLimbs*limb
	productAt  = modulusAt + mostLimbs*limb + 512 // not a whole page from the factor, which would stall loads
	limbsBytes = productAt + 2*mostLimbs*limb

	limbCount, limbIndex = x.RCX, x.RSI
	rowLeft              = x.R14
)

func limbAt(start int32, index x.Reg) x.Operand { return x.Indexed(x.RSP, index, int(limb), start) }

// montgomery is (a, b, n, length, long inverse, product), without b to square: a*b / 2^(32*length) modulo n, for an
// even length. It multiplies, and adds multiples of n until the lower half is zero.
func (s generator) montgomery() {
	const inverse, result, overflow = x.R8, x.R9, x.RBP
	isSquare := s.Op == intrinsic.MontgomerySquare
	factor, modulus, length := stub.Arg1, stub.Arg2, stub.Arg3
	if isSquare {
		factor, modulus, length = stub.Arg0, stub.Arg1, stub.Arg2
	}
	s.Lea(x.W32, x.RAX, x.At(length, -1))
	s.Branch(x.W32, x.RAX, x.AboveEqual, x.Imm(2*mostLimbs), s.Slow)
	if isSquare {
		s.Mov(x.W64, inverse, stub.Arg3)
	} else {
		s.Mov(x.W32, result, macro.Arg(abi.RegisterArgs))
	}
	s.Mov(x.W32, limbCount, length)
	s.ElementAddress(rowIn, factor, limbCount, x.W32)
	s.ElementAddress(rowOut, modulus, limbCount, x.W32)
	s.ElementAddress(leftEnd, stub.Arg0, limbCount, x.W32)
	s.Shr(x.W32, limbCount, 1)
	s.Sub(x.W64, x.RSP, x.Imm(limbsBytes))
	s.eachLimb(func() {
		s.nextLimb(x.RAX, rowIn)
		s.Mov(x.W64, limbAt(factorAt, limbIndex), x.RAX)
		s.nextLimb(x.RAX, rowOut)
		s.Mov(x.W64, limbAt(modulusAt, limbIndex), x.RAX)
		s.Mov(x.W64, limbAt(productAt, limbIndex), x.Imm(0))
	})
	if isSquare {
		s.squareLimbs()
	} else {
		s.eachLimb(func() {
			s.nextLimb(multiplier, leftEnd)
			s.addWholeRow(factorAt)
			s.Mov(x.W64, x.At(rowOut, 0), rowCarry)
		})
	}
	s.Clear(overflow)
	s.eachLimb(func() {
		s.Mov(x.W64, multiplier, limbAt(productAt, limbIndex))
		s.Imul(x.W64, multiplier, inverse)
		s.addWholeRow(modulusAt)
		s.Neg(x.W32, overflow)
		s.Adc(x.W64, x.At(rowOut, 0), rowCarry)
		s.SetBool(x.Carry, overflow)
	})

	// The upper half is less than 2n. The result is that less n, unless the difference is negative.
	const chosen, borrow = rowIn, rowCarry
	s.Lea(x.W64, chosen, limbAt(productAt, limbCount))
	s.Clear(borrow)
	s.eachLimb(func() {
		s.Mov(x.W64, x.RAX, x.Indexed(chosen, limbIndex, int(limb), 0))
		s.Neg(x.W32, borrow)
		s.Sbb(x.W64, x.RAX, limbAt(modulusAt, limbIndex))
		s.Sbb(x.W32, borrow, borrow)
		s.Mov(x.W64, limbAt(factorAt, limbIndex), x.RAX)
	})
	s.Add(x.W32, overflow, borrow)
	s.Cmov(x.NoSign, x.W64, chosen, x.RSP)
	s.Lea(x.W32, rowOut, x.Scaled(limbCount, 2, 0))
	s.ElementAddress(rowOut, result, rowOut, x.W32)
	s.eachLimb(func() {
		s.Mov(x.W64, x.RAX, x.Indexed(chosen, limbIndex, int(limb), 0))
		s.Sub(x.W64, rowOut, x.Imm(limb))
		s.storeLimb(x.At(rowOut, 0), x.RAX)
	})
	s.Add(x.W64, x.RSP, x.Imm(limbsBytes))
	s.ReturnInt(result)
}

func (s generator) eachLimb(body func()) {
	s.Clear(limbIndex)
	next := s.Here()
	body()
	s.Inc(x.W32, limbIndex)
	s.Branch(x.W32, limbIndex, x.Below, limbCount, next)
}

// nextLimb steps back through a magnitude.
func (s generator) nextLimb(dst, end x.Reg) {
	s.Sub(x.W64, end, x.Imm(limb))
	s.loadLimb(dst, x.At(end, 0))
}

// squareLimbs multiplies each pair of different limbs once, and then adds the limbs' squares to twice that.
func (s generator) squareLimbs() {
	const low = x.RAX
	pair := func(offset int32) x.Operand {
		s.Lea(x.W32, rowOut, x.Scaled(limbIndex, 2, 0))
		return limbAt(productAt+offset, rowOut)
	}
	s.eachLimb(func() {
		s.Mov(x.W64, multiplier, limbAt(factorAt, limbIndex))
		s.Lea(x.W64, rowIn, limbAt(factorAt+limb, limbIndex))
		s.Lea(x.W64, rowOut, pair(limb))
		s.Lea(x.W32, rowLeft, x.At(limbCount, -1))
		s.Sub(x.W32, rowLeft, limbIndex)
		s.addLimbs()
		s.Mov(x.W64, x.At(rowOut, 0), rowCarry)
	})
	s.Clear(rowCarry)
	s.eachLimb(func() {
		at := pair(0)
		s.Mov(x.W64, multiplier, limbAt(factorAt, limbIndex))
		s.Mulx(x.W64, rowTop, low, multiplier)
		s.accumulate(low, rowCarry)
		s.Clear(rowCarry)
		for range 2 {
			s.Add(x.W64, low, at)
			s.Adc(x.W64, rowTop, at.Plus(limb))
			s.Adc(x.W32, rowCarry, x.Imm(0))
		}
		s.Mov(x.W64, at, low)
		s.Mov(x.W64, at.Plus(limb), rowTop)
	})
}

func (s generator) addWholeRow(operandAt int32) {
	s.Lea(x.W64, rowIn, x.At(x.RSP, operandAt))
	s.Lea(x.W64, rowOut, limbAt(productAt, limbIndex))
	s.Mov(x.W32, rowLeft, limbCount)
	s.addLimbs()
}

// addLimbs adds multiplier times rowLeft limbs at rowIn to those at rowOut, and leaves rowOut at the place of rowCarry.
func (s generator) addLimbs() {
	const low, unrolledLimbs = x.RAX, 8
	run := func(n int32) {
		carry, high := rowCarry, rowTop
		for i := range n {
			s.Mulx(x.W64, high, low, x.At(rowIn, i*limb))
			for _, addend := range [...]x.Operand{x.At(rowOut, i*limb), carry} {
				s.Add(x.W64, low, addend)
				s.Adc(x.W64, high, x.Imm(0))
			}
			s.Mov(x.W64, x.At(rowOut, i*limb), low)
			carry, high = high, carry
		}
		if carry != rowCarry {
			s.Mov(x.W64, rowCarry, carry)
		}
		s.Add(x.W64, rowIn, x.Imm(n*limb))
		s.Add(x.W64, rowOut, x.Imm(n*limb))
	}
	s.Clear(rowCarry)
	s.WhileLeft(rowLeft, unrolledLimbs, func() { run(unrolledLimbs) })
	for n := int32(unrolledLimbs / 2); n > 0; n /= 2 {
		absent := s.NewLabel()
		s.Test(x.W8, rowLeft, x.Imm(n))
		s.Jcc(x.Zero, absent)
		run(n)
		s.Bind(absent)
	}
}
