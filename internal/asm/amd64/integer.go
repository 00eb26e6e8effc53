package amd64

// ALUOp is an operation of the add group.
type ALUOp uint8

// The add group, in opcode order.
const (
	ADD ALUOp = iota
	OR
	ADC
	SBB
	AND
	SUB
	XOR
	CMP
)

// group emits an instruction whose reg field extends the opcode.
func (a *Assembler) group(op opcode, ext Reg, rm Operand) { a.encode(op&^byteReg, ext, rm) }

// groupImm is group followed by an immediate as wide as the operation, up to 32 bits.
func (a *Assembler) groupImm(op opcode, ext Reg, w Width, rm, imm Operand) {
	size := min(int(w), 4)
	a.group(op.sizedOrByte(w)|opcode(size)*imm8, ext, rm)
	a.immediate(size, imm)
}

// ALU emits dst = dst op src for any mix of register, memory and immediate.
func (a *Assembler) ALU(op ALUOp, w Width, dst, src Operand) {
	switch {
	case src.IsReg():
		a.encode((opcode(op)<<3 | 1).sizedOrByte(w), src, dst)
	case src.IsMem():
		a.encode((opcode(op)<<3 | 3).sizedOrByte(w), dst, src)
	case w != W8 && src.isImm8():
		a.encode((0x83 | imm8).sized(w), Reg(op), dst)
		a.byte(byte(src.Value()))
	default:
		a.groupImm(0x81, Reg(op), w, dst, src)
	}
}

// Add, Or, Adc, Sbb, And, Sub, Xor and Cmp are ALU with a fixed operation.
func (a *Assembler) Add(w Width, dst, src Operand) { a.ALU(ADD, w, dst, src) }
func (a *Assembler) Or(w Width, dst, src Operand)  { a.ALU(OR, w, dst, src) }
func (a *Assembler) Adc(w Width, dst, src Operand) { a.ALU(ADC, w, dst, src) }
func (a *Assembler) Sbb(w Width, dst, src Operand) { a.ALU(SBB, w, dst, src) }
func (a *Assembler) And(w Width, dst, src Operand) { a.ALU(AND, w, dst, src) }
func (a *Assembler) Sub(w Width, dst, src Operand) { a.ALU(SUB, w, dst, src) }
func (a *Assembler) Xor(w Width, dst, src Operand) { a.ALU(XOR, w, dst, src) }
func (a *Assembler) Cmp(w Width, x, y Operand)     { a.ALU(CMP, w, x, y) }

// Test sets the flags from x & y, where y is a register or an immediate.
func (a *Assembler) Test(w Width, x, y Operand) {
	if y.IsImm() {
		a.groupImm(0xf7, 0, w, x, y)
		return
	}
	a.encode(opcode(0x85).sizedOrByte(w), y, x)
}

// Mov copies between general registers, memory and immediates. It never changes the flags.
func (a *Assembler) Mov(w Width, dst, src Operand) {
	switch {
	case src < X0 && !dst.IsVector():
		a.encode(opcode(0x89).sizedOrByte(w), src, dst)
	case src.IsMem() && dst < X0:
		a.encode(opcode(0x8b).sizedOrByte(w), dst, src)
	case !src.IsImm() || dst.IsVector():
		panic("amd64: bad operands for mov")
	case dst < X0 && (w == W32 || w == W64 && src.Value() >= 0):
		a.short(0xb8, dst)
		a.field32(src)
	default:
		a.groupImm(0xc7, 0, w, dst, src)
	}
}

// short emits an opcode that holds its register.
func (a *Assembler) short(op byte, r Reg) {
	if r >= R8 {
		a.byte(0x41)
	}
	a.byte(op | byte(r&7))
}

// MovConst loads a 64-bit constant in the shortest form that keeps the flags.
func (a *Assembler) MovConst(dst Reg, v int64) {
	switch {
	case uint64(v)>>32 == 0:
		a.Mov(W32, dst, Imm(int32(v)))
	case v == int64(int32(v)):
		a.Mov(W64, dst, Imm(int32(v)))
	default:
		a.Bytes(0x48|byte(dst>>3), 0xb8|byte(dst&7))
		a.Data64(uint64(v))
	}
}

// Clear zeroes a general register, changing the flags, or a vector register.
func (a *Assembler) Clear(r Reg) {
	if r.IsVector() {
		a.V(VXORPS, W128, r, r, r)
		return
	}
	a.Xor(W32, r, r)
}

// Movzx zero-extends a source of width from to the whole of dst.
func (a *Assembler) Movzx(from Width, dst Reg, src Operand) {
	switch from {
	case W8:
		a.encode(map0F|0xb6|byteRM, dst, src)
	case W16:
		a.encode(map0F|0xb7, dst, src)
	default:
		a.Mov(from, dst, src)
	}
}

// Movsx sign-extends a source of width from to width to.
func (a *Assembler) Movsx(to, from Width, dst Reg, src Operand) {
	switch from {
	case to:
		a.Mov(to, dst, src)
	case W8:
		a.encode((map0F | 0xbe | byteRM).sized(to), dst, src)
	case W16:
		a.encode((map0F | 0xbf).sized(to), dst, src)
	default:
		a.encode(0x63|rexW, dst, src)
	}
}

// Lea computes an address.
func (a *Assembler) Lea(w Width, dst Reg, mem Operand) { a.encode(opcode(0x8d).sized(w), dst, mem) }

// Not, Neg, Inc and Dec work in place. Mul, ImulWide, Div and Idiv work on rdx:rax.
func (a *Assembler) Not(w Width, rm Operand)      { a.group(opcode(0xf7).sizedOrByte(w), 2, rm) }
func (a *Assembler) Neg(w Width, rm Operand)      { a.group(opcode(0xf7).sizedOrByte(w), 3, rm) }
func (a *Assembler) Mul(w Width, rm Operand)      { a.group(opcode(0xf7).sizedOrByte(w), 4, rm) }
func (a *Assembler) ImulWide(w Width, rm Operand) { a.group(opcode(0xf7).sizedOrByte(w), 5, rm) }
func (a *Assembler) Div(w Width, rm Operand)      { a.group(opcode(0xf7).sizedOrByte(w), 6, rm) }
func (a *Assembler) Idiv(w Width, rm Operand)     { a.group(opcode(0xf7).sizedOrByte(w), 7, rm) }
func (a *Assembler) Inc(w Width, rm Operand)      { a.group(opcode(0xff).sizedOrByte(w), 0, rm) }
func (a *Assembler) Dec(w Width, rm Operand)      { a.group(opcode(0xff).sizedOrByte(w), 1, rm) }

// Imul emits dst *= src.
func (a *Assembler) Imul(w Width, dst Reg, src Operand) {
	if src.IsImm() {
		a.ImulImm(w, dst, dst, src.Value())
		return
	}
	a.encode((map0F | 0xaf).sized(w), dst, src)
}

// ImulImm emits dst = src * v at W32 or W64.
func (a *Assembler) ImulImm(w Width, dst Reg, src Operand, v int32) {
	if fits8(v) {
		a.encode((0x6b | imm8).sized(w), dst, src)
		a.byte(byte(v))
		return
	}
	a.encode((0x69 | 4*imm8).sized(w), dst, src)
	a.int32(v)
}

// Cdq sign-extends rax into rdx: cdq at W32, cqo at W64.
func (a *Assembler) Cdq(w Width) {
	if w == W64 {
		a.byte(0x48)
	}
	a.byte(0x99)
}

// ShiftOp is a shift or a rotation.
type ShiftOp uint8

// The shift group.
const (
	ROL ShiftOp = 0
	SHL ShiftOp = 4
	SHR ShiftOp = 5
	SAR ShiftOp = 7
)

// Shift shifts dst by an immediate or by RCX.
func (a *Assembler) Shift(op ShiftOp, w Width, dst, count Operand) {
	switch {
	case count == RCX:
		a.group(opcode(0xd3).sizedOrByte(w), Reg(op), dst)
	case count == Imm(1):
		a.group(opcode(0xd1).sizedOrByte(w), Reg(op), dst)
	case count.IsImm():
		a.group((0xc1 | imm8).sizedOrByte(w), Reg(op), dst)
		a.byte(byte(count.Value()))
	default:
		panic("amd64: shift count must be rcx or an immediate")
	}
}

// Shl, Shr and Sar shift by a constant.
func (a *Assembler) Shl(w Width, dst Operand, n int) { a.Shift(SHL, w, dst, Imm(int32(n))) }
func (a *Assembler) Shr(w Width, dst Operand, n int) { a.Shift(SHR, w, dst, Imm(int32(n))) }
func (a *Assembler) Sar(w Width, dst Operand, n int) { a.Shift(SAR, w, dst, Imm(int32(n))) }

// Shiftx is shlx, shrx or sarx: any count register, and the flags are kept.
func (a *Assembler) Shiftx(op ShiftOp, w Width, dst Reg, src Operand, count Reg) {
	prefix := [...]opcode{SHL: pre66, SHR: preF2, SAR: preF3}[op]
	a.vex((prefix | map0F38 | 0xf7).sized(w), dst, count, src)
}

// Rorx rotates right by a constant and keeps the flags.
func (a *Assembler) Rorx(w Width, dst Reg, src Operand, n int) {
	a.vex((preF2 | map0F3A | 0xf0 | imm8).sized(w), dst, 0, src)
	a.byte(byte(n))
}

// Andn emits dst = ^x & y.
func (a *Assembler) Andn(w Width, dst, x Reg, y Operand) { a.vex((map0F38 | 0xf2).sized(w), dst, x, y) }

// Bzhi keeps the low n bits of src.
func (a *Assembler) Bzhi(w Width, dst Reg, src Operand, n Reg) {
	a.vex((map0F38 | 0xf5).sized(w), dst, n, src)
}

// Blsr clears the lowest set bit.
func (a *Assembler) Blsr(w Width, dst Reg, src Operand) {
	a.vex((map0F38 | 0xf3).sized(w), 1, dst, src)
}

// Pext gathers the bits of src that mask selects.
func (a *Assembler) Pext(w Width, dst, src Reg, mask Operand) {
	a.vex((preF3 | map0F38 | 0xf5).sized(w), dst, src, mask)
}

// Pdep scatters the low bits of src to the places that mask selects.
func (a *Assembler) Pdep(w Width, dst, src Reg, mask Operand) {
	a.vex((preF2 | map0F38 | 0xf5).sized(w), dst, src, mask)
}

// Mulx emits hi:lo = rdx * src, unsigned, and keeps the flags.
func (a *Assembler) Mulx(w Width, hi, lo Reg, src Operand) {
	a.vex((preF2 | map0F38 | 0xf6).sized(w), hi, lo, src)
}

// Popcnt counts set bits; Lzcnt and Tzcnt count leading and trailing zeros.
func (a *Assembler) Popcnt(w Width, dst Reg, src Operand) { a.count(0xb8, w, dst, src) }
func (a *Assembler) Lzcnt(w Width, dst Reg, src Operand)  { a.count(0xbd, w, dst, src) }
func (a *Assembler) Tzcnt(w Width, dst Reg, src Operand)  { a.count(0xbc, w, dst, src) }

func (a *Assembler) count(op opcode, w Width, dst Reg, src Operand) {
	a.encode((preF3 | map0F | op).sized(w), dst, src)
}

// Bts, Btr and Btc copy a bit, named by a register or an immediate, to the carry, and set, clear or flip it.
func (a *Assembler) Bts(w Width, rm, bit Operand) { a.bitTest(5, w, rm, bit) }
func (a *Assembler) Btr(w Width, rm, bit Operand) { a.bitTest(6, w, rm, bit) }
func (a *Assembler) Btc(w Width, rm, bit Operand) { a.bitTest(7, w, rm, bit) }

func (a *Assembler) bitTest(ext Reg, w Width, rm, bit Operand) {
	if bit.IsReg() {
		a.encode((map0F | 0x83 | opcode(ext)<<3).sized(w), bit, rm)
		return
	}
	a.encode((map0F | 0xba | imm8).sized(w), ext, rm)
	a.byte(byte(bit.Value()))
}

// Bswap reverses the bytes of a register at W32 or W64.
func (a *Assembler) Bswap(w Width, r Reg) {
	if rex := byte(w&W64) | byte(r>>3); rex != 0 {
		a.byte(0x40 | rex)
	}
	a.Bytes(0x0f, 0xc8|byte(r&7))
}

// Movbe loads or stores in big-endian order. A W16 load keeps the register's upper bits.
func (a *Assembler) Movbe(w Width, dst, src Operand) {
	if dst.IsReg() {
		a.encode((map0F38 | 0xf0).sized(w), dst, src)
		return
	}
	a.encode((map0F38 | 0xf1).sized(w), src, dst)
}

// Cmov moves on a condition.
func (a *Assembler) Cmov(c Cond, w Width, dst Reg, src Operand) {
	a.encode((map0F | 0x40 | opcode(c)).sized(w), dst, src)
}

// Shld shifts 64 bits left, and fills them up from the top of another register.
func (a *Assembler) Shld(dst, from Reg, n byte) { a.doubleShift(0xa4, dst, from, n) }

// Shrd shifts 64 bits right, and fills them up from the bottom of another register.
func (a *Assembler) Shrd(dst, from Reg, n byte) { a.doubleShift(0xac, dst, from, n) }

func (a *Assembler) doubleShift(op opcode, dst, from Reg, n byte) {
	a.encode((map0F | op | imm8).sized(W64), from, dst)
	a.byte(n)
}

// Setcc writes a condition to a byte.
func (a *Assembler) Setcc(c Cond, rm Operand) { a.encode(map0F|0x90|opcode(c)|byteRM, 0, rm) }

// Lock makes the next instruction atomic: a.Lock().Cmpxchg(...).
func (a *Assembler) Lock() *Assembler { a.byte(0xf0); return a }

// Xchg, Xadd and Cmpxchg exchange r with rm. Xchg with memory is atomic without Lock.
func (a *Assembler) Xchg(w Width, rm Operand, r Reg) { a.encode(opcode(0x87).sizedOrByte(w), r, rm) }
func (a *Assembler) Xadd(w Width, rm Operand, r Reg) { a.encode((map0F | 0xc1).sizedOrByte(w), r, rm) }
func (a *Assembler) Cmpxchg(w Width, rm Operand, r Reg) {
	a.encode((map0F | 0xb1).sizedOrByte(w), r, rm)
}

// Push pushes 64 bits from a register, memory or an immediate.
func (a *Assembler) Push(src Operand) {
	switch {
	case src < X0:
		a.short(0x50, src)
	case src.IsMem():
		a.encode(0xff, 6, src)
	case src.isImm8():
		a.Bytes(0x6a, byte(src.Value()))
	default:
		a.byte(0x68)
		a.field32(src)
	}
}

// Pop pops 64 bits to a register or memory.
func (a *Assembler) Pop(dst Operand) {
	if dst < X0 {
		a.short(0x58, dst)
		return
	}
	a.encode(0x8f, 0, dst)
}

// Ud2 and the rest take no operands.
func (a *Assembler) Ud2()     { a.Bytes(0x0f, 0x0b) }
func (a *Assembler) Pause()   { a.Bytes(0xf3, 0x90) }
func (a *Assembler) Syscall() { a.Bytes(0x0f, 0x05) }
