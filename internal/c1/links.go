package c1

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
)

// link is compiled in if it is ready. Otherwise the code reads it, after a check that may start the instruction again.
type link struct {
	meta.Link
	address, memory x.Operand
	restart         x.Label
}

func (l *link) ready() bool { return l.State == meta.Ready }

func (c *Compiler) findLink(in bytecode.Instruction) {
	if c.link.Link = c.vm.Link(c.id, in.BCI); c.link.ready() {
		return
	}
	at := c.method.LinkAt(in.BCI)
	c.spillAll()
	c.forget()
	c.link.address = c.a.Address(code.RelocLink, uint32(mem.Of(at)))
	c.link.memory, c.link.restart = x.Deref(c.link.address, 0), c.a.Here()
	if in.Op != bytecode.Checkcast && in.Op != bytecode.Instanceof {
		c.checkLink()
	}
}

func (c *Compiler) checkLink() {
	c.a.CheckLink(c.link.memory, scratch, c.requesting(abi.Link, c.link.restart))
}

func (c *Compiler) loadTarget(dst x.Reg) x.Reg {
	c.a.Mov(x.W32, dst, c.link.memory.Plus(baseline.LinkTarget))
	return dst
}

func (c *Compiler) loadRoot(slot uint32) value {
	r := c.allocate(generalRegisters)
	c.a.Mov(x.W32, r, c.a.Memory(code.RelocRoot, slot))
	return inReg(r)
}

func (c *Compiler) loadConstant(in bytecode.Instruction) {
	k := c.file.Class().Pool.ConstantKind(in.Index).OnStack()
	switch l := &c.link; {
	case !l.ready():
		r := c.allocate(generalRegisters)
		c.a.Mov(baseline.Width(k), r, l.memory.Plus(baseline.LinkTarget))
		if k == classfile.Reference {
			c.a.Mov(x.W32, r, x.At(r, 0))
		}
		c.push(k, inReg(r))
	case k == classfile.Reference:
		c.push(k, c.loadRoot(l.Target))
	case k.Slots() == 2:
		c.push(k, value{place: constant, bits: int64(l.Extra)<<32 | int64(l.Target)})
	default:
		c.push(k, value{place: constant, bits: int64(int32(l.Target))})
	}
}

func (c *Compiler) newMultiArray(in bytecode.Instruction) {
	c.findLink(in)
	c.spillAll()
	base := len(c.stack) - in.Value
	for i := range in.Value {
		c.a.Movsx(x.W64, x.W32, scratch, c.slotOf(base+i))
		c.a.Mov(x.W64, macro.ThreadArg(i), scratch)
	}
	c.a.Request(abi.NewMultiArray, c.linkedClass(), x.Imm(int32(in.Value)))
	c.addSite(c.bci)
	c.forget()
	c.truncate(base)
	r := c.allocate(generalRegisters)
	c.a.Mov(x.W32, r, macro.RequestResult())
	c.push(classfile.Reference, newObject(r, 0))
}
