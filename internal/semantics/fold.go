package semantics

import (
	"cmp"
	"math"

	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// Fold computes an arithmetic, conversion or comparison opcode; a unary one ignores right.
// Values are raw bits, sign-extended from 32 for an int or a float. It fails on an integer division by zero.
func Fold(op bytecode.Op, left, right int64) (result int64, ok bool) {
	info := op.Info()
	if op < bytecode.Iadd || op > bytecode.Dcmpg || op == bytecode.Iinc {
		return 0, false
	}
	from, to := Kind(info.Pops[0]), Kind(info.Pushes[0])
	switch {
	case op >= bytecode.Lcmp:
		return compare(op, from, left, right), true
	case op >= bytecode.I2l:
		return convert(op, from, to, left), true
	case op == bytecode.Fneg:
		return int64(int32(left) ^ math.MinInt32), true
	case op == bytecode.Dneg:
		return left ^ math.MinInt64, true
	case to == classfile.Float: // a double has enough precision for the second rounding to be harmless
		return floatBits(float32(foldFloat(op+1, asFloat(from, left), asFloat(from, right)))), true
	case to == classfile.Double:
		return int64(math.Float64bits(foldFloat(op, asFloat(from, left), asFloat(from, right)))), true
	case to == classfile.Long:
		return foldInteger(op-1, left, right, 64)
	}
	result, ok = foldInteger(op, int64(int32(left)), int64(int32(right)), 32)
	return int64(int32(result)), ok
}

func floatBits(f float32) int64 { return int64(int32(math.Float32bits(f))) }

func asFloat(k Kind, bits int64) float64 {
	if k == classfile.Float {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

// foldInteger takes the int form of an opcode.
func foldInteger(op bytecode.Op, a, b, width int64) (int64, bool) {
	count := b & (width - 1)
	switch op {
	case bytecode.Iadd:
		return a + b, true
	case bytecode.Isub:
		return a - b, true
	case bytecode.Imul:
		return a * b, true
	case bytecode.Ineg:
		return -a, true
	case bytecode.Ishl:
		return a << count, true
	case bytecode.Ishr:
		return a >> count, true
	case bytecode.Iushr:
		return int64(uint64(a) << (64 - width) >> (64 - width) >> count), true
	case bytecode.Iand:
		return a & b, true
	case bytecode.Ior:
		return a | b, true
	case bytecode.Ixor:
		return a ^ b, true
	}
	switch {
	case b == 0:
		return 0, false
	case op == bytecode.Idiv:
		return a / b, true
	}
	return a % b, true
}

// foldFloat takes the double form of an opcode.
func foldFloat(op bytecode.Op, a, b float64) float64 {
	switch op {
	case bytecode.Dadd:
		return a + b
	case bytecode.Dsub:
		return a - b
	case bytecode.Dmul:
		return a * b
	case bytecode.Ddiv:
		return a / b
	}
	return math.Mod(a, b)
}

func compare(op bytecode.Op, k Kind, left, right int64) int64 {
	if k == classfile.Long {
		return int64(cmp.Compare(left, right))
	}
	a, b := asFloat(k, left), asFloat(k, right)
	if math.IsNaN(a) || math.IsNaN(b) {
		return int64(Unordered(op))
	}
	return int64(cmp.Compare(a, b))
}

// Unordered is the result of a floating-point comparison when an operand is NaN.
func Unordered(op bytecode.Op) int {
	if op == bytecode.Fcmpg || op == bytecode.Dcmpg {
		return 1
	}
	return -1
}

func convert(op bytecode.Op, from, to Kind, v int64) int64 {
	switch op {
	case bytecode.I2b:
		return int64(int8(v))
	case bytecode.I2c:
		return int64(uint16(v))
	case bytecode.I2s:
		return int64(int16(v))
	case bytecode.I2l, bytecode.L2i:
		return int64(int32(v))
	case bytecode.I2f:
		return floatBits(float32(int32(v)))
	case bytecode.L2f:
		return floatBits(float32(v))
	case bytecode.I2d:
		return int64(math.Float64bits(float64(int32(v))))
	case bytecode.L2d:
		return int64(math.Float64bits(float64(v)))
	}
	f := asFloat(from, v)
	switch to {
	case classfile.Float:
		return floatBits(float32(f))
	case classfile.Double:
		return int64(math.Float64bits(f))
	case classfile.Int:
		return saturate(f, math.MinInt32, math.MaxInt32)
	}
	return saturate(f, math.MinInt64, math.MaxInt64)
}

func saturate(f float64, least, greatest int64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f <= float64(least):
		return least
	case f >= float64(greatest):
		return greatest
	}
	return int64(f)
}

// Relation is what a conditional branch tests: left against right, or its only operand against zero or null.
type Relation uint8

// The relations, in the order of their opcodes.
const (
	Equal Relation = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
)

// RelationOf returns the relation under which a conditional branch is taken.
func RelationOf(op bytecode.Op) Relation {
	if op >= bytecode.Ifnull {
		return Relation(op - bytecode.Ifnull)
	}
	return Relation((op - bytecode.Ifeq) % 6)
}

// Holds compares two constants.
func (r Relation) Holds(left, right int64) bool {
	return [...]bool{left == right, left != right, left < right, left >= right, left > right, left <= right}[r]
}
