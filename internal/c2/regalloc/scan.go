package regalloc

import "math/bits"

// edit is a move whose Home is still to be found.
type edit struct {
	Move
	inst int32 // it goes before this one
	// spill marks the store of a value to its own slot, which is dropped if the value is stored at its definition.
	spill bool
	phi   Value // that the move defines
	clean bool  // the phi's argument is in its slot too
}

// liveRef is a reference at a safepoint.
type liveRef struct {
	value Value
	reg   Loc
	dirty bool
}

func (s RegSet) first() Loc { return Loc(bits.TrailingZeros32(uint32(s))) }

func (a *Allocator) scanBlock(b int32) {
	block := &a.f.Blocks[b]
	a.freq, a.locked = block.Freq, 0
	a.numberUses(b)
	a.refSet.clear()
	for _, u := range a.live.dense {
		a.values[u.value].next = u.distance
		if info := a.f.Values[u.value]; info.Ref && !info.Constant {
			a.refSet.lower(u.value, 0)
		}
	}
	a.enter(b)
	for i := block.First; i < block.End; i++ {
		a.scanInst(i)
	}
	a.blocks[b].exit = a.regs
	for a.used != 0 {
		a.release(a.used.first())
	}
}

func (a *Allocator) scanInst(i int32) {
	inst, operands := &a.f.Insts[i], a.f.Operands(i)
	a.locked = inst.Clobbers
	for s := inst.Clobbers & a.used; s != 0; s &= s - 1 {
		a.vacate(s.first(), i)
	}
	a.placeInputs(i, operands)

	// Inputs that die here and are read early leave their registers to the result.
	firstInput := NoLoc
	for k := range operands {
		o := &operands[k]
		if !o.isUse() {
			continue
		}
		v := &a.values[o.Value]
		v.next = o.next
		if o.Role != State|Late {
			o.Loc = a.where(o.Value)
		}
		if k <= 1 && inst.Flags&TwoAddress != 0 && firstInput == NoLoc && o.next == dead {
			firstInput = v.reg
		}
	}
	for k := range operands {
		if o := &operands[k]; o.next == dead && o.isUse() && a.values[o.Value].lateIn != i+1 {
			a.kill(o.Value)
		}
	}
	if inst.Flags&Call != 0 {
		for a.used != 0 {
			a.evict(a.used.first(), i)
		}
		a.locked = 0
	}

	for k := range operands {
		if o := &operands[k]; o.Role == Def {
			if o.Loc = Loc(o.Fixed) - 1; o.Fixed == 0 {
				o.Loc = a.take(o.Value, firstInput, i)
			}
			a.locked |= only(o.Loc)
		}
	}
	if inst.Flags&Safepoint != 0 {
		a.recordRefs(inst)
	}
	for k := range operands {
		if o := &operands[k]; o.Role == State|Late {
			o.Loc = a.where(o.Value)
		}
	}
	for k := range operands {
		switch o := &operands[k]; {
		case o.Role&Late != 0 && o.next == dead:
			a.kill(o.Value)
		case o.Role == Def && o.next != dead:
			a.values[o.Value].next = o.next
			a.occupy(o.Loc, o.Value, true)
			if a.f.Values[o.Value].Ref {
				a.refSet.lower(o.Value, 0)
			}
		}
	}
}

// placeInputs loads the inputs that need or deserve a register, and finds the temporaries.
func (a *Allocator) placeInputs(i int32, operands []Operand) {
	wants := false
	for k := range operands {
		o := &operands[k]
		v := &a.values[o.Value]
		if o.Role&Late != 0 {
			v.lateIn = i + 1
		}
		if role := o.Role &^ Late; role <= Any && v.reg != NoLoc {
			a.locked |= only(v.reg)
		} else if role <= Any || role == Temp {
			wants = true
		}
	}
	if !wants {
		return
	}
	for k := range operands {
		o := &operands[k]
		switch role := o.Role &^ Late; {
		case role == Temp:
			o.Loc = a.take(0, NoLoc, i)
			a.locked |= only(o.Loc)
		case role > Any || a.values[o.Value].reg != NoLoc:
		case role == Reg || a.worthLoading(o):
			r := a.take(o.Value, NoLoc, i)
			a.edits = append(a.edits, edit{Move: Move{Value: o.Value, From: Home, To: r}, inst: i})
			a.occupy(r, o.Value, false)
			a.locked |= only(r)
		}
	}
}

// worthLoading reports whether an operand that could stay in memory is used again soon, and a register is spare.
func (a *Allocator) worthLoading(o *Operand) bool {
	info := a.f.Values[o.Value]
	return !info.Constant && o.next != dead && o.next-a.values[o.Value].next < farEdge &&
		bits.OnesCount32(uint32(a.free(o.Value))) > 2
}

func (a *Allocator) where(v Value) Loc {
	if r := a.values[v].reg; r != NoLoc {
		return r
	}
	return Home
}

func (a *Allocator) recordRefs(inst *Inst) {
	inst.refs.start = int32(len(a.liveRefs))
	for _, u := range a.refSet.dense {
		r := a.values[u.value].reg
		a.liveRefs = append(a.liveRefs, liveRef{u.value, r, a.regs.dirty.has(r)})
	}
	for s := a.used; s != 0; s &= s - 1 {
		if v := a.regs.holds[s.first()]; a.f.Values[v].Ref && a.f.Values[v].Constant {
			a.liveRefs = append(a.liveRefs, liveRef{v, s.first(), true})
		}
	}
	inst.refs.end = int32(len(a.liveRefs))
}

func (a *Allocator) free(v Value) RegSet {
	return a.machine.Regs[a.f.Values[v].Class] &^ (a.used | a.locked)
}

// choose picks a free register for v, or NoLoc.
func (a *Allocator) choose(v Value, wish Loc) Loc {
	free := a.free(v)
	if free == 0 {
		return NoLoc
	}
	if v != 0 {
		if safe := free &^ a.values[v].clobbered; safe != 0 && !free.has(a.expected(v)) {
			free = safe
		}
		for _, r := range [...]Loc{a.expected(v), wish, a.values[v].hint} {
			if free.has(r) {
				return r
			}
		}
	}
	for _, s := range [...]RegSet{free & a.machine.Preferred &^ a.avoid, free &^ a.avoid} {
		if s != 0 {
			return s.first()
		}
	}
	return free.first()
}

// expected returns the register in which a later merge will want v, or NoLoc.
func (a *Allocator) expected(v Value) Loc {
	const phisDeep = 4
	for depth := 0; depth < phisDeep && v != 0; depth++ {
		s := &a.values[v]
		if s.lastReg != NoLoc && (depth > 0 || s.isPhi || a.avoid.has(s.lastReg)) {
			return s.lastReg
		}
		v = s.feeds
	}
	return NoLoc
}

// take finds a register for v, evicting the value that is needed last if none is free.
func (a *Allocator) take(v Value, wish Loc, inst int32) Loc {
	if r := a.choose(v, wish); r != NoLoc {
		return r
	}
	const cleanBonus = 8 // a value that needs no store goes a little sooner
	victim, furthest := NoLoc, int32(dead-1)
	for s := a.machine.Regs[a.f.Values[v].Class] &^ a.locked; s != 0; s &= s - 1 {
		r := s.first()
		next := a.values[a.regs.holds[r]].next
		if !a.regs.dirty.has(r) {
			next += cleanBonus
		} else if held := &a.values[a.regs.holds[r]]; a.f.Blocks[held.block].Freq*2 < a.freq {
			next += cleanBonus // its store will move to the colder definition
		}
		if next > furthest {
			victim, furthest = r, next
		}
	}
	if victim == NoLoc {
		panic("regalloc: an instruction needs more registers than there are")
	}
	a.evict(victim, inst)
	return victim
}

func (a *Allocator) occupy(r Loc, v Value, dirty bool) {
	a.regs.holds[r], a.values[v].reg = v, r
	a.used |= only(r)
	if dirty {
		a.regs.dirty |= only(r)
	}
	s := &a.values[v]
	if !a.avoid.has(s.lastReg) {
		s.lastReg = r
	}
	if s.feeds != 0 && a.expected(s.feeds) == NoLoc {
		a.values[s.feeds].lastReg = r
	}
}

func (a *Allocator) release(r Loc) {
	a.values[a.regs.holds[r]].reg, a.regs.holds[r] = NoLoc, 0
	a.used &^= only(r)
	a.regs.dirty &^= only(r)
}

func (a *Allocator) kill(v Value) {
	if r := a.values[v].reg; r != NoLoc {
		a.release(r)
		a.locked &^= only(r)
	}
	a.refSet.remove(v)
}

func (a *Allocator) evict(r Loc, inst int32) {
	if a.regs.dirty.has(r) {
		a.spill(a.regs.holds[r], r, inst, a.freq)
	}
	a.release(r)
}

func (a *Allocator) spill(v Value, from Loc, inst int32, freq float32) {
	a.values[v].spilled = true
	a.values[v].storeCost += freq
	a.edits = append(a.edits, edit{Move: Move{Value: v, From: from, To: Home}, inst: inst, spill: true})
}

// vacate empties a register that an instruction clobbers, into another if one is free.
func (a *Allocator) vacate(r Loc, inst int32) {
	v, dirty := a.regs.holds[r], a.regs.dirty.has(r)
	to := a.choose(v, NoLoc)
	if to == NoLoc {
		a.evict(r, inst)
		return
	}
	a.edits = append(a.edits, edit{Move: Move{Value: v, From: r, To: to}, inst: inst})
	a.release(r)
	a.occupy(to, v, dirty)
}
