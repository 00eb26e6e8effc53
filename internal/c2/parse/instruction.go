package parse

import (
	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/semantics"
)

func (p *parser) instruction() {
	in, op := p.in, p.in.Op
	p.F.Origin = p.origin()
	if op.Has(bytecode.Links) && !p.resolve() {
		return
	}
	if op >= bytecode.Bastore && op <= bytecode.Sastore { // so that the states of its checks need no narrowing either
		top := &p.slots[len(p.slots)-1]
		*top = fold.BeforeNarrowing(*top, classfile.Kind("BCS"[op-bytecode.Bastore]))
	}
	switch {
	case op.Has(bytecode.LoadsLocal | bytecode.StoresLocal):
		p.local()
	case op.Has(bytecode.Shuffles):
		p.slots = bytecode.Shuffle(op, p.slots)
	case op.Has(bytecode.Invokes):
		p.invoke()
	case op == bytecode.Goto:
		p.flowTo(in.Target)
	case op.Has(bytecode.Branches):
		p.branch()
	case op.Has(bytecode.Switches):
		p.multiway()
	case op.Has(bytecode.Returns):
		p.leave()
	case op == bytecode.Instanceof:
		p.complete(p.instanceOf(p.Pop(classfile.Reference)))
	case op == bytecode.Ldc || op == bytecode.Ldc2W:
		p.push(p.linkedConstant())
	case op == bytecode.Athrow:
		p.throw()
	case op == bytecode.Multianewarray:
		lengths := p.popArguments(in.Value)
		p.push(p.allocate(ir.NewMultiArray, 0, p.F.Class(meta.ClassID(p.link.Target)), lengths...))
	case !semantics.Emit[*ir.Value](emitter{p}, in, classfile.Kind(p.link.Kind)):
		panic(Unsupported("the instruction " + op.String()))
	}
}

// resolve gets the instruction's link, and reports whether the code goes on.
func (p *parser) resolve() bool {
	p.link = p.VM.Link(p.Method, p.in.BCI)
	if isCast := p.in.Op == bytecode.Checkcast || p.in.Op == bytecode.Instanceof; isCast {
		return true
	}
	return p.require(p.link)
}

func (p *parser) require(link meta.Link) bool {
	switch link.State {
	case meta.Unlinked:
		p.trap(code.TrapUnlinked)
	case meta.Guarded:
		class := p.F.Class(link.Guard)
		p.check(fold.Is(class, ir.Initialised, class), code.TrapUninitialised)
	}
	return p.Block != nil
}

func (p *parser) local() {
	local := &p.slots[p.in.Index]
	switch op := p.in.Op; {
	case op == bytecode.Iinc:
		*local = p.WithConst(ir.Add, *local, int64(p.in.Value))
	case op.Has(bytecode.LoadsLocal):
		p.push(*local)
	default:
		*local = p.Pop(op.Kind())
	}
	if p.plan.dies[p.in.BCI] {
		p.slots[p.in.Index] = nil
	}
}

func (p *parser) linkedConstant() *ir.Value {
	if kind := ir.KindOf(classfile.Kind(p.link.Kind)); kind != ir.Ref {
		return p.F.Const(kind, int64(p.link.Extra)<<32|int64(p.link.Target))
	}
	return p.Object(p.VM.InRoot(p.link.Target))
}

func (p *parser) leave() {
	var result *ir.Value
	if letter := classfile.ReturnKind(p.Descriptor); letter != classfile.Void {
		result = semantics.Narrow[*ir.Value](emitter{p}, letter, p.Pop(letter))
	}
	if p.caller == nil && result != nil {
		p.checkpoint(result)
	}
	if p.lock != nil {
		p.stop(ir.MonitorExit, p.before(), p.lock)
	}
	switch {
	case p.caller != nil:
		p.returns = p.finish(p.returns, result)
	case result == nil:
		p.End(p.F.NewValue(ir.Return, ir.Void))
	default:
		p.End(p.F.NewValue(ir.Return, ir.Void, result))
	}
}

// popArguments returns the values in the top slots.
func (p *parser) popArguments(slots int) []*ir.Value {
	args := make([]*ir.Value, 0, slots+1)
	for _, v := range p.slots[len(p.slots)-slots:] {
		if v != nil {
			args = append(args, v)
		}
	}
	p.slots = p.slots[:len(p.slots)-slots]
	return args
}
