package c1

import (
	"math/bits"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/baseline"
	"dewar/internal/bytecode"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// These registers hold nothing from one instruction to the next.
const (
	scratch       = baseline.TypeCell
	classScratch  = baseline.TypeClass
	vectorScratch = x.X15
)

// registers is a set of registers.
type registers uint32

const (
	generalRegisters registers = 0xffff &^ (1<<x.RSP | 1<<macro.Thread | 1<<scratch | 1<<classScratch)
	vectorRegisters  registers = 0xffff0000 &^ (1 << vectorScratch)
)

func only(r x.Reg) registers { return 1 << (r & 31) }

func (s registers) first() x.Reg { return x.Reg(bits.TrailingZeros32(uint32(s))) }

func registersFor(k classfile.Kind) registers {
	if k.IsFloating() {
		return vectorRegisters
	}
	return generalRegisters
}

type place uint8

const (
	inSlot     place = iota // an operand in its own slot
	inLocal                 // a copy of the local whose index is in bits
	inRegister              // the only owner of the register in bits
	constant
	nowhere // the second slot of a long or double
)

// value is an operand.
type value struct {
	place   place
	kind    classfile.Kind // zero if unknown: the value is then 64 raw bits
	nonNull bool
	class   meta.ClassID // exact, if known
	bits    int64
}

func inReg(r x.Reg) value { return value{place: inRegister, bits: int64(r)} }

func (v value) reg() x.Reg { return x.Reg(v.bits) }

func (v value) width() x.Width {
	if v.kind == 0 {
		return x.W64
	}
	return baseline.Width(v.kind)
}

func (v value) isImmediate() bool { return v.place == constant && v.bits == int64(int32(v.bits)) }

// facts are what is known about locals at some point.
type facts struct {
	cached  registers // hold a copy of a local
	untidy  registers // may have anything in the upper half of an int
	nonNull uint64    // of the first locals
	holds   [x.NoReg]uint16
}

// meet keeps the facts that other shares.
func (f *facts) meet(other *facts) {
	f.cached &= other.cached
	f.untidy |= other.untidy
	f.nonNull &= other.nonNull
	for s := f.cached; s != 0; s &= s - 1 {
		if r := s.first(); f.holds[r] != other.holds[r] {
			f.cached &^= only(r)
		}
	}
}

// frame is the compiler's picture of the running frame.
type frame struct {
	facts
	stack        []value
	firstOperand int       // slot index
	owned        registers // by the stack
	pinned       registers // in use by the present instruction
	lastEvicted  x.Reg
}

func (f *frame) slotOf(depth int) x.Operand { return baseline.Slot(f.firstOperand + depth) }

// holder returns the register that caches a local, or x.NoReg.
func (f *frame) holder(local int64) x.Reg {
	for s := f.cached; s != 0; s &= s - 1 {
		if r := s.first(); int64(f.holds[r]) == local {
			return r
		}
	}
	return x.NoReg
}

func (f *frame) remember(local int64, r x.Reg) {
	f.cached |= only(r)
	f.holds[r] = uint16(local)
}

func (f *frame) isNonNull(v value) bool {
	return v.nonNull || v.place == inLocal && f.nonNull>>v.bits&1 != 0
}

func (f *frame) push(k classfile.Kind, v value) {
	v.kind = k
	f.pushSlot(v)
	if k.Slots() == 2 {
		f.pushSlot(value{place: nowhere})
	}
}

func (f *frame) pushSlot(v value) {
	if v.place == inRegister {
		f.owned |= only(v.reg())
	}
	f.stack = append(f.stack, v)
}

// truncate drops the operands from depth on.
func (f *frame) truncate(depth int) {
	for _, v := range f.stack[depth:] {
		if v.place == inRegister {
			f.owned &^= only(v.reg())
		}
	}
	f.stack = f.stack[:depth]
}

// pop takes an operand, which is then no longer inSlot.
func (c *Compiler) pop(k classfile.Kind) value {
	v := c.popAs(k.Slots(), k)
	v.kind = k
	return v
}

func (c *Compiler) popAs(slots int, k classfile.Kind) value {
	depth := len(c.stack) - slots
	v := c.stack[depth]
	switch v.place {
	case inSlot:
		v = c.copyOperand(depth, k)
	case inRegister:
		c.pinned |= only(v.reg())
	}
	c.truncate(depth)
	return v
}

// copyOperand returns a value equal to an operand on the stack, and with no part in it.
func (c *Compiler) copyOperand(depth int, k classfile.Kind) value {
	v := c.stack[depth]
	if v.place != inSlot && v.place != inRegister {
		return v
	}
	if k != 0 {
		v.kind = k
	}
	r := c.allocate(registersFor(v.kind))
	c.load(r, c.locate(depth), v.width())
	v.place, v.bits = inRegister, int64(r)
	return v
}

// locate returns the register or slot of an operand that is in one.
func (c *Compiler) locate(depth int) x.Operand {
	if v := c.stack[depth]; v.place != inSlot {
		return c.source(v)
	}
	return c.slotOf(depth)
}

// source returns the register or slot of a local or of a value inRegister.
func (c *Compiler) source(v value) x.Operand {
	if v.place == inRegister {
		return v.reg()
	}
	if r := c.holder(v.bits); r != x.NoReg {
		return r
	}
	return baseline.Slot(int(v.bits))
}

func (c *Compiler) load(dst x.Reg, src x.Operand, w x.Width) {
	c.a.Move(w, dst, src)
	if w == x.W64 {
		c.untidy |= only(dst)
	}
}

// allocate pins a register that holds nothing of value.
func (c *Compiler) allocate(from registers) x.Reg {
	from &^= c.pinned
	var r x.Reg
	switch free := from &^ c.owned; {
	case free&^c.cached != 0:
		r = (free &^ c.cached).first()
	case free != 0: // take turns, so that the locals loaded last stay longest
		if later := free &^ (only(c.lastEvicted)<<1 - 1); later != 0 {
			free = later
		}
		r = free.first()
		c.lastEvicted = r
	default:
		r = c.spillOneOf(from)
	}
	c.cached &^= only(r)
	c.untidy &^= only(r)
	c.pinned |= only(r)
	return r
}

// claim is allocate for one particular register, which must not be pinned.
func (c *Compiler) claim(r x.Reg) x.Reg { return c.allocate(only(r)) }

func (c *Compiler) spillOneOf(from registers) x.Reg {
	for depth, v := range c.stack {
		if v.place == inRegister && from&only(v.reg()) != 0 {
			c.spill(depth)
			return v.reg()
		}
	}
	panic("out of registers")
}

// use returns a register with the value, of the sort that its kind computes in. Only a value inRegister may be overwritten.
func (c *Compiler) use(v value) x.Reg {
	want := registersFor(v.kind)
	if v.place == constant {
		r := c.allocate(want)
		c.loadBits(r, v)
		return r
	}
	from := c.source(v)
	if from.IsReg() {
		c.pinned |= only(from)
		if want&only(from) != 0 {
			return from
		}
		c.cached &^= only(from)
	}
	r := c.allocate(want)
	c.load(r, from, v.width())
	if v.place == inLocal {
		c.remember(v.bits, r)
	}
	return r
}

func (c *Compiler) loadBits(r x.Reg, v value) {
	if v.width() == x.W32 {
		v.bits = int64(uint32(v.bits))
	}
	if !r.IsVector() {
		c.a.MovConst(r, v.bits)
		return
	}
	c.a.MovConst(scratch, v.bits)
	c.a.Fmov(x.W64, r, scratch)
}

// operand is use, but it gives an immediate for a small integer or null.
func (c *Compiler) operand(v value) x.Operand {
	if v.isImmediate() && !v.kind.IsFloating() {
		return x.Imm(int32(v.bits))
	}
	return c.use(v)
}

// stored is for a value that only moves to memory: an immediate or any register.
func (c *Compiler) stored(v value) x.Operand {
	switch {
	case v.isImmediate():
		return x.Imm(int32(v.bits))
	case v.place == inRegister:
		return v.reg()
	}
	return c.use(v)
}

// write stores all 64 bits of an operand on the stack. It changes no flag and no register but scratch.
func (c *Compiler) write(dst x.Operand, depth int) {
	v, src := c.stack[depth], scratch
	switch {
	case v.place == nowhere:
		return
	case v.isImmediate():
		src = x.Imm(int32(v.bits))
	case v.place == constant:
		c.a.MovConst(scratch, v.bits)
	default:
		if from := c.locate(depth); from.IsReg() {
			src = from
		} else {
			c.a.Mov(v.width(), scratch, from)
		}
	}
	c.a.Move(x.W64, dst, src)
}

func (c *Compiler) spill(depth int) {
	v := &c.stack[depth]
	if v.place == inSlot || v.place == nowhere {
		return
	}
	c.write(c.slotOf(depth), depth)
	if v.place == inRegister {
		c.owned &^= only(v.reg())
	}
	v.nonNull, v.place = c.isNonNull(*v), inSlot
}

// spillBelow puts the operands under depth in their slots.
func (c *Compiler) spillBelow(depth int) {
	for i := range depth {
		c.spill(i)
	}
}

func (c *Compiler) spillAll() { c.spillBelow(len(c.stack)) }

// expose is spillAll before an instruction that may make a request. A constant on top stays known.
func (c *Compiler) expose() {
	if depth := len(c.stack) - 1; depth >= 0 {
		top := c.stack[depth]
		c.spillAll()
		if top.place == constant || top.place == inLocal {
			c.stack[depth] = top
		}
	}
}

// forget follows anything that may have changed registers or moved objects.
func (c *Compiler) forget() { c.cached = 0 }

// detach readies a local for a new value.
func (c *Compiler) detach(local int64) {
	for depth := range c.stack {
		if v := c.stack[depth]; v.place == inLocal && v.bits == local {
			c.pinned |= only(c.use(v))
			r := c.allocate(registersFor(v.kind))
			c.load(r, c.source(v), v.width())
			c.pinned &^= only(r)
			c.owned |= only(r)
			c.stack[depth] = value{place: inRegister, kind: v.kind, nonNull: c.isNonNull(v), bits: int64(r)}
		}
	}
}

func (c *Compiler) storeLocal(index int, k classfile.Kind) {
	local := int64(index)
	if k == classfile.Reference && c.stack[len(c.stack)-1].kind == 0 {
		k = 0 // it may be a return address
	}
	v := c.popAs(k.Slots(), k)
	nonNull := c.isNonNull(v)
	for slot := range int64(k.Slots()) { // the collector no longer follows a reference in a long's second slot
		c.detach(local + slot)
	}
	src := c.stored(v)
	c.a.Move(x.W64, baseline.Slot(index), src)
	if r := c.holder(local); r != x.NoReg {
		c.cached &^= only(r)
	}
	if v.place == inRegister {
		c.remember(local, src)
	}
	if c.nonNull &^= 1 << local; nonNull {
		c.nonNull |= 1 << local
	}
}

func (c *Compiler) increment(index, amount int) {
	c.detach(int64(index))
	r := c.use(value{place: inLocal, kind: classfile.Int, bits: int64(index)})
	c.a.Add(x.W32, r, x.Imm(int32(amount)))
	c.a.Mov(x.W64, baseline.Slot(index), r)
	c.untidy &^= only(r)
}

func (c *Compiler) shuffle(op bytecode.Op) {
	info := op.Info()
	base := len(c.stack) - len(info.Pops)
	if info.Pushes == "" {
		c.truncate(base)
		return
	}
	if op == bytecode.Dup || op == bytecode.Dup2 { // the originals stay where they are
		for i := range len(info.Pops) {
			c.pushSlot(c.copyOperand(base+i, 0))
		}
		return
	}
	var popped [4]value
	for i := len(info.Pops) - 1; i >= 0; i-- {
		popped[i] = c.popAs(1, 0)
	}
	var firstPlace [4]int // counted from 1
	for i := range len(info.Pushes) {
		if n := info.Pushes[i] - 'a'; firstPlace[n] != 0 {
			c.pushSlot(c.copyOperand(firstPlace[n]-1, 0))
		} else {
			c.pushSlot(popped[n])
			firstPlace[n] = len(c.stack)
		}
	}
}
