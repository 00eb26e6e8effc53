package amd64

import (
	"fmt"
	"sync"
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

const heapBytes = 1 << 20

var setUp = sync.OnceValue(func() error {
	if err := mem.MapAreas(); err != nil {
		return err
	}
	macro.InstallStubs(host.RequestExit())
	return mem.Commit(mem.HeapStart, heapBytes)
})

// rig runs compiled code without a VM.
type rig struct {
	*testing.T
	backend Backend
	thread  *abi.Thread
	stack   host.Stack
}

func onRig(t *testing.T, run func(*rig)) {
	t.Helper()
	if err := setUp(); err != nil {
		t.Fatal(err)
	}
	mem.Discard(mem.HeapStart, heapBytes)
	r, done := &rig{T: t, thread: allocate[abi.Thread]()}, make(chan any)
	err := host.StartThread(1<<20, func(stack host.Stack) {
		defer func() { done <- recover() }()
		r.stack = stack
		run(r)
	})
	if err != nil {
		t.Fatal(err)
	}
	if failure := <-done; failure != nil {
		t.Fatal(failure)
	}
}

// Fatalf panics, since a goroutine on a thread that C made must not exit.
func (r *rig) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func allocate[T any]() *T { return mem.At[T](mem.Meta.Allocate(int(unsafe.Sizeof(*new(T)))).Addr()) }

func (r *rig) install(f *ir.Func) *meta.Method {
	f.Analyse()
	f.CountUses()
	if err := f.Verify(); err != nil {
		r.Fatalf("%v\n%v", err, f)
	}
	m := allocate[meta.Method]()
	m.Entry = code.Install(r.backend.Emit(f, true)).Start
	return m
}

// call runs a method, with its arguments by slot, until its first request.
func (r *rig) call(m *meta.Method, slots ...uint64) *abi.Context {
	ctx := host.CallC(r.stack.Top, m.Entry)
	ctx.Regs[abi.ThreadReg] = uint64(mem.Of(r.thread))
	for i, bits := range slots {
		*ctx.Arg(r.thread, i) = bits
	}
	return host.Resume(r.thread, ctx)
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
