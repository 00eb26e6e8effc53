package amd64

// Instructions for checksums and hashes. The SHA ones are an extension that x86-64-v3 does not promise.

// The rounds of AES, for V. They too are an extension.
const (
	VAESENC = VectorOp(pre66|map0F38|0xdc) + iota
	VAESENCLAST
	VAESDEC
	VAESDECLAST
)

// SHAOp is a step of SHA-1 or SHA-256 that updates its first operand.
type SHAOp uint8

// The operations of SHA. SHA256RNDS2 also reads xmm0.
const (
	SHA1NEXTE SHAOp = 0xc8 + iota
	SHA1MSG1
	SHA1MSG2
	SHA256RNDS2
	SHA256MSG1
	SHA256MSG2
)

// SHA emits a step. It has no VEX form, so memory must be aligned.
func (a *Assembler) SHA(op SHAOp, dst Reg, src Operand) { a.encode(map0F38|opcode(op), dst, src) }

// Sha1rnds4 runs four rounds with one of SHA-1's four functions.
func (a *Assembler) Sha1rnds4(dst Reg, src Operand, function byte) {
	a.encode(map0F3A|0xcc|imm8, dst, src)
	a.byte(function)
}

// Crc32c adds one or eight bytes to a CRC-32C.
func (a *Assembler) Crc32c(w Width, crc Reg, src Operand) {
	a.encode((preF2 | map0F38 | 0xf1).sizedOrByte(w), crc, src)
}

// Vpclmulqdq multiplies without carries. Bit 0 of halves picks the half of x, and bit 4 that of y.
// Widths above W128 are a further extension, as they are for AES.
func (a *Assembler) Vpclmulqdq(w Width, dst, x Reg, y Operand, halves byte) {
	a.vexImm((pre66 | map0F3A | 0x44).wide(w), dst, x, y, halves)
}

// Vpalignr takes 16 bytes of high:low, from byte n on.
func (a *Assembler) Vpalignr(dst, high Reg, low Operand, n byte) {
	a.vexImm(pre66|map0F3A|0x0f, dst, high, low, n)
}
