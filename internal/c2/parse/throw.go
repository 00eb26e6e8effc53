package parse

import (
	"slices"

	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
)

// throw is athrow. It jumps to a handler in this compilation where it can, and leaves the rest to the runtime.
func (p *parser) throw() {
	exception := p.Pop(classfile.Reference)
	p.NullCheck(exception)
	state := p.before()
	if slices.ContainsFunc(p.scopes(), func(s *scope) bool { return s.plan.withHandlers }) {
		p.jumpToHandlers(exception)
	}
	p.stop(ir.Throw, state, exception)
}

// scopes lists the present scope and its callers, innermost first.
func (p *parser) scopes() (scopes []*scope) {
	for s := p.scope; s != nil; s = s.caller {
		scopes = append(scopes, s)
	}
	return scopes
}

// jumpToHandlers follows JVMS 2.10 until a handler may apply that is not in its method's plan, or a lock must be released.
func (p *parser) jumpToHandlers(exception *ir.Value) {
	const likely = 0.9
	for s := p.scope; s != nil; s = s.caller {
		for _, catch := range s.block.Handlers {
			test, known := p.catchTest(s, catch, exception)
			switch {
			case p.Block == nil || !known:
				return
			case p.Holds(test.Not()):
				continue
			case !s.plan.withHandlers || catch.Block == s.block:
				return
			}
			otherwise := p.fork(test, likely)
			p.enterHandler(s, catch.Block, exception)
			p.MoveTo(otherwise)
		}
		if s.lock != nil {
			return
		}
	}
}

func (p *parser) catchTest(s *scope, catch flow.Catch, exception *ir.Value) (test fold.Test, known bool) {
	if catch.Type == 0 {
		return fold.Is(exception, ir.Ne, p.F.Null()), true
	}
	class := p.VM.FindClass(s.Class, s.File.Class().Pool.ClassName(catch.Type))
	if class == 0 || p.Block == nil {
		return test, false
	}
	return fold.Is(p.ClassOf(exception), ir.Subtype, p.F.Class(class)), true
}

// enterHandler ends the present path with an edge to a handler of a scope, and leaves that scope as it was.
func (p *parser) enterHandler(s *scope, handler *flow.Block, exception *ir.Value) {
	thrower, slots := p.scope, s.slots
	p.scope, s.slots = s, append(slices.Clone(slots[:s.plan.Code.MaxLocals]), exception)
	p.flowTo(handler.Start)
	p.scope, s.slots = thrower, slots
}
