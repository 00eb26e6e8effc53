package amd64

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/mem"
)

// evaluator gives the graph its meaning directly. Values are bits: an Int is sign-extended, a Float zero-extended.
type evaluator struct {
	values []int64
	object []byte // what every reference that is not null refers to
}

func (e *evaluator) get(v *ir.Value) int64 {
	if v.Op == ir.Const {
		return v.Aux
	}
	return e.values[v.ID]
}

// canonical narrows to a kind, and makes all NaNs the same.
func canonical(kind ir.Kind, n int64) int64 {
	switch {
	case kind.IsFloat() && math.IsNaN(toFloat(kind, n)):
		return fromFloat(kind, math.NaN())
	case kind == ir.Int:
		return int64(int32(n))
	case kind.IsWide():
		return n
	}
	return int64(uint32(n))
}

func toFloat(kind ir.Kind, n int64) float64 {
	if kind == ir.Float {
		return float64(math.Float32frombits(uint32(n)))
	}
	return math.Float64frombits(uint64(n))
}

func fromFloat(kind ir.Kind, f float64) int64 {
	if kind == ir.Float {
		return int64(math.Float32bits(float32(f)))
	}
	return int64(math.Float64bits(f))
}

// run returns the Return or the Guard at which the function ends.
func (e *evaluator) run(f *ir.Func, slots []uint64) *ir.Value {
	for b := f.Blocks[0]; ; {
		for _, v := range b.Values {
			switch {
			case v.Op == ir.Param:
				e.values[v.ID] = canonical(v.Kind, int64(slots[v.Aux]))
			case v.Op != ir.Guard:
				e.values[v.ID] = canonical(v.Kind, e.compute(v))
			case !e.holds(v):
				return v
			}
		}
		var succ int32
		switch v := b.Control; {
		case v.Op == ir.Return:
			return v
		case v.Op == ir.If && !e.holds(v):
			succ = 1
		case v.Op == ir.Switch:
			for _, arm := range b.Cases {
				if int64(arm.Key) == e.get(v.Args[0]) {
					succ = arm.Succ
				}
			}
		}
		next := b.Succs[succ]
		var merged []int64
		for _, phi := range next.Phis {
			merged = append(merged, e.get(phi.Args[next.PredIndex(b)]))
		}
		for i, phi := range next.Phis {
			e.values[phi.ID] = merged[i]
		}
		b = next
	}
}

func (e *evaluator) holds(v *ir.Value) bool {
	kind, p, q := v.Args[0].Kind, e.get(v.Args[0]), e.get(v.Args[1])
	table := [...]bool{ir.Eq: p == q, ir.Lt: p < q, ir.Le: p <= q, ir.Below: uint64(p) < uint64(q), ir.BelowEq: uint64(p) <= uint64(q)}
	if f, g := toFloat(kind, p), toFloat(kind, q); kind.IsFloat() {
		table = [len(table)]bool{ir.Eq: f == g, ir.Lt: f < g, ir.Le: f <= g, ir.Gt: f > g, ir.Ge: f >= g}
	}
	return table[v.Cond&^1] != v.Cond.IsNegated()
}

func narrow(kind classfile.Kind, n int64) int64 {
	switch kind {
	case classfile.Byte:
		return int64(int8(n))
	case classfile.Short:
		return int64(int16(n))
	case classfile.Char:
		return int64(uint16(n))
	}
	return n
}

func (e *evaluator) access(v *ir.Value) int64 {
	at := int64(v.Access.Offset)
	if index := v.Index(); index != nil {
		at += e.get(index) << v.Access.Shift
	}
	if v.Args[0].IsNull() {
		at -= mem.HeapStart
	}
	old := canonical(ir.KindOf(v.Access.Kind), narrow(v.Access.Kind, int64(binary.LittleEndian.Uint64(e.object[at:]))))
	if v.Op == ir.Load {
		return old
	}
	stored, result := e.get(v.Args[1]), old
	switch v.Op {
	case ir.GetAndAdd:
		stored += old
	case ir.CompareExchange:
		if stored != old {
			return old
		}
		stored = e.get(v.Args[2])
	}
	copy(e.object[at:], binary.LittleEndian.AppendUint64(nil, uint64(stored))[:accessWidth(v)])
	return result
}

func (e *evaluator) compute(v *ir.Value) int64 {
	if v.Op.IsAccess() {
		return e.access(v)
	}
	if len(v.Args) == 0 {
		return 0
	}
	kind, p, q := v.Args[0].Kind, e.get(v.Args[0]), e.get(v.Args[min(1, len(v.Args)-1)])
	switch {
	case v.Op == ir.Call:
		return e.get(v.Args[v.Aux]) // the callee returns one of its arguments
	case v.Op == ir.Select && e.holds(v):
		return e.get(v.Args[2])
	case v.Op == ir.Select:
		return e.get(v.Args[3])
	case kind.IsFloat():
		return computeFloat(v, toFloat(kind, p), toFloat(kind, q))
	case v.Kind == ir.Float:
		return int64(math.Float32bits(float32(p)))
	case v.Kind == ir.Double:
		return fromFloat(v.Kind, float64(p))
	}
	return computeInteger(v, p, q)
}

func computeInteger(v *ir.Value, p, q int64) int64 {
	size := int(width(v.Args[0])) * 8
	count, unsigned := int(q)&(size-1), uint64(p)<<(64-size)>>(64-size)
	switch v.Op {
	case ir.Add:
		return p + q
	case ir.Sub:
		return p - q
	case ir.Mul:
		return p * q
	case ir.Div:
		return p / q
	case ir.Rem:
		return p % q
	case ir.Neg:
		return -p
	case ir.And:
		return p & q
	case ir.Or:
		return p | q
	case ir.Xor:
		return p ^ q
	case ir.Shl:
		return p << count
	case ir.Shr:
		return p >> count
	case ir.Ushr:
		return int64(unsigned >> count)
	case ir.RotateLeft:
		return int64(unsigned<<count | unsigned>>(size-count))
	case ir.MulHigh:
		product := new(big.Int).Mul(big.NewInt(p), big.NewInt(q))
		return product.Rsh(product, 64).Int64()
	case ir.BitCount:
		return int64(bits.OnesCount64(unsigned))
	case ir.LeadingZeros:
		return int64(size - bits.Len64(unsigned))
	case ir.Narrow:
		return narrow(classfile.Kind(v.Aux), p)
	case ir.Compare:
		return int64(cmp.Compare(p, q))
	}
	return p
}

func computeFloat(v *ir.Value, f, g float64) int64 {
	switch {
	case v.Op == ir.Compare && (math.IsNaN(f) || math.IsNaN(g)):
		return v.Aux
	case v.Op == ir.Compare:
		return int64(cmp.Compare(f, g))
	case !v.Kind.IsFloat():
		switch bounds := ir.AnyOf(v.Kind); {
		case math.IsNaN(f):
			return 0
		case f >= float64(bounds.Max):
			return bounds.Max
		case f <= float64(bounds.Min):
			return bounds.Min
		}
		return int64(f)
	}
	return fromFloat(v.Kind, [...]float64{
		ir.Add: f + g, ir.Sub: f - g, ir.Mul: f * g, ir.Div: f / g, ir.Rem: math.Mod(f, g), ir.Neg: -f, ir.Abs: math.Abs(f),
		ir.Min: min(f, g), ir.Max: max(f, g), ir.Sqrt: math.Sqrt(f), ir.Floor: math.Floor(f), ir.Convert: f,
	}[v.Op])
}
