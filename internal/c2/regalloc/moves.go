package regalloc

import "slices"

// finish writes the moves and reference maps. A spilled value is stored either wherever it lost its register
// or once after its definition, whichever runs less often.
func (a *Allocator) finish() {
	f := a.f
	scanned := len(a.edits) // the edits of instructions come first, in order
	for b := range a.blocks {
		if edge := a.blocks[b].edge; edge.end > edge.start {
			scanned = min(scanned, int(edge.start))
		}
	}
	edits := a.edits[:scanned]
	for b := range f.Blocks {
		block := &f.Blocks[b]
		start := int32(len(f.moves))
		for k := range block.Phis {
			if phi := &block.Phis[k]; phi.Loc == Home {
				phi.Loc = a.values[phi.Value].slot
			} else {
				a.storeAtDef(phi.Value, phi.Loc)
			}
		}
		for i := block.First; i < block.End; i++ {
			for ; len(edits) > 0 && edits[0].inst == i; edits = edits[1:] {
				f.moves = a.resolve(f.moves, edits[0])
			}
			if edge := a.blocks[b].edge; i == block.End-1 {
				a.parallel = a.parallel[:0]
				for _, e := range a.edits[edge.start:edge.end] {
					a.parallel = a.resolve(a.parallel, e)
				}
				f.moves = a.machine.Sequence(f.moves, a.parallel)
			}
			inst := &f.Insts[i]
			inst.moves = span{start, int32(len(f.moves))}
			start = inst.moves.end
			a.mapRefs(inst)
			for _, o := range f.Operands(i) {
				if o.Role == Def {
					a.storeAtDef(o.Value, o.Loc)
				}
			}
		}
	}
}

func (a *Allocator) storeAtDef(v Value, from Loc) {
	if s := &a.values[v]; s.storeAtDef {
		a.f.moves = append(a.f.moves, Move{Value: v, From: from, To: s.slot})
	}
}

// resolve appends the move that an edit comes to, if any.
func (a *Allocator) resolve(moves []Move, e edit) []Move {
	s := &a.values[e.Value]
	if e.spill && s.storeAtDef {
		return moves
	}
	if e.From == Home {
		e.From = s.slot
	}
	if e.To == Home {
		e.To = s.slot
		if e.phi != 0 {
			e.To = a.values[e.phi].slot
			if e.To == s.slot && (e.clean || s.storeAtDef) {
				return moves
			}
		}
	}
	return append(moves, e.Move)
}

func (a *Allocator) mapRefs(inst *Inst) {
	start := int32(len(a.f.refs))
	for _, ref := range a.liveRefs[inst.refs.start:inst.refs.end] {
		if ref.reg != NoLoc {
			a.f.refs, a.f.refValues = append(a.f.refs, ref.reg), append(a.f.refValues, ref.value)
		}
		if s := &a.values[ref.value]; !ref.dirty || s.storeAtDef {
			a.f.refs, a.f.refValues = append(a.f.refs, s.slot), append(a.f.refValues, ref.value)
		}
	}
	inst.refs = span{start, int32(len(a.f.refs))}
}

// Sequence appends moves that, made in order, have the effect of simultaneous ones with distinct destinations.
// It uses up parallel.
func (m *Machine) Sequence(moves, parallel []Move) []Move {
	for len(parallel) > 0 {
		progress := false
		for i := 0; i < len(parallel); i++ {
			move := parallel[i]
			if move.From != move.To {
				if slices.ContainsFunc(parallel, func(other Move) bool { return other.From == move.To }) {
					continue
				}
				moves = append(moves, move)
			}
			parallel[i] = parallel[len(parallel)-1]
			parallel, progress = parallel[:len(parallel)-1], true
			i--
		}
		if progress {
			continue
		}
		// Only cycles are left, so each place is read exactly once.
		first := &parallel[0]
		if m.Regs[General].has(first.From) && m.Regs[General].has(first.To) {
			moves = append(moves, Move{From: first.From, To: first.To, Swap: true})
			reader := slices.IndexFunc(parallel, func(other Move) bool { return other.From == first.To })
			parallel[reader].From, first.From = first.From, first.To
		} else {
			moves = append(moves, Move{Value: first.Value, From: first.From, To: m.Scratch})
			first.From = m.Scratch
		}
	}
	return moves
}
