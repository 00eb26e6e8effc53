package amd64

import (
	"testing"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/stubtest"
)

func TestArrayAllocation(t *testing.T) {
	onRig(t, func(r *rig) {
		class := stubtest.Allocate[meta.Class]()
		class.InstanceBytes, class.ElementShift = object.ElementsOffset(1), 1
		for _, shift := range []int64{1, -1} {
			g := newGraph()
			array := g.add(ir.NewArray, ir.Ref, g.Class(class.ID()), g.param(ir.Int))
			array.Aux = shift
			g.add(ir.Return, ir.Void, array)
			m := r.install(g.Func)
			r.Thread.TLAB = abi.TLAB{Top: mem.HeapStart, End: mem.HeapStart + 40}
			made := object.Ref(r.call(m, 0xbad<<32|7).Regs[abi.ResultReg])
			if made.Addr() != mem.HeapStart || made.Class() != class || made.Length() != 7 || r.Thread.TLAB.Top != mem.HeapStart+32 {
				r.Fatalf("wrong array, or buffer %+v", r.Thread.TLAB)
			}
			for _, length := range []uint64{0, 1<<32 - 1} {
				ctx := r.call(m, length)
				if ctx.Request != abi.NewArray || r.Thread.Operands != [2]uint64{uint64(class.ID()), length} {
					r.Fatalf("length %d gave %v %v", length, ctx.Request, r.Thread.Operands)
				}
				if r.Thread.Result = 42; host.Resume(r.Thread, ctx).Regs[abi.ResultReg] != 42 {
					r.Fatalf("the request's result was lost")
				}
			}
		}
	})
}

func TestLocking(t *testing.T) {
	onRig(t, func(r *rig) {
		locks := stubtest.Allocate[[4]abi.LockEntry]()
		r.Thread.LockTop, r.Thread.LockEnd = mem.Of(&locks[1]), mem.Of(locks)+mem.Addr(unsafe.Sizeof(*locks))
		methods := map[ir.Op]*meta.Method{}
		for _, op := range []ir.Op{ir.MonitorEnter, ir.MonitorExit} {
			g := newGraph()
			g.add(op, ir.Void, g.param(ir.Ref))
			g.add(ir.Return, ir.Void)
			methods[op] = r.install(g.Func)
		}
		a, b, foreign := object.RefAt(mem.HeapStart), object.RefAt(mem.HeapStart+8), object.RefAt(mem.HeapStart+16)
		*foreign.Mark(), *b.Mark() = object.Locked, object.Contended
		for i, step := range []struct {
			op     ir.Op
			object object.Ref
			want   abi.Request
			mark   uint32
		}{
			{ir.MonitorEnter, foreign, abi.MonitorEnter, object.Locked},
			{ir.MonitorEnter, a, abi.Returned, object.Locked},
			{ir.MonitorEnter, b, abi.Returned, object.Locked | object.Contended},
			{ir.MonitorExit, a, abi.MonitorExit, object.Locked},
			{ir.MonitorEnter, a, abi.Returned, object.Locked},
			{ir.MonitorEnter, a, abi.MonitorEnter, object.Locked}, // the lock stack is full
			{ir.MonitorExit, a, abi.Returned, object.Locked},
			{ir.MonitorExit, b, abi.MonitorWake, object.Contended},
			{ir.MonitorExit, a, abi.Returned, 0},
			{ir.MonitorExit, a, abi.MonitorExit, 0},
		} {
			if got := r.call(methods[step.op], uint64(step.object)).Request; got != step.want || *step.object.Mark() != step.mark {
				r.Fatalf("step %d: %v with mark %d, want %v with %d", i, got, *step.object.Mark(), step.want, step.mark)
			}
		}
	})
}

func TestSubtypeTests(t *testing.T) {
	onRig(t, func(r *rig) {
		var classes [5]*meta.Class // a class, its subclass, and three interfaces whose hashes collide
		for i := range classes {
			classes[i] = stubtest.Allocate[meta.Class]()
			classes[i].Secondaries = mem.Low(mem.Of(stubtest.Allocate[[3]meta.Secondary]()))
		}
		for depth, class := range classes[:2] {
			class.DisplayOffset = uint32(unsafe.Offsetof(class.Display)) + 4*uint32(depth)
			class.Display[0], class.Display[depth] = classes[0].ID(), class.ID()
		}
		*mem.At[[2]meta.Secondary](classes[1].Secondaries.Addr()) = [2]meta.Secondary{{Type: classes[2].ID()}, {Type: classes[3].ID()}}
		for i := range 4 * len(classes) {
			super, cond, g := classes[i/4], ir.Subtype^ir.Cond(i&1), newGraph()
			class, operand := g.param(ir.Meta), g.param(ir.Meta)
			if i&2 != 0 {
				operand = g.Class(super.ID())
			}
			g.add(ir.Guard, ir.Void, class, operand).Cond = cond
			g.add(ir.Return, ir.Void)
			m := r.install(g.Func)
			for _, class := range classes[:2] {
				passed := r.call(m, uint64(class.ID()), uint64(super.ID())).Request == abi.Returned
				if passed != (class.IsSubtypeOf(super) != cond.IsNegated()) {
					r.Fatalf("case %d: passed is %v", i, passed)
				}
			}
		}
	})
}

func TestPollMapsTheLiveReference(t *testing.T) {
	onRig(t, func(r *rig) {
		g := newGraph()
		ref := g.param(ir.Ref)
		g.add(ir.Safepoint, ir.Void)
		g.add(ir.Return, ir.Void, ref)
		r.Thread.Poll = 1
		ctx := r.call(r.install(g.Func), 5)
		installed := code.At(ctx.PC)
		if site := installed.SiteAt(ctx.PC); ctx.Request != abi.Safepoint || site.RefRegs != 1<<abi.ArgRegs[0] || site.RefCount != 0 {
			r.Fatalf("%v at %+v", ctx.Request, site)
		}
		if ctx.Regs[abi.ArgRegs[0]] = 6; host.Resume(r.Thread, ctx).Regs[abi.ResultReg] != 6 {
			r.Fatalf("the code did not see the object move")
		}
	})
}

func TestDirectCallsFollowTheEntry(t *testing.T) {
	onRig(t, func(r *rig) {
		returning := func(n int) *meta.Method {
			g := newGraph()
			g.add(ir.Return, ir.Void, g.Int(n))
			return r.install(g.Func)
		}
		callee, g := returning(1), newGraph()
		sum := g.Int(0)
		for range 9 { // at many alignments
			sum = g.add(ir.Add, ir.Int, sum, g.add(ir.Call, ir.Int, g.Constant(ir.ConstMethod, ir.Meta, int64(callee.ID()))))
		}
		g.add(ir.Return, ir.Void, sum)
		caller := r.install(g.Func)
		before := r.call(caller).Regs[abi.ResultReg]
		code.SetEntry(callee, returning(2).Entry)
		if after := r.call(caller).Regs[abi.ResultReg]; before != 9 || after != 18 {
			r.Fatalf("got %d and then %d, want 9 and 18", before, after)
		}
		for _, reloc := range code.At(caller.Entry).Relocations {
			if reloc.Kind == code.RelocDirectCall && reloc.Offset%code.CallWordBytes > 4 {
				r.Fatalf("the displacement at %d cannot change in one piece", reloc.Offset)
			}
		}
	})
}

func TestNullChecksFaultUnlessExplicit(t *testing.T) {
	onRig(t, func(r *rig) {
		for explicit, want := range map[bool]abi.Request{false: abi.Fault, true: abi.Trap} {
			g := newGraph()
			ref := g.param(ir.Ref)
			guard := g.add(ir.Guard, ir.Void, ref, g.Null())
			guard.Cond, guard.Reason = ir.Ne, code.TrapNullCheck
			field := g.add(ir.Load, ir.Int, ref)
			field.Access = ir.Access{Kind: ir.Int.Letter(), Offset: object.HeaderBytes}
			g.add(ir.Return, ir.Void, field)
			r.backend.ExplicitNullChecks = explicit
			if got := r.call(r.install(g.Func), 0).Request; got != want {
				r.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
