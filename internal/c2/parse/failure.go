package parse

import (
	"dewar/internal/abi"
	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/code"
)

// failure is a check of an instruction's own, which throws.
type failure struct {
	reason    code.TrapReason
	request   abi.Request
	exception string
}

var (
	nullPointer = failure{code.TrapNullCheck, abi.ThrowNull, "java/lang/NullPointerException"}
	badIndex    = failure{code.TrapRangeCheck, abi.ThrowIndex, "java/lang/ArrayIndexOutOfBoundsException"}
	zeroDivisor = failure{code.TrapDivideByZero, abi.ThrowDivide, "java/lang/ArithmeticException"}
	badCast     = failure{code.TrapCastFailed, abi.ThrowCast, "java/lang/ClassCastException"}
)

// checkOrThrow leaves a failure to the interpreter until it has been frequent. From then on the code throws the exception
// itself, or goes straight to a handler that would not look at it. The request's operands are those of the test.
func (p *parser) checkOrThrow(t fold.Test, f *failure) {
	switch {
	case p.Block == nil || p.Holds(t):
		return
	case !p.hasTrapped(f.reason):
		p.Guard(t, f.reason, p.before())
		return
	case !p.CompileImplicitExceptions:
		p.Guard(t, code.TrapExpected, p.before())
		return
	case p.VM.Traps(p.Method, p.in.BCI, code.TrapCaught) < query.OftenCaught:
		p.Guard(t, code.TrapCaught, p.before())
		return
	}
	var passed []outcome
	branch := t
	if t.Cond == ir.Castable { // only a guard can test for that
		isObject := p.fork(fold.Is(t.X, ir.Eq, p.F.Null()), thrownShare)
		passed = p.finish(passed, nil)
		p.MoveTo(isObject)
		branch = fold.Is(p.ClassOf(t.X), ir.Subtype, t.Y)
	}
	failed := p.fork(branch, 1-thrownShare)
	passed = p.finish(passed, nil)
	if p.MoveTo(failed); p.Block != nil {
		p.fail(f, t)
	}
	for _, way := range passed {
		p.paths = append(p.paths, path{way.Point, p.F.CopyList(p.slots[:p.depthBefore])})
	}
	depth := len(p.slots)
	p.merge()
	p.slots = p.slots[:depth]
	p.Assume(p.Canonical(t))
}

func (p *parser) fail(f *failure, t fold.Test) {
	if s, handler := p.blindHandler(f.exception); handler != nil {
		p.enterHandler(s, handler, p.F.Null())
		return
	}
	v := p.F.NewValue(ir.Fail, ir.Void, t.X, t.Y)
	v.Aux, v.State = int64(f.request), p.during(p.scope)
	p.addCall(v)
	p.Trap(code.TrapExpected, p.before()) // never reached
}

// blindHandler returns the handler of an exception that is thrown here, if it is compiled and drops the exception.
func (p *parser) blindHandler(exception string) (*scope, *flow.Block) {
	class := p.VM.FindClass(0, exception)
	for s := p.scope; s != nil && class != 0; s = s.caller {
		for _, catch := range s.block.Handlers {
			if catch.Type != 0 {
				caught := p.caughtClass(s, catch)
				if caught == 0 {
					return nil, nil
				} else if !class.Get().IsSubtypeOf(caught.Get()) {
					continue
				}
			}
			first := bytecode.Decode(s.plan.Code.Bytes, catch.Block.Start)
			if s.plan.withHandlers && catch.Block != s.block && (first.Op == bytecode.Pop || first.Op.Has(bytecode.StoresLocal) && s.plan.dies[first.BCI]) {
				return s, catch.Block
			}
			return nil, nil
		}
		if s.lock != nil {
			break
		}
	}
	return nil, nil
}
