package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
)

// RemoveBoxes removes the boxes that are only opened, joined by phis, or held in states.
func RemoveBoxes(b *fold.Builder) (changed bool) {
	f := b.F
	byID, all := findWebs(f, func(v *ir.Value) bool { return v.Op == ir.Box })
	if len(all) == 0 {
		return false
	}
	markNeeded(b, byID)
	r, contents := newReplacer(f), map[*ir.Value]*ir.Value{}
	for _, w := range all {
		if box := w.members[0]; !w.needed && len(r.scalars)+len(w.members) <= mostScalars {
			unbox(b, w, contents)
			r.add(w, &layout{model: box, fields: []scalarField{{offset: box.Access.Offset, kind: box.Access.Kind}}})
		}
	}
	for _, s := range r.scalars {
		r.values[s.first] = contents[s.name]
	}
	for _, block := range f.Blocks {
		block.Values = slices.DeleteFunc(block.Values, func(v *ir.Value) bool {
			if v.Op == ir.Load && contents[v.Args[0]] != nil {
				v.ReplaceWith(contents[v.Args[0]])
			}
			r.describe(v)
			return contents[v] != nil || v.IsReplaced()
		})
		r.describe(block.Control)
	}
	r.finish()
	return len(r.scalars) > 0
}

func markNeeded(b *fold.Builder, byID webs) {
	for _, block := range b.F.Blocks {
		for v := range block.All() {
			for _, arg := range v.Args {
				if w := byID.of(v); v.Op == ir.Phi && w != nil && byID.of(arg) == nil {
					w.needed = w.needed || b.CachedValue(arg, w.members[0]) == nil
				} else if w = byID.of(arg); w != nil && v.Op != ir.Phi {
					w.needed = w.needed || v.Op != ir.Load || v.Access != w.members[0].Access
				}
			}
			markAliased(v.State, byID)
		}
	}
}

// markAliased keeps a web of which a state holds two members: they may be one object, and would come back as two.
func markAliased(state *ir.State, byID webs) {
	held := make([]*ir.Value, 0, 8)
	for ; state != nil; state = state.Caller {
		for place := range state.Own() {
			if w := byID.of(*place); w != nil && len(w.members) > 1 {
				w.needed = w.needed || slices.ContainsFunc(held, func(v *ir.Value) bool { return v != *place && byID.of(v) == w })
				held = append(held, *place)
			}
		}
	}
}

// unbox finds what each member holds, which for a phi is a new phi.
func unbox(b *fold.Builder, w *web, contents map[*ir.Value]*ir.Value) {
	box := w.members[0]
	for _, member := range w.members {
		if contents[member] = member.Args[0]; member.Op == ir.Phi {
			contents[member] = member.Block.Append(b.F.NewValue(ir.Phi, ir.KindOf(box.Access.Kind), member.Args...))
		}
	}
	for _, member := range w.members {
		for i, arg := range member.Args {
			if phi := contents[member]; member.Op == ir.Phi && contents[arg] != nil {
				phi.Args[i] = contents[arg]
			} else if member.Op == ir.Phi {
				phi.Args[i] = b.CachedValue(arg, box)
			}
		}
	}
}

// ExpandBoxes turns each Box into what valueOf does: a choice between the cache and a new object.
func ExpandBoxes(b *fold.Builder) (changed bool) {
	f := b.F
	for _, block := range f.Blocks {
		for at, v := range slices.Backward(block.Values) { // so that each value moves to a new block only once
			if v.Op == ir.Box {
				expandBox(b, block, at)
				changed = true
			}
		}
	}
	if changed {
		f.ResolveAll()
		f.Analyse()
	}
	return changed
}

func expandBox(b *fold.Builder, block *ir.Block, at int) {
	f, box := b.F, block.Values[at]
	cached, fresh, rest := f.NewBlock(block.Freq/2), f.NewBlock(block.Freq/2), f.NewBlock(block.Freq)
	block.MoveTail(at+1, rest)
	block.Values = block.Values[:at]
	value, cache := box.Args[0], box.Args[1]
	index := block.Append(f.NewValue(ir.Add, value.Kind, value, f.Const(value.Kind, -box.Aux)))
	block.Append(f.NewValue(ir.If, ir.Void, index, f.Const(value.Kind, b.CacheLength(box)))).Cond = ir.Below

	if index.Kind == ir.Long {
		index = cached.Append(f.NewValue(ir.Convert, ir.Int, index))
	}
	element := cached.Append(b.NewAccess(ir.Load, ir.Ref, b.ElementAccess('L'), cache, index))

	object := fresh.Append(f.NewValue(ir.New, ir.Ref, f.Class(box.Type.Class)))
	object.Aux, object.State, object.Type = int64(box.Type.Class.Get().InstanceBytes), box.State, box.Type
	fresh.Append(b.NewAccess(ir.Store, ir.Void, box.Access, object, nil, value))

	for _, side := range [...]*ir.Block{cached, fresh} {
		block.AddEdge(side)
		side.Append(f.NewValue(ir.Jump, ir.Void))
		side.AddEdge(rest)
	}
	phi := rest.Append(f.NewValue(ir.Phi, ir.Ref, element, object))
	phi.Type = box.Type
	box.ReplaceWith(phi)
}
