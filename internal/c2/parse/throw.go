package parse

import (
	"slices"
	"unsafe"

	"dewar/internal/abi"
	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
)

// throw is athrow. It jumps to a handler in this compilation where it can, and leaves the rest to the runtime.
func (p *parser) throw() {
	exception := p.Pop(classfile.Reference)
	p.NullCheck(exception)
	p.throwObject(exception)
}

func (p *parser) throwObject(exception *ir.Value) {
	throw, scopes := p.F.NewValue(ir.Throw, ir.Void, exception), p.scopes()
	throw.State = p.before()
	if !slices.ContainsFunc(scopes, func(s *scope) bool { return len(s.block.Handlers) > 0 || s.lock != nil }) {
		throw.Aux = 1
	} else if slices.ContainsFunc(scopes, func(s *scope) bool { return s.plan.withHandlers }) {
		p.jumpToHandlers(exception)
	}
	p.End(throw)
}

// addCall adds a call and returns its result, if it has one. Where handlers around it have often caught something,
// the call may return with an exception.
func (p *parser) addCall(call *ir.Value) *ir.Value {
	if !p.catchesOften() {
		return resultOf(p.Add(call))
	}
	rethrown := p.during(p.scope)
	call.State = p.F.NewState(*call.State)
	call.State.Catches = true
	p.Add(call)
	access, thread := p.threadField(unsafe.Offsetof(abi.Thread{}.Pending))
	access.Ordered = true
	exception := p.Load(access, ir.Type{}, thread, nil)
	returned := p.fork(fold.Is(exception, ir.Ne, p.F.Null()), thrownShare)
	p.Store(access, thread, nil, p.F.Null())
	p.jumpToHandlers(exception)
	p.stop(ir.Throw, rethrown, exception)
	p.MoveTo(returned)
	return resultOf(call)
}

const thrownShare = 0.02

func (p *parser) catchesOften() bool {
	for s := p.scope; s != nil && p.Block != nil; s = s.caller {
		if s.plan.withHandlers && len(s.block.Handlers) > 0 && p.VM.Traps(s.Method, s.in.BCI, code.TrapCaught) >= query.OftenCaught {
			return true
		}
		if s.lock != nil {
			break
		}
	}
	return false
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
	class := p.VM.CatchType(s.Method, catch.Type)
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
