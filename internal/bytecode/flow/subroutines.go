package flow

// Subroutines, by the method of JVMS 4.10.2.5.
//
// A subroutine is analysed once, for all its callers together. That loses a local which is a reference for one caller and
// an int for another, though each may use it again after the ret. So the analysis notes which locals the subroutine uses,
// and a ret takes the others from the frame before the jsr that it returns to:
//
//	before jsr 1: [ref  - ]   in the subroutine: [-  address]   after jsr 1: [ref address]
//	before jsr 2: [int  - ]                                     after jsr 2: [int address]

import (
	"slices"

	"dewar/internal/bytecode"
)

// subroutine lists the blocks that have been found to end by calling it, and by returning from it.
type subroutine struct {
	callers, returns []*Block
	waiting          []*Block // the callers that have run since it last returned
}

// Misuse is a jsr or ret that breaks the rules of JVMS 4.9.2.
type Misuse struct {
	BCI     int
	Problem string
}

func (s *solver[S]) complain(b *Block, problem string) {
	if s.misuse == nil {
		s.misuse = &Misuse{b.Last, problem}
	}
}

func (s *solver[S]) stepInSubroutine(now state[S], in bytecode.Instruction) state[S] {
	var before []S
	if in.Op == bytecode.Invokespecial {
		before = slices.Clone(now.slots[:s.Code.MaxLocals])
	}
	now.slots = s.rules.Step(now.slots, in)
	now.calls.note(in)
	for local, slot := range before {
		if now.slots[local] != slot { // its object has been constructed
			now.calls.use(local)
		}
	}
	return now
}

func (s *solver[S]) subroutineAt(start int) *subroutine {
	if s.subroutines[start] == nil {
		s.subroutines[start] = &subroutine{}
	}
	return s.subroutines[start]
}

// recordExit keeps the state at the end of a block, adds the block to a list if it is new, and reports whether it has changed.
func (s *solver[S]) recordExit(b *Block, now state[S], list *[]*Block) (changed bool) {
	exit := &s.exits[b.ID]
	if exit.slots == nil {
		*list, exit.slots = append(*list, b), []S{}
	} else if slices.Equal(exit.slots, now.slots) && exit.calls.meet(now.calls) == exit.calls {
		return false
	}
	*exit = now.copyInto(exit.slots)
	return true
}

// call goes on after the jsr only once the sweep has come to the ret. Whether a call looks recursive depends on
// which paths have been found by then, and this order finds them as HotSpot does.
func (s *solver[S]) call(b *Block, now state[S], jsr bytecode.Instruction) {
	switch {
	case now.calls.depthOf(jsr.Target) >= 0:
		s.complain(b, "Recursive call to jsr entry")
		return
	case len(now.calls.open()) == maxNesting:
		s.complain(b, "Method is too complex to verify: Its subroutines nest more than 255 deep")
		return
	}
	callee := s.subroutineAt(jsr.Target)
	if s.recordExit(b, now, &callee.callers) {
		callee.waiting = append(callee.waiting, b)
	}
	for _, ret := range callee.returns {
		s.queued.add(ret.ID)
	}
	s.flowTo(s.BlockAt(jsr.Target), state[S]{s.rules.Step(now.slots, jsr), now.calls.entering(jsr.Target, s.Code.MaxLocals)})
}

func (s *solver[S]) leave(b *Block, now state[S], ret bytecode.Instruction) {
	start := s.rules.Subroutine(now.slots[ret.Index])
	depth := now.calls.depthOf(start)
	if depth < 0 {
		s.complain(b, "Illegal return from subroutine")
		return
	}
	callee := s.subroutines[start]
	callers := callee.waiting
	if s.recordExit(b, now, &callee.returns) {
		callers = callee.callers
	}
	if len(callee.returns) > 1 {
		s.complain(b, "Multiple returns to single jsr")
		callers = callee.callers
	}
	for _, caller := range callers {
		s.resume(caller, now, depth)
	}
	callee.waiting = nil
}

// resume follows the edge from a ret to the instruction after a jsr.
func (s *solver[S]) resume(caller *Block, after state[S], depth int) {
	if caller.End == len(s.Code.Bytes) {
		s.complain(caller, "Control flow falls through code end")
		return
	}
	before := s.exits[caller.ID]
	frame := slices.Clone(after.slots)
	restoreUnused(frame, before.slots, after.calls, depth, s.rules)
	// A change in this caller's frame may not have come as far as the ret yet.
	outer := after.calls.only(after.calls.starts[:depth]).meet(before.calls)
	s.flowTo(&s.Blocks[caller.ID+1], state[S]{frame, outer})
}

// restoreUnused gives the locals that the subroutine at a depth has not used what they had in its caller.
func restoreUnused[S comparable](frame, caller []S, c *calls, depth int, rules Rules[S]) {
	for local, slot := range caller[:len(c.users)] {
		switch {
		case c.hasUsed(depth, local):
		case rules.IsWide(slot) && c.hasUsed(depth, local+1):
			clear(frame[local : local+1])
		default:
			frame[local] = slot
		}
	}
}
