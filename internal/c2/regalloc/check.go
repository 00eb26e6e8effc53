package regalloc

import (
	"fmt"
	"slices"
)

// Check proves an allocation right without using the allocator's own analysis. It follows which value each
// register and slot holds on every path. A reference that a safepoint's map leaves out counts as lost there.
func Check(f *Func, m *Machine) error {
	entries := make([]contents, len(f.Blocks))
	entries[0] = make(contents, MaxRegs+f.Slots)
	for changed := true; changed; {
		changed = false
		for b := range f.Blocks {
			block, state := &f.Blocks[b], slices.Clone(entries[b])
			for i := block.First; i < block.End; i++ {
				if err := state.run(f, m, i); err != nil {
					return fmt.Errorf("block %d, instruction %d: %w", b, i, err)
				}
			}
			for _, succ := range block.Succs {
				arrival, err := state.cross(f, &f.Blocks[succ], int32(b))
				if err != nil {
					return fmt.Errorf("edge from block %d to %d: %w", b, succ, err)
				}
				changed = entries[succ].meet(arrival) && int(succ) <= b || changed
			}
		}
	}
	return nil
}

// contents gives the value known to be in each Loc, or zero.
type contents []Value

func (c *contents) meet(other contents) (changed bool) {
	if *c == nil {
		*c = other
		return true
	}
	for l, v := range *c {
		if v != 0 && v != other[l] {
			(*c)[l], changed = 0, true
		}
	}
	return changed
}

func (c contents) expect(f *Func, v Value, l Loc) error {
	if l == Home && f.Values[v].Constant || l >= 0 && c[l] == v {
		return nil
	}
	return fmt.Errorf("value %d is not in location %d", v, l)
}

func (c contents) forget(v Value) {
	for l := range c {
		if c[l] == v {
			c[l] = 0
		}
	}
}

func (c contents) cross(f *Func, to *Block, from int32) (contents, error) {
	next, edge := slices.Clone(c), slices.Index(to.Preds, from)
	for _, phi := range to.Phis {
		next.forget(phi.Value)
	}
	for _, phi := range to.Phis {
		if phi.Loc != NoLoc {
			if err := c.expect(f, phi.Args[edge], phi.Loc); err != nil {
				return nil, err
			}
			next[phi.Loc] = phi.Value
		}
	}
	return next, nil
}

func (c contents) run(f *Func, m *Machine, i int32) error {
	for _, move := range f.MovesBefore(i) {
		if move.Swap {
			c[move.From], c[move.To] = c[move.To], c[move.From]
			continue
		}
		if err := c.expect(f, move.Value, move.From); err != nil {
			return err
		}
		c[move.To] = move.Value
	}
	inst, operands := &f.Insts[i], f.Operands(i)
	scratch, results := inst.Clobbers, RegSet(0)
	for _, o := range operands {
		needsReg := !o.isUse() || o.Role&^Late == Reg
		if (needsReg || o.Loc.IsReg()) && !m.Regs[f.Values[o.Value].Class].has(o.Loc) {
			return fmt.Errorf("location %d does not suit value %d", o.Loc, o.Value)
		}
		switch {
		case o.Role == Temp && (scratch | results).has(o.Loc), o.Role == Def && o.Fixed == 0 && (scratch | results).has(o.Loc):
			return fmt.Errorf("register %d is written twice", o.Loc)
		case o.Role == Def && o.Fixed != 0 && o.Loc != Loc(o.Fixed-1):
			return fmt.Errorf("value %d is not in its fixed register", o.Value)
		case o.Role == Temp:
			scratch |= only(o.Loc)
		case o.Role == Def:
			results |= only(o.Loc)
		}
	}
	if inst.Flags&Call != 0 {
		results = ^RegSet(0)
	}
	for phase, written := range [...]RegSet{scratch, results} {
		for ; written != 0; written &= written - 1 {
			c[written.first()] = 0
		}
		if phase == 1 && inst.Flags&Safepoint != 0 {
			if err := c.collect(f, f.Refs(i)); err != nil {
				return err
			}
		}
		for _, o := range operands {
			if o.isUse() && (o.Role&Late != 0) == (phase == 1) {
				if err := c.expect(f, o.Value, o.Loc); err != nil {
					return err
				}
			}
		}
	}
	for _, o := range operands {
		if o.Role == Def {
			c.forget(o.Value)
			c[o.Loc] = o.Value
		}
	}
	return nil
}

func (c contents) collect(f *Func, refs []Loc) error {
	for k, l := range refs {
		if l < 0 || !f.Values[c[l]].Ref || slices.Contains(refs[:k], l) {
			return fmt.Errorf("the reference map is wrong to list location %d", l)
		}
	}
	for l, v := range c {
		if f.Values[v].Ref && !slices.Contains(refs, Loc(l)) {
			c[l] = 0
		}
	}
	return nil
}
