package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// worthPostponing is the share of an allocation's runs below which copies where it escapes are cheaper.
const worthPostponing = 0.7

// PostponeAllocations gives each rare path on which an object escapes its own copy, made at the Checkpoint there.
// The original then escapes nowhere, and ReplaceScalars removes it. No path may join a copy with the original
// where the object is still in use. With BeforeForks, such a copy is made earlier, before those paths part.
func PostponeAllocations(f *ir.Func, escapes Escapes) (changed bool) {
	if !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, isCheckpoint) }) {
		return false
	}
	attempts := 24 // each walks the graph
	for _, u := range surveyUses(f, escapes) {
		// An object that had escaped under another name could not be copied.
		if attempts == 0 || u.needed || len(u.escaping) != 1 {
			continue
		}
		attempts--
		if p := (postponement{f: f, allocation: u.escaping[0], layout: u.layout}); p.plan(escapes.BeforeForks) {
			p.copyAtCheckpoints()
			changed = true
		}
	}
	return changed
}

func isCheckpoint(v *ir.Value) bool { return v.Op == ir.Checkpoint }

type postponement struct {
	f          *ir.Func
	allocation *ir.Value // or a phi of such
	layout
	checkpoints []*ir.Value
	early       []*ir.Value // checkpoints to use although the object does not escape right after them
}

// plan chooses the checkpoints, and reports whether there are any that will do.
func (p *postponement) plan(beforeForks bool) bool {
	const mostMoves = 4 // each walks the graph
	for range mostMoves {
		if !p.findCheckpoints() {
			return false
		}
		late := p.meetsOriginal()
		if late == nil {
			return true
		}
		earlier := p.checkpointAbove(late.Block)
		if earlier == nil || !beforeForks {
			return false
		}
		p.early, p.checkpoints = append(p.early, earlier), nil
	}
	return false
}

// checkpointAbove returns the nearest one that all paths from the allocation's block to another pass, or nil.
func (p *postponement) checkpointAbove(b *ir.Block) *ir.Value {
	for b = b.Idom; b != nil && b != p.allocation.Block && p.allocation.Block.Dominates(b); b = b.Idom {
		for _, v := range slices.Backward(b.Values) {
			if isCheckpoint(v) {
				return v
			}
		}
	}
	return nil
}

// after returns the checkpoint that has been passed at the end of a block, or nil.
func (p *postponement) after(b *ir.Block) *ir.Value {
	for _, c := range p.checkpoints {
		if c.Block.Dominates(b) {
			return c
		}
	}
	return nil
}

// findCheckpoints chooses the last one before each escape, and reports whether they are rare enough.
func (p *postponement) findCheckpoints() bool {
	freq := 0.0
	for _, b := range p.f.Blocks {
		var last *ir.Value
		for v := range b.All() {
			switch {
			case v.Op == ir.Checkpoint:
				if last = v; slices.Contains(p.early, v) && p.after(b) == nil {
					p.checkpoints, freq = append(p.checkpoints, v), freq+b.Freq
				}
			case !slices.Contains(v.Args, p.allocation), v.Op == ir.Phi, p.after(b) != nil:
			case !slices.Contains(v.Args[1:], p.allocation) && p.noteAccess(v):
			case last == nil:
				return false
			default:
				p.checkpoints, freq = append(p.checkpoints, last), freq+b.Freq
			}
		}
	}
	return len(p.checkpoints) > 0 && freq < worthPostponing*p.allocation.Block.Freq
}

// meetsOriginal returns a checkpoint from which a path leads to a place that knows the object but not that copy, or nil.
func (p *postponement) meetsOriginal() *ir.Value {
	for _, c := range p.checkpoints {
		if p.feedsPhi(c.Block) {
			return c
		}
		seen, work := make([]bool, len(p.f.Blocks)), slices.Clone(c.Block.Succs)
		for seen[p.allocation.Block.ID] = true; len(work) > 0; {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; seen[b.ID] {
				continue
			}
			if seen[b.ID], work = true, append(work, b.Succs...); b == c.Block || p.feedsPhi(b) || !c.Block.Dominates(b) && p.isUsedIn(b) {
				return c
			}
		}
	}
	return nil
}

func (p *postponement) feedsPhi(b *ir.Block) bool {
	return len(b.Succs) == 1 && slices.ContainsFunc(b.Succs[0].Phis, func(phi *ir.Value) bool {
		return phi.Args[phi.Block.PredIndex(b)] == p.allocation
	})
}

func (p *postponement) isUsedIn(b *ir.Block) bool {
	if !p.allocation.Block.Dominates(b) {
		return false
	}
	for v := range b.All() {
		if slices.Contains(v.Args, p.allocation) || holds(v.State, p.allocation) {
			return true
		}
	}
	return false
}

func holds(s *ir.State, v *ir.Value) bool {
	for ; s != nil; s = s.Caller {
		for place := range s.Own() {
			if *place == v {
				return true
			}
		}
	}
	return false
}

func (p *postponement) copyAtCheckpoints() {
	for _, c := range p.checkpoints {
		copied := p.f.CopyValue(p.model)
		copied.State = c.State
		made := []*ir.Value{copied}
		for _, access := range p.stores {
			load := p.f.NewValue(ir.Load, ir.KindOf(access.Kind), p.allocation)
			store := p.f.NewValue(ir.Store, ir.Void, copied, load)
			if load.Access, store.Access = access, access; access.Alias == ir.Immutable { // a constructor may yet have to run
				store.Access.Alias = p.f.AliasOf(uint32(access.Holder), uint32(access.Offset))
			}
			made = append(made, load, store)
		}
		at := slices.Index(c.Block.Values, c) + 1
		toCopy := p.f.NewRenaming(func(v *ir.Value) *ir.Value {
			if v == p.allocation {
				return copied
			}
			return v
		})
		for _, v := range c.Block.Values[at:] {
			toCopy.Apply(v)
		}
		toCopy.Apply(c.Block.Control)
		for _, b := range p.f.Blocks[c.Block.ID+1:] {
			if c.Block.Dominates(b) {
				for v := range b.All() {
					toCopy.Apply(v)
				}
			}
		}
		for _, v := range made {
			v.Block = c.Block
		}
		c.Block.Values = slices.Insert(c.Block.Values, at, made...)
	}
}
