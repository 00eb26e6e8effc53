package parse

import (
	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/profile"
)

func (p *parser) invoke() {
	link := p.link
	args := p.popArguments(int(link.ArgSlots))
	if (link.Mode == meta.CallStatic || link.Mode == meta.CallDirect) && link.Extra != 0 {
		args = append(args, p.Object(p.VM.InRoot(link.Extra)))
	}
	if link.Mode != meta.CallStatic {
		emitter{p}.NullCheck(args[0])
	}
	if required := link.RequiredInterface(); required != 0 && p.Block != nil {
		p.check(fold.Is(p.ClassOf(args[0]), ir.Subtype, p.F.Class(required)), code.TrapExpected)
	}
	p.complete(p.callLink(link, args))
}

func (p *parser) callLink(link meta.Link, args []*ir.Value) []outcome {
	if link.Mode != meta.CallStatic {
		p.NullCheck(args[0])
	}
	if link.Mode == meta.CallStatic || link.Mode == meta.CallDirect {
		return p.callMethod(meta.MethodID(link.Target), args)
	}
	return p.dispatch(link, args)
}

// dispatch finds out as much as it can of which method a virtual or interface call selects.
func (p *parser) dispatch(link meta.Link, args []*ir.Value) []outcome {
	receiver := p.TypeOf(args[0])
	if receiver.Exact {
		if target := p.VM.Select(receiver.Class, link); target != 0 {
			return p.callMethod(target, args)
		}
		return p.callThroughTable(link, args)
	}
	bound := p.receiverBound(link, receiver)
	isInterface := bound.Get().Flags&meta.Interface != 0
	if !isInterface {
		if target := p.VM.UniqueTarget(bound, link); target != 0 {
			return p.callMethod(target, args)
		}
	}
	seen := p.seenTypes()
	if isInterface && (seen.Total() == 0 || seen.Total() != uint64(seen.Rows[0].Count) || p.hasTrapped(code.TrapReceiverType)) {
		// Nothing has checked that the receiver implements the interface, so the call tests for the method's class.
		if target := p.VM.UniqueTarget(bound, link); target != 0 && !p.hasTrapped(code.TrapCastFailed) {
			holder := p.methodOf(target).Class
			if !holder.Get().IsSubtypeOf(bound.Get()) {
				holder = bound
			}
			p.check(fold.Is(p.ClassOf(args[0]), ir.Subtype, p.F.Class(holder)), code.TrapCastFailed)
			return p.callMethod(target, args)
		}
	}
	if link.Mode == meta.CallVirtual && seen.Rows[1].Class != 0 {
		if target := p.VM.Select(seen.Rows[0].Class, link); target != 0 && target == p.VM.Select(seen.Rows[1].Class, link) {
			return p.dispatchByMethod(link, seen, p.methodOf(target), args)
		}
	}
	return p.dispatchByProfile(link, seen, args)
}

// dispatchByMethod tests the virtual table for a method that several classes inherit.
func (p *parser) dispatchByMethod(link meta.Link, seen profile.Types, target *method, args []*ir.Value) []outcome {
	// Of the classes that the profile has no room for, half are taken to inherit it too.
	probability := share(seen.Total()-uint64(seen.Other)/2, seen.Total())
	if !p.gainsFromKnowing(target, probability) {
		return p.callThroughTable(link, args)
	}
	test := fold.Is(p.tableEntry(link, args[0]), ir.Eq, p.F.Constant(ir.ConstMethod, ir.Meta, int64(target.ID)))
	if seen.Other == 0 && p.mayGuess(code.TrapReceiverType) {
		p.check(test, code.TrapReceiverType)
		return p.callMethod(target.ID, args)
	}
	otherwise := p.fork(test, probability)
	outcomes := p.callMethod(target.ID, args)
	p.MoveTo(otherwise)
	return append(outcomes, p.callThroughTable(link, args)...)
}

func (p *parser) tableEntry(link meta.Link, receiver *ir.Value) *ir.Value {
	return p.Fixed(p.ClassOf(receiver), int32(link.Target), ir.MetaLetter)
}

// receiverBound returns the narrowest type that the receiver is sure to have, or else the interface that it should have.
func (p *parser) receiverBound(link meta.Link, receiver ir.Type) meta.ClassID {
	bound := meta.ClassID(link.Extra)
	if link.Mode == meta.CallVirtual {
		bound = p.methodOf(meta.MethodID(link.Extra)).Class
	}
	if p.in.Op == bytecode.Invokevirtual || p.in.Op == bytecode.Invokeinterface {
		named := p.VM.FindClass(p.Class, p.File.Class().Pool.MemberRef(p.in.Index).Class)
		if named != 0 && named.Get().IsSubtypeOf(bound.Get()) {
			bound = named
		}
	}
	if receiver.IsSubtypeOf(bound) {
		return receiver.Class
	}
	return bound
}

// dominantShare is how many of a site's receivers must have a class for a test of it to pay when there are many.
const dominantShare = 0.3

// dispatchByProfile tests for the classes that the site has seen. If it has seen no others, the last test is a guard.
func (p *parser) dispatchByProfile(link meta.Link, seen profile.Types, args []*ir.Value) (outcomes []outcome) {
	if !p.UseBimorphicInlining {
		seen.Other, seen.Rows[1] = seen.Other+seen.Rows[1].Count, profile.Row{}
	}
	left := seen.Total()
	complete := seen.Other == 0 && p.mayGuess(code.TrapReceiverType)
	for _, row := range seen.Rows {
		if row.Class == 0 || row.Count == 0 || p.Block == nil {
			break
		}
		count, test := uint64(row.Count), p.hasClass(args[0], row.Class)
		probability := share(count, left)
		left -= count
		target := p.VM.Select(row.Class, link)
		if target == 0 || p.Holds(test.Not()) {
			complete = false // the profile was shared with other callers
			continue
		}
		if complete && left == 0 {
			p.check(test, code.TrapReceiverType)
			return append(outcomes, p.callMethod(target, args)...)
		}
		if !complete && (probability < dominantShare || !p.gainsFromKnowing(p.methodOf(target), probability)) {
			break
		}
		otherwise := p.fork(test, probability)
		outcomes = append(outcomes, p.callMethod(target, args)...)
		p.MoveTo(otherwise)
	}
	return append(outcomes, p.callThroughTable(link, args)...)
}

func (p *parser) gainsFromKnowing(callee *method, probability float64) bool {
	return p.Block == nil || callee.Intrinsic.Op != 0 || p.refusal(callee, p.Block.Freq*probability) == ""
}

func (p *parser) callThroughTable(link meta.Link, args []*ir.Value) []outcome {
	p.traceCall(p.describeCall(0), code.Dispatched, "")
	if link.Mode == meta.CallVirtual {
		return p.finish(nil, p.call(p.tableEntry(link, args[0]), args))
	}
	v := p.newCall(ir.CallInterface, p.ClassOf(args[0]), args)
	v.Aux, v.Reason = int64(link.Extra)<<32|int64(link.Target), code.TrapExpected
	v.State = p.F.NewState(*v.State)
	v.State.Redo = p.before()
	return p.finish(nil, p.addCall(v))
}

func (p *parser) newCall(op ir.Op, callee *ir.Value, args []*ir.Value) *ir.Value {
	p.checkpoint(args...)
	result := classfile.ReturnType(p.File.Class().Pool.Descriptor(p.in.Index))
	v := p.F.NewValue(op, ir.KindOf(classfile.KindOf(result)), append([]*ir.Value{callee}, args...)...)
	v.State, v.Type = p.during(p.scope), p.Declared(p.Class, result)
	return v
}

func resultOf(call *ir.Value) *ir.Value {
	if call.Kind == ir.Void {
		return nil
	}
	return call
}

// call adds a real call, and returns its result if it has one.
func (p *parser) call(callee *ir.Value, args []*ir.Value) *ir.Value {
	return p.addCall(p.newCall(ir.Call, callee, args))
}

func (p *parser) callKnown(callee *method, args []*ir.Value) *ir.Value {
	return p.call(p.F.Constant(ir.ConstMethod, ir.Meta, int64(callee.ID)), args)
}

// callMethod expands, inlines or calls a known method.
func (p *parser) callMethod(id meta.MethodID, args []*ir.Value) []outcome {
	if p.Block == nil {
		return nil
	}
	callee, call := p.methodOf(id), p.describeCall(id)
	if outcomes, expanded := p.expand(callee, args); expanded {
		p.traceCall(call, code.Expanded, "")
		return outcomes
	}
	if box := p.box(callee, args); box != nil {
		p.traceCall(call, code.Expanded, "")
		return p.finish(nil, box)
	}
	refusal := p.refusal(callee, p.Block.Freq)
	if refusal != "" {
		p.traceCall(call, code.Called, refusal)
		return p.finish(nil, p.callKnown(callee, args))
	}
	p.traceCall(call, code.Inlined, "")
	if !callee.Flags.IsStatic() {
		p.Learn(args[0], p.receiverType(callee))
	}
	outcomes := p.parseMethod(callee, args)
	if classfile.Kind(p.link.Kind) == classfile.Void { // a method handle may drop a result
		for i := range outcomes {
			outcomes[i].result = nil
		}
	}
	return outcomes
}
