package interp

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
)

// The registers, by role. All others are temporaries.
const (
	cached    = macro.Result // the top operand, unless the state is inFrame
	method    = macro.Callee
	pc        = x.RBP // address of the instruction
	origin    = x.R13 // address of bci 0
	links     = x.R12
	top       = x.R14 // first free slot in the frame
	linkIndex = x.R9  // twice the index of the instruction's link
	next      = x.RCX // opcode being dispatched
)

// state is the number of slots that the register cached stands for.
type state int32

const (
	inFrame state = iota
	narrow
	wide
	stateCount
)

func stateOf(k classfile.Kind) state { return state(k.Slots()) }

func (s state) bytes() int32 { return int32(s) * abi.SlotBytes }

const (
	opcodeCount  = 256
	addressBytes = 8
)

// template emits an instruction that starts in a state.
type template struct {
	state state
	body  func()
}

type generator struct {
	baseline.Assembler
	config    Config
	tables    mem.Low // of addresses, by state and opcode
	templates [stateCount][opcodeCount]x.Label
	bodies    [opcodeCount]template
	points    entryPoints[x.Label]

	// Code that templates share.
	throwNull, throwDivide, backEdge x.Label
	relink                           [stateCount]x.Label

	// The template being written. top moves only at its end, so a slow path finds the operands where they were.
	entered   state // on entry
	state     state // now
	popped    int32 // bytes taken from the frame
	free      []x.Reg
	following template // the second of a fused pair
}

// Generate writes the interpreter into the code cache. It runs once, after macro.InstallStubs.
func Generate(config Config) {
	g := &generator{config: config, tables: mem.Meta.Allocate(int(stateCount) * opcodeCount * addressBytes)}
	g.Reserve(32 << 10)
	illegal := g.Here()
	g.Ud2()
	g.sharedPaths()
	g.entries()
	g.localTemplates()
	g.semanticTemplates()
	g.linkTemplates()
	g.branchTemplates()
	g.invokeTemplates()
	g.returnTemplates()
	g.fusedTemplates()

	start := g.Install(code.Interpreter, "interpreter").Start
	address := func(l x.Label) mem.Addr {
		if l == 0 { // verified code never meets this opcode in this state
			l = illegal
		}
		return start + mem.Addr(g.LabelOffset(l))
	}
	tables := mem.At[[stateCount][opcodeCount]mem.Addr](g.tables.Addr())
	for s := range tables {
		for op := range tables[s] {
			tables[s][op] = address(g.templates[s][op])
		}
		for length := range generated.returns {
			generated.returns[length][s] = address(g.points.returns[length][s])
		}
	}
	for i, l := range g.points.byArgs {
		generated.byArgs[i] = address(l)
	}
	generated.general, generated.resume = address(g.points.general), address(g.points.resume)
}

// templateAlignment keeps short templates within one fetch block.
const templateAlignment = 32

// define writes the template of an opcode whose body starts in state s, with a way in from each other state.
func (g *generator) define(op bytecode.Op, s state, body func()) {
	g.bodies[op] = template{s, body}
	start := g.NewLabel()
	g.Align(templateAlignment)
	if s == inFrame {
		g.templates[wide][op] = g.OutOfLine(func() { g.spill(wide); g.Jmp(start) })
		g.templates[narrow][op] = g.Here()
		g.spill(narrow)
	} else {
		g.templates[inFrame][op] = g.Here()
		g.fill(s)
	}
	g.Bind(start)
	g.templates[s][op] = start
	g.begin(s)
	body()
}

// defineThrice is define for a short body that starts inFrame. A copy for each state predicts better.
func (g *generator) defineThrice(op bytecode.Op, body func()) {
	g.bodies[op] = template{inFrame, body}
	for s := range stateCount {
		g.Align(templateAlignment)
		g.templates[s][op] = g.Here()
		g.spill(s)
		g.begin(inFrame)
		body()
	}
}

// alias makes opcodes share the template of another.
func (g *generator) alias(like bytecode.Op, ops ...bytecode.Op) {
	for s := range g.templates {
		for _, op := range ops {
			g.templates[s][op] = g.templates[s][like]
		}
	}
}

var operandRegisters = [...]x.Reg{x.RSI, x.RDI}

func (g *generator) begin(s state) {
	g.entered, g.state, g.popped, g.free = s, s, 0, operandRegisters[:]
}

func (g *generator) spill(s state) {
	if s != inFrame {
		g.Mov(x.W64, x.At(top, 0), cached)
		g.Add(x.W64, top, x.Imm(s.bytes()))
	}
}

func (g *generator) fill(s state) {
	g.Mov(x.W64, cached, x.At(top, -s.bytes()))
	g.Sub(x.W64, top, x.Imm(s.bytes()))
}

// settle moves top past the popped operands, and keeps the flags.
func (g *generator) settle() {
	if g.popped != 0 {
		g.Lea(x.W64, top, x.At(top, -g.popped))
		g.popped = 0
	}
}

// finish ends a template by going on to the instruction length bytes further.
func (g *generator) finish(length int) {
	g.settle()
	if g.following.body != nil {
		g.Add(x.W64, pc, x.Imm(int32(length)))
		g.continueWith(g.following)
		return
	}
	g.Movzx(x.W8, next, x.At(pc, int32(length)))
	g.Add(x.W64, pc, x.Imm(int32(length)))
	g.jumpToTemplate(g.state)
}

// dispatch runs the instruction at pc, with every operand in the frame.
func (g *generator) dispatch() {
	g.Movzx(x.W8, next, x.At(pc, 0))
	g.jumpToTemplate(inFrame)
}

func (g *generator) jumpToTemplate(s state) {
	g.JmpIndirect(x.Scaled(next, addressBytes, int32(g.tables)+int32(s)*opcodeCount*addressBytes))
}

// operand is the byte at an offset in the instruction.
func operand(offset int32) x.Operand { return x.At(pc, offset) }

// saveBCI lets the runtime see where the frame is. It changes no register.
func (g *generator) saveBCI() {
	g.Mov(x.W32, baseline.Header(baseline.FrameBCI), pc)
	g.Sub(x.W32, baseline.Header(baseline.FrameBCI), origin)
}

// slowPath returns rare code that sees the frame as it was before the instruction.
func (g *generator) slowPath(emit func()) x.Label {
	entered := g.entered
	return g.OutOfLine(func() {
		if entered != inFrame {
			g.Mov(x.W64, x.At(top, 0), cached)
		}
		g.saveBCI()
		emit()
	})
}

// throwing returns code that makes a request which does not return.
func (g *generator) throwing(r abi.Request, operands ...x.Operand) x.Label {
	return g.OutOfLine(func() {
		g.saveBCI()
		g.Request(r, operands...)
		g.Ud2()
	})
}

func (g *generator) sharedPaths() {
	g.throwNull, g.throwDivide = g.throwing(abi.ThrowNull), g.throwing(abi.ThrowDivide)
	link := g.OutOfLine(func() {
		g.saveBCI()
		g.Request(abi.Link)
		g.dispatch()
	})
	for s := range stateCount {
		g.relink[s] = g.OutOfLine(func() { g.spill(s); g.Jmp(link) })
	}
	g.backEdge = g.Here()
	g.takeBackEdge()
}
