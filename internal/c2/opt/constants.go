package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// Sparse conditional constant propagation takes a block to be unreachable, and a value to be constant, until that is
// disproved. So it finds what Simplify cannot, such as that x stays 1 in `x = 1; while (...) if (x != 1) x = 2;`.
// What is known of a value changes at most twice, and each change visits its uses once.

// propagation is the state of the search.
type propagation struct {
	*fold.Builder
	// known is by value ID: nil while nothing reaches the value, then a constant, and last the value itself.
	known   []*ir.Value
	reached []bool  // by block ID
	lastUse []int32 // by value ID: an index in uses
	uses    []use   // the first stands for none
	blocks  []*ir.Block
	changed []*ir.Value
}

// use is an operand in a block that has been reached, or of a phi on an edge that has.
type use struct {
	user     *ir.Value
	previous int32
}

// PropagateConstants replaces the phis that only ever have one constant. Simplify must follow, and folds the rest.
func PropagateConstants(b *fold.Builder) (changed bool) {
	f := b.F
	if !slices.ContainsFunc(f.Loops, func(l *ir.Loop) bool { return slices.ContainsFunc(l.Header.Phis, mayStayConstant) }) {
		return false
	}
	b.Restart()
	b.MoveTo(fold.Point{Block: f.Blocks[0]})
	p := propagation{
		Builder: b, known: make([]*ir.Value, f.ValueCount()), lastUse: make([]int32, f.ValueCount()),
		reached: make([]bool, len(f.Blocks)), uses: make([]use, 1, f.ValueCount()),
	}
	p.search()
	for _, block := range f.Blocks {
		block.Phis = slices.DeleteFunc(block.Phis, func(phi *ir.Value) bool {
			if constant := p.known[phi.ID]; constant != nil && constant != phi {
				phi.ReplaceWith(constant)
				changed = true
			}
			return phi.IsReplaced()
		})
	}
	if changed {
		f.ResolveAll()
	}
	return changed
}

func mayStayConstant(phi *ir.Value) bool {
	return phi.Args[0].Op.IsConstant() && !phi.IsCounter()
}

func (p *propagation) search() {
	p.reach(p.F.Blocks[0])
	for next := 0; next < len(p.blocks); next++ {
		b := p.blocks[next]
		for _, v := range b.Values {
			p.start(v)
		}
		p.start(b.Control)
		for len(p.changed) > 0 {
			v := p.changed[len(p.changed)-1]
			p.changed = p.changed[:len(p.changed)-1]
			for at := p.lastUse[v.ID]; at != 0; at = p.uses[at].previous {
				if user := p.uses[at].user; user.Op == ir.Phi {
					p.meet(user, v)
				} else {
					p.evaluate(user)
				}
			}
		}
	}
}

func (p *propagation) reach(b *ir.Block) {
	if !p.reached[b.ID] {
		p.reached[b.ID], p.blocks = true, append(p.blocks, b)
	}
}

// start visits a value for the first time. Its operands have been, as they dominate it.
func (p *propagation) start(v *ir.Value) {
	if !v.Op.IsPure() && !v.Op.Has(ir.Controls) {
		p.known[v.ID] = v
		return
	}
	for _, arg := range v.Args {
		p.watch(arg, v)
	}
	p.evaluate(v)
}

// watch has user visited again if v turns out not to be constant.
func (p *propagation) watch(v, user *ir.Value) {
	if p.valueOf(v) != v {
		p.uses = append(p.uses, use{user, p.lastUse[v.ID]})
		p.lastUse[v.ID] = int32(len(p.uses) - 1)
	}
}

func (p *propagation) valueOf(v *ir.Value) *ir.Value {
	if v.Op.IsConstant() {
		return v
	}
	return p.known[v.ID]
}

// meet records that v may be equal to source.
func (p *propagation) meet(v, source *ir.Value) {
	switch old, now := p.known[v.ID], p.valueOf(source); {
	case old == v || old == now:
	case old == nil && now.Op.IsConstant():
		p.known[v.ID] = now
	default:
		p.vary(v)
	}
}

func (p *propagation) vary(v *ir.Value) {
	if p.known[v.ID] != v {
		p.known[v.ID], p.changed = v, append(p.changed, v)
	}
}

func (p *propagation) evaluate(v *ir.Value) {
	switch {
	case p.known[v.ID] == v:
	case v.Op.Has(ir.Controls):
		p.follow(v.Block)
	case v.Op == ir.Select:
		verdict := p.decide(v)
		if verdict != fold.Never {
			p.meet(v, v.Args[2])
		}
		if verdict != fold.Always {
			p.meet(v, v.Args[3])
		}
	default:
		if result := p.Evaluate(v, p.valueOf(v.Args[0]), p.valueOf(v.Args[len(v.Args)-1])); result != nil {
			p.meet(v, result)
		} else {
			p.vary(v)
		}
	}
}

func (p *propagation) decide(v *ir.Value) fold.Verdict {
	x, y := p.valueOf(v.Args[0]), p.valueOf(v.Args[1])
	if !x.Op.IsConstant() || !y.Op.IsConstant() || !v.Cond.IsComparison() {
		return fold.Sometimes
	}
	return p.Decide(fold.Is(x, v.Cond, y))
}

// follow takes the edges that may lead out of a block.
func (p *propagation) follow(b *ir.Block) {
	var only *ir.Block
	switch control := b.Control; control.Op {
	case ir.If:
		only = branchTarget(b, p.decide(control))
	case ir.Switch:
		only = switchTarget(b, p.valueOf(control.Args[0]))
	}
	if only == nil {
		p.known[b.Control.ID] = b.Control // there is no more to learn
	}
	for _, succ := range b.Succs {
		if only != nil && succ != only {
			continue
		}
		p.reach(succ)
		edge := succ.PredIndex(b)
		for _, phi := range succ.Phis {
			p.watch(phi.Args[edge], phi)
			p.meet(phi, phi.Args[edge])
		}
	}
}
