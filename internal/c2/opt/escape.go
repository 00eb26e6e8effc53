package opt

import (
	"math/bits"
	"slices"

	"dewar/internal/c2/ir"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// An object that is only ever the base of loads and stores at fixed offsets is never allocated: its fields become
// values. Rare paths are traps, so most temporary objects qualify. A state that holds one describes it instead, and
// deoptimisation makes it. An object that is stored in such an object qualifies in the next round. A phi of such objects
// becomes a phi for each field: see allocationWebs.

// layout is the fields in use of an allocation, and of those that phis join it with.
type layout struct {
	model  *ir.Value // one of the allocations
	fields []scalarField
	stores []ir.Access // one for each field that is written
}

type scalarField struct {
	offset    int32
	kind      classfile.Kind
	lastStore int32 // a block ID
}

// scalar is an allocation, or a phi of such, that goes.
type scalar struct {
	*layout
	name  *ir.Value
	bit   uint64
	first int // of its fields, among those of all
}

type replacer struct {
	f       *ir.Func
	of      []*scalar // by value ID
	scalars []*scalar
	inChain map[*ir.State]uint64 // the scalars that a chain of states holds, by position
	values  []*ir.Value          // of all fields, here; nil where the object has not been allocated
	shared  bool                 // values is also another block's
	pending []fieldPhi
}

// fieldPhi gets its operands when all blocks have been visited.
type fieldPhi struct {
	phi   *ir.Value
	of    *scalar
	field int
}

// mostScalars is how many fit in a set.
const mostScalars = 64

// Escapes says which objects ReplaceScalars and PostponeAllocations take on, beyond the plainest.
type Escapes struct {
	Locks       bool // those that are locked
	Merges      bool // those that phis join
	BeforeForks bool // those that are used after a rare join
}

func newReplacer(f *ir.Func) *replacer { return &replacer{f: f, inChain: map[*ir.State]uint64{}} }

// add makes a scalar of each member of a web.
func (r *replacer) add(w *web, l *layout) {
	if r.of == nil {
		r.of = make([]*scalar, r.f.ValueCount())
	}
	for _, member := range w.members {
		r.of[member.ID] = &scalar{layout: l, name: member, bit: 1 << len(r.scalars), first: len(r.values)}
		if r.scalars = append(r.scalars, r.of[member.ID]); l != nil {
			r.values = append(r.values, make([]*ir.Value, len(l.fields))...)
		}
	}
}

// ReplaceScalars removes allocations.
func ReplaceScalars(f *ir.Func, escapes Escapes) (changed bool) {
	r := newReplacer(f)
	for _, u := range surveyUses(f, escapes) {
		if !u.needed && len(u.escaping) == 0 && len(r.scalars)+len(u.members) <= mostScalars && (!u.inStatement || elideStatementLocks(f, u.model)) {
			r.add(u.web, &u.layout)
		}
	}
	if len(r.scalars) == 0 {
		return false
	}
	ends := make([][]*ir.Value, len(f.Blocks))
	for _, b := range f.Blocks {
		r.enter(b, ends)
		b.Values = slices.DeleteFunc(b.Values, r.rewrite)
		r.describe(b.Control)
		ends[b.ID] = r.values
	}
	for _, p := range r.pending {
		for edge, pred := range p.phi.Block.Preds {
			from := p.of
			if from.name.Block == p.phi.Block {
				from = r.of[from.name.Args[edge].ID]
			}
			p.phi.Args = append(p.phi.Args, ends[pred.ID][from.first+p.field])
		}
	}
	r.finish()
	return true
}

// finish takes the scalars out of the graph.
func (r *replacer) finish() {
	for _, s := range r.scalars {
		if b := s.name.Block; s.name.Op == ir.Phi {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *ir.Value) bool { return phi == s.name })
		}
		s.name.Block = nil
	}
	r.f.ResolveAll()
}

func isCandidate(v *ir.Value) bool {
	return v.IsAllocation() && !v.IsPinned() && v.Args[0].Class() != 0 && v.Args[0].Class().Get().Shape < meta.SoftReference
}

// usage is how the objects of a web are used.
type usage struct {
	*web
	layout
	escaping    []*ir.Value // members that have other uses than for their fields
	inStatement bool        // it is the object of a synchronized statement
}

func surveyUses(f *ir.Func, escapes Escapes) []usage {
	byID, all := allocationWebs(f, escapes.Merges)
	if len(all) == 0 {
		return nil
	}
	usages, usageOf := make([]usage, len(all)), make(map[*web]*usage, len(all))
	for i, w := range all {
		usages[i], usageOf[w] = usage{web: w, layout: layout{model: w.members[0]}}, &usages[i]
	}
	for _, b := range f.Blocks {
		for v := range b.All() {
			for i, arg := range v.Args {
				if byID[arg.ID] == nil || v.Op == ir.Phi {
					continue
				}
				switch u := usageOf[byID[arg.ID]]; {
				case escapes.Locks && isLockOp(v) && len(u.members) == 1:
					u.inStatement = u.inStatement || !isMethodLock(v)
				case (i != 0 || !u.noteAccess(v)) && !slices.Contains(u.escaping, arg):
					u.escaping = append(u.escaping, arg)
				}
			}
		}
	}
	return usages
}

// noteAccess reports whether an operation on the object only reads or writes one whole field or element.
func (l *layout) noteAccess(v *ir.Value) bool {
	access, class := v.Access, l.model.Args[0].Class().Get()
	switch {
	case v.Op != ir.Load && v.Op != ir.Store, v.Index() != nil:
		return false
	case class.IsArray():
		at, kind := int64(access.Offset)-int64(class.InstanceBytes), classfile.Kind(class.ElementKind)
		if access.Kind.OnStack() != kind.OnStack() || classfile.SizeShift(access.Kind) != class.ElementShift || access.Holder != 0 ||
			at < 0 || at>>class.ElementShift >= l.model.Args[1].Aux || at%(1<<class.ElementShift) != 0 {
			return false
		}
	case access.Holder == 0 || !class.IsSubtypeOf(access.Holder.Get()):
		return false
	}
	if l.field(access.Offset) < 0 {
		l.fields = append(l.fields, scalarField{offset: access.Offset, kind: access.Kind})
	}
	field := &l.fields[l.field(access.Offset)]
	if v.Op == ir.Store {
		field.lastStore = max(field.lastStore, v.Block.ID)
		if !slices.Contains(l.stores, access) {
			l.stores = append(l.stores, access)
		}
	}
	return field.kind == access.Kind
}

func (l *layout) field(offset int32) int {
	return slices.IndexFunc(l.fields, func(f scalarField) bool { return f.offset == offset })
}

func (r *replacer) set(field int, v *ir.Value) {
	if r.shared {
		r.values, r.shared = r.f.CopyList(r.values), false
	}
	r.values[field] = v
}

// enter merges the fields' values at the start of a block.
func (r *replacer) enter(b *ir.Block, ends [][]*ir.Value) {
	if len(b.Preds) == 0 {
		return
	}
	r.values, r.shared = ends[b.Preds[0].ID], true
	for _, s := range r.scalars {
		isJoined := s.name.Block == b && s.name.Op == ir.Phi
		if !isJoined && (len(b.Preds) == 1 || s.name.Block == b || !s.name.Block.Dominates(b)) {
			continue
		}
		for i, field := range s.fields {
			at := s.first + i
			differs := func(pred *ir.Block) bool { return ends[pred.ID][at] != r.values[at] }
			if isJoined || b.IsLoopHeader() && field.lastStore >= b.ID || !b.IsLoopHeader() && slices.ContainsFunc(b.Preds, differs) {
				phi := b.Append(r.f.NewValue(ir.Phi, ir.KindOf(field.kind)))
				r.pending = append(r.pending, fieldPhi{phi, s, i})
				r.set(at, phi)
			}
		}
	}
}

// bit returns the set of just a value, which is empty if that is no scalar.
func (r *replacer) bit(v *ir.Value) uint64 {
	if s := r.scalarOf(v); s != nil {
		return s.bit
	}
	return 0
}

func (r *replacer) scalarOf(v *ir.Value) *scalar {
	if int(v.ID) < len(r.of) {
		return r.of[v.ID]
	}
	return nil
}

// rewrite reports whether the value goes.
func (r *replacer) rewrite(v *ir.Value) (goes bool) {
	if s := r.scalarOf(v); s != nil {
		for i, field := range s.fields {
			r.set(s.first+i, r.f.Const(ir.KindOf(field.kind), 0))
		}
		return true
	}
	if isMethodLock(v) && r.scalarOf(v.Args[0]) != nil {
		return true
	}
	if !v.Op.IsAccess() || r.scalarOf(v.Args[0]) == nil {
		r.describe(v)
		return false
	}
	s := r.scalarOf(v.Args[0])
	at, kind := s.first+s.field(v.Access.Offset), v.Access.Kind
	switch {
	case v.Op == ir.Load:
		v.ReplaceWith(r.values[at])
	case kind == classfile.Byte || kind == classfile.Char || kind == classfile.Short:
		v.Op, v.Kind, v.Aux, v.Args, v.Access, v.Type = ir.Narrow, ir.Int, int64(kind), v.Args[1:2], ir.Access{}, ir.RangeOf(kind)
		r.set(at, v)
		return false
	default:
		r.set(at, v.Args[1])
	}
	return true
}

// held returns the scalars in a chain of states.
func (r *replacer) held(state *ir.State) uint64 {
	if state == nil {
		return 0
	}
	set, known := r.inChain[state]
	if !known {
		set = r.held(state.Caller)
		for place := range state.Own() {
			set |= r.bit(*place)
		}
		r.inChain[state] = set
	}
	return set
}

// describe gives a value a state that describes the scalars in it as they are here.
func (r *replacer) describe(v *ir.Value) {
	if v.State != nil && r.held(v.State) != 0 {
		if v.State = r.described(v.State); v.State.Redo != nil {
			v.State.Redo = r.described(v.State.Redo)
		}
	}
}

func (r *replacer) described(old *ir.State) *ir.State {
	state := r.f.NewState(*old)
	state.Objects = slices.Clip(state.Objects)
	for set := r.held(old); set != 0; set &= set - 1 {
		s := r.scalars[bits.TrailingZeros64(set)]
		object := ir.VirtualObject{Allocation: s.name, Class: s.model.Type.Class, IsBox: s.model.Op == ir.Box}
		if s.model.Op == ir.NewArray {
			object.Length = int32(s.model.Args[1].Aux)
		}
		for i, field := range s.fields {
			if value := r.values[s.first+i]; !value.IsConst(0) {
				object.Fields = append(object.Fields, ir.VirtualField{Offset: field.offset, Kind: field.kind, Value: value})
			}
		}
		state.Objects = append(state.Objects, object)
	}
	return state
}
