package regalloc

import (
	"math/bits"
	"slices"
)

// Distances count instructions. Whatever makes a use less worth a register adds to them.
const (
	unlikelyEdge = 1 << 5  // taken less than a quarter of the time
	farEdge      = 1 << 10 // leaves a loop, or is almost never taken
	afterCall    = 1 << 14 // the value will have to be loaded anyway
	never        = 1 << 29 // live, but only frame states read it
	dead         = -1
)

// use is a live value and the distance to its next use.
type use struct {
	value    Value
	distance int32
}

// liveSet is a sparse map from values to distances.
type liveSet struct {
	index []int32
	dense []use
}

func (s *liveSet) reset(values int) {
	s.index, s.dense = slices.Grow(s.index[:0], values)[:values], s.dense[:0]
}

func (s *liveSet) clear() { s.dense = s.dense[:0] }

func (s *liveSet) find(v Value) *use {
	if i := s.index[v]; int(i) < len(s.dense) && s.dense[i].value == v {
		return &s.dense[i]
	}
	return nil
}

func (s *liveSet) get(v Value) int32 {
	if u := s.find(v); u != nil {
		return u.distance
	}
	return dead
}

// lower adds v, or brings its distance down.
func (s *liveSet) lower(v Value, distance int32) {
	if u := s.find(v); u != nil {
		u.distance = min(u.distance, distance)
		return
	}
	s.index[v] = int32(len(s.dense))
	s.dense = append(s.dense, use{v, min(distance, never)})
}

func (s *liveSet) remove(v Value) {
	if u := s.find(v); u != nil {
		*u = s.dense[len(s.dense)-1]
		s.index[u.value] = s.index[v]
		s.dense = s.dense[:len(s.dense)-1]
	}
}

// findLoops treats the target of every retreating edge as a loop header. Loops only guide heuristics,
// so an irreducible one needs no care.
func (a *Allocator) findLoops() {
	for b := range a.blocks {
		a.blocks[b].loop, a.blocks[b].parentLoop = -1, -1
	}
	for header := range int32(len(a.blocks)) {
		h := &a.blocks[header]
		a.stack = a.stack[:0]
		for _, p := range a.f.Blocks[header].Preds {
			if p >= header {
				a.stack = append(a.stack, p)
			}
		}
		if len(a.stack) == 0 {
			continue
		}
		h.isHeader, h.parentLoop = true, h.loop
		for len(a.stack) > 0 {
			b := a.stack[len(a.stack)-1]
			a.stack = a.stack[:len(a.stack)-1]
			if s := &a.blocks[b]; b >= header && s.mark != header+1 {
				s.mark, s.loop = header+1, header
				s.depth++
				if b != header {
					a.stack = append(a.stack, a.f.Blocks[b].Preds...)
				}
			}
		}
	}
}

// computeLiveness gives each block the values that are live at its start, its own phis included.
func (a *Allocator) computeLiveness() {
	for b := int32(len(a.blocks)) - 1; b >= 0; b-- {
		a.summarise(b)
	}
	for again := true; again; {
		again = false
		for b := int32(len(a.blocks)) - 1; b >= 0; b-- {
			if !a.blocks[b].stale || !a.updateLiveIn(b) {
				continue
			}
			for _, p := range a.f.Blocks[b].Preds {
				a.blocks[p].stale = true
				again = again || p >= b
			}
		}
	}
	a.measureLoops()
}

func cost(inst *Inst) int32 {
	if inst.Flags&Call != 0 {
		return afterCall
	}
	return 1
}

// summarise finds a block's definitions and the uses that reach its start, and passes hints backwards.
func (a *Allocator) summarise(b int32) {
	block, s := &a.f.Blocks[b], &a.blocks[b]
	for i := block.First; i < block.End; i++ {
		s.length += cost(&a.f.Insts[i])
		s.calls = s.calls || a.f.Insts[i].Flags&Call != 0
	}
	a.live.clear()
	position := s.length
	for i := block.End - 1; i >= block.First; i-- {
		inst, operands := &a.f.Insts[i], a.f.Operands(i)
		position -= cost(inst)
		temps := int32(bits.OnesCount32(uint32(inst.Clobbers & a.machine.Regs[General])))
		for k := range operands {
			o := &operands[k]
			switch v := &a.values[o.Value]; o.Role {
			case Def:
				v.block = b
				a.live.remove(o.Value)
				if inst.Flags&TwoAddress != 0 && v.hint != NoLoc && a.values[operands[0].Value].hint == NoLoc {
					a.values[operands[0].Value].hint = v.hint
				}
			case Temp:
				temps++
			default:
				if o.Fixed != 0 {
					v.hint = Loc(o.Fixed - 1)
				}
				if !a.f.Values[o.Value].Constant {
					a.live.lower(o.Value, usePosition(inst, o, position))
				}
			}
		}
		s.temps = max(s.temps, temps)
	}
	s.exposed, s.stale = a.keep(a.live.dense), true
	for _, phi := range block.Phis {
		v := &a.values[phi.Value]
		v.block, v.isPhi, v.inGroup = b, true, true
		for _, arg := range phi.Args {
			if !a.f.Values[arg].Constant {
				a.values[arg].inGroup = true
				if s.isHeader || a.values[arg].feeds == 0 {
					a.values[arg].feeds = phi.Value
				}
				a.root(arg).group = a.root(phi.Value).group
				if a.values[arg].hint == NoLoc {
					a.values[arg].hint = v.hint
				}
			}
		}
	}
}

func usePosition(inst *Inst, o *Operand, position int32) int32 {
	switch {
	case o.Role&^Late == State:
		return never
	case o.Role == Arg && inst.Flags&Call != 0: // it is moved anyway, and a load is as good
		return position + farEdge
	}
	return position
}

func (a *Allocator) keep(list []use) []use {
	start := len(a.uses)
	a.uses = append(a.uses, list...)
	return a.uses[start:]
}

// liveOut fills a.live with the values that are live at the end of b, with distances from its start.
func (a *Allocator) liveOut(b int32) {
	a.live.clear()
	block := &a.f.Blocks[b]
	for _, succ := range block.Succs {
		next, delta := &a.f.Blocks[succ], a.blocks[b].length
		switch {
		case len(block.Succs) == 1:
		case a.blocks[succ].depth < a.blocks[b].depth || next.Freq*50 < block.Freq:
			delta += farEdge
		case next.Freq*4 < block.Freq:
			delta += unlikelyEdge
		}
		if len(next.Phis) != 0 {
			a.liveThroughPhis(b, succ, delta)
			continue
		}
		for _, u := range a.blocks[succ].liveIn {
			a.live.lower(u.value, u.distance+delta)
		}
	}
}

// liveThroughPhis is liveOut for a single successor whose live phis stand for their arguments.
func (a *Allocator) liveThroughPhis(b, succ int32, delta int32) {
	next := &a.f.Blocks[succ]
	for _, u := range a.blocks[succ].liveIn {
		a.live.lower(u.value, u.distance+delta)
	}
	edge := slices.Index(next.Preds, b)
	a.sorted = a.sorted[:0]
	for _, phi := range next.Phis {
		if distance := a.live.get(phi.Value); distance != dead && !a.f.Values[phi.Args[edge]].Constant {
			a.sorted = append(a.sorted, use{phi.Args[edge], distance})
		}
		a.live.remove(phi.Value)
	}
	for _, u := range a.sorted {
		a.live.lower(u.value, u.distance)
	}
}

// updateLiveIn reports whether the block's set changed.
func (a *Allocator) updateLiveIn(b int32) bool {
	s := &a.blocks[b]
	s.stale = false
	a.liveOut(b)
	for _, u := range s.exposed {
		a.live.lower(u.value, u.distance)
	}
	for i := len(a.live.dense) - 1; i >= 0; i-- {
		if v := a.live.dense[i].value; a.values[v].block == b && !a.values[v].isPhi {
			a.live.remove(v)
		}
	}
	if len(a.live.dense) != len(s.liveIn) {
		s.liveIn = a.keep(a.live.dense)
		return true
	}
	changed := false
	for i, u := range s.liveIn {
		if distance := a.live.get(u.value); distance < u.distance {
			s.liveIn[i].distance, changed = distance, true
		}
	}
	return changed
}

func (a *Allocator) measureLoops() {
	for b := range a.blocks {
		s := &a.blocks[b]
		if s.loop < 0 {
			continue
		}
		wanted := [classCount]int32{General: s.temps}
		for _, u := range s.liveIn {
			if u.distance < farEdge {
				wanted[a.f.Values[u.value].Class]++
			}
		}
		for header := s.loop; header >= 0; header = a.blocks[header].parentLoop {
			h := &a.blocks[header]
			if s.calls {
				h.loopCalls += max(a.f.Blocks[b].Freq, 1e-9)
			}
			h.pressure = [classCount]int32{max(h.pressure[General], wanted[General]), max(h.pressure[Float], wanted[Float])}
		}
	}
}

// numberUses tells each operand of b where its value is next used, and leaves in a.live the same for the block's start.
func (a *Allocator) numberUses(b int32) {
	a.liveOut(b)
	block, position := &a.f.Blocks[b], a.blocks[b].length
	for i := block.End - 1; i >= block.First; i-- {
		inst, operands := &a.f.Insts[i], a.f.Operands(i)
		position -= cost(inst)
		for k := range operands {
			operands[k].next = a.live.get(operands[k].Value)
		}
		for k := range operands {
			if o := &operands[k]; o.isUse() {
				a.live.lower(o.Value, usePosition(inst, o, position))
			} else {
				a.live.remove(o.Value)
			}
		}
		if inst.Clobbers != 0 && inst.Flags&Call == 0 {
			for _, u := range a.live.dense {
				a.values[u.value].clobbered |= inst.Clobbers
			}
		}
	}
}
