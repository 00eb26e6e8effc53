package ir

import "slices"

// Renaming replaces values in some of their users, where Value.ReplaceWith would in all.
type Renaming struct {
	// Rename returns what stands for a value, which may be the value itself.
	Rename func(*Value) *Value

	f      *Func
	states map[*State]*State
}

// NewRenaming starts a renaming.
func (f *Func) NewRenaming(rename func(*Value) *Value) *Renaming {
	return &Renaming{rename, f, map[*State]*State{}}
}

// Apply renames the operands and the state of a value.
func (r *Renaming) Apply(v *Value) {
	for i, arg := range v.Args {
		v.Args[i] = r.Rename(arg)
	}
	v.State = r.state(v.State)
}

// ApplyAlong renames what flows into phis along the edges out of a block.
func (r *Renaming) ApplyAlong(b *Block) {
	for _, succ := range b.Succs {
		for _, phi := range succ.Phis {
			arg := &phi.Args[succ.PredIndex(b)]
			*arg = r.Rename(*arg)
		}
	}
}

// state copies a state if it must change, as other values may share it.
func (r *Renaming) state(s *State) *State {
	if known := r.states[s]; s == nil || known != nil {
		return known
	}
	caller, redo := r.state(s.Caller), r.state(s.Redo)
	changes := caller != s.Caller || redo != s.Redo
	for place := range s.Own() {
		changes = changes || r.Rename(*place) != *place
	}
	result := s
	if changes {
		result = r.f.NewState(*s)
		result.Caller, result.Redo, result.Objects = caller, redo, slices.Clone(s.Objects)
		for i, o := range s.Objects {
			result.Objects[i].Fields = slices.Clone(o.Fields)
		}
		for place := range result.Own() {
			*place = r.Rename(*place)
		}
	}
	r.states[s] = result
	return result
}
