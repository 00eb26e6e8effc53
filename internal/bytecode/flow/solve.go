package flow

// Forward dataflow over frames, shared by reference maps and by the verifier of old class files.
// Each block has one frame. Blocks whose frame has changed are run in sweeps through the code.

import (
	"slices"

	"dewar/internal/bytecode"
)

// Rules give meaning to frames of slots S: the locals, then the operand stack. The zero S is an
// unusable slot. A rule may panic to abandon the analysis.
type Rules[S comparable] interface {
	// Step turns the frame before an instruction into the one after it, reusing its storage.
	Step(frame []S, in bytecode.Instruction) []S
	// Meet weakens b's entry frame to hold for other too, and reports whether it changed.
	Meet(b *Block, frame, other []S) bool
	// Caught describes the exception that a handler receives.
	Caught(catchType int) S
	// Subroutine returns the start of the subroutine whose return address a slot holds, or 0 for any other value.
	Subroutine(S) int
	// IsWide reports whether a slot is the first of a long or double.
	IsWide(S) bool
}

// Propagate applies the rules to a fixed point, and returns the first misuse of a subroutine, if any.
// The entry frame is the method's locals, followed by any further slots that the rules want carried into handlers.
func Propagate[S comparable](g *Graph, entry []S, rules Rules[S]) *Misuse {
	return solve(g, entry, rules).misuse
}

// state is what holds at one place. It has no slots until a path leads there.
type state[S comparable] struct {
	slots []S
	calls *calls
}

type solver[S comparable] struct {
	*Graph
	rules   Rules[S]
	locals  int
	entries []state[S] // by block ID
	queued  bitSet     // of block IDs

	exits       []state[S]          // by block ID: before each jsr, and after each ret
	subroutines map[int]*subroutine // by where they start
	misuse      *Misuse

	// Storage, so that a method costs few allocations.
	caught, slots []S
}

func solve[S comparable](g *Graph, frame []S, rules Rules[S]) solver[S] {
	s := solver[S]{
		Graph: g, rules: rules, locals: len(frame),
		entries: make([]state[S], len(g.Blocks)),
		queued:  make(bitSet, wordsFor(len(g.Blocks))),
		slots:   make([]S, 0, len(g.Order)*(len(frame)+1)),
	}
	if g.HasSubroutines {
		s.exits, s.subroutines = make([]state[S], len(g.Blocks)), map[int]*subroutine{}
	}
	s.flowTo(&g.Blocks[0], state[S]{slots: frame})
	for id := 0; id >= 0; id = s.queued.after(id) {
		s.queued.remove(id)
		s.run(&g.Blocks[id], s.entries[id].copyInto(frame))
	}
	return s
}

func (at state[S]) copyInto(buffer []S) state[S] {
	return state[S]{append(buffer[:0], at.slots...), at.calls.clone()}
}

func (s *solver[S]) run(b *Block, now state[S]) {
	for bci, localsChanged := b.Start, true; bci < b.End; {
		if localsChanged {
			for _, catch := range b.Handlers {
				s.caught = append(append(s.caught[:0], now.slots[:s.locals]...), s.rules.Caught(catch.Type))
				s.flowTo(catch.Block, state[S]{s.caught, now.calls})
			}
		}
		in := bytecode.Decode(s.Code.Bytes, bci)
		switch {
		case in.Op == bytecode.Jsr:
			s.call(b, now, in)
			return
		case in.Op == bytecode.Ret:
			s.leave(b, s.stepInSubroutine(now, in), in)
			return
		case now.calls != nil:
			now, localsChanged = s.stepInSubroutine(now, in), in.Op.Has(bytecode.LoadsLocal)
		default:
			now.slots, localsChanged = s.rules.Step(now.slots, in), false
		}
		// A constructor call changes the type of every local that holds its object.
		bci, localsChanged = in.Next(), localsChanged || in.Op.Has(bytecode.StoresLocal) || in.Op == bytecode.Invokespecial
	}
	for _, next := range b.Successors {
		s.flowTo(next, now)
	}
}

func (s *solver[S]) flowTo(b *Block, from state[S]) {
	entry := &s.entries[b.ID]
	if entry.slots == nil {
		start := len(s.slots)
		s.slots = append(s.slots, from.slots...)
		*entry = state[S]{slices.Clip(s.slots[start:]), from.calls.clone()}
	} else {
		slotsChanged, calls := s.rules.Meet(b, entry.slots, from.slots), entry.calls.meet(from.calls)
		if !slotsChanged && calls == entry.calls {
			return
		}
		entry.calls = calls
	}
	s.queued.add(b.ID)
}
