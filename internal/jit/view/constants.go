package view

import (
	"slices"

	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const callSiteClass = "java/lang/invoke/CallSite"

// hold says why an object's root slot exists.
type hold uint8

const (
	whileCompiling hold = iota
	whileCodeLives
	borrowed // the slot is a link's or a class's own
)

func (v *Optimising) releaseObjects(r *facts.Record, installed bool) {
	if slices.ContainsFunc(v.holds, func(h hold) bool { return h != borrowed }) {
		vm.WithHeap(func() {
			for i, h := range v.holds {
				if h == whileCompiling || h == whileCodeLives && !installed {
					vm.Heap.Free(r.Objects[i].Root)
					r.Objects[i].Root = 0
				}
			}
		})
	}
	v.holds = v.holds[:0]
}

// read returns what a place holds, the same each time.
func (v *Optimising) read(place facts.Place, kind classfile.Kind) int64 {
	for i := range v.record.Reads {
		if r := &v.record.Reads[i]; r.Place == place && r.Kind == kind {
			return r.Value
		}
	}
	read := facts.Read{Place: place, Kind: kind}
	vm.WithHeap(func() {
		if base := v.record.Handle(place.Base).Ref(); kind == classfile.Reference {
			read.Value = int64(v.name(object.Slot(place.Addr(base)), place.Source == facts.Mirror || place.Source == facts.LinkRoot))
		} else {
			read.Value = read.Load(base)
		}
	})
	v.record.Reads = append(v.record.Reads, read)
	return read.Value
}

// isUnused reports whether a read found a stable field or element not set yet, which C2 then does not fold.
func (v *Optimising) isUnused(r facts.Read) bool {
	if r.Value != 0 || r.Source != facts.Field && r.Source != facts.Static {
		return false
	}
	owner := r.Class
	if r.Source == facts.Field {
		owner = v.record.Objects[r.Base-1].Class
	}
	if owner.Get().IsArray() {
		return r.Offset != object.LengthOffset
	}
	f := vm.ClassByID(owner).FieldAt(r.Offset)
	return f != nil && f.HasAnnotation(classfile.Stable) && !isTrusted(f)
}

// name returns the number of the object in a slot. A permanent slot can serve as the object's root.
func (v *Optimising) name(slot object.Slot, permanent bool) facts.Object {
	ref := slot.Load()
	if ref == 0 {
		return 0
	}
	if i := slices.IndexFunc(v.record.Objects, func(c facts.Constant) bool { return c.Root.Ref() == ref }); i >= 0 {
		return facts.Object(i + 1)
	}
	root, h := object.Handle(slot), borrowed
	if !permanent {
		root, h = vm.Heap.NewGlobal(ref), whileCompiling
	}
	v.record.Objects, v.holds = append(v.record.Objects, facts.Constant{Class: ref.ClassID(), Root: root}), append(v.holds, h)
	return facts.Object(len(v.holds))
}

// InRoot implements query.Constants.
func (v *Optimising) InRoot(slot uint32) query.Object {
	return query.Object(v.read(facts.Place{Source: facts.LinkRoot, Offset: slot}, classfile.Reference))
}

// Mirror implements query.Constants.
func (v *Optimising) Mirror(class meta.ClassID) query.Object {
	return query.Object(v.read(facts.Place{Source: facts.Mirror, Class: class}, classfile.Reference))
}

// ClassOf implements query.Constants.
func (v *Optimising) ClassOf(o query.Object) meta.ClassID { return v.record.Objects[o-1].Class }

// Read implements query.Constants.
func (v *Optimising) Read(o query.Object, offset uint32, kind classfile.Kind) int64 {
	if offset == object.MirrorClassOffset && v.ClassOf(o) == vm.ClassClass.ID() {
		kind = facts.ClassIDKind
	}
	return v.read(facts.Place{Source: facts.Field, Base: facts.Object(o), Offset: offset}, kind)
}

// Counts implements query.Constants.
func (v *Optimising) Counts(o query.Object) (counts [2]uint32) {
	vm.WithHeap(func() { copy(counts[:], object.Elements[uint32](v.record.Handle(facts.Object(o)).Ref())) })
	return counts
}

// ReadStatic implements query.Constants.
func (v *Optimising) ReadStatic(f query.Field) int64 {
	return v.read(facts.Place{Source: facts.Static, Class: f.Holder, Offset: f.Offset}, classfile.KindOf(f.Descriptor))
}

// MemberLink implements query.Constants.
func (v *Optimising) MemberLink(member query.Object, op intrinsic.Op) meta.Link {
	m := v.memberMethod(member)
	if m == nil || m.Flags.IsStatic() != (op == intrinsic.LinkToStatic) {
		return meta.Link{}
	}
	link := meta.Link{State: meta.Ready, Mode: meta.CallDirect, Target: uint32(m.ID()), Kind: m.Meta.Result, ArgSlots: uint8(m.Meta.ArgSlots)}
	switch op {
	case intrinsic.LinkToStatic:
		link.Mode = meta.CallStatic // the handle's own form initialises the class
	case intrinsic.LinkToVirtual, intrinsic.LinkToInterface:
		link.Mode, link.Target, link.Extra = m.Dispatch()
	}
	return link
}

func (v *Optimising) memberMethod(member query.Object) *vm.Method {
	if member == 0 || !v.isInstance(member, "java/lang/invoke/MemberName") {
		return nil
	}
	if id := meta.MethodID(v.Read(member, object.MemberTargetOffset, facts.MethodIDKind)); id != 0 {
		return vm.MethodByID(id)
	}
	return nil
}

// HandleEntry implements query.Constants. A handle may get another form, but only one that means the same.
func (v *Optimising) HandleEntry(handle query.Object) meta.MethodID {
	const handleClass = "java/lang/invoke/MethodHandle"
	if handle == 0 || !v.isInstance(handle, handleClass) {
		return 0
	}
	form := query.Object(v.Read(handle, vm.BootFieldOffset(handleClass, "form"), classfile.Reference))
	if form == 0 {
		return 0
	}
	entry := query.Object(v.Read(form, vm.BootFieldOffset("java/lang/invoke/LambdaForm", "vmentry"), classfile.Reference))
	if m := v.memberMethod(entry); m != nil {
		return m.ID()
	}
	return 0
}

func (v *Optimising) isInstance(o query.Object, bootClass string) bool {
	c := vm.BootLoader.Find(bootClass)
	return c != nil && vm.ClassByID(v.ClassOf(o)).IsSubtypeOf(c)
}

// CallSiteTarget implements query.Constants.
func (v *Optimising) CallSiteTarget(site query.Object, field query.Field) query.Object {
	if holder := vm.ClassByID(field.Holder); holder.Name != callSiteClass || holder.Loader != vm.BootLoader ||
		field.Offset != vm.BootFieldOffset(callSiteClass, "target") {
		return 0
	}
	var restless bool
	vm.WithHeap(func() { restless = v.policy.IsRestless(v.record.Handle(facts.Object(site)).Ref()) })
	if restless {
		return 0
	}
	target := query.Object(v.Read(site, field.Offset, classfile.Reference))
	if target != 0 {
		v.Root(site) // to be recognised when it changes
		note(&v.record.CallSites, facts.CallSite{Site: facts.Object(site), Target: facts.Object(target), Offset: field.Offset})
	}
	return target
}

// Root implements query.Constants.
func (v *Optimising) Root(o query.Object) uint32 {
	if v.holds[o-1] == whileCompiling {
		v.holds[o-1], v.record.Objects[o-1].Owned = whileCodeLives, true
	}
	return uint32(v.record.Objects[o-1].Root)
}
