package baseline

import (
	"math"

	x "dewar/internal/asm/amd64"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/semantics"
)

// Unary is a negation or a conversion. Floating values are in vector registers; dst may be src.
// The vector register tmp is changed.
func (a *Assembler) Unary(op bytecode.Op, dst, src, tmp x.Reg) {
	from, to := classfile.Kind(op.Info().Pops[0]), classfile.Kind(op.Info().Pushes[0])
	switch {
	case op == bytecode.Ineg, op == bytecode.Lneg:
		a.Copy(dst, src)
		a.Neg(Width(to), dst)
	case op == bytecode.Fneg, op == bytecode.Dneg:
		a.FloatNegate(Width(to), dst, src, tmp)
	case op == bytecode.I2l:
		a.Movsx(x.W64, x.W32, dst, src)
	case op == bytecode.I2b:
		a.Load(classfile.Byte, dst, src)
	case op == bytecode.I2c:
		a.Load(classfile.Char, dst, src)
	case op == bytecode.I2s:
		a.Load(classfile.Short, dst, src)
	case op == bytecode.L2i:
		a.Mov(x.W32, dst, src)
	case !from.IsFloating():
		a.IntToFloat(Width(to), Width(from), dst, src)
	case !to.IsFloating():
		a.FloatToInt(Width(to), Width(from), dst, src)
	default:
		a.CvtFloat(Width(from), dst, src)
	}
}

// Copy moves between registers, if they differ.
func (a *Assembler) Copy(dst, src x.Reg) {
	if dst != src {
		a.Move(x.W64, dst, src)
	}
}

// IsDivision reports whether the opcode is an integer division or remainder, which Binary leaves to Divide.
func IsDivision(op bytecode.Op) bool {
	return op == bytecode.Idiv || op == bytecode.Ldiv || op == bytecode.Irem || op == bytecode.Lrem
}

// IsCommutative reports whether the operands of an integer opcode may change places.
func IsCommutative(op bytecode.Op) bool {
	switch op &^ 1 { // the int form
	case bytecode.Iadd, bytecode.Imul, bytecode.Iand, bytecode.Ior, bytecode.Ixor:
		return true
	}
	return false
}

// Binary is arithmetic, a shift or a three-way comparison. dst may be left, but not right alone.
// An integer right may be an immediate.
func (a *Assembler) Binary(op bytecode.Op, dst, left x.Reg, right x.Operand) {
	k := classfile.Kind(op.Info().Pops[0])
	w := Width(k)
	switch {
	case op == bytecode.Lcmp:
		a.Compare(w, dst, left, right)
	case op > bytecode.Lcmp:
		a.FloatCompare(w, dst, left, right, semantics.Unordered(op))
	case op == bytecode.Frem, op == bytecode.Drem:
		a.FloatRemainder(w, dst, left, right)
	case k.IsFloating():
		a.Float([...]x.FloatOp{x.FADD, x.FSUB, x.FMUL, x.FDIV}[(op-bytecode.Iadd)/4], w, dst, left, right)
	default:
		a.integer(op&^1, w, dst, left, right)
	}
}

// integer takes the int form of an opcode.
func (a *Assembler) integer(op bytecode.Op, w x.Width, dst, left x.Reg, right x.Operand) {
	switch {
	case op == bytecode.Iadd && dst != left && right.IsImm():
		a.Lea(w, dst, x.At(left, right.Value()))
	case op == bytecode.Isub && dst != left && right.IsImm() && right.Value() != math.MinInt32:
		a.Lea(w, dst, x.At(left, -right.Value()))
	case op == bytecode.Iadd && dst != left:
		a.Lea(w, dst, x.Indexed(left, right, 1, 0))
	case op == bytecode.Imul && right.IsImm():
		a.ImulImm(w, dst, left, right.Value())
	case op == bytecode.Imul:
		a.Copy(dst, left)
		a.Imul(w, dst, right)
	case op >= bytecode.Ishl && op <= bytecode.Iushr:
		shift := [...]x.ShiftOp{x.SHL, x.SAR, x.SHR}[(op-bytecode.Ishl)/2]
		if right.IsReg() {
			a.Shiftx(shift, w, dst, left, right)
			return
		}
		a.Copy(dst, left)
		a.Shift(shift, w, dst, x.Imm(right.Value()&(int32(w)*8-1)))
	default:
		a.Copy(dst, left)
		a.ALU(aluOp(op), w, dst, right)
	}
}

func aluOp(op bytecode.Op) x.ALUOp {
	switch op {
	case bytecode.Iadd:
		return x.ADD
	case bytecode.Isub:
		return x.SUB
	case bytecode.Iand:
		return x.AND
	case bytecode.Ior:
		return x.OR
	}
	return x.XOR
}

// Condition is the state of the flags, after a signed comparison, in which a conditional branch is taken.
func Condition(op bytecode.Op) x.Cond {
	return [...]x.Cond{x.Equal, x.NotEqual, x.Less, x.GreaterEqual, x.Greater, x.LessEqual}[semantics.RelationOf(op)]
}
