package amd64

// VectorOp is an AVX2 operation with two sources.
type VectorOp opcode

// The operations of V.
const (
	VANDPS      = VectorOp(map0F | 0x54)
	VANDNPS     = VectorOp(map0F | 0x55)
	VORPS       = VectorOp(map0F | 0x56)
	VXORPS      = VectorOp(map0F | 0x57)
	VPAND       = VectorOp(pre66 | map0F | 0xdb)
	VPANDN      = VectorOp(pre66 | map0F | 0xdf)
	VPOR        = VectorOp(pre66 | map0F | 0xeb)
	VPXOR       = VectorOp(pre66 | map0F | 0xef)
	VPADDB      = VectorOp(pre66 | map0F | 0xfc)
	VPADDD      = VectorOp(pre66 | map0F | 0xfe)
	VPADDQ      = VectorOp(pre66 | map0F | 0xd4 | evexW)
	VPSUBB      = VectorOp(pre66 | map0F | 0xf8)
	VPMULLW     = VectorOp(pre66 | map0F | 0xd5)
	VPMULLD     = VectorOp(pre66 | map0F38 | 0x40)
	VPMADDWD    = VectorOp(pre66 | map0F | 0xf5)
	VPMADDUBSW  = VectorOp(pre66 | map0F38 | 0x04)
	VPMULHUW    = VectorOp(pre66 | map0F | 0xe4)
	VPSUBUSB    = VectorOp(pre66 | map0F | 0xd8)
	VPERMD      = VectorOp(pre66 | map0F38 | 0x36) // y's lanes, in the order that x gives
	VPSADBW     = VectorOp(pre66 | map0F | 0xf6)
	VPCMPEQB    = VectorOp(pre66 | map0F | 0x74)
	VPCMPEQW    = VectorOp(pre66 | map0F | 0x75)
	VPCMPEQD    = VectorOp(pre66 | map0F | 0x76)
	VPCMPGTB    = VectorOp(pre66 | map0F | 0x64)
	VPACKUSWB   = VectorOp(pre66 | map0F | 0x67)
	VPUNPCKLQDQ = VectorOp(pre66 | map0F | 0x6c | evexW)
	VPUNPCKHQDQ = VectorOp(pre66 | map0F | 0x6d | evexW)
	VPSHUFB     = VectorOp(pre66 | map0F38)
)

// UnaryVectorOp is an AVX2 operation with one source.
type UnaryVectorOp opcode

// The operations of VUnary. VPMOVMSKB and VMOVMSKPS write a general register, and VPTEST only the flags.
const (
	VPBROADCASTB   = UnaryVectorOp(pre66 | map0F38 | 0x78)
	VPBROADCASTW   = UnaryVectorOp(pre66 | map0F38 | 0x79)
	VPBROADCASTD   = UnaryVectorOp(pre66 | map0F38 | 0x58)
	VPBROADCASTQ   = UnaryVectorOp(pre66 | map0F38 | 0x59 | evexW)
	VBROADCASTI128 = UnaryVectorOp(pre66 | map0F38 | 0x5a) // from memory, at W256 or W512
	VPMOVZXBW      = UnaryVectorOp(pre66 | map0F38 | 0x30)
	VPMOVZXBD      = UnaryVectorOp(pre66 | map0F38 | 0x31)
	VPMOVZXWD      = UnaryVectorOp(pre66 | map0F38 | 0x33)
	VPMOVSXBD      = UnaryVectorOp(pre66 | map0F38 | 0x21)
	VPMOVSXWD      = UnaryVectorOp(pre66 | map0F38 | 0x23)
	VPMOVMSKB      = UnaryVectorOp(pre66 | map0F | 0xd7)
	VMOVMSKPS      = UnaryVectorOp(map0F | 0x50)
	VPTEST         = UnaryVectorOp(pre66 | map0F38 | 0x17)
	VCVTPH2PS      = UnaryVectorOp(pre66 | map0F38 | 0x13)
)

// VectorShift is a shift of each lane by a constant: the opcode, then its extension in the high bits.
type VectorShift uint16

// The operations of VShift.
const (
	VPSRLD  VectorShift = 2<<8 | 0x72
	VPSRAD  VectorShift = 4<<8 | 0x72
	VPSLLD  VectorShift = 6<<8 | 0x72
	VPSRLQ  VectorShift = 2<<8 | 0x73
	VPSLLQ  VectorShift = 6<<8 | 0x73
	VPSRLDQ VectorShift = 3<<8 | 0x73
	VPSLLDQ VectorShift = 7<<8 | 0x73
)

func (op opcode) wide(w Width) opcode {
	switch w {
	case W256:
		return op | vexL
	case W512:
		return op | evex512
	}
	return op
}

// V emits dst = x op y at W128, W256 or W512.
func (a *Assembler) V(op VectorOp, w Width, dst, x Reg, y Operand) {
	a.vex(opcode(op).wide(w), dst, x, y)
}

// VUnary emits dst = op src.
func (a *Assembler) VUnary(op UnaryVectorOp, w Width, dst Reg, src Operand) {
	a.vex(opcode(op).wide(w), dst, 0, src)
}

// VShift emits dst = src shifted by n.
func (a *Assembler) VShift(op VectorShift, w Width, dst, src Reg, n byte) {
	code := pre66 | map0F | opcode(op&0xff)
	if op&0xff == VPSRLQ&0xff {
		code |= evexW
	}
	a.vexImm(code.wide(w), Reg(op>>8), dst, src, n)
}

// Vmovdqu loads, stores or copies a whole vector, at any alignment.
func (a *Assembler) Vmovdqu(w Width, dst, src Operand) {
	if dst.IsReg() {
		a.vex((preF3 | map0F | 0x6f).wide(w), dst, 0, src)
		return
	}
	a.vex((preF3 | map0F | 0x7f).wide(w), src, 0, dst)
}

func (a *Assembler) vexImm(op opcode, reg, src Reg, rm Operand, imm byte) {
	a.vex(op|imm8, reg, src, rm)
	a.byte(imm)
}

// Vpshufd reorders the 32-bit lanes within each half.
func (a *Assembler) Vpshufd(w Width, dst Reg, src Operand, order byte) {
	a.vexImm((pre66 | map0F | 0x70).wide(w), dst, 0, src, order)
}

// ReversingOrder is the operand with which VPSHUFB turns round the bytes of each lane, of up to W128.
func ReversingOrder(w, lane Width) []byte {
	order := make([]byte, w)
	for i := range order {
		order[i] = byte(i)%byte(W128) ^ byte(lane-1)
	}
	return order
}

// Vpermq reorders the four 64-bit lanes.
func (a *Assembler) Vpermq(dst Reg, src Operand, order byte) {
	a.vexImm(pre66|map0F3A|rexW|vexL, dst, 0, src, order)
}

// Vextracti128 copies the low (0) or high (1) half of src.
func (a *Assembler) Vextracti128(dst Operand, src Reg, half byte) {
	a.vexImm(pre66|map0F3A|0x39|vexL, src, 0, dst, half)
}

// Vcvtps2ph rounds a vector of floats to the nearest numbers of 16 bits.
func (a *Assembler) Vcvtps2ph(w Width, dst, src Reg) {
	a.vexImm((pre66 | map0F3A | 0x1d).wide(w), src, 0, dst, 0)
}

// Vinserti128 copies x with one half replaced by y.
func (a *Assembler) Vinserti128(dst, x Reg, y Operand, half byte) {
	a.vexImm(pre66|map0F3A|0x38|vexL, dst, x, y, half)
}

// Vzeroupper clears the upper halves. Run it after W256 code, before any C code can run.
func (a *Assembler) Vzeroupper() { a.Bytes(0xc5, 0xf8, 0x77) }
