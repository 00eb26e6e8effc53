package parse

import (
	"dewar/internal/abi"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/code"
	"dewar/internal/meta"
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
// itself, which is not even made if the handlers need no more than its class. The request's operands are those of the test.
func (p *parser) checkOrThrow(t fold.Test, f *failure) {
	switch {
	case p.Block == nil || p.Holds(t):
		return
	case !p.hasTrapped(f.reason):
		p.Guard(t, f.reason, p.before())
		return
	}
	class := p.VM.FindClass(0, f.exception)
	switch {
	case !p.CompileImplicitExceptions || class == 0:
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
		p.fail(f, class, t)
	}
	for _, way := range passed {
		p.paths = append(p.paths, path{way.Point, p.F.CopyList(p.slots[:p.depthBefore])})
	}
	depth := len(p.slots)
	p.merge()
	p.slots = p.slots[:depth]
	p.Assume(p.Canonical(t))
}

// fail counts the failure even if no exception comes of it, so that what a check throws does not depend on the code.
func (p *parser) fail(f *failure, class meta.ClassID, t fold.Test) {
	place := int64(abi.PlaceOfCheck(p.Name, p.in.BCI, f.request))
	if p.OmitStackTraceInFastThrow {
		count := p.F.NewValue(ir.CountFailure, ir.Void)
		count.Aux, count.State = place, p.before()
		p.Add(count)
	}
	v := p.F.NewValue(ir.NewFailure, ir.Ref, t.X, t.Y)
	v.Aux, v.State, v.Type = place, p.before(), ir.Type{Class: class, Exact: true, NonNull: true}
	p.throwObject(p.Add(v))
}
