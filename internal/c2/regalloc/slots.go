package regalloc

// slotPool tracks the frame slots at one point of the code.
type slotPool struct {
	owners   []Value // zero if free
	reserved []bool  // for a group of values joined by phis
}

// assignSlots colours the spilled values in the order of their definitions, which in SSA form needs no backtracking.
// Values joined by phis share a slot whenever it is free, so that merging them moves nothing.
func (a *Allocator) assignSlots() {
	pool := &a.slots
	pool.owners, pool.reserved = pool.owners[:0], pool.reserved[:0]
	for b := range int32(len(a.blocks)) {
		block := &a.f.Blocks[b]
		clear(pool.owners)
		for _, u := range a.blocks[b].liveIn {
			if slot := a.values[u.value].slot; slot != Home {
				pool.owners[slot.Slot()] = u.value
			}
		}
		for _, phi := range block.Phis {
			a.giveSlot(phi.Value)
		}
		for i := block.First; i < block.End; i++ {
			operands := a.f.Operands(i)
			for k := range operands {
				o := &operands[k]
				if slot := a.values[o.Value].slot; slot != Home {
					if o.Loc == Home {
						o.Loc = slot
					}
					if o.next == dead {
						pool.owners[slot.Slot()] = 0
					}
				}
			}
			for k := range operands {
				if operands[k].Role == Def {
					a.giveSlot(operands[k].Value)
				}
			}
		}
	}
	a.f.Slots = len(pool.owners)
}

func (a *Allocator) giveSlot(v Value) {
	s, pool := &a.values[v], &a.slots
	if !s.spilled {
		return
	}
	s.storeAtDef = s.storeCost >= a.f.Blocks[s.block].Freq*0.9
	root := a.root(v)
	if root.shared != NoLoc && pool.owners[root.shared.Slot()] == 0 {
		s.slot = root.shared
	} else {
		s.slot = pool.find()
		if s.inGroup && root.shared == NoLoc {
			root.shared, pool.reserved[s.slot.Slot()] = s.slot, true
		}
	}
	pool.owners[s.slot.Slot()] = v
}

func (p *slotPool) find() Loc {
	const compactFrom = 24 // slots; beyond this a small frame matters more than a saved copy
	for i, owner := range p.owners {
		if owner == 0 && (!p.reserved[i] || len(p.owners) >= compactFrom) {
			return firstSlot + Loc(i)
		}
	}
	p.owners, p.reserved = append(p.owners, 0), append(p.reserved, false)
	return firstSlot + Loc(len(p.owners)-1)
}
