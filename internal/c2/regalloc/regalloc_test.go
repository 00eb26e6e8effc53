package regalloc

import (
	"math/rand/v2"
	"slices"
	"testing"
)

var small = Machine{Regs: [classCount]RegSet{0x00ff, 0xff_0000}, Preferred: 0x0f, Scratch: 31}

// builder makes structured functions over a fixed set of variables.
type builder struct {
	Func
	*rand.Rand
	vars []Value
}

func newBuilder(seed uint64, vars int) *builder {
	g := &builder{Rand: rand.New(rand.NewPCG(seed, 0)), vars: make([]Value, vars)}
	g.Reset()
	g.open(1)
	for k := range g.vars {
		g.AddInst(0, 0)
		g.define(k, NoLoc)
	}
	return g
}

func info(variable int) ValueInfo {
	return ValueInfo{Class: Class(variable % 3 / 2), Ref: variable%3 == 1}
}

func (g *builder) define(variable int, fixed Loc) {
	g.vars[variable] = g.NewValue(info(variable))
	g.AddOperand(g.vars[variable], Def, fixed)
}

func (g *builder) open(freq float32, preds ...int32) int32 {
	g.Blocks = append(g.Blocks, Block{Freq: freq, First: int32(len(g.Insts))})
	b := int32(len(g.Blocks) - 1)
	for _, p := range preds {
		g.link(p, b)
	}
	return b
}

func (g *builder) link(from, to int32) {
	g.Blocks[from].Succs = append(g.Blocks[from].Succs, to)
	g.Blocks[to].Preds = append(g.Blocks[to].Preds, from)
}

func (g *builder) close() int32 {
	g.AddInst(0, 0)
	g.Blocks[len(g.Blocks)-1].End = int32(len(g.Insts))
	return int32(len(g.Blocks) - 1)
}

func (g *builder) use(count int, roles ...Role) {
	for range g.IntN(count + 1) {
		g.AddOperand(g.vars[g.IntN(len(g.vars))], roles[g.IntN(len(roles))], Loc(g.IntN(4)-1))
	}
}

func (g *builder) statements(freq float32, depth int) {
	for range 1 + g.IntN(6) {
		k := g.IntN(len(g.vars))
		switch choice := g.IntN(10); {
		case choice == 0 && depth > 0:
			g.branch(freq, depth-1)
		case choice == 1 && depth > 0:
			g.loop(freq, func() { g.statements(freq*10, depth-1) })
		case choice == 2:
			g.AddInst(Call|Safepoint, 0)
			g.use(8, Arg, State|Late)
			g.define(k, Loc(info(k).Class)*16)
		case choice == 3:
			g.AddInst(0, 0b101)
			g.use(3, Reg, Any, State)
			g.define(0, 2)
		case choice == 4:
			g.AddInst(Safepoint, 0)
			g.use(2, Reg|Late)
			g.use(8, State|Late)
			g.AddOperand(0, Temp, NoLoc)
			g.define(k, NoLoc)
		case choice == 5:
			constant := info(k)
			constant.Constant = true
			g.vars[k] = g.NewValue(constant)
		case choice == 6:
			g.vars[k] = g.vars[k%3]
		default:
			g.AddInst(TwoAddress, 0)
			g.AddOperand(g.vars[k], Reg, NoLoc)
			g.use(3, Reg, Any, Any|Late, Reg|Late, State)
			g.define(k, NoLoc)
		}
	}
}

func (g *builder) branch(freq float32, depth int) {
	fork, before, taken := g.close(), slices.Clone(g.vars), []float32{0.001, 0.3, 0.9}[g.IntN(3)]
	g.open(freq*taken, fork)
	g.statements(freq*taken, depth)
	left, leftVars := g.close(), g.vars
	g.vars = before
	g.open(freq*(1-taken), fork)
	g.statements(freq*(1-taken), depth)
	join := g.open(freq, left, g.close())
	for k, v := range g.vars {
		if v != leftVars[k] {
			g.vars[k] = g.NewValue(info(k))
			g.Blocks[join].Phis = append(g.Blocks[join].Phis, Phi{Value: g.vars[k], Args: []Value{leftVars[k], v}})
		}
	}
}

// loop gives a phi to every second variable; the others are the same on each round.
func (g *builder) loop(freq float32, body func()) {
	header := g.open(freq*10, g.close())
	for k := 0; k < len(g.vars); k += 2 {
		phi := Phi{Value: g.NewValue(info(k)), Args: []Value{g.vars[k]}}
		g.Blocks[header].Phis, g.vars[k] = append(g.Blocks[header].Phis, phi), phi.Value
	}
	body()
	test := g.close()
	g.open(freq*9, test)
	g.link(g.close(), header)
	for k := range g.Blocks[header].Phis {
		phi := &g.Blocks[header].Phis[k]
		phi.Args = append(phi.Args, g.vars[2*k])
	}
	g.open(freq, test)
}

func randomFunc(seed uint64) *Func {
	g := newBuilder(seed, 3+int(seed%30))
	for range 4 {
		g.statements(1, 4)
	}
	g.close()
	return &g.Func
}

func TestRandomFunctionsPassTheChecker(t *testing.T) {
	var a Allocator
	for seed := range uint64(3000) {
		f := randomFunc(seed)
		a.Allocate(f, &small)
		if err := Check(f, &small); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestCheckerRejectsDamage(t *testing.T) {
	for name, damage := range map[string]func(*Func){
		"lost reload": func(f *Func) { f.Insts[len(f.Insts)-2].moves = span{} },
		"lost map":    func(f *Func) { f.Insts[len(f.Insts)-3].refs = span{} },
		"extra root":  func(f *Func) { f.refs[0] = 5 },
	} {
		g := newBuilder(0, 2)
		g.AddInst(Call|Safepoint, 0)
		g.AddInst(0, 0)
		g.AddOperand(g.vars[1], Reg, NoLoc)
		g.close()
		new(Allocator).Allocate(&g.Func, &small)
		damage(&g.Func)
		if Check(&g.Func, &small) == nil {
			t.Errorf("%s went unnoticed", name)
		}
	}
}

func TestColdCallLeavesTheLoopWithoutMoves(t *testing.T) {
	g := newBuilder(0, 2)
	g.loop(1, func() {
		g.AddInst(TwoAddress, 0)
		g.AddOperand(g.vars[0], Reg, NoLoc)
		g.AddOperand(g.vars[1], Reg, NoLoc)
		g.define(0, NoLoc)
		fork := g.close()
		g.open(0.001, fork)
		g.AddInst(Call|Safepoint, 0)
		cold := g.close()
		g.open(10, fork)
		g.open(10, cold, g.close())
	})
	g.close()
	new(Allocator).Allocate(&g.Func, &small)
	for b, block := range g.Blocks {
		for i := block.First; i < block.End; i++ {
			if moves := g.MovesBefore(i); block.Freq >= 1 && len(moves) != 0 {
				t.Errorf("block %d has moves %v", b, moves)
			}
		}
	}
}
