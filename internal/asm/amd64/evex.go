package amd64

// W512 has the first 16 registers, and only packed.go has masks. So in vector.go the operations that AVX-512 turns into
// masks have no W512 form: comparisons, VPMOVMSKB and VPTEST.

func (a *Assembler) evex(op opcode, p Packed, reg, src Reg, rm Operand) {
	const lowRegisters, lowSource = 0x10, 0x08
	second := byte(^src&15)<<3 | 4 | byte(op>>10&3)
	third := byte(p.Width/W256)<<5 | lowSource | byte(p.Mask)
	if op&(rexW|evexW) != 0 {
		second |= 0x80
	}
	a.buf = append(a.buf, 0x62, ^extension(reg, rm)<<5|lowRegisters|byte(op>>8&3), second, third, byte(op))
	a.modRM(op|evex512, reg, rm)
}

// Vextracti256 copies the low (0) or high (1) half of a W512 register.
func (a *Assembler) Vextracti256(dst Operand, src Reg, half byte) {
	a.vexImm(pre66|map0F3A|0x3b|evex512|evexW, src, 0, dst, half)
}

// Vprold rotates each 32-bit lane of a W512 vector left.
func (a *Assembler) Vprold(dst, src Reg, n byte) { a.vexImm(pre66|map0F|0x72|evex512, 1, dst, src, n) }
