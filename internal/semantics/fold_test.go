package semantics

import (
	"math"
	"testing"

	"dewar/internal/bytecode"
)

func double(f float64) int64 { return int64(math.Float64bits(f)) }

// The engines are tested against Fold, and Fold against the specification's corner cases.
func TestFoldFollowsJava(t *testing.T) {
	nan, negativeZero := double(math.NaN()), double(math.Copysign(0, -1))
	for _, c := range []struct {
		op                bytecode.Op
		left, right, want int64
	}{
		{bytecode.Iadd, math.MaxInt32, 1, math.MinInt32},
		{bytecode.Idiv, math.MinInt32, -1, math.MinInt32},
		{bytecode.Ldiv, math.MinInt64, -1, math.MinInt64},
		{bytecode.Irem, -7, 2, -1},
		{bytecode.Ishl, 1, 33, 2},
		{bytecode.Lshl, 1, 33, 1 << 33},
		{bytecode.Iushr, -1, 28, 15},
		{bytecode.Iushr, -1, 32, -1},
		{bytecode.Lushr, -1, -1, 1},
		{bytecode.Dneg, 0, 0, negativeZero},
		{bytecode.Drem, double(-5.5), double(2), double(-1.5)},
		{bytecode.Fdiv, floatBits(1), floatBits(-3), floatBits(-0.33333334)},
		{bytecode.D2i, nan, 0, 0},
		{bytecode.D2i, double(1e10), 0, math.MaxInt32},
		{bytecode.F2l, floatBits(-1e30), 0, math.MinInt64},
		{bytecode.L2f, 1<<53 + 1<<29 + 1, 0, floatBits(1<<53 + 1<<30)},
		{bytecode.I2c, -1, 0, 0xffff},
		{bytecode.Dcmpl, nan, 0, -1},
		{bytecode.Dcmpg, nan, 0, 1},
		{bytecode.Dcmpg, negativeZero, 0, 0},
	} {
		if got, ok := Fold(c.op, c.left, c.right); !ok || got != c.want {
			t.Errorf("%v %#x %#x = %#x, %v; want %#x", c.op, c.left, c.right, got, ok, c.want)
		}
	}
	for _, op := range []bytecode.Op{bytecode.Idiv, bytecode.Lrem, bytecode.Iinc, bytecode.Goto} {
		if _, ok := Fold(op, 1, 0); ok {
			t.Errorf("folded %v", op)
		}
	}
}
