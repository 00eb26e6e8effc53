package interp

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/semantics"
)

// link is the instruction's meta.Link, after findLink.
func link() x.Operand { return x.Indexed(links, linkIndex, int(baseline.LinkBytes/2), 0) }

func (g *generator) findLink() x.Operand { return g.findLinkBy(x.W16) }

func (g *generator) findLinkBy(index x.Width) x.Operand {
	g.Movzx(index, linkIndex, operand(1))
	g.Add(x.W32, linkIndex, linkIndex)
	return link()
}

// usableLink has the runtime resolve the link if need be, after which the instruction starts again.
func (g *generator) usableLink(link x.Operand) x.Operand {
	g.CheckLink(link, x.RDX, g.relink[g.entered])
	return link
}

// quicken runs the quick opcode in next, and keeps it unless the link's guard must be tested again.
func (g *generator) quicken() {
	run := g.NewLabel()
	g.Cmp(x.W8, link().Plus(baseline.LinkState), x.Imm(int32(meta.Ready)))
	g.JccShort(x.NotEqual, run)
	g.Mov(x.W8, operand(0), next)
	g.Bind(run)
	g.jumpToTemplate(inFrame)
}

// kindTable returns a table in memory, indexed by a Link.Kind.
func kindTable(entry func(classfile.Kind) int) int32 {
	table := mem.Meta.Allocate('Z' + 1)
	for _, k := range []classfile.Kind("ZBCSIJFDLV") {
		*mem.At[uint8](table.Addr() + mem.Addr(k)) = uint8(entry(k))
	}
	return int32(table)
}

// lookUpKind loads the entry of a kindTable for the link.
func (g *generator) lookUpKind(dst x.Reg, table int32) {
	g.Movzx(x.W8, dst, link().Plus(baseline.LinkKind))
	g.Movzx(x.W8, dst, x.At(dst, table))
}

func fieldVariant(k classfile.Kind) int {
	switch k {
	case classfile.Float:
		k = classfile.Int
	case classfile.Double:
		k = classfile.Long
	}
	for i := range len(fieldKinds) {
		if classfile.Kind(fieldKinds[i]) == k {
			return i
		}
	}
	return 0
}

func (g *generator) linkTemplates() {
	forStores := kindTable(fieldVariant)
	forLoads := kindTable(func(k classfile.Kind) int { // a reference loads as an int does
		if k == classfile.Reference {
			k = classfile.Int
		}
		return fieldVariant(k)
	})
	for op := bytecode.Getstatic; op <= bytecode.Putfield; op++ {
		first, table := getStatic+(op-bytecode.Getstatic)*bytecode.Op(len(fieldKinds)), forStores
		if op == bytecode.Getstatic || op == bytecode.Getfield {
			table = forLoads
		}
		g.define(op, inFrame, func() {
			g.usableLink(g.findLink())
			g.lookUpKind(next, table)
			g.Add(x.W32, next, x.Imm(int32(first)))
			g.quicken()
		})
		for i, k := range []classfile.Kind(fieldKinds) {
			s := stateOf(k)
			switch op {
			case bytecode.Getstatic:
				s = inFrame
			case bytecode.Getfield:
				s = narrow
			}
			g.define(first+bytecode.Op(i), s, func() { g.accessField(op, k) })
		}
	}

	g.define(bytecode.Ldc, inFrame, func() { g.loadConstant(x.W8) })
	g.define(bytecode.LdcW, inFrame, func() { g.loadConstant(x.W16) })
	g.define(bytecode.Ldc2W, inFrame, func() {
		g.Mov(x.W64, cached, g.usableLink(g.findLink()).Plus(baseline.LinkTarget))
		g.state = wide
		g.finish(3)
	})
	g.define(bytecode.Multianewarray, inFrame, g.newMultiArray)
}

func (g *generator) accessField(op bytecode.Op, k classfile.Kind) {
	semantics.Emit(emitter{g}, bytecode.Instruction{Op: op}, k)
	g.finish(op.Info().Length)
}

func (g *generator) loadConstant(index x.Width) {
	constant, done := g.usableLink(g.findLinkBy(index)), g.NewLabel()
	g.Mov(x.W32, cached, constant.Plus(baseline.LinkTarget))
	g.Cmp(x.W8, constant.Plus(baseline.LinkKind), x.Imm(int32(classfile.Reference)))
	g.JccShort(x.NotEqual, done)
	g.Mov(x.W32, cached, x.At(cached, 0))
	g.Bind(done)
	g.state = narrow
	g.finish(1 + int(index))
}

func (g *generator) newMultiArray() {
	const dimensions, remaining, length = x.RSI, x.RDI, x.R8
	class := emitter{g}.linkedClass()
	g.Movzx(x.W8, dimensions, operand(3))
	g.Mov(x.W32, remaining, dimensions)
	more := g.Here()
	g.Sub(x.W64, top, x.Imm(abi.SlotBytes))
	g.Movsx(x.W64, x.W32, length, x.At(top, 0))
	g.Dec(x.W32, remaining)
	g.Mov(x.W64, baseline.ThreadArg(remaining), length)
	g.Jcc(x.NotZero, more)
	g.saveBCI()
	g.Request(abi.NewMultiArray, class, dimensions)
	g.Mov(x.W32, cached, macro.RequestResult())
	g.state = narrow
	g.finish(4)
}
