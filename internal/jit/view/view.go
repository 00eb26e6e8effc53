// Package view is the VM as the compilers see it. It answers their questions and records the answers as facts.
package view

import (
	"slices"

	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/jit/facts"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Policy is what the tier policy knows and the runtime does not.
type Policy interface {
	// VariesBetweenRuns reports whether code that folds a field would be of no use to a later run.
	VariesBetweenRuns(f *vm.Field) bool
	History(m *vm.Method) query.History
	Traps(m *vm.Method, bci int, reason code.TrapReason) int
	// IsRestless reports whether a call site's target changes too often to be folded. No object moves meanwhile.
	IsRestless(site object.Ref) bool
}

// Optimising is the query.VM of one compiler thread. Each compilation ends with Finish.
type Optimising struct {
	policy  Policy
	methods map[meta.MethodID]*query.Method // kept between compilations
	record  facts.Record
	links   map[instruction]meta.Link // so that an answer stays the same
	holds   []hold                    // for each of record.Objects
}

type instruction struct {
	method meta.MethodID
	bci    int32
}

// NewOptimising returns a view for C2.
func NewOptimising(p Policy) *Optimising {
	return &Optimising{policy: p, methods: map[meta.MethodID]*query.Method{}, links: map[instruction]meta.Link{}}
}

// Finish ends a compilation. It calls install with the facts; install reports whether
// the code went into use and so needs its object constants.
func (v *Optimising) Finish(install func(*facts.Record) bool) {
	r := &v.record
	kept := &facts.Record{
		Bodies: slices.Clone(r.Bodies), Links: slices.Clone(r.Links), Catches: slices.Clone(r.Catches), Names: slices.Clone(r.Names),
		Initialised: slices.Clone(r.Initialised), Selections: slices.Clone(r.Selections), UniqueTargets: slices.Clone(r.UniqueTargets),
		Objects: slices.Clone(r.Objects), Reads: slices.DeleteFunc(slices.Clone(r.Reads), v.isUnused), CallSites: slices.Clone(r.CallSites),
	}
	v.releaseObjects(kept, install(kept))
	*r = facts.Record{
		Bodies: r.Bodies[:0], Links: r.Links[:0], Catches: r.Catches[:0], Names: r.Names[:0],
		Initialised: r.Initialised[:0], Selections: r.Selections[:0], UniqueTargets: r.UniqueTargets[:0],
		Objects: r.Objects[:0], Reads: r.Reads[:0], CallSites: r.CallSites[:0],
	}
	clear(v.links)
}

func note[Fact comparable](list *[]Fact, fact Fact) {
	if !slices.Contains(*list, fact) {
		*list = append(*list, fact)
	}
}

// Method implements query.Methods.
func (v *Optimising) Method(id meta.MethodID) *query.Method {
	described := v.methods[id]
	if described == nil {
		m := vm.MethodByID(id)
		described = describe(m)
		if !isVerified(m) {
			described.File = nil
			return described
		}
		v.methods[id] = described
	}
	if described.Intrinsic.Op != intrinsic.None {
		note(&v.record.Bodies, id)
	}
	return described
}

func describe(m *vm.Method) *query.Method {
	described := &query.Method{
		ID: m.ID(), Class: m.Class.ID(), ClassName: m.Class.Name, Name: m.Name, Descriptor: m.Descriptor, Flags: m.Flags,
		Intrinsic:    intrinsicOf(m),
		ForceInline:  m.HasVMAnnotation(classfile.ForceInline) || vm.Options.ForceInline.Matches(m.Class.Name, m.Name),
		DontInline:   m.HasVMAnnotation(classfile.DontInline) || vm.Options.DontInline.Matches(m.Class.Name, m.Name) || m.HasPrelude() || m.IsSuperseded(),
		IsLambdaForm: m.HasVMAnnotation(classfile.LambdaFormCompiled),
	}
	if m.HasCode() {
		described.File = m.Method
	}
	return described
}

func isVerified(m *vm.Method) bool { return m.Class.State() != meta.Loaded }

func intrinsicOf(m *vm.Method) intrinsic.Intrinsic {
	if m.Class.Loader != vm.BootLoader || m.Class.IsHidden() || m.IsSuperseded() || m.IsSuccessor() {
		return intrinsic.Intrinsic{}
	}
	if in := intrinsic.Lookup(m.Class.Name, m.Name, m.Descriptor); vm.Options.Intrinsics.Allow(in.Op) {
		return in
	}
	return intrinsic.Intrinsic{}
}

// Flow implements query.Methods.
func (v *Optimising) Flow(described *query.Method) *flow.Frames {
	m := vm.MethodByID(described.ID)
	m.Prepare()
	note(&v.record.Bodies, described.ID)
	return m.Frames()
}

// Link implements query.Methods.
func (v *Optimising) Link(described *query.Method, bci int) meta.Link {
	at := instruction{described.ID, int32(bci)}
	link, asked := v.links[at]
	if !asked {
		m := vm.MethodByID(described.ID)
		m.Prepare()
		link = m.PeekLink(bci)
		if v.links[at] = link; link.State != meta.Unlinked {
			v.record.Links = append(v.record.Links, facts.LinkOf(m, bci, link))
		}
	}
	return link
}

// CatchType implements query.Methods.
func (v *Optimising) CatchType(described *query.Method, poolIndex int) meta.ClassID {
	m := vm.MethodByID(described.ID)
	caught := m.Edition().ResolvedClass(poolIndex)
	if caught == nil {
		return 0
	}
	handler := slices.IndexFunc(m.Code().Handlers(), func(h classfile.Handler) bool { return h.CatchType == poolIndex })
	note(&v.record.Catches, facts.Catch{Method: described.ID, Handler: int32(handler), Class: caught.ID()})
	return caught.ID()
}

// History implements query.Methods.
func (v *Optimising) History(m *query.Method) query.History {
	return v.policy.History(vm.MethodByID(m.ID))
}

// Traps implements query.Methods.
func (v *Optimising) Traps(m *query.Method, bci int, reason code.TrapReason) int {
	return v.policy.Traps(vm.MethodByID(m.ID), bci, reason)
}

// Select implements query.Methods.
func (v *Optimising) Select(receiver meta.ClassID, link meta.Link) meta.MethodID {
	return findTarget(receiver, link, facts.Select, &v.record.Selections)
}

// UniqueTarget implements query.Methods.
func (v *Optimising) UniqueTarget(bound meta.ClassID, link meta.Link) meta.MethodID {
	return findTarget(bound, link, facts.UniqueTarget, &v.record.UniqueTargets)
}

func findTarget(class meta.ClassID, link meta.Link, find func(*vm.Class, *vm.Method) *vm.Method, known *[]facts.Target) meta.MethodID {
	if link.Mode == meta.CallInterface && !class.Get().IsSubtypeOf(meta.ClassID(link.Extra).Get()) {
		return 0
	}
	resolved := resolvedMethod(link)
	for _, t := range *known {
		if t.Class == class && t.Resolved == resolved.ID() {
			return t.Selected
		}
	}
	selected := find(vm.ClassByID(class), resolved)
	if selected == nil {
		return 0
	}
	*known = append(*known, facts.Target{Class: class, Resolved: resolved.ID(), Selected: selected.ID()})
	return selected.ID()
}

// resolvedMethod is the inverse of vm.Method.Dispatch.
func resolvedMethod(link meta.Link) *vm.Method {
	switch link.Mode {
	case meta.CallVirtual:
		return vm.MethodByID(meta.MethodID(link.Extra))
	case meta.CallInterface:
		return vm.MethodOfLink(link)
	}
	return vm.MethodByID(meta.MethodID(link.Target))
}
