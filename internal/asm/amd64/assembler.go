package amd64

import (
	"encoding/binary"
	"slices"
)

// Assembler collects code. The zero value is ready; Reset keeps its memory for the next use.
type Assembler struct {
	buf     []byte
	relocs  []Reloc
	symbols []Symbol
	labels  []labelState
	fixups  []fixup
}

// Reset empties the assembler. Its labels and marked operands become invalid.
func (a *Assembler) Reset() {
	a.buf, a.relocs, a.symbols = a.buf[:0], a.relocs[:0], a.symbols[:0]
	a.labels, a.fixups = a.labels[:0], a.fixups[:0]
}

// Reserve makes room for n more bytes.
func (a *Assembler) Reserve(n int) { a.buf = slices.Grow(a.buf, n) }

// Offset is the position of the next instruction.
func (a *Assembler) Offset() int { return len(a.buf) }

// Code is the unrelocated code, valid until Reset. Every label that was used must be bound.
func (a *Assembler) Code() []byte {
	for _, l := range a.labels {
		if l.pending != 0 {
			panic("amd64: reference to an unbound label")
		}
	}
	return a.buf
}

// Bytes emits raw bytes.
func (a *Assembler) Bytes(b ...byte) { a.buf = append(a.buf, b...) }

// Data32 emits an immediate, which may be marked with a symbol, as four bytes of data.
func (a *Assembler) Data32(imm Operand) { a.field32(imm) }

// Data64 emits eight bytes of data.
func (a *Assembler) Data64(v uint64) { a.buf = binary.LittleEndian.AppendUint64(a.buf, v) }

func (a *Assembler) byte(b byte) { a.buf = append(a.buf, b) }

func (a *Assembler) int32(v int32) { a.buf = binary.LittleEndian.AppendUint32(a.buf, uint32(v)) }

// field32 emits the displacement or immediate of o, with its relocation.
func (a *Assembler) field32(o Operand) {
	if s := o.symbol(); s != 0 {
		a.reloc(Abs32, a.symbols[s-1])
	}
	a.int32(o.Value())
}

// immediate emits an immediate of size bytes.
func (a *Assembler) immediate(size int, imm Operand) {
	switch size {
	case 1:
		a.byte(byte(imm.Value()))
	case 2:
		a.buf = binary.LittleEndian.AppendUint16(a.buf, uint16(imm.Value()))
	default:
		a.field32(imm)
	}
}

// opcode holds the opcode in its low byte, then the escape map, the mandatory prefix and flags.
// The map and prefix fields use the numbers that VEX gives them.
type opcode uint32

const (
	map0F    opcode = 1 << 8
	map0F38  opcode = 2 << 8
	map0F3A  opcode = 3 << 8
	pre66    opcode = 1 << 10
	preF3    opcode = 2 << 10
	preF2    opcode = 3 << 10
	rexW     opcode = 1 << 12
	byteReg  opcode = 1 << 13 // the reg field names a byte register
	byteRM   opcode = 1 << 14 // so does the r/m field
	size16   opcode = 1 << 15
	vexL     opcode = 1 << 16
	evex512  opcode = 1 << 17
	evexW    opcode = 1 << 18 // the EVEX form has 64-bit lanes
	evexOnly opcode = 1 << 19 // at any width
	imm8     opcode = 1 << 20 // bits 20 to 22 count the bytes that follow the address
)

// sized adds the operand-size bits.
func (op opcode) sized(w Width) opcode {
	switch w {
	case W64:
		return op | rexW
	case W16:
		return op | size16
	}
	return op
}

// sizedOrByte is sized for opcodes whose byte form has the lowest bit clear.
func (op opcode) sizedOrByte(w Width) opcode {
	if w == W8 {
		return op&^1 | byteReg | byteRM
	}
	return op.sized(w)
}

// extension gives the R, X and B bits of a REX prefix.
func extension(reg Reg, rm Operand) byte {
	rex := byte(reg&8) >> 1
	switch {
	case rm < NoReg:
		rex |= byte(rm&8) >> 3
	case rm&kindMask == kindMem:
		if rm&24 == 8 {
			rex |= 1
		}
		if rm>>indexShift&24 == 8 {
			rex |= 2
		}
	case rm&kindMask != kindLabel:
		panic("amd64: operand must be a register or memory")
	}
	return rex
}

// encode emits a legacy instruction up to its immediate.
func (a *Assembler) encode(op opcode, reg Reg, rm Operand) {
	if reg >= NoReg {
		panic("amd64: operand must be a register")
	}
	if op&size16 != 0 {
		a.byte(0x66)
	}
	if p := op >> 10 & 3; p != 0 {
		a.byte("\x00\x66\xf3\xf2"[p])
	}
	rex := extension(reg, rm) | byte(op&rexW>>9)
	if rex != 0 || op&byteReg != 0 && reg >= RSP || op&byteRM != 0 && rm >= RSP && rm < X0 {
		a.byte(0x40 | rex)
	}
	switch op & map0F3A {
	case 0:
		a.byte(byte(op))
	case map0F:
		a.buf = append(a.buf, 0x0f, byte(op))
	case map0F38:
		a.buf = append(a.buf, 0x0f, 0x38, byte(op))
	default:
		a.buf = append(a.buf, 0x0f, 0x3a, byte(op))
	}
	a.modRM(op, reg, rm)
}

// vex emits a VEX instruction up to its immediate. An unused second source is passed as 0.
func (a *Assembler) vex(op opcode, reg, src Reg, rm Operand) {
	if reg|src >= NoReg {
		panic("amd64: operand must be a register")
	}
	if op&evex512 != 0 {
		a.evex(op, Packed{Width: W512}, reg, src, rm)
		return
	}
	rex := extension(reg, rm)
	last := byte(^src&15)<<3 | byte(op&vexL>>14) | byte(op>>10&3)
	if rex&3 == 0 && op&(map0F3A|rexW) == map0F {
		a.buf = append(a.buf, 0xc5, ^rex&4<<5|last, byte(op))
	} else {
		a.buf = append(a.buf, 0xc4, ^rex<<5|byte(op>>8&3), byte(op&rexW>>5)|last, byte(op))
	}
	a.modRM(op, reg, rm)
}

func (a *Assembler) modRM(op opcode, reg Reg, rm Operand) {
	r := byte(reg&7) << 3
	if rm < NoReg {
		a.byte(0xc0 | r | byte(rm&7))
		return
	}
	if rm&kindMask == kindLabel {
		a.byte(r | 5)
		a.labelField(Label(rm.symbol()), rm.Value()-4-int32(op>>20&7))
		return
	}
	base, index := byte(rm&31), byte(rm>>indexShift&31)
	sib := byte(rm>>scaleShift&3)<<6 | index&7<<3
	if index == absent {
		sib = 4 << 3
	}
	if base == absent {
		a.buf = append(a.buf, r|4, sib|5)
		a.field32(rm)
		return
	}
	base &= 7
	mod := byte(0x80)
	if rm.isImm8() && (op&evex512 == 0 || rm.Value() == 0) { // EVEX would scale a short displacement
		mod = 0x40
		if rm.Value() == 0 && base != 5 {
			mod = 0
		}
	}
	if index == absent && base != 4 {
		a.byte(mod | r | base)
	} else {
		a.buf = append(a.buf, mod|r|4, sib|base)
	}
	switch mod {
	case 0x40:
		a.byte(byte(rm.Value()))
	case 0x80:
		a.field32(rm)
	}
}

// Nop emits n bytes of no-operation in as few instructions as possible.
func (a *Assembler) Nop(n int) {
	nops := [...]string{"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00",
		"\x66\x0f\x1f\x44\x00\x00", "\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00",
		"\x66\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x66\x0f\x1f\x84\x00\x00\x00\x00\x00"}
	for n > 0 {
		k := min(n, len(nops)-1)
		a.buf = append(a.buf, nops[k]...)
		n -= k
	}
}

// Align pads with no-operations to a multiple of n, a power of two.
func (a *Assembler) Align(n int) { a.Nop(-len(a.buf) & (n - 1)) }
