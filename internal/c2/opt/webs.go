package opt

import (
	"slices"

	"dewar/internal/c2/ir"
)

// web is some new objects and the phis that join them. The first member is no phi.
type web struct {
	members []*ir.Value
	needed  bool // something wants a real object
}

// webs is by value ID.
type webs []*web

func (w webs) of(v *ir.Value) *web {
	if int(v.ID) < len(w) {
		return w[v.ID]
	}
	return nil
}

// findWebs puts each source in a web with every phi that it reaches. A web of several classes is needed.
func findWebs(f *ir.Func, isSource func(*ir.Value) bool) (byID webs, all []*web) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if isSource(v) {
				if byID == nil {
					byID = make(webs, f.ValueCount())
				}
				byID[v.ID] = &web{members: []*ir.Value{v}}
				all = append(all, byID[v.ID])
			}
		}
	}
	for again := len(all) > 0; again; {
		again = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				again = phi.Kind == ir.Ref && byID.join(phi) || again
			}
		}
	}
	return byID, slices.DeleteFunc(all, func(w *web) bool { return w.members == nil })
}

// join unites the webs of a phi's operands, and reports whether the phi is new to them.
func (w webs) join(phi *ir.Value) (isNew bool) {
	for _, arg := range phi.Args {
		switch from, into := w[arg.ID], w[phi.ID]; {
		case from == nil || from == into:
		case into == nil:
			w[phi.ID], from.members, isNew = from, append(from.members, phi), true
		default:
			for _, member := range from.members {
				w[member.ID] = into
			}
			into.needed = into.needed || from.needed || !sameShape(into.members[0], from.members[0])
			into.members, from.members = append(into.members, from.members...), nil
		}
	}
	return isNew
}

func sameShape(x, y *ir.Value) bool {
	return x.Type.Class == y.Type.Class && (x.Op != ir.NewArray || x.Args[1] == y.Args[1])
}

// allocationWebs finds the webs in which each object has one name at a time: all that a phi joins is in its web, and is
// dead beyond it. The phi can then be taken for a new object with the same fields. Any other web with a phi is needed.
func allocationWebs(f *ir.Func, merges bool) (byID webs, all []*web) {
	byID, all = findWebs(f, isCandidate)
	names := newReplacer(f)
	for _, w := range all {
		if len(w.members) == 1 {
			continue
		}
		isForeign := func(v *ir.Value) bool { return byID[v.ID] != w }
		isOpen := func(v *ir.Value) bool { return v.Op == ir.Phi && slices.ContainsFunc(v.Args, isForeign) }
		w.needed = w.needed || !merges || len(names.scalars)+len(w.members) > mostScalars || slices.ContainsFunc(w.members, isOpen)
		if !w.needed {
			names.add(w, nil)
		}
	}
	if len(names.scalars) == 0 {
		return byID, all
	}
	liveIn := names.liveness()
	for _, b := range f.Blocks {
		for edge := range b.Preds {
			taken := liveIn[b.ID]
			for _, phi := range b.Phis {
				name := names.bit(phi.Args[edge])
				if taken&name != 0 {
					byID[phi.ID].needed = true
				}
				taken |= name
			}
		}
	}
	return byID, all
}

// liveness returns, by block ID, the scalars from earlier blocks that are used in the block or after it.
func (r *replacer) liveness() (liveIn []uint64) {
	liveIn, defined := make([]uint64, len(r.f.Blocks)), make([]uint64, len(r.f.Blocks))
	for _, b := range r.f.Blocks {
		for v := range b.All() {
			defined[b.ID], liveIn[b.ID] = defined[b.ID]|r.bit(v), liveIn[b.ID]|r.held(v.State)
			for i, arg := range v.Args {
				at := b
				if v.Op == ir.Phi {
					at = b.Preds[i]
				}
				liveIn[at.ID] |= r.bit(arg)
			}
		}
	}
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(r.f.Blocks) {
			live := liveIn[b.ID]
			for _, succ := range b.Succs {
				live |= liveIn[succ.ID] &^ defined[succ.ID]
			}
			again, liveIn[b.ID] = again || live != liveIn[b.ID], live
		}
	}
	for id := range liveIn {
		liveIn[id] &^= defined[id]
	}
	return liveIn
}
