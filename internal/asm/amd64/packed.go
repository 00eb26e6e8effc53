package amd64

import "math/bits"

// Mask is one of AVX-512's mask registers. Zero is none.
type Mask uint8

// Packed is the shape of a vector operation. The shorter VEX form is used wherever there is one.
type Packed struct {
	Width Width // W128, W256 or W512
	Lane  Width
	Float bool
	Mask  Mask // the lanes to write; the others keep their values
}

// byLane has an opcode for each width of integer lane, then for float and double. Zero is none.
type byLane [6]opcode

func (p Packed) pick(ops *byLane) opcode {
	i := bits.TrailingZeros8(uint8(p.Lane))
	if p.Float {
		i += 2
	}
	if ops[i] == 0 {
		panic("amd64: no such vector instruction")
	}
	return ops[i]
}

const (
	sse2  = pre66 | map0F
	sse4  = pre66 | map0F38
	sse4i = pre66 | map0F3A | imm8
	pd    = sse2 | evexW
	q512  = evexW | evexOnly
)

// PackedOp is an operation on each pair of lanes.
type PackedOp uint8

// The operations of Lanewise. Those on 8-byte lanes that AVX2 lacks need AVX-512: PMUL, PMIN, PMAX and PSAR.
const (
	PADD PackedOp = iota
	PSUB
	PMUL
	PMULHALVES // the unsigned product of the low halves
	PDIV
	PAND
	POR
	PXOR
	PMIN // signed
	PMAX
	PSHL
	PSHR
	PSAR
	PFMA // adds the product to dst
)

var packedOps = [...]byLane{
	PADD:       {sse2 | 0xfc, sse2 | 0xfd, sse2 | 0xfe, pd | 0xd4, map0F | 0x58, pd | 0x58},
	PSUB:       {sse2 | 0xf8, sse2 | 0xf9, sse2 | 0xfa, pd | 0xfb, map0F | 0x5c, pd | 0x5c},
	PMUL:       {0, sse2 | 0xd5, sse4 | 0x40, sse4 | q512 | 0x40, map0F | 0x59, pd | 0x59},
	PMULHALVES: {3: pd | 0xf4},
	PDIV:       {4: map0F | 0x5e, pd | 0x5e},
	PAND:       {sse2 | 0xdb, sse2 | 0xdb, sse2 | 0xdb, pd | 0xdb, map0F | 0x54, pd | 0x54},
	POR:        {sse2 | 0xeb, sse2 | 0xeb, sse2 | 0xeb, pd | 0xeb, map0F | 0x56, pd | 0x56},
	PXOR:       {sse2 | 0xef, sse2 | 0xef, sse2 | 0xef, pd | 0xef, map0F | 0x57, pd | 0x57},
	PMIN:       {sse4 | 0x38, sse2 | 0xea, sse4 | 0x39, sse4 | q512 | 0x39, map0F | 0x5d, pd | 0x5d},
	PMAX:       {sse4 | 0x3c, sse2 | 0xee, sse4 | 0x3d, sse4 | q512 | 0x3d, map0F | 0x5f, pd | 0x5f},
	PSHL:       {2: sse4 | 0x47, sse4 | rexW | 0x47},
	PSHR:       {2: sse4 | 0x45, sse4 | rexW | 0x45},
	PSAR:       {2: sse4 | 0x46, sse4 | q512 | 0x46},
	PFMA:       {4: sse4 | 0xb8, sse4 | rexW | 0xb8},
}

// packed emits an instruction up to its immediate.
func (a *Assembler) packed(op opcode, p Packed, reg, src Reg, rm Operand) {
	if p.Width != W512 && p.Mask == 0 && op&evexOnly == 0 {
		a.vex(op.wide(p.Width), reg, src, rm)
		return
	}
	a.evex(op, p, reg, src, rm)
}

// Lanewise emits dst = x op y.
func (a *Assembler) Lanewise(op PackedOp, p Packed, dst, x Reg, y Operand) {
	a.packed(p.pick(&packedOps[op]), p, dst, x, y)
}

// ShiftLanes shifts by a constant. The operation is PSHL, PSHR or PSAR.
func (a *Assembler) ShiftLanes(op PackedOp, p Packed, dst, src Reg, n byte) {
	ops := byLane{1: sse2 | 0x71, sse2 | 0x72, pd | 0x73}
	if op == PSAR {
		ops[3] = sse2 | q512 | 0x72
	}
	a.packed(p.pick(&ops), p, [...]Reg{PSHL: 6, PSHR: 2, PSAR: 4}[op], dst, src)
	a.byte(n)
}

// CountLaneBits counts the ones in each lane, with AVX-512 VPOPCNTDQ.
func (a *Assembler) CountLaneBits(p Packed, dst Reg, src Operand) {
	a.packed(p.pick(&byLane{2: sse4 | evexOnly | 0x55, sse4 | q512 | 0x55}), p, dst, 0, src)
}

// SqrtLanes takes square roots.
func (a *Assembler) SqrtLanes(p Packed, dst Reg, src Operand) {
	a.packed(p.pick(&byLane{4: map0F | 0x51, pd | 0x51}), p, dst, 0, src)
}

// RoundLanes rounds to integral values.
func (a *Assembler) RoundLanes(mode Rounding, p Packed, dst Reg, src Operand) {
	a.packed(p.pick(&byLane{4: sse4i | 0x08, sse4i | evexW | 0x09}), p, dst, 0, src)
	a.byte(byte(mode))
}

// MoveLanes loads, stores or copies a vector. Lanes that the mask leaves out never fault.
func (a *Assembler) MoveLanes(p Packed, dst, src Operand) {
	op := preF3 | map0F | 0x6f
	if p.Float = false; p.Mask != 0 {
		op = p.pick(&byLane{preF2 | map0F | 0x6f, preF2 | map0F | evexW | 0x6f, op, op | evexW})
	}
	if dst.IsMem() {
		op, dst, src = op+0x10, src, dst
	}
	a.packed(op, p, dst, 0, src)
}

// Broadcast repeats the first lane of src.
func (a *Assembler) Broadcast(p Packed, dst Reg, src Operand) {
	p.Float = false
	a.packed(p.pick(&byLane{sse4 | 0x78, sse4 | 0x79, sse4 | 0x58, sse4 | evexW | 0x59}), p, dst, 0, src)
}

// LaneTest is a comparison of lanes, which is false for NaN. Its value is the floating-point predicate.
type LaneTest uint8

// The comparisons. Integers have no LanesLessEqual.
const (
	LanesEqual     LaneTest = 0
	LanesLess      LaneTest = 0x11
	LanesLessEqual LaneTest = 0x12
)

func (a *Assembler) compareLanes(t LaneTest, p Packed, form opcode, dst, x, y Reg) {
	switch {
	case p.Float:
		a.packed(p.pick(&byLane{4: map0F | 0xc2, pd | 0xc2})|form, p, dst, x, y)
		a.byte(byte(t))
	case t == LanesEqual:
		a.packed(p.pick(&byLane{sse2 | 0x74, sse2 | 0x75, sse2 | 0x76, sse4 | evexW | 0x29})|form, p, dst, x, y)
	default:
		a.packed(p.pick(&byLane{sse2 | 0x64, sse2 | 0x65, sse2 | 0x66, sse4 | evexW | 0x37})|form, p, dst, y, x)
	}
}

// CompareLanes sets all the bits of each lane where x and y pass the test, at W128 or W256.
func (a *Assembler) CompareLanes(t LaneTest, p Packed, dst, x, y Reg) {
	a.compareLanes(t, p, 0, dst, x, y)
}

// CompareIntoMask is CompareLanes for AVX-512.
func (a *Assembler) CompareIntoMask(t LaneTest, p Packed, dst Mask, x, y Reg) {
	a.compareLanes(t, p, evexOnly, Reg(dst), x, y)
}

// SelectLanes takes each lane from yes where x and y pass the test, and otherwise from no. It works in the mask register
// if it is given one, and otherwise in dst, which must then be none of the operands.
func (a *Assembler) SelectLanes(t LaneTest, p Packed, scratch Mask, dst, x, y, yes, no Reg) {
	if scratch == 0 {
		a.CompareLanes(t, p, dst, x, y)
		a.vexImm((pre66 | map0F3A | 0x4c).wide(p.Width), dst, no, yes, byte(dst&15)<<4)
		return
	}
	a.CompareIntoMask(t, p, scratch, x, y)
	p.Float, p.Mask = false, scratch
	a.packed(p.pick(&byLane{sse4 | 0x66, sse4 | evexW | 0x66, sse4 | 0x64, sse4 | evexW | 0x64}), p, dst, no, yes)
}

// sizePair numbers the pairs of a narrower and a wider integer lane, as the opcodes that convert between them do.
func sizePair(narrow, wide Width) opcode {
	return [...]opcode{W8: 0, W16: 2, W32: 3}[narrow] + opcode(bits.TrailingZeros8(uint8(wide))) - 1
}

// ExtendLanes widens integers to the lanes of p.
func (a *Assembler) ExtendLanes(p Packed, from Width, isUnsigned bool, dst Reg, src Operand) {
	op := sse4 | 0x20 + sizePair(from, p.Lane)
	if isUnsigned {
		op += 0x10
	}
	a.packed(op, p, dst, 0, src)
}

// TruncateLanes narrows the integers of p, with AVX-512.
func (a *Assembler) TruncateLanes(p Packed, to Width, dst, src Reg) {
	a.packed(preF3|map0F38|evexOnly|0x30+sizePair(to, p.Lane), p, src, 0, dst)
}

// HalveLanes narrows the integers of p to half their size, with AVX2.
func (a *Assembler) HalveLanes(p Packed, dst, src Reg) {
	const evenLanes = 0b1000
	if p.Lane == W64 {
		a.Vpshufd(p.Width, dst, src, evenLanes)
	} else { // packing saturates, so the upper halves are cleared first
		a.ShiftLanes(PSHL, p, dst, src, 4*byte(p.Lane))
		a.ShiftLanes(PSHR, p, dst, dst, 4*byte(p.Lane))
		a.packed(p.pick(&byLane{1: sse2 | 0x67, sse4 | 0x2b}), p, dst, dst, dst)
	}
	if p.Width == W256 {
		a.Vpermq(dst, dst, evenLanes)
	}
}

// ConvertLanes converts to or from floating point, truncating. Longs need AVX-512, and there is no float to long.
func (a *Assembler) ConvertLanes(to, from Packed, dst, src Reg) {
	ops := &byLane{4: preF3 | map0F | 0x5b, pd | 0xe6}
	switch {
	case to.Float && to.Lane == W32:
		ops = &byLane{2: map0F | 0x5b, map0F | q512 | 0x5b, 5: pd | 0x5a}
	case to.Float:
		ops = &byLane{2: preF3 | map0F | 0xe6, preF3 | map0F | q512 | 0xe6, map0F | 0x5a}
	case to.Lane == W64:
		ops = &byLane{5: sse2 | q512 | 0x7a}
	}
	a.packed(from.pick(ops), Packed{Width: max(to.Width, from.Width)}, dst, 0, src)
}

// UpperBytes moves down the n bytes that follow the first n, for n up to 32.
func (a *Assembler) UpperBytes(n Width, dst, src Reg) {
	switch n {
	case W256:
		a.Vextracti256(dst, src, 1)
	case W128:
		a.Vextracti128(dst, src, 1)
	default:
		a.VShift(VPSRLDQ, W128, dst, src, byte(n))
	}
}

// SetMask copies a general register to a mask register.
func (a *Assembler) SetMask(dst Mask, src Reg) { a.vex(preF2|map0F|rexW|0x92, Reg(dst), 0, src) }

// GetMask copies the first 16 bits of a mask register.
func (a *Assembler) GetMask(dst Reg, src Mask) { a.vex(map0F|0x93, dst, 0, Reg(src)) }

// InvertMask flips the first 16 bits of a mask register.
func (a *Assembler) InvertMask(dst, src Mask) { a.vex(map0F|0x44, Reg(dst), 0, Reg(src)) }

// CompressLanes moves the lanes of the mask to the start of dst, with AVX-512.
func (a *Assembler) CompressLanes(p Packed, dst, src Reg) {
	p.Float = false
	a.packed(p.pick(&byLane{2: sse4 | evexOnly | 0x8b, sse4 | q512 | 0x8b}), p, src, 0, dst)
}
