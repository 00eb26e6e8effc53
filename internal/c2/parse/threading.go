package parse

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/meta"
)

// A merge loses what each path knows, so paths stay apart for as long as that costs no code. This takes the result of
// instanceof, or of an inlined method, straight to the target of the branch that tests it, and lets a box that one path
// allocates be opened there, which leaves it unused.

// mostThreads bounds the work for each instruction that is not a transfer of control.
const mostThreads = 6

// thread runs the instruction on each waiting path for which it is free, and returns the paths that come out of that.
func (p *parser) thread() (past []path) {
	if len(p.paths) < 2 || len(p.paths) > mostThreads && !p.in.Op.Has(bytecode.EndsBlock) {
		return nil
	}
	waiting := p.paths
	p.paths = nil
	p.paths = slices.DeleteFunc(waiting, func(from path) (ran bool) {
		if p.resume(from); p.in.Op.Has(bytecode.Branches) && p.in.Op != bytecode.Goto {
			if verdict := p.Decide(p.Canonical(p.branchTest())); verdict != fold.Sometimes {
				p.decidedBranch(verdict == fold.Always)
				return true
			}
		} else if p.isFree() {
			p.instruction()
			past = p.gather(past)
			return true
		}
		p.Block = nil
		return false
	})
	return past
}

// gather adds to paths those that the last instruction has left.
func (p *parser) gather(paths []path) []path {
	if paths, p.paths = append(paths, p.paths...), nil; p.Block != nil {
		paths = append(paths, p.suspend())
	}
	return paths
}

// isFree reports whether the instruction makes next to no code on the present path.
func (p *parser) isFree() bool {
	switch op := p.in.Op; {
	case op <= bytecode.Sipush, op == bytecode.Goto, op != bytecode.Iinc && op.Has(bytecode.LoadsLocal|bytecode.StoresLocal|bytecode.Shuffles):
		return true
	case op.Has(bytecode.Returns):
		return p.lock == nil
	case !op.Has(bytecode.Links):
		return false
	}
	link := p.VM.Link(p.Method, p.in.BCI)
	switch op := p.in.Op; {
	case link.State != meta.Ready:
		return false
	case op == bytecode.Ldc:
		return true
	case op == bytecode.Getstatic:
		return p.VM.Field(p.Method, p.in.BCI).Trusted
	case len(p.slots) == p.plan.Code.MaxLocals || p.slots[len(p.slots)-1] == nil:
		return false
	}
	switch op, top := p.in.Op, p.slots[len(p.slots)-1]; {
	case op == bytecode.Checkcast:
		return p.Decide(fold.Is(top, ir.Castable, p.F.Class(meta.ClassID(link.Target)))) == fold.Always
	case op == bytecode.Instanceof:
		t := p.TypeOf(top)
		return top.IsNull() || t.NonNull && (t.Exact || t.IsSubtypeOf(meta.ClassID(link.Target)))
	case top.Op != ir.New:
		return false
	case op.Has(bytecode.Invokes) && link.ArgSlots == 1:
		target := meta.MethodID(link.Target)
		if link.Mode == meta.CallVirtual || link.Mode == meta.CallInterface {
			target = p.VM.Select(top.Type.Class, link)
		}
		return target != 0 && p.refusal(p.methodOf(target), p.Block.Freq) == "" && p.liveBytes(p.methodOf(target)) <= p.MaxInlineSize
	}
	return p.in.Op == bytecode.Getfield
}
