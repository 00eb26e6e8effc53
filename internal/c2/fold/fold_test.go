package fold_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
	"dewar/internal/semantics"
)

var awkward = [...]int64{0, 1, -1, 2, 3, 8, 31, 32, 255, -128, 1 << 16, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64}

var opcodes = map[ir.Op]bytecode.Op{
	ir.Add: bytecode.Iadd, ir.Sub: bytecode.Isub, ir.Mul: bytecode.Imul, ir.Div: bytecode.Idiv, ir.Rem: bytecode.Irem, ir.Neg: bytecode.Ineg,
	ir.And: bytecode.Iand, ir.Or: bytecode.Ior, ir.Xor: bytecode.Ixor, ir.Shl: bytecode.Ishl, ir.Shr: bytecode.Ishr, ir.Ushr: bytecode.Iushr,
}

func holds(c ir.Cond, x, y int64) bool {
	plain := map[ir.Cond]bool{ir.Eq: x == y, ir.Lt: x < y, ir.Le: x <= y, ir.Below: uint64(x) < uint64(y), ir.BelowEq: uint64(x) <= uint64(y)}
	return plain[c&^1] != c.IsNegated()
}

// run computes a value from the parameters' values, which are in their Aux.
func run(v *ir.Value) int64 {
	if v.Op == ir.Const || v.Op == ir.Param {
		return v.Aux
	}
	x, y, op := run(v.Args[0]), run(v.Args[min(1, len(v.Args)-1)]), opcodes[v.Op]+bytecode.Op(v.Kind-ir.Int)
	switch {
	case v.Op == ir.Select && holds(v.Cond, x, y):
		return run(v.Args[2])
	case v.Op == ir.Select:
		return run(v.Args[3])
	case v.Op == ir.RotateLeft && v.Kind == ir.Long:
		return int64(bits.RotateLeft64(uint64(x), int(y)))
	case v.Op == ir.RotateLeft:
		return int64(int32(bits.RotateLeft32(uint32(x), int(y))))
	case v.Op == ir.Convert:
		op = bytecode.L2i
	case v.Op == ir.Compare:
		op = bytecode.Lcmp
	case v.Op == ir.Narrow:
		op = map[int64]bytecode.Op{'B': bytecode.I2b, 'C': bytecode.I2c, 'S': bytecode.I2s}[v.Aux]
	}
	result, _ := semantics.Fold(op, x, y)
	return result
}

// TestFoldingKeepsValues builds random integer code whose guards all pass for some parameters. Whatever the builder
// returns must then have the right value, and a type that holds it; and whatever it decides must be true.
func TestFoldingKeepsValues(t *testing.T) {
	conds := [...]ir.Cond{ir.Eq, ir.Lt, ir.Le, ir.Below, ir.BelowEq}
	f, b := ir.NewFunc(), new(fold.Builder)
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		f.Reset()
		b.Start(f, nil)
		b.Block = f.NewBlock(1)
		b.Block.SetIdom(nil)
		var pool [ir.Long + 1][]*ir.Value
		for _, kind := range [...]ir.Kind{ir.Int, ir.Int, ir.Long} {
			param := f.NewValue(ir.Param, kind)
			param.Aux = f.Const(kind, awkward[random.IntN(len(awkward))]).Aux
			pool[kind] = append(pool[kind], b.Add(param))
		}
		pick := func(kind ir.Kind) *ir.Value {
			if random.IntN(3) == 0 {
				return f.Const(kind, awkward[random.IntN(len(awkward))])
			}
			return pool[kind][max(0, len(pool[kind])-1-random.IntN(4))]
		}
		for range 30 {
			kind := ir.Int + ir.Kind(random.IntN(2))
			test := fold.Is(pick(kind), conds[random.IntN(len(conds))], pick(kind))
			if !holds(test.Cond, run(test.X), run(test.Y)) {
				test = test.Not()
			}
			if b.Holds(test.Not()) {
				t.Fatalf("seed %d: %v is taken to fail in\n%v", seed, test, f)
			}
			var got *ir.Value
			want := int64(0)
			switch op := bytecode.Iadd + bytecode.Op(random.IntN(int(bytecode.Lcmp-bytecode.Iadd)+1)); {
			case op == bytecode.Iinc || op.Kind() == 'F' || op.Info().Pops[0] == 'F':
				b.Guard(test, code.TrapStress, nil)
				continue
			case op.Kind() == 'D' || op.Info().Pops[0] == 'D':
				yes := pick(kind)
				got, want = b.Select(test.Not(), pick(kind), yes), run(yes)
			default:
				var args []*ir.Value
				for _, letter := range op.Info().Pops {
					args = append(args, pick(ir.KindOf(semantics.Kind(letter))))
				}
				var defined bool
				if want, defined = semantics.Fold(op, run(args[0]), run(args[len(args)-1])); !defined {
					continue
				}
				got = b.Arithmetic(op, args...)
			}
			if known := b.TypeOf(got); run(got) != want || want < known.Min || want > known.Max {
				t.Fatalf("seed %d: %v is %d in %+v, want %d, in\n%v", seed, got, run(got), known, want, f)
			}
			pool[got.Kind] = append(pool[got.Kind], got)
		}
	}
}
