package loop

import "dewar/internal/c2/ir"

// trip is one copy of the loop's body.
type trip struct {
	*ir.Renaming
	f      *ir.Func
	copies map[*ir.Value]*ir.Value
}

// newTrip starts a copy that begins here.
func (e *editor) newTrip() *trip {
	t := &trip{f: e.F, copies: make(map[*ir.Value]*ir.Value, e.size)}
	t.Renaming = e.F.NewRenaming(t.copyOf)
	for i, phi := range e.Header.Phis {
		t.copies[phi] = e.carried[i]
	}
	return t
}

func (t *trip) copyOf(v *ir.Value) *ir.Value {
	if c := t.copies[v]; c != nil {
		return c
	}
	return v
}

func (t *trip) value(v *ir.Value) *ir.Value {
	c := t.f.CopyValue(v)
	t.Apply(c)
	t.copies[v] = c
	return c
}

// copyTrip adds a trip without the poll, and without the bounds if they are known to pass.
// If the copy has exits, sealExits must have been called.
func (e *editor) copyTrip(passesBounds bool) *trip {
	t, scale := e.newTrip(), e.Block.Freq/e.Header.Freq
	blocks := make([]*ir.Block, len(e.Blocks))
	copyOf := func(b *ir.Block) *ir.Block { return blocks[b.ID-e.Header.ID] }
	blocks[0] = e.newBlock(e.Block.Freq, e.Block)
	e.jump(e.Block, blocks[0])
	for i, b := range e.Blocks[1:] {
		c := e.newBlock(b.Freq*scale, copyOf(b.Idom))
		for _, pred := range b.Preds {
			c.Preds = append(c.Preds, copyOf(pred))
		}
		blocks[i+1] = c
	}
	var latches []way
	for i, b := range e.Blocks {
		c := blocks[i]
		for v := range b.All() {
			if v != e.poll && !e.isCarried(v) && (!passesBounds || !e.isBound(v)) {
				c.Append(t.value(v))
			}
		}
		keepsExits := c.Control != nil
		if c.Cases = b.Cases; !keepsExits {
			c.Append(e.F.NewValue(ir.Jump, ir.Void))
		}
		for _, succ := range b.Succs {
			switch {
			case succ == e.Header:
				latches = append(latches, way{c, t.phiArgs(b, succ)})
			case e.Contains(succ):
				c.Succs = append(c.Succs, copyOf(succ))
			case keepsExits:
				c.AddEdge(succ)
				for j, arg := range t.phiArgs(b, succ) {
					succ.Phis[j].Args = append(succ.Phis[j].Args, arg)
				}
			}
		}
	}
	e.merge(latches, blocks[0])
	e.Block.Freq = blocks[0].Freq
	return t
}

// phiArgs returns the copies of the values that flow along an edge.
func (t *trip) phiArgs(from, to *ir.Block) []*ir.Value {
	args, edge := make([]*ir.Value, len(to.Phis)), to.PredIndex(from)
	for i, phi := range to.Phis {
		args[i] = t.copyOf(phi.Args[edge])
	}
	return args
}

// sealExits makes every use of the loop's values after the loop go through a phi at an exit, where a copy of the loop
// can then add its own. It must come before any other change.
//
// A block outside the loop whose immediate dominator is inside is a gate. Each use is below one gate, and gets a phi
// there. The operands of that phi are found in the same way, until the exits are reached.
func (e *editor) sealExits() {
	gates := make([]*ir.Renaming, len(e.F.Blocks))
	open := func(b *ir.Block) *ir.Renaming {
		phis := map[*ir.Value]*ir.Value{}
		return e.F.NewRenaming(func(v *ir.Value) *ir.Value {
			if e.isInvariant(v) {
				return v
			}
			if phis[v] == nil {
				phi := b.Append(e.F.NewValue(ir.Phi, v.Kind))
				for _, pred := range b.Preds {
					if phi.Args = append(phi.Args, v); !e.Contains(pred) {
						phi.Args[len(phi.Args)-1] = gates[pred.ID].Rename(v)
					}
				}
				phi.Type, phis[v] = v.Type, phi
			}
			return phis[v]
		})
	}
	for _, b := range e.F.Blocks[int(e.Header.ID)+len(e.Blocks):] {
		if gates[b.ID] = gates[b.Idom.ID]; e.Contains(b.Idom) {
			gates[b.ID] = open(b)
		}
		g := gates[b.ID]
		if g == nil {
			continue
		}
		for _, v := range b.Values {
			g.Apply(v)
		}
		g.Apply(b.Control)
		g.ApplyAlong(b)
	}
}
