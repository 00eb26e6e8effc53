package flow

// Forward dataflow over frames, shared by reference maps and by the verifier of old class files.
//
// Merging every path into a block fails for subroutines: a local that a subroutine leaves alone may
// be a reference for one caller and an int for another, and be used again after the ret. So a block
// has one state for each combination of live return addresses, and only equal combinations merge.

import (
	"slices"

	"dewar/internal/bytecode"
)

// Rules give meaning to frames of slots S: the locals, then the operand stack. The zero S is an
// unusable slot. A rule may panic to abandon the analysis.
type Rules[S any] interface {
	// Step turns the frame before an instruction into the one after it, reusing its storage.
	Step(frame []S, in bytecode.Instruction) []S
	// Meet weakens b's entry frame to hold for other too, and reports whether it changed.
	Meet(b *Block, frame, other []S) bool
	// Caught describes the exception that a handler receives.
	Caught(catchType int) S
	// ReturnAddress returns the bytecode index that a slot holds, or 0 for any other value.
	ReturnAddress(S) int
}

// Propagate applies the rules to a fixed point. The entry frame is the method's locals, followed by
// any further slots that the rules want carried into handlers.
func Propagate[S any](g *Graph, entry []S, rules Rules[S]) { solve(g, entry, rules) }

// state is one frame on entry to a block.
type state[S any] struct {
	slots  []S
	block  *Block
	next   *state[S] // for other return addresses
	hash   int       // of the return addresses
	queued bool
}

type solver[S any] struct {
	*Graph
	rules   Rules[S]
	locals  int
	entries []*state[S] // by block ID
	work    []*state[S]
	caught  []S

	// Storage, so that a method costs few allocations.
	states []state[S]
	slots  []S
}

func solve[S any](g *Graph, frame []S, rules Rules[S]) []*state[S] {
	s := solver[S]{
		Graph: g, rules: rules, locals: len(frame),
		entries: make([]*state[S], len(g.Blocks)),
		work:    make([]*state[S], 0, len(g.Order)),
		states:  make([]state[S], 0, len(g.Order)),
		slots:   make([]S, 0, len(g.Order)*(len(frame)+1)),
	}
	s.flowTo(&g.Blocks[0], frame)
	for len(s.work) > 0 {
		entry := s.work[0]
		s.work, entry.queued = s.work[1:], false
		s.run(entry.block, append(frame[:0], entry.slots...))
	}
	return s.entries
}

func (s *solver[S]) run(b *Block, frame []S) {
	for bci, localsChanged := b.Start, true; bci < b.End; {
		if localsChanged {
			for _, catch := range b.Handlers {
				s.caught = append(append(s.caught[:0], frame[:s.locals]...), s.rules.Caught(catch.Type))
				s.flowTo(catch.Block, s.caught)
			}
		}
		in := bytecode.Decode(s.Code.Bytes, bci)
		frame, bci = s.rules.Step(frame, in), in.Next()
		if in.Op == bytecode.Ret {
			s.returnTo(s.rules.ReturnAddress(frame[in.Index]), frame)
			return
		}
		// A constructor call changes the type of every local that holds its object.
		localsChanged = in.Op.Has(bytecode.StoresLocal) || in.Op == bytecode.Invokespecial
	}
	for _, next := range b.Successors {
		s.flowTo(next, frame)
	}
}

// returnTo leaves a subroutine. Its return address may be used only once.
func (s *solver[S]) returnTo(bci int, frame []S) {
	for i, slot := range frame {
		if s.rules.ReturnAddress(slot) == bci {
			clear(frame[i : i+1])
		}
	}
	s.flowTo(s.BlockAt(bci), frame)
}

func (s *solver[S]) flowTo(b *Block, frame []S) {
	target, hash := s.entries[b.ID], 0
	if s.HasSubroutines {
		frame = s.withoutDeadAddresses(b, frame)
		for _, slot := range frame {
			hash = hash*31 + s.rules.ReturnAddress(slot)
		}
		for target != nil && (target.hash != hash || !slices.EqualFunc(target.slots, frame, s.sameAddress)) {
			target = target.next
		}
	}
	if target == nil {
		start := len(s.slots)
		s.slots = append(s.slots, frame...)
		s.states = append(s.states, state[S]{slots: s.slots[start:], block: b, next: s.entries[b.ID], hash: hash})
		target = &s.states[len(s.states)-1]
		s.entries[b.ID] = target
	} else if !s.rules.Meet(b, target.slots, frame) {
		return
	}
	if !target.queued {
		target.queued = true
		s.work = append(s.work, target)
	}
}

// withoutDeadAddresses stops addresses left behind by abandoned subroutines from multiplying states.
func (s *solver[S]) withoutDeadAddresses(b *Block, frame []S) []S {
	live := s.LiveIn(b)
	frame = slices.Clone(frame)
	for i, slot := range frame[:s.Code.MaxLocals] {
		if s.rules.ReturnAddress(slot) != 0 && !live.Has(i) {
			clear(frame[i : i+1])
		}
	}
	return frame
}

func (s *solver[S]) sameAddress(a, b S) bool {
	return s.rules.ReturnAddress(a) == s.rules.ReturnAddress(b)
}
