package parse

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/profile"
	"dewar/internal/semantics"
)

const (
	// matureCount is how often an instruction must have run for what it never did to count as unlikely.
	matureCount = 24
	// rare is the probability of a slow path.
	rare = 0.001
	// usualTrips is taken for a loop without a profile, and mostTrips for one that has never ended.
	usualTrips, mostTrips = 10, 1000
)

// profile returns nothing for a lambda form, whose profile mixes all the method handles that share it.
func (s *scope) profile() profile.Profile {
	if s.IsLambdaForm {
		return 0
	}
	return s.history.Profile
}

// edgesOf yields each way out of a conditional branch or a switch, with its count.
func edgesOf(code []byte, counts profile.Profile, in bytecode.Instruction, yield func(target int, count float64)) {
	switch {
	case in.Op.Has(bytecode.Switches):
		table := bytecode.DecodeSwitch(code, in.BCI)
		yield(table.Default, float64(counts.Case(in.BCI, profile.DefaultCase)))
		for i := range table.Cases {
			_, target := table.Case(i)
			yield(target, float64(counts.Case(in.BCI, i)))
		}
	case in.Op.Has(bytecode.Branches) && in.Op != bytecode.Goto && in.Op != bytecode.Jsr:
		branch := counts.Branch(in.BCI)
		yield(in.Target, float64(branch.Taken))
		yield(in.Next(), float64(branch.NotTaken))
	}
}

func (s *scope) edges(b *flow.Block, yield func(target int, count float64)) {
	edgesOf(s.plan.Code.Bytes, s.profile(), bytecode.Decode(s.plan.Code.Bytes, b.Last), yield)
}

// trips estimates how often a loop's header runs each time that the loop is entered.
func (s *scope) trips(l *loop) float64 {
	var runs, exits float64
	for b, steps := l.header, 0; runs == 0 && steps < len(l.blocks); b, steps = b.Successors[0], steps+1 {
		s.edges(b, func(_ int, count float64) { runs += count })
		if len(b.Successors) != 1 || s.plan.loops[b.Successors[0].ID] != l {
			break
		}
	}
	for _, b := range l.blocks {
		s.edges(b, func(target int, count float64) {
			if !l.holds(s.plan.loops[s.plan.target(b, target).ID]) {
				exits += count
			}
		})
	}
	if runs == 0 {
		return usualTrips
	}
	return min(max(runs/max(exits, 1), 1), mostTrips)
}

// leavesLoop reports whether the edge from the present block to bci leaves the innermost loop.
func (s *scope) leavesLoop(bci int) bool {
	l := s.plan.loops[s.block.ID]
	return l != nil && !l.holds(s.plan.loops[s.plan.target(s.block, bci).ID])
}

// capExit keeps a loop from being left more often than it is entered, which rough counts could suggest.
func (p *parser) capExit(bci int) {
	if p.Block != nil && p.leavesLoop(bci) {
		if h := p.headers[p.plan.loops[p.block.ID].header.ID].block; h != nil {
			p.Block.Freq = min(p.Block.Freq, h.Preds[0].Freq)
		}
	}
}

// fork goes on where the test holds, and returns the place where it does not. Either may be one that no path leads to.
func (p *parser) fork(t fold.Test, probability float64) (otherwise fold.Point) {
	t = p.Canonical(t)
	switch verdict := p.Decide(t); {
	case p.Block == nil || verdict == fold.Always:
		return fold.Point{}
	case verdict == fold.Never:
		otherwise, p.Block = p.Here(), nil
		return otherwise
	}
	from := p.Block
	branch := p.F.NewValue(ir.If, ir.Void, t.X, t.Y)
	branch.Cond = t.Cond
	p.End(branch)
	yes, no := p.successor(from, probability), p.successor(from, 1-probability)
	p.Block = no
	p.Assume(t.Not())
	otherwise = p.Here()
	p.Block = yes
	p.Assume(t)
	return otherwise
}

func (p *parser) successor(from *ir.Block, probability float64) *ir.Block {
	b := p.F.NewBlock(from.Freq * probability)
	from.AddEdge(b)
	b.SetIdom(from)
	return b
}

var conditions = [...]ir.Cond{
	semantics.Equal: ir.Eq, semantics.NotEqual: ir.Ne, semantics.Less: ir.Lt,
	semantics.GreaterEqual: ir.NotLt, semantics.Greater: ir.NotLe, semantics.LessEqual: ir.Le,
}

// branchTest pops the operands of a conditional branch, and returns when it is taken.
func (p *parser) branchTest() fold.Test {
	cond, top := conditions[semantics.RelationOf(p.in.Op)], p.Pop(classfile.Int)
	if len(p.in.Op.Info().Pops) == 1 {
		return fold.Is(top, cond, p.F.Const(top.Kind, 0))
	}
	return fold.Is(p.Pop(classfile.Int), cond, top)
}

// isUnseen reports whether a way out of this instruction is so unlikely that a trap should stand for it.
func (p *parser) isUnseen(count, total uint64) bool {
	return count == 0 && total >= matureCount && p.mayGuess(code.TrapUntakenBranch)
}

func share(count, total uint64) float64 { return (float64(count) + 0.1) / (float64(total) + 0.2) }

func (p *parser) branch() {
	t, counts := p.Canonical(p.branchTest()), p.profile().Branch(p.in.BCI)
	taken, total := uint64(counts.Taken), uint64(counts.Taken)+uint64(counts.NotTaken)
	probability := share(taken, total)
	switch verdict := p.Decide(t); {
	case verdict != fold.Sometimes:
		p.flowTo(p.branchTarget(verdict == fold.Always))
		return
	case p.isUnseen(taken, total):
		p.Guard(t.Not(), code.TrapUntakenBranch, p.beforeGoing(true))
		p.flowTo(p.in.Next())
		return
	case p.isUnseen(total-taken, total):
		p.Guard(t, code.TrapUntakenBranch, p.beforeGoing(false))
		p.flowTo(p.in.Target)
		return
	case total == 0 && p.leavesLoop(p.in.Target):
		probability = 1.0 / usualTrips
	case total == 0 && p.leavesLoop(p.in.Next()):
		probability = 1 - 1.0/usualTrips
	// The header's frequency stops at mostTrips, so the exit's probability must too, or what follows would look cold.
	case taken != 0 && p.leavesLoop(p.in.Target):
		probability = max(probability, 1.0/mostTrips)
	case taken != total && p.leavesLoop(p.in.Next()):
		probability = min(probability, 1-1.0/mostTrips)
	}
	p.checkpointAtFork()
	otherwise := path{p.fork(t, probability), p.F.CopyList(p.slots)}
	p.capExit(p.in.Target)
	p.flowTo(p.in.Target)
	p.resume(otherwise)
	p.capExit(p.in.Next())
	p.flowTo(p.in.Next())
}

// beforeGoing returns a state from which the interpreter takes a branch, or does not. Where constants can decide that,
// they stand for the operands, which the code then need not keep or even compute.
func (p *parser) beforeGoing(taken bool) *ir.State {
	state, relation := p.before(), semantics.RelationOf(p.in.Op)
	operands := state.Slots[len(p.slots):]
	for _, left := range [...]int64{0, 1, -1} {
		if kind := operands[0].Kind; relation.Holds(left, 0) == taken && (kind == ir.Int || left == 0) {
			operands[len(operands)-1] = p.F.Const(kind, 0)
			operands[0] = p.F.Const(kind, left)
			break
		}
	}
	return state
}

func (s *scope) branchTarget(taken bool) int {
	if taken {
		return s.in.Target
	}
	return s.in.Next()
}

// decidedBranch follows a branch that goes one way on this path, though not on others.
func (p *parser) decidedBranch(taken bool) {
	counts := p.profile().Branch(p.in.BCI)
	count := counts.NotTaken
	if taken {
		count = counts.Taken
	}
	if p.isUnseen(uint64(count), uint64(counts.Taken)+uint64(counts.NotTaken)) {
		p.Trap(code.TrapUntakenBranch, p.beforeGoing(taken))
	}
	p.flowTo(p.branchTarget(taken))
}

// multiway is tableswitch and lookupswitch.
func (p *parser) multiway() {
	key, table := p.Pop(classfile.Int), bytecode.DecodeSwitch(p.plan.Code.Bytes, p.in.BCI)
	counts, total := map[int]uint64{}, uint64(0)
	p.edges(p.block, func(target int, count float64) {
		counts[target], total = counts[target]+uint64(count), total+uint64(count)
	})
	const toTrap = -1
	keys, prunes := p.TypeOf(key), key.Op != ir.Const && p.isUnseen(0, total)
	orTrap := func(target int) int {
		if prunes && counts[target] == 0 {
			return toTrap
		}
		return target
	}
	targets, cases := []int{orTrap(table.Default)}, []ir.Case(nil)
	succOf := map[int]int32{} // the index in targets, for all but the first
	for i := range table.Cases {
		value, target := table.Case(i)
		if target = orTrap(target); int64(value) < keys.Min || int64(value) > keys.Max || target == targets[0] {
			continue
		}
		if succOf[target] == 0 {
			succOf[target], targets = int32(len(targets)), append(targets, target)
		}
		cases = append(cases, ir.Case{Key: value, Succ: succOf[target]})
	}
	if len(cases) == 0 || key.Op == ir.Const {
		if target := targets[len(targets)-1]; target == toTrap {
			p.trap(code.TrapUntakenBranch)
		} else {
			p.flowTo(target)
		}
		return
	}
	from := path{p.Here(), p.F.CopyList(p.slots)}
	var untaken *ir.State
	if slices.Contains(targets, toTrap) {
		untaken = p.before()
	}
	if len(cases) == 1 && targets[0] == toTrap {
		p.Guard(fold.Is(key, ir.Eq, p.F.Int(int(cases[0].Key))), code.TrapUntakenBranch, untaken)
		p.flowTo(targets[1])
		return
	}
	from.Block.Cases = cases
	p.End(p.F.NewValue(ir.Switch, ir.Void, key))
	for _, target := range targets {
		p.resume(from)
		p.Block = p.successor(from.Block, (float64(counts[target])+0.1)/(float64(total)+0.1*float64(len(targets))))
		if target == toTrap {
			p.Trap(code.TrapUntakenBranch, untaken)
		}
		p.flowTo(target)
	}
}
