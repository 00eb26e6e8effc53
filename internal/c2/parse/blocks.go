package parse

import (
	"slices"

	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/code"
)

// path is a way to an instruction: an open block, and the frame at its end.
type path struct {
	fold.Point
	slots []*ir.Value
}

// outcome is a way out of an instruction, with its result if it has one.
type outcome struct {
	fold.Point
	result *ir.Value
}

// header is a loop that is being parsed.
type header struct {
	block     *ir.Block
	phis      []*ir.Value // by slot; a slot that the loop leaves alone has its value from before
	unentered *loop
}

// suspend puts the present path aside.
func (p *parser) suspend() path {
	here := path{p.Here(), p.F.CopyList(p.slots)}
	p.Block = nil
	return here
}

func (p *parser) resume(from path) {
	p.MoveTo(from.Point)
	p.slots = append(p.slots[:0], from.slots...)
	p.newSlots()
}

// finish adds the present path, if there is one, to the ways out of an instruction.
func (p *parser) finish(outcomes []outcome, result *ir.Value) []outcome {
	if p.Block != nil {
		outcomes = append(outcomes, outcome{p.Here(), result})
		p.Block = nil
	}
	return outcomes
}

// complete pushes the results of an instruction. The ways out stay apart until the next instruction needs one.
func (p *parser) complete(outcomes []outcome) {
	depth := len(p.slots)
	for _, o := range outcomes {
		if p.slots = p.slots[:depth]; o.result != nil {
			p.push(o.result)
		}
		if len(outcomes) == 1 {
			p.MoveTo(o.Point)
		} else {
			p.paths = append(p.paths, path{o.Point, p.F.CopyList(p.slots)})
		}
	}
}

// pendingAt returns the paths that wait for a block.
//
// On-stack replacement enters the loops around its entry in their middle. The rest of the present trip through such an
// unentered loop is parsed apart from the loop proper, which keeps the graph reducible and inner loops distinct.
// So a block is parsed once for each unentered loop that holds it, innermost first, and then once for none.
func (s *scope) pendingAt(b *flow.Block, unentered *loop) *[]path {
	if unentered == nil {
		return &s.waiting[b.ID]
	}
	return &s.waiting[unentered.depth*len(s.plan.blocks)+b.ID]
}

// flowTo ends the present path with an edge to the block at bci.
func (p *parser) flowTo(bci int) {
	if p.Block == nil {
		return
	}
	target, unentered := p.plan.target(p.block, bci), p.unenteredOSR
	for unentered != nil && (unentered.header == target || !unentered.holds(p.plan.loops[target.ID])) {
		unentered = unentered.parent
	}
	if p.headers != nil && p.headers[target.ID].block != nil && p.headers[target.ID].unentered == unentered {
		p.closeLoop(&p.headers[target.ID])
		return
	}
	live := p.plan.liveIn(target)
	for local := range p.plan.Code.MaxLocals {
		if !live.Has(local) {
			p.slots[local] = nil
		}
	}
	pending := p.pendingAt(target, unentered)
	*pending = append(*pending, p.suspend())
}

// tooLarge bounds the graph, and so the time that one compilation takes.
const tooLarge = 40_000

func (p *parser) parseBlocks() {
	for _, b := range p.plan.order {
		if p.paths = *p.pendingAt(b, p.unenteredOSR); len(p.paths) > 0 {
			p.parseBlock(b)
		}
		if p.Size > tooLarge {
			panic(Unsupported("too large"))
		}
	}
}

func (p *parser) parseBlock(b *flow.Block) {
	p.block = b
	if l := p.plan.loops[b.ID]; l != nil && l.header == b {
		p.openLoop(l)
	}
	for bci := b.Start; bci < b.End && (p.Block != nil || len(p.paths) > 0); bci = p.in.Next() {
		p.begin(bci)
		past := p.thread()
		if p.merge(); p.Block != nil {
			p.instruction()
		}
		if len(past) > 0 {
			p.paths = p.gather(past)
		}
	}
	p.flowTo(b.End)
	for _, from := range p.paths {
		p.resume(from)
		p.flowTo(b.End)
	}
	p.paths = nil
}

// merge joins the waiting paths, if there are any, and goes on from there.
func (p *parser) merge() {
	paths := p.paths
	if p.paths = nil; len(paths) == 0 {
		return
	}
	if p.resume(paths[0]); len(paths) == 1 {
		return
	}
	joined, idom := p.F.NewBlock(0), p.Block
	for _, from := range paths {
		p.Merge(from.Memory)
		p.jump(from.Block, joined)
		joined.Freq, idom = joined.Freq+from.Block.Freq, ir.CommonDominator(idom, from.Block)
	}
	joined.SetIdom(idom)
	p.Block = joined
	values := make([]*ir.Value, len(paths))
	for slot, first := range p.slots {
		differs := false
		for i, from := range paths {
			values[i] = from.slots[slot]
			differs = differs || values[i] != first
		}
		if differs {
			p.slots[slot] = p.phiOf(values)
		} else if first != nil && first.Kind == ir.Ref {
			p.LearnFromPreds(first)
		}
	}
}

// phiOf returns the present block's phi of these operands. Slots that agree must share it, to share what is learnt.
func (p *parser) phiOf(values []*ir.Value) *ir.Value {
	for _, phi := range p.Block.Phis {
		if slices.Equal(phi.Args, values) {
			return phi
		}
	}
	phi := p.Block.Append(p.F.NewValue(ir.Phi, values[0].Kind, values...))
	phi.Type = p.JoinTypes(phi)
	return phi
}

func (p *parser) jump(from, to *ir.Block) {
	from.Append(p.F.NewValue(ir.Jump, ir.Void))
	from.AddEdge(to)
}

// openLoop makes a header, with a phi for each slot that the loop may change.
func (p *parser) openLoop(l *loop) {
	p.merge()
	p.begin(l.header.Start)
	entry := p.F.NewValue(ir.LoopEntry, ir.Void)
	if entry.State, entry.Reason = p.before(), code.TrapLoopPredicate; !p.mayGuess(code.TrapLoopPredicate) {
		entry.Reason = code.TrapExpected
	}
	p.Add(entry)
	block := p.F.NewBlock(p.Block.Freq * p.trips(l))
	p.jump(p.Block, block)
	block.SetIdom(p.Block)
	p.MoveTo(fold.Point{Block: block})
	for slot, v := range p.slots {
		if v != nil && (slot >= len(l.assigned) || l.assigned[slot]) {
			p.slots[slot] = block.Append(p.F.NewValue(ir.Phi, v.Kind, v))
		}
	}
	p.headers[l.header.ID] = header{block, p.F.CopyList(p.slots), p.unenteredOSR}
	p.newSlots()
	p.stop(ir.Safepoint, p.before())
}

func (p *parser) closeLoop(h *header) {
	for slot, phi := range h.phis {
		if phi != nil && phi.Block == h.block {
			phi.Args = append(phi.Args, p.slots[slot])
		}
	}
	p.jump(p.Block, h.block)
	p.Block = nil
}
