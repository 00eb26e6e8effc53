package regalloc

import (
	"cmp"
	"math/bits"
	"slices"
)

func (r *registers) find(v Value) Loc { return Loc(slices.Index(r.holds[:], v)) }

// enter decides what the registers hold at the start of b. a.live has the values that are live there.
func (a *Allocator) enter(b int32) {
	block, s := &a.f.Blocks[b], &a.blocks[b]
	a.avoid = 0
	if s.loop >= 0 && s.loop != b {
		for r, v := range a.blocks[s.loop].entry.holds {
			if v != 0 {
				a.avoid |= only(Loc(r))
			}
		}
	}
	hottest := -1
	for edge, p := range block.Preds {
		if p < b && (hottest < 0 || a.f.Blocks[p].Freq > a.f.Blocks[block.Preds[hottest]].Freq) {
			hottest = edge
		}
	}
	switch {
	case hottest < 0:
	case s.isHeader:
		a.enterLoop(b, hottest)
	default:
		a.enterMerge(b, hottest)
	}
	for k := range block.Phis {
		phi := &block.Phis[k]
		phi.Loc = NoLoc
		if a.live.find(phi.Value) != nil {
			phi.Loc = a.where(phi.Value)
			a.values[phi.Value].spilled = phi.Loc == Home
		}
	}
	s.entry = a.regs
	if s.isHeader {
		a.avoid = a.used
		for regs := a.used; regs != 0; regs &= regs - 1 {
			a.values[a.regs.holds[regs.first()]].lastReg = regs.first()
		}
	}
}

func (a *Allocator) isPhiOf(v Value, b int32) bool {
	return a.values[v].isPhi && a.values[v].block == b
}

// enterMerge keeps the registers of the hottest predecessor, except where the others would pay too much to match.
func (a *Allocator) enterMerge(b int32, hottest int) {
	block := &a.f.Blocks[b]
	from := &a.blocks[block.Preds[hottest]].exit
	for r, v := range from.holds {
		if v == 0 || a.live.find(v) == nil {
			continue
		}
		dirty := from.dirty.has(Loc(r))
		if len(block.Preds) > 1 {
			missing, unsaved := a.survey(block, v)
			if missing > 0 && !a.worthKeeping(v, missing, dirty) {
				continue
			}
			dirty = unsaved > 0.25
		}
		a.occupy(Loc(r), v, dirty)
	}
	for _, phi := range block.Phis {
		if r := from.find(phi.Args[hottest]); r != NoLoc && !a.used.has(r) && a.live.find(phi.Value) != nil {
			a.occupy(r, phi.Value, true)
		}
	}
	for _, phi := range block.Phis {
		arg, v := phi.Args[hottest], &a.values[phi.Value]
		inSlot := !a.f.Values[arg].Constant && from.find(arg) == NoLoc
		if v.reg != NoLoc || a.live.find(phi.Value) == nil || inSlot && v.next >= farEdge {
			continue
		}
		wish := NoLoc
		for edge, p := range block.Preds {
			if r := a.blocks[p].exit.find(phi.Args[edge]); a.free(phi.Value).has(r) {
				wish = r
			}
		}
		if r := a.choose(phi.Value, wish); r != NoLoc {
			a.occupy(r, phi.Value, true)
		}
	}
}

// worthKeeping weighs loading v on a share of the arrivals at a merge against leaving it in memory on all.
func (a *Allocator) worthKeeping(v Value, missing float32, dirty bool) bool {
	s := &a.values[v]
	defFreq := a.f.Blocks[s.block].Freq
	needsStore := dirty && s.storeCost < defFreq/2 && defFreq*4 > a.freq
	switch {
	case s.next < farEdge:
		return true
	case s.next < afterCall:
		return needsStore && missing <= 0.5
	}
	return needsStore && s.next == never && missing <= 0.1
}

// survey gives the share of arrivals at a merge on which v is in no register, and on which it is only in one.
func (a *Allocator) survey(block *Block, v Value) (missing, unsaved float32) {
	var total float32
	for _, p := range block.Preds {
		exit, freq := &a.blocks[p].exit, max(a.f.Blocks[p].Freq, 1e-9)
		total += freq
		if r := exit.find(v); r == NoLoc {
			missing += freq
		} else if exit.dirty.has(r) {
			unsaved += freq
		}
	}
	return missing / total, unsaved / total
}

// enterLoop gives registers to the values that the loop uses soonest. Others keep theirs only if the loop
// is unlikely to want it, since they would otherwise be loaded again on every round.
func (a *Allocator) enterLoop(b int32, hottest int) {
	const temporaries = 2
	block, s := &a.f.Blocks[b], &a.blocks[b]
	from := &a.blocks[block.Preds[hottest]].exit
	source := func(v Value) Loc {
		if a.isPhiOf(v, b) {
			v = block.Phis[slices.IndexFunc(block.Phis, func(p Phi) bool { return p.Value == v })].Args[hottest]
		}
		return from.find(v)
	}
	// A phi in memory costs a store as well as a load, so it ranks as if it were nearer.
	rank := func(u use) int32 {
		if a.isPhiOf(u.value, b) {
			return min(u.distance, farEdge) / 4
		}
		return u.distance
	}
	a.sorted = append(a.sorted[:0], s.liveIn...)
	slices.SortFunc(a.sorted, func(x, y use) int { return cmp.Or(cmp.Compare(rank(x), rank(y)), cmp.Compare(x.value, y.value)) })

	oftenCalls := s.loopCalls*8 > block.Freq
	var room, spare [classCount]int32
	for class, regs := range a.machine.Regs {
		room[class] = int32(bits.OnesCount32(uint32(regs))) - temporaries
		spare[class] = room[class] - s.pressure[class] - 1
	}
	chosen := a.sorted[:0]
	for _, u := range a.sorted {
		class := a.f.Values[u.value].Class
		switch {
		case room[class] <= 0:
			continue
		case u.distance < farEdge:
		case oftenCalls || spare[class] <= 0:
			continue
		case a.isPhiOf(u.value, b) || source(u.value) != NoLoc && s.loopCalls == 0:
			spare[class]--
		default:
			continue
		}
		room[class]--
		chosen = append(chosen, u)
	}
	for _, u := range chosen {
		if r := source(u.value); r != NoLoc && !a.used.has(r) {
			a.occupy(r, u.value, a.isPhiOf(u.value, b) || from.dirty.has(r))
		}
	}
	for _, u := range chosen {
		if a.values[u.value].reg == NoLoc {
			a.occupy(a.choose(u.value, NoLoc), u.value, a.isPhiOf(u.value, b) || from.dirty.has(source(u.value)))
		}
	}
}

// connect lists the simultaneous moves that take the end of b to the start of its only successor.
func (a *Allocator) connect(b int32) {
	block := &a.f.Blocks[b]
	if len(block.Succs) != 1 {
		return
	}
	succ := block.Succs[0]
	next, from, to := &a.f.Blocks[succ], &a.blocks[b].exit, &a.blocks[succ].entry
	start, last := int32(len(a.edits)), block.End-1
	for r, v := range from.holds {
		if v != 0 {
			a.values[v].reg = Loc(r)
		}
	}
	for _, u := range a.blocks[succ].liveIn {
		r := a.values[u.value].reg
		if from.dirty.has(r) && !a.isPhiOf(u.value, succ) && !to.dirty.has(to.find(u.value)) {
			a.spill(u.value, r, last, block.Freq)
		}
	}
	for r, v := range to.holds {
		if v != 0 && !a.isPhiOf(v, succ) && a.where(v) != Loc(r) {
			a.edits = append(a.edits, edit{Move: Move{Value: v, From: a.where(v), To: Loc(r)}})
		}
	}
	edge := slices.Index(next.Preds, b)
	for _, phi := range next.Phis {
		if arg := phi.Args[edge]; phi.Loc != NoLoc {
			move := Move{Value: arg, From: a.where(arg), To: phi.Loc}
			a.edits = append(a.edits, edit{Move: move, phi: phi.Value, clean: !from.dirty.has(move.From)})
		}
	}
	for _, v := range from.holds {
		a.values[v].reg = NoLoc
	}
	a.blocks[b].edge = span{start, int32(len(a.edits))}
}
