package opt

import (
	"slices"

	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/meta"
)

// boxSet is some boxes and the phis that join them.
type boxSet struct {
	members []*ir.Value
	class   meta.ClassID
	access  ir.Access // of the value field
	needed  bool      // something wants a real object
}

// RemoveBoxes removes the boxes that are only opened, joined by phis, or held in states.
func RemoveBoxes(b *fold.Builder) (changed bool) {
	f := b.F
	setOf, sets := groupBoxes(f)
	if len(sets) == 0 {
		return false
	}
	markNeeded(b, setOf)
	r := replacer{f: f, of: make([]*scalar, f.ValueCount()), inChain: map[*ir.State]uint64{}}
	contents := map[*ir.Value]*ir.Value{}
	for _, set := range sets {
		if set.needed || len(r.scalars)+len(set.members) > mostScalars {
			continue
		}
		set.unbox(b, contents)
		for _, member := range set.members {
			member.Type.Class = set.class
			r.of[member.ID] = &scalar{allocation: member, first: len(r.values), fields: []scalarField{{offset: set.access.Offset, kind: set.access.Kind}}}
			r.scalars, r.values = append(r.scalars, r.of[member.ID]), append(r.values, contents[member])
		}
	}
	isRemoved := func(v *ir.Value) bool { return contents[v] != nil }
	for _, block := range f.Blocks {
		block.Phis = slices.DeleteFunc(block.Phis, isRemoved)
		block.Values = slices.DeleteFunc(block.Values, func(v *ir.Value) bool {
			if v.Op == ir.Load && isRemoved(v.Args[0]) {
				v.ReplaceWith(contents[v.Args[0]])
			}
			r.describe(v)
			return isRemoved(v) || v.IsReplaced()
		})
		r.describe(block.Control)
	}
	for _, s := range r.scalars {
		s.allocation.Block = nil
	}
	f.ResolveAll()
	return len(r.scalars) > 0
}

// groupBoxes puts each box in a set with every phi that it reaches.
func groupBoxes(f *ir.Func) (setOf map[*ir.Value]*boxSet, sets []*boxSet) {
	setOf = map[*ir.Value]*boxSet{}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Box {
				setOf[v] = &boxSet{members: []*ir.Value{v}, class: v.Type.Class, access: v.Access}
				sets = append(sets, setOf[v])
			}
		}
	}
	for again := len(sets) > 0; again; {
		again = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				for _, arg := range phi.Args {
					if from, into := setOf[arg], setOf[phi]; from != nil && into == nil {
						setOf[phi], from.members, again = from, append(from.members, phi), true
					} else if from != nil && from != into {
						for _, member := range from.members {
							setOf[member] = into
						}
						into.needed = into.needed || from.needed || into.class != from.class
						into.members, from.members = append(into.members, from.members...), nil
					}
				}
			}
		}
	}
	return setOf, sets
}

func markNeeded(b *fold.Builder, setOf map[*ir.Value]*boxSet) {
	for _, block := range b.F.Blocks {
		for v := range block.All() {
			for _, arg := range v.Args {
				if set := setOf[v]; v.Op == ir.Phi && set != nil && setOf[arg] == nil {
					set.needed = set.needed || b.CachedValue(arg, set.cacheUser()) == nil
				} else if set = setOf[arg]; set != nil && v.Op != ir.Phi {
					set.needed = set.needed || v.Op != ir.Load || v.Access != set.access
				}
			}
			markAliased(v.State, setOf)
		}
	}
}

// cacheUser returns one of the set's boxes.
func (set *boxSet) cacheUser() *ir.Value { return set.members[0] }

// markAliased keeps a set of which a state holds two members: they may be one object, and would come back as two.
func markAliased(state *ir.State, setOf map[*ir.Value]*boxSet) {
	held := make([]*ir.Value, 0, 8)
	for ; state != nil; state = state.Caller {
		for place := range state.Own() {
			if set := setOf[*place]; set != nil && len(set.members) > 1 {
				set.needed = set.needed || slices.ContainsFunc(held, func(v *ir.Value) bool { return v != *place && setOf[v] == set })
				held = append(held, *place)
			}
		}
	}
}

// unbox finds what each member holds, which for a phi is a new phi.
func (set *boxSet) unbox(b *fold.Builder, contents map[*ir.Value]*ir.Value) {
	for _, member := range set.members {
		if contents[member] = member.Args[0]; member.Op == ir.Phi {
			contents[member] = member.Block.Append(b.F.NewValue(ir.Phi, ir.KindOf(set.access.Kind), member.Args...))
		}
	}
	for _, member := range set.members {
		for i, arg := range member.Args {
			if phi := contents[member]; member.Op == ir.Phi && contents[arg] != nil {
				phi.Args[i] = contents[arg]
			} else if member.Op == ir.Phi {
				phi.Args[i] = b.CachedValue(arg, set.cacheUser())
			}
		}
	}
}

// ExpandBoxes turns each Box into what valueOf does: a choice between the cache and a new object.
func ExpandBoxes(b *fold.Builder) (changed bool) {
	f := b.F
	for i := 0; i < len(f.Blocks); i++ { // the rest of a block is added at the end
		block := f.Blocks[i]
		if at := slices.IndexFunc(block.Values, func(v *ir.Value) bool { return v.Op == ir.Box }); at >= 0 {
			expandBox(b, block, at)
			changed = true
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
	moveTail(block, at+1, rest)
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
