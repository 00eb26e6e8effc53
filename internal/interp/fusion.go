package interp

// Dispatch costs more than most instructions, so common pairs have a template of their own. Only the first opcode is
// replaced: the second instruction stays whole, for branches into it and for slow paths, which see pc move on to it.
// The numbers for pairs come from opcodes that Prepare replaces by another that moves the same bits.

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
)

// standIn returns the opcode that does the work of op.
func standIn(op bytecode.Op) bytecode.Op {
	const impliedLocals = 4
	var byKind bytecode.Op // opcodes come in the order int, long, float, double, reference
	switch op.Kind() {
	case classfile.Float, classfile.Double:
		byKind = 2
	case classfile.Reference:
		byKind = 4
	}
	switch {
	case op.Info().Format == bytecode.FormatImpliedLocal:
		return op - byKind*impliedLocals
	case op >= bytecode.Iload && op < bytecode.Aastore, op.Has(bytecode.Returns):
		return op - byKind
	case op == bytecode.AconstNull, op == bytecode.Fconst0:
		return bytecode.Iconst0
	case op == bytecode.Dconst0:
		return bytecode.Lconst0
	case op == bytecode.Ifnull, op == bytecode.Ifnonnull:
		return bytecode.Ifeq + op - bytecode.Ifnull
	case op == bytecode.IfAcmpeq, op == bytecode.IfAcmpne:
		return bytecode.IfIcmpeq + op - bytecode.IfAcmpeq
	}
	return op
}

// rewriting is what Prepare knows about an opcode.
type rewriting struct {
	standIn  bytecode.Op
	length   uint8 // zero if it varies
	operands operandChange
	// The instruction's row and column in pairs. Zero is for those that never come first, or second.
	first, second uint8
}

var (
	rewritings [256]rewriting
	pairs      [32][32]bytecode.Op // zero where two instructions do not fuse
)

// opcodeFor returns the opcode for an instruction, given the original one that follows it.
func opcodeFor(op, following bytecode.Op) bytecode.Op {
	opcode := rewritings[op].standIn
	if pair := pairs[rewritings[op].first][rewritings[following].second]; pair != 0 {
		opcode = pair
	}
	return opcode
}

func (g *generator) fusedTemplates() {
	var free []bytecode.Op
	for op := range opcodeCount {
		if op >= int(firstUnused) || op < bytecode.OpCount && !isKept(bytecode.Op(op)) {
			free = append(free, bytecode.Op(op))
		}
	}
	var firsts, seconds places
	fuse := func(first bytecode.Op, followers ...bytecode.Op) {
		for _, second := range followers {
			pair, t := free[0], g.bodies[first]
			free, pairs[firsts.add(first)][seconds.add(second)] = free[1:], pair
			body := func() { g.following = g.bodies[second]; t.body() }
			if t.state == inFrame {
				g.defineThrice(pair, body)
			} else {
				g.define(pair, t.state, body)
			}
		}
	}
	g.bodies[bytecode.Getfield] = template{narrow, g.likelyGetField}
	loads := []bytecode.Op{bytecode.Iload0, bytecode.Iload1, bytecode.Iload2, bytecode.Iload3, bytecode.Iload}
	for _, load := range loads {
		fuse(load, loads...)
		fuse(load, bytecode.Getfield, bytecode.Ifeq, bytecode.Ifne)
	}
	fuse(bytecode.Iload, bytecode.Iconst1, bytecode.Iaload, bytecode.IfIcmpge)
	fuse(bytecode.Istore1, bytecode.Iload1)
	fuse(bytecode.Istore2, bytecode.Iload2)
	fuse(bytecode.Istore3, bytecode.Iload3)
	fuse(bytecode.Istore, bytecode.Iload, bytecode.Iload0)
	fuse(bytecode.Iinc, bytecode.Goto)
	fuse(bytecode.Iconst1, bytecode.Iadd, bytecode.Isub)
	fuse(bytecode.Lload, bytecode.Lload, bytecode.Dmul)
	fuse(bytecode.Lstore, bytecode.Lload)

	for op := range bytecode.Op(bytecode.OpCount) {
		like := standIn(op)
		rewritings[op] = rewriting{like, uint8(op.Info().Length), operandChangeOf(op), firsts.of[like], seconds.of[like]}
	}
}

// places numbers opcodes from 1.
type places struct {
	of    [bytecode.OpCount]uint8
	count uint8
}

func (p *places) add(op bytecode.Op) uint8 {
	if p.of[op] == 0 {
		p.count++
		p.of[op] = p.count
	}
	return p.of[op]
}

// isKept reports whether an opcode of the class file can appear in prepared bytecode.
func isKept(op bytecode.Op) bool { return standIn(op) == op }

// continueWith goes on to the second instruction of a pair, which is at pc.
func (g *generator) continueWith(second template) {
	g.following = template{}
	switch {
	case second.state == inFrame:
		g.spill(g.state)
	case g.state == inFrame:
		g.fill(second.state)
	}
	g.begin(second.state)
	second.body()
}

// likelyGetField is a getfield that may not be quick yet. It has ints and references in line.
func (g *generator) likelyGetField() {
	g.Movzx(x.W8, next, operand(0))
	other := g.NewLabel()
	g.Cmp(x.W32, next, x.Imm(int32(getField)+int32(fieldVariant(classfile.Int))))
	g.JccShort(x.NotEqual, other)
	g.accessField(bytecode.Getfield, classfile.Int)
	g.Bind(other)
	g.jumpToTemplate(narrow)
}
