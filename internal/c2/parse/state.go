package parse

import (
	"dewar/internal/bytecode"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
)

// begin starts on the instruction at bci.
func (p *parser) begin(bci int) {
	p.in = bytecode.Decode(p.plan.Code.Bytes, bci)
	p.newSlots()
}

// newSlots is called when the slots are those before the instruction.
func (s *scope) newSlots() { s.depthBefore, s.stateBefore, s.stateDuring = len(s.slots), nil, nil }

// Pop takes an operand. It stays in the slots' storage, where before finds it, until something is pushed.
func (s *scope) Pop(k classfile.Kind) *ir.Value {
	top := len(s.slots) - k.Slots()
	v := s.slots[top]
	s.slots = s.slots[:top]
	return v
}

// Push adds an operand.
func (s *scope) Push(_ classfile.Kind, v *ir.Value) { s.push(v) }

func (s *scope) push(v *ir.Value) {
	if s.slots = append(s.slots, v); v.Kind.IsWide() {
		s.slots = append(s.slots, nil)
	}
}

func (p *parser) stateOf(s *scope, kind code.SiteKind, slots []*ir.Value) *ir.State {
	state := ir.State{Method: s.ID, BCI: uint16(s.in.BCI), Kind: kind, Slots: slots, Lock: s.lock}
	if s.caller != nil {
		state.Caller = p.during(s.caller)
	}
	return p.F.NewState(state)
}

// before returns the state from which the interpreter would run the instruction.
func (p *parser) before() *ir.State {
	if p.stateBefore == nil {
		p.stateBefore = p.stateOf(p.scope, code.RedoSite, p.slots[:p.depthBefore])
	}
	return p.stateBefore
}

// during returns the state of a scope that has popped the arguments of its call.
func (p *parser) during(s *scope) *ir.State {
	if s.stateDuring == nil {
		s.stateDuring = p.stateOf(s, code.CallSite, s.slots)
	}
	return s.stateDuring
}

// after returns the state of an instruction that has popped its operands and pushes nothing.
func (p *parser) after() *ir.State { return p.stateOf(p.scope, code.DoneSite, p.slots) }

// stop adds an operation that has a state and no result.
func (p *parser) stop(op ir.Op, state *ir.State, args ...*ir.Value) {
	v := p.F.NewValue(op, ir.Void, args...)
	v.State = state
	if op.Has(ir.Controls) {
		p.End(v)
	} else {
		p.Add(v)
	}
}

// tooManyTraps is how often one kind of guess may fail in a method before it is made nowhere in it.
const tooManyTraps = 12

// mayGuess reports whether a guess is worth making at this instruction.
func (p *parser) mayGuess(reason code.TrapReason) bool {
	return !p.hasTrapped(reason) && p.VM.Traps(p.Method, query.AnyBCI, reason) < tooManyTraps
}

func (p *parser) hasTrapped(reason code.TrapReason) bool {
	return p.VM.Traps(p.Method, p.in.BCI, reason) > 0
}

// orExpected returns the reason for a trap that cannot be avoided. Compiling again would not help a second time.
func (p *parser) orExpected(reason code.TrapReason) code.TrapReason {
	if p.hasTrapped(reason) {
		return code.TrapExpected
	}
	return reason
}

// check leaves the instruction to the interpreter unless the test holds.
func (p *parser) check(t fold.Test, reason code.TrapReason) {
	if p.Block != nil && !p.Holds(t) {
		p.Guard(t, p.orExpected(reason), p.before())
	}
}

// trap leaves the instruction to the interpreter.
func (p *parser) trap(reason code.TrapReason) { p.Trap(p.orExpected(reason), p.before()) }
