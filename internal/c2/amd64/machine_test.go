package amd64

import (
	"testing"

	"dewar/internal/abi"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/stubs/stubtest"
)

// rig runs compiled code without a VM.
type rig struct {
	*stubtest.Machine
	backend Backend
}

func onRig(t *testing.T, run func(*rig)) {
	t.Helper()
	stubtest.OnMachine(t, func(m *stubtest.Machine) { run(&rig{Machine: m}) })
}

func (r *rig) install(f *ir.Func) *meta.Method {
	f.Analyse()
	f.CountUses()
	if err := f.Verify(); err != nil {
		r.Fatalf("%v\n%v", err, f)
	}
	m := stubtest.Allocate[meta.Method]()
	m.Entry = code.Install(r.backend.Emit(f, true)).Start
	return m
}

// call runs a method, with its arguments by slot, until its first request.
func (r *rig) call(m *meta.Method, slots ...uint64) *abi.Context {
	ctx := host.CallC(r.Stack.Top, m.Entry)
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(r.Thread))
	for i, bits := range slots {
		*ctx.Arg(r.Thread, i) = bits
	}
	return host.Resume(r.Thread, ctx)
}

// graph builds a function block by block.
type graph struct {
	*ir.Func
	block *ir.Block
	slots int64
}

func newGraph() *graph {
	f := ir.NewFunc()
	return &graph{Func: f, block: f.NewBlock(1)}
}

func (g *graph) add(op ir.Op, kind ir.Kind, args ...*ir.Value) *ir.Value {
	v := g.block.Append(g.NewValue(op, kind, args...))
	if op.Has(ir.Leaves | ir.Stops) {
		v.State, v.Reason = g.NewState(ir.State{Kind: code.RedoSite}), code.TrapExpected
	}
	return v
}

func (g *graph) param(kind ir.Kind) *ir.Value {
	v := g.add(ir.Param, kind)
	v.Aux = g.slots
	g.slots += int64(width(v) / 4)
	return v
}

func (g *graph) jump(to *ir.Block) {
	g.add(ir.Jump, ir.Void)
	g.block.AddEdge(to)
}
