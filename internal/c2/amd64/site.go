package amd64

import (
	"slices"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
	"dewar/internal/code"
)

// siteTable collects the sites of the code.
type siteTable struct {
	sites    []code.Site
	states   []code.FrameState
	values   []code.Location
	refSlots []uint16
	objects  []code.Object
	fields   []code.Field
	virtual  []ir.VirtualObject // of the site that is being recorded
	latest   []int32            // by ir.State.ID, plus one: its last entry in states
	traps    []pendingTrap
	patchEnd int // where the bytes end that invalidation writes at the last site
}

type pendingTrap struct {
	label  x.Label
	inst   int32
	reason code.TrapReason
	state  *ir.State
}

func (t *siteTable) reset(states int) {
	*t = siteTable{
		sites: t.sites[:0], states: t.states[:0], values: t.values[:0], refSlots: t.refSlots[:0], objects: t.objects[:0],
		fields: t.fields[:0], latest: append(t.latest[:0], make([]int32, states)...), traps: t.traps[:0],
	}
}

func (t *siteTable) copyTo(c *code.Compiled) {
	c.Sites, c.States = slices.Clone(t.sites), slices.Clone(t.states)
	c.Values, c.RefSlots = slices.Clone(t.values), slices.Clone(t.refSlots)
	c.Objects, c.Fields = slices.Clone(t.objects), slices.Clone(t.fields)
}

// useState declares each value of a state once.
func (c *compilation) useState(s *ir.State, role regalloc.Role) {
	stamp := 2*c.current + 1
	if role&late != 0 {
		stamp++
	}
	for v := range s.Values() {
		if info := &c.values[v.ID]; info.stamp != stamp {
			info.stamp = stamp
			c.lir.AddOperand(c.valueOf(v), role, regalloc.NoLoc)
		}
	}
}

// callMethodBytes is the length of macro's CallMethod. Every request is longer than a patch.
const callMethodBytes = 2

// spaceSite pads so that the patch of a site n bytes on does not overlap that of the last one.
func (c *compilation) spaceSite(n int) { c.Nop(c.sites.patchEnd - c.Offset() - n) }

// returnSite records the call or request that was just emitted.
func (c *compilation) returnSite(inst int32, s *ir.State) {
	c.sites.patchEnd = c.Offset() + code.PatchBytes
	if c.layout.pass != final {
		return
	}
	site := c.newSite(inst, s, regalloc.State|late, code.Site{PC: uint32(c.Offset()), Kind: s.Kind, Catches: s.Catches})
	for _, l := range c.lir.Refs(inst) {
		c.addRef(site, l)
	}
}

// trapLabel returns the label of a trap from the current instruction.
func (c *compilation) trapLabel(s *ir.State, reason code.TrapReason) x.Label {
	if !c.emitting {
		return 0
	}
	label := c.NewLabel()
	c.sites.traps = append(c.sites.traps, pendingTrap{label, c.current, reason, s})
	return label
}

func (c *compilation) trap(inst int32, s *ir.State, reason code.TrapReason) {
	c.Request(abi.Trap)
	c.exitSite(inst, s, code.Site{PC: uint32(c.Offset()), Kind: code.TrapSite, Reason: reason})
}

// nullFault records that the next instruction makes a null check.
func (c *compilation) nullFault(guard *ir.Value) {
	c.exitSite(c.current, guard.State, code.Site{PC: uint32(c.Offset() + 1), Kind: code.NullFault, Reason: guard.Reason})
}

// exitSite records a site that the code never comes back from, so only the state's references are live.
func (c *compilation) exitSite(inst int32, s *ir.State, from code.Site) {
	if c.layout.pass != final {
		return
	}
	site := c.newSite(inst, s, regalloc.State, from)
	for _, o := range c.lir.Operands(inst) {
		if o.Role == regalloc.State && c.lir.Values[o.Value].Ref {
			c.addRef(site, o.Loc)
		}
	}
}

func (c *compilation) newSite(inst int32, s *ir.State, role regalloc.Role, site code.Site) *code.Site {
	for _, o := range c.lir.Operands(inst) {
		if o.Role == role {
			c.values[c.origins[o.Value].ID].place = o.Loc
		}
	}
	c.recordObjects(&site, s.Objects)
	site.ElidedStart, site.ElidedCount = uint32(len(c.sites.values)), uint16(len(s.Elided))
	for _, object := range s.Elided {
		c.sites.values = append(c.sites.values, c.location(object))
	}
	site.State, site.RefStart = c.frameState(s), uint32(len(c.sites.refSlots))
	c.sites.sites = append(c.sites.sites, site)
	return &c.sites.sites[len(c.sites.sites)-1]
}

func (c *compilation) recordObjects(site *code.Site, objects []ir.VirtualObject) {
	t := &c.sites
	t.virtual, site.ObjectStart, site.ObjectCount = objects, uint32(len(t.objects)), uint32(len(objects))
	for _, o := range objects {
		t.objects = append(t.objects, code.Object{Class: o.Class, Length: o.Length, IsBox: o.IsBox, FieldStart: uint32(len(t.fields)), FieldCount: uint32(len(o.Fields))})
		for _, f := range o.Fields {
			value := [2]code.Location{c.location(f.Value), upperHalf(f.Value)}
			t.fields = append(t.fields, code.Field{Offset: uint32(f.Offset), Kind: uint8(f.Kind), Value: value})
		}
	}
}

// upperHalf is the location of the empty slot after v.
func upperHalf(v *ir.Value) code.Location {
	if v != nil && v.Op == ir.Const && v.Kind.IsWide() {
		return code.Location{Kind: code.ConstantHigh, Value: int32(v.Aux >> 32)}
	}
	return code.Location{}
}

func (c *compilation) addRef(site *code.Site, l regalloc.Loc) {
	if l.IsReg() {
		site.RefRegs |= 1 << l
		return
	}
	c.sites.refSlots = append(c.sites.refSlots, uint16(l.Slot()))
	site.RefCount++
}

// frameState returns the index of a state, which sites share while its values stay where they are.
func (c *compilation) frameState(s *ir.State) int32 {
	if s == nil {
		return -1
	}
	t := &c.sites
	frame := code.FrameState{Method: s.Method, BCI: s.BCI, Caller: c.frameState(s.Caller), Lock: c.location(s.Lock)}
	start := len(t.values)
	for i, v := range s.Slots {
		l := c.location(v)
		if v == nil && i > 0 {
			l = upperHalf(s.Slots[i-1])
		}
		t.values = append(t.values, l)
	}
	frame.Start, frame.Count = uint32(start), uint16(len(s.Slots))
	if last := t.latest[s.ID] - 1; last >= 0 {
		old := t.states[last]
		if slices.Equal(t.values[start:], t.values[old.Start:][:old.Count]) {
			t.values, frame.Start = t.values[:start], old.Start
		}
		if frame == old {
			return last
		}
	}
	t.states = append(t.states, frame)
	t.latest[s.ID] = int32(len(t.states))
	return t.latest[s.ID] - 1
}

func (c *compilation) location(v *ir.Value) code.Location {
	switch {
	case v == nil:
		return code.Location{}
	case v.Op == ir.ConstObject:
		return code.Location{Kind: code.InRoot, Value: int32(v.Aux)}
	case v.Op == ir.Const:
		return code.Location{Kind: code.Constant, Value: int32(v.Aux)}
	case v.Block == nil:
		index := slices.IndexFunc(c.sites.virtual, func(o ir.VirtualObject) bool { return o.Allocation == v })
		if index < 0 {
			panic("c2/amd64: a state holds a value that has no place")
		}
		return code.Location{Kind: code.Virtual, Value: int32(index)}
	}
	switch p := place(c.values[v.ID].place); {
	case p.IsVector():
		return code.Location{Kind: code.InFloat, Value: int32(p - x.X0)}
	case p.IsReg():
		return code.Location{Kind: code.InRegister, Value: int32(p)}
	default:
		return code.Location{Kind: code.InFrame, Value: p.Value()}
	}
}
