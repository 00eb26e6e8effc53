package amd64

import "encoding/binary"

// Label is a position in the code. The zero Label is "none".
type Label int32

type labelState struct {
	offset  int32 // -1 until bound
	pending int32 // head of the chain of fixups, counted from 1
}

// fixup is a field that receives the label's offset plus addend.
type fixup struct {
	at, addend, next int32
	short            bool
}

// NewLabel makes an unbound label.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, labelState{offset: -1})
	return Label(len(a.labels))
}

// Here makes a label bound to the next instruction.
func (a *Assembler) Here() Label {
	a.labels = append(a.labels, labelState{offset: int32(len(a.buf))})
	return Label(len(a.labels))
}

// LabelOffset is the position of a label, or -1 while it is unbound.
func (a *Assembler) LabelOffset(l Label) int { return int(a.labels[l-1].offset) }

// Awaited reports whether code refers to a label that is not bound yet.
func (a *Assembler) Awaited(l Label) bool { return a.labels[l-1].pending != 0 }

// Bind puts a label at the next instruction.
func (a *Assembler) Bind(l Label) {
	s := &a.labels[l-1]
	if s.offset >= 0 {
		panic("amd64: label bound twice")
	}
	s.offset = int32(len(a.buf))
	for s.pending != 0 {
		f := &a.fixups[s.pending-1]
		v := s.offset + f.addend
		switch {
		case !f.short:
			binary.LittleEndian.PutUint32(a.buf[f.at:], uint32(v))
		case fits8(v):
			a.buf[f.at] = byte(v)
		default:
			panic("amd64: short jump out of range")
		}
		s.pending = f.next
	}
}

func (a *Assembler) await(s *labelState, addend int32, short bool) {
	a.fixups = append(a.fixups, fixup{int32(len(a.buf)), addend, s.pending, short})
	s.pending = int32(len(a.fixups))
}

// labelField emits the distance from the field to the label, plus delta.
func (a *Assembler) labelField(l Label, delta int32) { a.labelOffset32(l, delta-int32(len(a.buf))) }

func (a *Assembler) labelOffset32(l Label, addend int32) {
	s := &a.labels[l-1]
	if s.offset < 0 {
		a.await(s, addend, false)
	}
	a.int32(s.offset + addend)
}

// DataLabel emits the installed 32-bit address of a label, as in a jump table.
func (a *Assembler) DataLabel(l Label) {
	a.reloc(Abs32, Symbol{Kind: CodeStart})
	a.labelOffset32(l, 0)
}

// LoadTable loads the 32-bit entry number index of the table at a label.
func (a *Assembler) LoadTable(dst Reg, table Label, index Reg) {
	a.Mov(W32, dst, Scaled(index, 4, 0))
	a.buf = a.buf[:len(a.buf)-4]
	a.DataLabel(table)
}

// jumpBack emits the two-byte jump op if l is bound and near enough.
func (a *Assembler) jumpBack(op byte, l Label) bool {
	target := a.labels[l-1].offset
	distance := target - int32(len(a.buf)) - 2
	if target < 0 || !fits8(distance) {
		return false
	}
	a.buf = append(a.buf, op, byte(distance))
	return true
}

func (a *Assembler) jumpShort(op byte, l Label) {
	if a.jumpBack(op, l) {
		return
	}
	s := &a.labels[l-1]
	if s.offset >= 0 {
		panic("amd64: short jump out of range")
	}
	a.byte(op)
	a.await(s, -int32(len(a.buf))-1, true)
	a.byte(0)
}

// Jmp jumps to a label, in the short form if it is bound and near.
func (a *Assembler) Jmp(l Label) {
	if !a.jumpBack(0xeb, l) {
		a.byte(0xe9)
		a.labelField(l, -4)
	}
}

// Jcc jumps to a label on a condition, in the short form if it is bound and near.
func (a *Assembler) Jcc(c Cond, l Label) {
	if !a.jumpBack(0x70|byte(c), l) {
		a.buf = append(a.buf, 0x0f, 0x80|byte(c))
		a.labelField(l, -4)
	}
}

// JmpShort jumps to a label that the caller knows to be within 127 bytes.
func (a *Assembler) JmpShort(l Label) { a.jumpShort(0xeb, l) }

// JccShort is JmpShort on a condition.
func (a *Assembler) JccShort(c Cond, l Label) { a.jumpShort(0x70|byte(c), l) }

// Call calls a label.
func (a *Assembler) Call(l Label) { a.byte(0xe8); a.labelField(l, -4) }

// CallSym calls the address that a symbol names.
func (a *Assembler) CallSym(s Symbol) { a.byte(0xe8); a.reloc(Rel32, s); a.int32(0) }

// JmpSym jumps to the address that a symbol names.
func (a *Assembler) JmpSym(s Symbol) { a.byte(0xe9); a.reloc(Rel32, s); a.int32(0) }

// JccSym is JmpSym on a condition.
func (a *Assembler) JccSym(c Cond, s Symbol) {
	a.buf = append(a.buf, 0x0f, 0x80|byte(c))
	a.reloc(Rel32, s)
	a.int32(0)
}

// CallAddr calls a fixed address below 2 GiB.
func (a *Assembler) CallAddr(addr uint32) { a.CallSym(Symbol{Address, addr}) }

// JmpAddr jumps to a fixed address below 2 GiB.
func (a *Assembler) JmpAddr(addr uint32) { a.JmpSym(Symbol{Address, addr}) }

// CallIndirect calls the 64-bit address in a register or in memory.
func (a *Assembler) CallIndirect(rm Operand) { a.encode(0xff, 2, rm) }

// JmpIndirect jumps to the 64-bit address in a register or in memory.
func (a *Assembler) JmpIndirect(rm Operand) { a.encode(0xff, 4, rm) }

// Ret returns.
func (a *Assembler) Ret() { a.byte(0xc3) }
