// Package parse turns bytecode into C2's graph, inlining as it goes.
//
// It interprets each method abstractly, block by block in reverse postorder, and builds through package fold. What the
// profile has never seen is left to the interpreter: a trap stands in its place. So are exception handlers,
// except in methods that have caught something.
package parse

import (
	"slices"

	"dewar/internal/bytecode"
	"dewar/internal/bytecode/flow"
	"dewar/internal/c2/fold"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/query"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/meta"
	"dewar/internal/options"
)

// Unsupported is the reason why a method is left to the other tiers. Parse panics with one.
type Unsupported string

// Settings are the choices of one compilation.
type Settings struct {
	options.Optimiser
	Inline bool
}

type parser struct {
	*fold.Builder
	Settings
	*scope
	methods  map[meta.MethodID]*method
	accesses []bytecode.Instruction
}

// method is what one compilation knows of a method.
type method struct {
	*query.Method
	history   query.History
	plan      *plan
	planned   bool
	liveBytes int // zero until asked for
}

// scope is one activation of a method: the root, or one that is inlined.
type scope struct {
	*method
	caller *scope
	depth  int // of inlining, without the methods that must be inlined
	traced code.Scope
	lock   *ir.Value
	slots  []*ir.Value // the locals, then the operands

	block        *flow.Block
	in           bytecode.Instruction
	link         meta.Link
	depthBefore  int       // len(slots) before the instruction
	stateBefore  *ir.State // made when first needed, as is the next
	stateDuring  *ir.State
	paths        []path // ways to the instruction, if there are several and they have not been merged
	returns      []outcome
	waiting      [][]path // see pendingAt
	headers      []header // by block ID, if there are loops
	unenteredOSR *loop
}

// Parse builds the graph of the builder's Func, whose Method and OSRBCI are set.
func Parse(b *fold.Builder, settings Settings) {
	p := &parser{Builder: b, Settings: settings, methods: map[meta.MethodID]*method{}}
	m := p.methodOf(b.F.Method)
	if m.File == nil {
		panic(Unsupported("no bytecode"))
	}
	if m.ownSlots() > mostFrameSlots {
		panic(Unsupported("too large a frame"))
	}
	p.Block = p.F.NewBlock(1)
	p.Block.SetIdom(nil)
	if p.F.OSRBCI == code.NoOSR {
		p.parseMethod(m, p.parameters(m))
	} else {
		p.parseFromLoop(m, p.F.OSRBCI)
	}
}

func (p *parser) methodOf(id meta.MethodID) *method {
	m := p.methods[id]
	if m == nil {
		m = &method{Method: p.VM.Method(id)}
		if m.File != nil {
			m.history = p.VM.History(m.Method)
			if m.File.Code().HandlerCount() > 0 && p.VM.Traps(m.Method, query.AnyBCI, code.TrapCaught) > 0 {
				m.history.HasCaught = true // perhaps in an earlier run
			}
		}
		p.methods[id] = m
	}
	return m
}

// planOf returns nil if the method cannot be compiled.
func (p *parser) planOf(m *method) *plan {
	if !m.planned {
		frames := p.VM.Flow(m.Method)
		m.plan, m.planned = p.newPlan(m, frames, &frames.Blocks[0]), true
	}
	return m.plan
}

func (p *parser) newPlan(m *method, frames *flow.Frames, entry *flow.Block) *plan {
	plan := newPlan(frames, entry, m.history.HasCaught)
	if plan == nil && m.history.HasCaught {
		plan = newPlan(frames, entry, false)
	}
	if plan != nil {
		for _, b := range plan.order {
			plan.markDeaths(b, &p.accesses)
		}
	}
	return plan
}

func (p *parser) parameter(slot int, kind ir.Kind) *ir.Value {
	v := p.F.NewValue(ir.Param, kind)
	v.Aux = int64(slot)
	return p.Add(v)
}

func (p *parser) parameters(m *method) (args []*ir.Value) {
	slot := 0
	if !m.Flags.IsStatic() {
		args, slot = append(args, p.parameter(0, ir.Ref)), 1
		args[0].Type = p.receiverType(m)
	}
	for descriptor := range classfile.Args(m.Descriptor) {
		letter := classfile.KindOf(descriptor)
		arg := p.parameter(slot, ir.KindOf(letter))
		if letter == classfile.Reference { // the verifier lets any int pass for a narrower one
			arg.Type = p.Declared(m.Class, descriptor)
		}
		args, slot = append(args, arg), slot+letter.Slots()
	}
	return args
}

func (p *parser) receiverType(m *method) ir.Type {
	t := p.InstancesOf(m.Class)
	t.NonNull = true
	return t
}

func (p *parser) enter(m *method) {
	if m.plan == nil {
		panic(Unsupported("a subroutine or tangled loops"))
	}
	s := &scope{method: m, caller: p.scope, waiting: make([][]path, len(m.plan.blocks))}
	if m.plan.maxDepth > 0 {
		s.headers = make([]header, len(m.plan.blocks))
	}
	if s.caller != nil {
		if s.depth = s.caller.depth; !m.mustInline() {
			s.depth++
		}
	}
	s.slots = make([]*ir.Value, m.plan.Code.MaxLocals, m.plan.Code.MaxLocals+m.plan.Code.MaxStack)
	s.traced, p.scope = p.F.Trace.LatestScope(), s
}

// parseMethod parses a whole method from here, and returns the ways in which it returns to its caller.
func (p *parser) parseMethod(m *method, args []*ir.Value) []outcome {
	p.planOf(m)
	p.enter(m)
	slot := 0
	for _, arg := range args {
		p.slots[slot] = arg
		slot += arg.Kind.Letter().Slots()
	}
	if m.Flags.IsSynchronized() {
		var lock *ir.Value
		if m.Flags.IsStatic() {
			lock = p.MirrorOf(p.F.Class(m.Class))
		} else {
			lock = args[0]
		}
		p.begin(0)
		p.stop(ir.MonitorEnter, p.before(), lock)
		p.lock = lock
	}
	p.flowTo(0)
	p.parseBlocks()
	returns := p.returns
	p.scope = p.caller
	return returns
}

// parseFromLoop starts in the middle of a method. See pendingAt for the loops around that place.
func (p *parser) parseFromLoop(shared *method, bci int) {
	m := *shared
	frames := p.VM.Flow(m.Method)
	entry := frames.BlockAt(bci)
	if m.plan = p.planOf(shared); m.plan == nil || !slices.Contains(m.plan.order, m.plan.blocks[entry.ID]) {
		m.plan = p.newPlan(shared, frames, entry)
	}
	p.enter(&m)
	kinds, live := frames.At(bci, nil, nil), frames.LiveIn(entry)
	p.slots = p.slots[:len(kinds)]
	for slot, kind := range kinds {
		if kind != flow.Unusable && (slot >= frames.Code.MaxLocals || live.Has(slot)) {
			p.slots[slot] = p.parameter(slot, ir.KindOf(kind.Kind()))
		}
	}
	if m.Flags.IsSynchronized() {
		p.lock = p.parameter(len(kinds), ir.Ref)
	}
	p.typeUnchangedParameters()
	p.waiting = make([][]path, len(m.plan.blocks)*(m.plan.maxDepth+1))
	p.unenteredOSR = m.plan.loops[entry.ID]
	p.flowTo(bci)
	for ; p.unenteredOSR != nil; p.unenteredOSR = p.unenteredOSR.parent {
		p.parseBlocks()
	}
	p.parseBlocks()
}

// typeUnchangedParameters gives their declared types to the parameters that the method never assigns.
func (p *parser) typeUnchangedParameters() {
	assigned := make([]bool, p.plan.Code.MaxLocals)
	for in := range bytecode.All(p.plan.Code.Bytes) {
		if in.Op.Has(bytecode.StoresLocal) {
			assigned[in.Index] = true
		}
	}
	slot := 0
	declare := func(t ir.Type, slots int) {
		if v := p.slots[slot]; v != nil && v.Kind == ir.Ref && !assigned[slot] {
			v.Type = t
		}
		slot += slots
	}
	if !p.Flags.IsStatic() {
		declare(p.receiverType(p.method), 1)
	}
	for descriptor := range classfile.Args(p.Descriptor) {
		declare(p.Declared(p.Class, descriptor), classfile.KindOf(descriptor).Slots())
	}
}
