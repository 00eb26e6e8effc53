package amd64

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"dewar/internal/abi"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

var (
	numericKinds = []ir.Kind{ir.Int, ir.Long, ir.Int, ir.Float, ir.Int, ir.Double}
	signature    = []ir.Kind{ir.Int, ir.Float, ir.Long, ir.Int, ir.Double, ir.Long, ir.Int, ir.Float}
	integers     = []int64{0, 1, -1, 2, 3, 7, -7, 8, 10, 31, 255, -256, 65535, math.MaxInt32, math.MinInt32, math.MaxUint32, 1 << 40, 1e15, math.MinInt64}
	floats       = []float64{0, math.Copysign(0, -1), 1, -2.5, 1e10, -1e30, math.NaN(), math.Inf(1)}
)

// generator makes a structured program over a fixed set of variables.
type generator struct {
	*graph
	*rand.Rand
	vars          []*ir.Value
	object, maybe *ir.Value      // the second is at times null
	callees       []*meta.Method // callees[i] returns its argument i
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) bits(kind ir.Kind) int64 {
	if kind.IsFloat() {
		return fromFloat(kind, pick(g, floats...))
	}
	return pick(g, pick(g, integers...), pick(g, integers...), int64(g.Uint64())>>g.IntN(64))
}

func (g *generator) operand(kind ir.Kind, depth int) *ir.Value {
	switch choice := g.IntN(8); {
	case choice < 2:
		return g.Const(kind, g.bits(kind))
	case choice == 2 && !kind.IsFloat():
		return g.access(ir.Load, kind)
	case choice < 5 && depth > 0 && kind.IsFloat():
		return g.floatExpression(kind, depth-1)
	case choice < 5 && depth > 0:
		return g.expression(kind, depth-1)
	}
	for {
		if v := pick(g, g.vars...); v.Kind == kind {
			return v
		}
	}
}

func (g *generator) access(op ir.Op, kind ir.Kind, values ...*ir.Value) *ir.Value {
	access := ir.Access{Kind: kind.Letter(), Offset: 8 * g.Int32N(8)}
	if kind == ir.Int && op != ir.CompareExchange {
		access.Kind = pick(g, classfile.Int, classfile.Int, classfile.Byte, classfile.Char, classfile.Short)
	}
	args := append([]*ir.Value{g.object}, values...)
	switch g.IntN(7) {
	case 0:
		args[0] = g.maybe
		g.guard(ir.Ne, g.maybe, g.Null()).Reason = code.TrapNullCheck
	case 3:
		offset := g.add(ir.And, ir.Long, g.operand(ir.Long, 0), g.Const(ir.Long, 56))
		args = append(args, g.add(ir.Add, ir.Long, g.Const(ir.Long, mem.HeapStart), offset))
		args[0] = g.Null()
	case 1, 2:
		index := g.add(ir.And, ir.Int, g.operand(ir.Int, 0), g.Func.Int(7))
		index.Type.Min, access.Shift = 0, uint8(pick(g, 0, 3))
		if access.Shift == 0 {
			index = g.add(ir.Shl, ir.Int, index, g.Func.Int(3))
		} else if g.IntN(2) == 0 {
			index = g.add(ir.Add, ir.Int, index, g.Func.Int(2))
		}
		args = append(args, index)
	}
	if op == ir.Store {
		kind = ir.Void
	}
	v := g.add(op, kind, args...)
	v.Access = access
	return v
}

func (g *generator) guard(cond ir.Cond, left, right *ir.Value) *ir.Value {
	v := g.add(ir.Guard, ir.Void, left, right)
	v.Cond, v.State.BCI = cond, uint16(v.ID)
	for _, variable := range g.vars {
		if g.IntN(2) == 0 {
			v.State.Slots = append(v.State.Slots, variable, nil)
		}
	}
	return v
}

func (g *generator) comparison(depth int) (ir.Cond, *ir.Value, *ir.Value) {
	kind, cond := pick(g, numericKinds...), pick(g, ir.Eq, ir.Eq, ir.Lt, ir.Le, ir.Below, ir.BelowEq)
	if kind.IsFloat() {
		cond = pick(g, ir.Eq, ir.Lt, ir.Le, ir.Gt, ir.Ge)
	} else if g.IntN(4) == 0 {
		mask := g.operand(kind, 0)
		v := g.add(pick(g, ir.And, ir.And, ir.Sub, ir.Or), kind, g.operand(kind, 0), mask)
		return cond ^ ir.Cond(g.IntN(2)), v, pick(g, mask, g.Const(kind, 0))
	}
	return cond ^ ir.Cond(g.IntN(2)), g.operand(kind, depth), g.operand(kind, depth)
}

func (g *generator) conversion(kind ir.Kind, depth int) *ir.Value {
	for {
		if from := pick(g, numericKinds...); from != kind {
			return g.add(ir.Convert, kind, g.operand(from, depth))
		}
	}
}

func (g *generator) floatExpression(kind ir.Kind, depth int) *ir.Value {
	switch op := pick(g, ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Min, ir.Max, ir.Neg, ir.Abs, ir.Sqrt, ir.Floor, ir.Convert); {
	case op == ir.Convert:
		return g.conversion(kind, depth)
	case op.Info().Args == 1:
		return g.add(op, kind, g.operand(kind, depth))
	default:
		return g.add(op, kind, g.operand(kind, depth), g.operand(kind, depth))
	}
}

func (g *generator) expression(kind ir.Kind, depth int) *ir.Value {
	next := func() *ir.Value { return g.operand(kind, depth) }
	switch op := pick(g, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Div, ir.Rem, ir.Neg, ir.Shl, ir.Shl, ir.Shr, ir.Ushr,
		ir.RotateLeft, ir.MulHigh, ir.BitCount, ir.LeadingZeros, ir.Narrow, ir.Compare, ir.Convert, ir.Select, ir.GetAndAdd, ir.CompareExchange); op {
	case ir.Div, ir.Rem:
		divisor := next()
		if divisor.Op != ir.Const || divisor.Aux == 0 {
			divisor = g.add(ir.Or, kind, divisor, g.Const(kind, 1))
		}
		return g.add(op, kind, next(), divisor)
	case ir.Shl, ir.Shr, ir.Ushr, ir.RotateLeft:
		return g.add(op, kind, next(), g.operand(ir.Int, depth))
	case ir.Neg:
		return g.add(op, kind, next())
	case ir.Select:
		yes, no := next(), next()
		cond, left, right := g.comparison(depth)
		v := g.add(op, kind, left, right, yes, no)
		v.Cond = cond
		return v
	case ir.GetAndAdd:
		return g.access(op, kind, next())
	case ir.CompareExchange:
		return g.access(op, kind, next(), next())
	case ir.MulHigh, ir.BitCount, ir.LeadingZeros, ir.Narrow, ir.Compare, ir.Convert:
		return g.mixed(op, kind, depth)
	default:
		return g.add(op, kind, next(), next())
	}
}

// mixed makes the operations whose operands and result have kinds of their own.
func (g *generator) mixed(op ir.Op, kind ir.Kind, depth int) *ir.Value {
	var v *ir.Value
	switch from := pick(g, ir.Long, ir.Float, ir.Double); {
	case op == ir.MulHigh && kind == ir.Long:
		v = g.add(op, kind, g.operand(kind, depth), g.operand(kind, depth))
	case op == ir.MulHigh || op == ir.Convert || kind == ir.Long:
		v = g.conversion(kind, depth)
	case op == ir.Narrow:
		v = g.add(op, kind, g.operand(kind, depth))
		v.Aux = int64(pick(g, 'B', 'C', 'S'))
	case op == ir.Compare:
		v = g.add(op, kind, g.operand(from, depth), g.operand(from, depth))
		v.Aux = pick[int64](g, -1, 1)
	default:
		v = g.add(op, kind, g.operand(pick(g, ir.Int, ir.Long), depth))
	}
	return v
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(6) {
		k := g.IntN(len(g.vars))
		switch kind, choice := g.vars[k].Kind, g.IntN(24); {
		case choice < 3 && depth > 0:
			cond, left, right := g.comparison(1)
			g.add(ir.If, ir.Void, left, right).Cond = cond
			g.arms(2, depth-1)
		case choice == 3 && depth > 0:
			g.add(ir.Switch, ir.Void, g.add(ir.Rem, ir.Int, g.operand(ir.Int, 1), g.Func.Int(50)))
			for key, step := int32(-8), pick[int32](g, 2, 12); key < 50; key += 1 + g.Int32N(step) {
				g.block.Cases = append(g.block.Cases, ir.Case{Key: key, Succ: g.Int32N(3)})
			}
			g.arms(3, depth-1)
		case choice < 6 && depth > 0:
			g.loop(depth - 1)
		case choice < 8:
			result := g.IntN(len(signature))
			args := []*ir.Value{g.Constant(ir.ConstMethod, ir.Meta, int64(g.callees[result].ID()))}
			for _, kind := range signature {
				args = append(args, g.operand(kind, 0))
			}
			call := g.add(ir.Call, signature[result], args...)
			if call.Aux = int64(result + 1); call.Kind == kind {
				g.vars[k] = call
			}
		case choice < 12 && !kind.IsFloat():
			g.access(ir.Store, kind, g.operand(kind, 2))
		case choice == 12 && g.IntN(4) == 0:
			g.guard(g.comparison(1))
		default:
			g.vars[k] = g.operand(kind, 3)
		}
	}
}

func (g *generator) arms(count, depth int) {
	fork, before, join := g.block, g.vars, g.NewBlock(g.block.Freq)
	for _, v := range before {
		join.Append(g.NewValue(ir.Phi, v.Kind))
	}
	for range count {
		g.block, g.vars = g.NewBlock(fork.Freq*pick(g, 0.0001, 0.3, 0.9)), slices.Clone(before)
		fork.AddEdge(g.block)
		if g.IntN(4) != 0 {
			g.statements(depth)
		}
		g.mergeInto(join)
	}
	g.block, g.vars = join, slices.Clone(join.Phis)
}

func (g *generator) mergeInto(b *ir.Block) {
	g.jump(b)
	for k, v := range g.vars {
		b.Phis[k].Args = append(b.Phis[k].Args, v)
	}
}

func (g *generator) loop(depth int) {
	header, exit := g.NewBlock(g.block.Freq*10), g.NewBlock(g.block.Freq)
	for _, v := range g.vars {
		header.Append(g.NewValue(ir.Phi, v.Kind))
	}
	g.mergeInto(header)
	g.block, g.vars = header, slices.Clone(header.Phis)
	count := g.add(ir.Phi, ir.Int, g.Func.Int(0))
	g.add(ir.If, ir.Void, count, g.Func.Int(3)).Cond = ir.Lt
	g.block = g.NewBlock(header.Freq * 0.9)
	header.AddEdge(g.block)
	header.AddEdge(exit)
	g.statements(depth)
	count.Args = append(count.Args, g.add(ir.Add, ir.Int, count, g.Func.Int(1)))
	g.mergeInto(header)
	g.block, g.vars = exit, slices.Clone(header.Phis[:len(g.vars)])
}

func (r *rig) projections() (callees []*meta.Method) {
	for result := range signature {
		g := newGraph()
		for _, kind := range signature {
			g.param(kind)
		}
		g.add(ir.Return, ir.Void, g.block.Values[result])
		callees = append(callees, r.install(g.Func))
	}
	return callees
}

// readSlot reads a slot of a site's innermost frame as deoptimisation does.
func readSlot(ctx *abi.Context, locations []code.Location, i int) int64 {
	switch l := locations[i]; l.Kind {
	case code.InRegister:
		return int64(ctx.Regs[l.Value])
	case code.InFloat:
		return int64(ctx.Floats[l.Value])
	case code.InFrame:
		return *mem.At[int64](ctx.SP() + mem.Addr(l.Value))
	}
	return int64(locations[i+1].Value)<<32 | int64(uint32(locations[i].Value))
}

func TestRandomProgramsMatchTheirEvaluation(t *testing.T) {
	onRig(t, func(r *rig) {
		callees, endings := r.projections(), map[abi.Request]int{}
		for seed := range uint64(3000) {
			g := &generator{graph: newGraph(), Rand: rand.New(rand.NewPCG(seed, 0)), callees: callees}
			g.object, g.maybe = g.param(ir.Ref), g.param(ir.Ref)
			ref := uint64(object.RefAt(mem.HeapStart))
			slots := []uint64{ref, pick(g, ref, ref, ref, 0)}
			for k := range 6 + g.IntN(20) {
				v := g.param(numericKinds[k%len(numericKinds)])
				if g.vars, slots = append(g.vars, v), append(slots, uint64(g.bits(v.Kind))); v.Kind.IsWide() {
					slots = append(slots, 0)
				}
			}
			g.statements(3)
			g.statements(3)
			if seed%2 == 0 {
				g.guard(ir.Eq, g.object, g.Null())
			}
			g.add(ir.Return, ir.Void, g.operand(pick(g, numericKinds...), 3))
			endings[r.compare(seed, g.Func, slots)]++
		}
		if endings[abi.Returned] == 0 || endings[abi.Trap] == 0 || endings[abi.Fault] == 0 {
			r.Fatalf("not every ending was reached: %v", endings)
		}
	})
}

func (r *rig) compare(seed uint64, f *ir.Func, slots []uint64) abi.Request {
	method, memory := r.install(f), mem.Slice[byte](mem.HeapStart, 256+len(slots))
	for i := range memory {
		memory[i] = byte(i*i*i) & byte(i>>3%3-1)
	}
	e := evaluator{make([]int64, f.ValueCount()), slices.Clone(memory)}
	end, ctx := e.run(f, slots), r.call(method, slots...)
	same := func(v *ir.Value, got int64) {
		if got, want := canonical(v.Kind, got), canonical(v.Kind, e.get(v)); got != want {
			r.Fatalf("seed %d: %v is %#x, want %#x", seed, v, got, want)
		}
	}
	if !bytes.Equal(memory, e.object) || (end.Op == ir.Return) != (ctx.Request == abi.Returned) {
		r.Fatalf("seed %d: ended in %v with memory\n%x, want %v with\n%x", seed, ctx.Request, memory, end.Op, e.object)
	}
	if end.Op == ir.Return {
		same(end.Args[0], int64(ctx.Regs[abi.ResultReg]))
		return ctx.Request
	}
	installed := code.At(ctx.PC)
	frame := installed.States[installed.SiteAt(ctx.PC).State]
	if frame.BCI != end.State.BCI {
		r.Fatalf("seed %d: left at guard %d, want %v", seed, frame.BCI, end)
	}
	for i, v := range end.State.Slots {
		if v != nil {
			same(v, readSlot(ctx, installed.Values[frame.Start:], i))
		}
	}
	return ctx.Request
}
