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
// deoptimisation makes it. An object that is stored in such an object qualifies in the next round.

// scalar is an allocation that may go.
type scalar struct {
	allocation  *ir.Value
	escapes     bool
	inStatement bool // it is the object of a synchronized statement
	fields      []scalarField
	first       int // of its fields, among those of all
}

type scalarField struct {
	offset    int32
	kind      classfile.Kind
	lastStore int32 // a block ID
}

type replacer struct {
	f       *ir.Func
	locks   bool
	of      []*scalar // by value ID
	scalars []*scalar
	inChain map[*ir.State]uint64 // the scalars that a chain of states holds, by position
	values  []*ir.Value          // of all fields, here; nil where the object has not been allocated
	shared  bool                 // values is also another block's
}

// mostScalars is how many fit in a set.
const mostScalars = 64

// ReplaceScalars removes allocations. With locks, an object that is locked qualifies too.
func ReplaceScalars(f *ir.Func, locks bool) (changed bool) {
	r := replacer{f: f, locks: locks}
	if !r.findScalars() {
		return false
	}
	ends := make([][]*ir.Value, len(f.Blocks))
	loopPhis := map[*ir.Value]int{}
	for _, b := range f.Blocks {
		r.enter(b, ends, loopPhis)
		b.Values = slices.DeleteFunc(b.Values, r.rewrite)
		r.describe(b.Control)
		ends[b.ID] = r.values
	}
	for phi, field := range loopPhis {
		for _, latch := range phi.Block.Preds[1:] {
			phi.Args = append(phi.Args, ends[latch.ID][field])
		}
	}
	for _, s := range r.scalars {
		s.allocation.Block = nil
	}
	f.ResolveAll()
	return true
}

func isCandidate(v *ir.Value) bool {
	return (v.Op == ir.New || v.Op == ir.NewArray) && !v.IsPinned() && v.Args[0].Class() != 0 && v.Args[0].Class().Get().Shape < meta.SoftReference
}

func (r *replacer) findScalars() (found bool) {
	for _, b := range r.f.Blocks {
		for _, v := range b.Values {
			if isCandidate(v) {
				if r.of == nil {
					r.of = make([]*scalar, r.f.ValueCount())
				}
				r.of[v.ID] = &scalar{allocation: v}
				r.scalars = append(r.scalars, r.of[v.ID])
			}
		}
	}
	if r.of == nil {
		return false
	}
	for _, b := range r.f.Blocks {
		for v := range b.All() {
			for i, arg := range v.Args {
				if s := r.of[arg.ID]; s != nil && !s.escapes {
					s.escapes = i != 0 || (!r.locks || !isLockOp(v)) && !s.noteAccess(v)
					s.inStatement = s.inStatement || isLockOp(v) && !isMethodLock(v)
				}
			}
		}
	}
	kept, fields := r.scalars[:0], 0
	for _, s := range r.scalars {
		if s.escapes || len(kept) == mostScalars || s.inStatement && !elideStatementLocks(r.f, s.allocation) {
			r.of[s.allocation.ID] = nil
		} else {
			kept, s.first, fields = append(kept, s), fields, fields+len(s.fields)
		}
	}
	r.scalars, r.values, r.inChain = kept, make([]*ir.Value, fields), map[*ir.State]uint64{}
	return len(kept) > 0
}

// noteAccess reports whether an operation on the object only reads or writes one whole field or element.
func (s *scalar) noteAccess(v *ir.Value) bool {
	access, class := v.Access, s.allocation.Args[0].Class().Get()
	switch {
	case v.Op != ir.Load && v.Op != ir.Store, v.Index() != nil:
		return false
	case class.IsArray():
		at, kind := int64(access.Offset)-int64(class.InstanceBytes), classfile.Kind(class.ElementKind)
		if access.Kind.OnStack() != kind.OnStack() || classfile.SizeShift(access.Kind) != class.ElementShift || access.Holder != 0 ||
			at < 0 || at>>class.ElementShift >= s.allocation.Args[1].Aux || at%(1<<class.ElementShift) != 0 {
			return false
		}
	case access.Holder == 0 || !class.IsSubtypeOf(access.Holder.Get()):
		return false
	}
	if s.field(access.Offset) < 0 {
		s.fields = append(s.fields, scalarField{offset: access.Offset, kind: access.Kind})
	}
	field := &s.fields[s.field(access.Offset)]
	if v.Op == ir.Store {
		field.lastStore = v.Block.ID
	}
	return field.kind == access.Kind
}

func (s *scalar) field(offset int32) int {
	return slices.IndexFunc(s.fields, func(f scalarField) bool { return f.offset == offset })
}

func (r *replacer) set(field int, v *ir.Value) {
	if r.shared {
		r.values, r.shared = r.f.CopyList(r.values), false
	}
	r.values[field] = v
}

// enter merges the fields' values at the start of a block.
func (r *replacer) enter(b *ir.Block, ends [][]*ir.Value, loopPhis map[*ir.Value]int) {
	if len(b.Preds) == 0 {
		return
	}
	if r.values, r.shared = ends[b.Preds[0].ID], true; len(b.Preds) == 1 {
		return
	}
	incoming := make([]*ir.Value, len(b.Preds))
	for _, s := range r.scalars {
		if s.allocation.Block == b || !s.allocation.Block.Dominates(b) {
			continue
		}
		for i, field := range s.fields {
			at := s.first + i
			if b.IsLoopHeader() {
				if field.lastStore >= b.ID {
					phi := b.Append(r.f.NewValue(ir.Phi, ir.KindOf(field.kind), r.values[at]))
					loopPhis[phi] = at
					r.set(at, phi)
				}
				continue
			}
			for j, pred := range b.Preds {
				incoming[j] = ends[pred.ID][at]
			}
			if slices.ContainsFunc(incoming, func(v *ir.Value) bool { return v != incoming[0] }) {
				r.set(at, b.Append(r.f.NewValue(ir.Phi, ir.KindOf(field.kind), incoming...)))
			}
		}
	}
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
			if s := r.scalarOf(*place); s != nil {
				set |= 1 << slices.Index(r.scalars, s)
			}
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
		object := ir.VirtualObject{Allocation: s.allocation, Class: s.allocation.Type.Class, IsBox: !isCandidate(s.allocation)}
		if s.allocation.Op == ir.NewArray {
			object.Length = int32(s.allocation.Args[1].Aux)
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
