package amd64

import (
	"encoding/binary"
	"math"
	"slices"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/c2/ir"
	"dewar/internal/c2/regalloc"
)

const (
	lanesInUse   x.Mask = 1
	lanesPassing x.Mask = 2
)

// kernel is the state of emitting one VectorLoop.
type kernel struct {
	*compilation
	*ir.Kernel
	scalars             []regalloc.Move
	streams             []x.Reg // the address of each array, plus its first index times the element size
	position, left, tmp x.Reg
	part                x.Reg // the trips of a partial round
	usesTwins           bool
	sign                int32 // of the position
}

// register takes registers from the top, where the allocator has the fewest values.
func (k *kernel) register(n uint8) x.Reg {
	if twin, has := k.Twins[n]; has && k.usesTwins {
		n = twin
	}
	return x.X15 - x.Reg(n)
}

func (c *compilation) vectorLoop(v *ir.Value) {
	k := kernel{compilation: c, Kernel: c.f.Kernels[v.Aux], sign: 1}
	c.clobber(machine.Regs[regalloc.Float] &^ (1<<(x.X15+1-x.Reg(k.Registers)) - 1))
	args := make([]regalloc.Move, len(v.Args))
	for i, arg := range v.Args {
		args[i] = c.argument(arg, x.NoReg)
	}
	for range k.Streams {
		k.streams = append(k.streams, c.temp())
	}
	if k.Masks {
		k.part = c.temp()
	}
	if k.position, k.left, k.tmp = c.temp(), c.temp(), c.temp(); !c.emitting {
		return
	}
	if k.scalars = args[1+2*k.Streams:]; k.Down {
		k.sign = -1
	}
	for i, address := range k.streams {
		if at := slices.IndexFunc(k.Round, func(s ir.Step) bool { return isAccess(s) && s.Stream == i }); at >= 0 {
			array, index := k.inRegister(args[1+2*i], address), k.inRegister(args[2+2*i], k.tmp)
			c.AddressOf(address, array)
			if v.Args[2+2*i].Kind == ir.Long {
				c.Add(x.W64, address, index)
				continue
			}
			c.Mov(x.W32, k.tmp, index)
			c.Lea(x.W64, address, x.Indexed(address, k.tmp, int(k.Round[at].Lane.Bytes), 0))
		}
	}
	k.steps(k.Before, 0, 0)
	c.moveTo(k.left, args[0])
	c.Clear(k.position)
	if k.Masks {
		k.roundsWithEnds()
	} else {
		k.wholeRounds()
	}
	k.steps(k.After, 0, 0)
	c.Vzeroupper()
}

func isAccess(s ir.Step) bool { return s.Op == ir.LaneLoad || s.Op == ir.LaneStore }

// inRegister returns the register that an operand is in, or else moves it to a spare one.
func (c *compilation) inRegister(operand regalloc.Move, spare x.Reg) x.Reg {
	if operand.From.IsReg() {
		return x.Reg(operand.From)
	}
	c.moveTo(spare, operand)
	return spare
}

// wholeRounds runs until fewer trips are left than a round takes.
func (k *kernel) wholeRounds() {
	const unrolledSteps = 24
	for _, copies := range [...]int32{4, 1} {
		if copies > 1 && int(copies)*len(k.Round) > unrolledSteps {
			continue
		}
		trips, done := copies*int32(k.Lanes), k.NewLabel()
		k.Sub(x.W32, k.left, x.Imm(trips))
		k.Jcc(x.Below, done)
		top := k.Here()
		for i := range copies {
			k.usesTwins = i%2 == 1
			k.steps(k.Round, k.sign*i*int32(k.Lanes), 0)
		}
		k.usesTwins = false
		k.Add(x.W64, k.position, x.Imm(k.sign*trips))
		k.Sub(x.W32, k.left, x.Imm(trips))
		k.Jcc(x.AboveEqual, top)
		k.Bind(done)
		k.Add(x.W32, k.left, x.Imm(trips))
	}
}

// roundsWithEnds adds a partial round for the last trips. In a long loop the same code first runs the trips that bring
// one stream to a whole vector's boundary, since an access that crosses a cache line costs as much as two.
func (k *kernel) roundsWithEnds() {
	const roundsWorthAligning = 8
	whole, partial, done := k.NewLabel(), k.NewLabel(), k.NewLabel()
	if s := k.alignedAccess(); s != nil && !k.Down {
		k.Cmp(x.W32, k.left, x.Imm(roundsWorthAligning*int32(k.Lanes)))
		k.Jcc(x.Below, whole)
		k.Lea(x.W32, k.part, x.At(k.streams[s.Stream], int32(s.Aux)))
		k.Neg(x.W32, k.part)
		k.Shr(x.W32, k.part, log2(int64(s.Lane.Bytes)))
		k.And(x.W32, k.part, x.Imm(int32(k.Lanes-1)))
		k.Jcc(x.NotZero, partial)
	}
	k.Bind(whole)
	k.wholeRounds()
	k.Jcc(x.Zero, done)
	k.Mov(x.W32, k.part, k.left)

	k.Bind(partial)
	k.Mov(x.W64, k.tmp, x.Imm(-1))
	k.Bzhi(x.W64, k.tmp, k.tmp, k.part)
	if k.Down { // the last lanes, and the loop ends here
		k.Neg(x.W32, k.part)
		k.Add(x.W32, k.part, x.Imm(int32(k.Lanes)))
		k.Shiftx(x.SHL, x.W64, k.tmp, k.tmp, k.part)
	}
	k.SetMask(lanesInUse, k.tmp)
	if k.steps(k.Round, 0, lanesInUse); !k.Down {
		k.Add(x.W64, k.position, k.part)
		k.Sub(x.W32, k.left, k.part)
		k.Jcc(x.NotZero, whole)
	}
	k.Bind(done)
}

// alignedAccess returns a store, or else a load, or else nil.
func (k *kernel) alignedAccess() (access *ir.Step) {
	for i, s := range k.Round {
		if s.Op == ir.LaneStore || s.Op == ir.LaneLoad && access == nil {
			access = &k.Round[i]
		}
	}
	return access
}

var packedOps = [...]x.PackedOp{
	ir.LaneAdd: x.PADD, ir.LaneSub: x.PSUB, ir.LaneMul: x.PMUL, ir.LaneMulHalves: x.PMULHALVES, ir.LaneDiv: x.PDIV,
	ir.LaneAnd: x.PAND, ir.LaneOr: x.POR, ir.LaneXor: x.PXOR, ir.LaneMin: x.PMIN, ir.LaneMax: x.PMAX,
	ir.LaneShl: x.PSHL, ir.LaneShr: x.PSAR, ir.LaneUshr: x.PSHR,
}

func (k *kernel) bytesOf(lane ir.Lane) x.Width { return x.Width(k.Lanes) * x.Width(lane.Bytes) }

func (k *kernel) shapeOf(lane ir.Lane) x.Packed {
	return x.Packed{Width: max(k.bytesOf(lane), x.W128), Lane: x.Width(lane.Bytes), Float: lane.Float}
}

// steps emits steps for the round that is some elements from the position.
func (k *kernel) steps(steps []ir.Step, ahead int32, mask x.Mask) {
	for _, s := range steps {
		p, dst, args := k.shapeOf(s.Lane), k.register(s.Dst), [4]x.Reg{}
		for i, arg := range s.Args {
			args[i] = k.register(arg)
		}
		switch s.Op {
		case ir.LaneConst, ir.LaneScalar, ir.LanePosition:
			k.repeat(s, dst, ahead)
		case ir.LaneOffsets:
			k.MoveLanes(p, dst, x.AtLabel(k.OutOfLine(k.offsets(p))))
		case ir.LaneLoad:
			k.move(s.Lane, mask, dst, k.element(s, ahead))
		case ir.LaneStore:
			k.move(s.Lane, mask, k.element(s, ahead), args[0])
		case ir.LaneCarry:
			k.move(s.Lane, mask, dst, args[0])
		case ir.LaneSum:
			k.sumInOrder(s.Lane, mask, dst, args[0])
		case ir.LaneBitCount:
			k.CountLaneBits(p, dst, args[0])
		case ir.LaneReverseBytes:
			order := k.OutOfLine(func() { k.Bytes(x.ReversingOrder(p.Width, p.Lane)...) })
			k.V(x.VPSHUFB, p.Width, dst, args[0], x.AtLabel(order))
		case ir.LaneSqrt:
			k.SqrtLanes(p, dst, args[0])
		case ir.LaneFloor, ir.LaneCeil, ir.LaneRint:
			k.RoundLanes(roundings[ir.Floor+ir.Op(s.Op-ir.LaneFloor)], p, dst, args[0])
		case ir.LaneFma:
			k.MoveLanes(p, dst, args[2])
			k.Lanewise(x.PFMA, p, dst, args[0], args[1])
		case ir.LaneConvert, ir.LaneZeroExtend:
			k.convertLanes(s, dst, args[0])
		case ir.LaneToHalf:
			k.Vcvtps2ph(k.shapeOf(s.From).Width, dst, args[0])
		case ir.LaneFromHalf:
			k.VUnary(x.VCVTPH2PS, p.Width, dst, args[0])
		case ir.LaneSelect:
			test, scratch := [...]x.LaneTest{ir.Eq: x.LanesEqual, ir.Lt: x.LanesLess, ir.Le: x.LanesLessEqual}[s.Cond], x.Mask(0)
			if k.Masks {
				scratch = lanesPassing
			}
			k.SelectLanes(test, k.shapeOf(s.From), scratch, dst, args[0], args[1], args[2], args[3])
		case ir.LaneUpper:
			k.UpperBytes(x.Width(s.Aux), dst, args[0])
		case ir.LaneResult:
			k.Fmov(p.Lane, x.At(macro.Thread, ir.KernelResult(int(s.Aux), ir.Long).Offset), args[0])
		default:
			if len(s.Args) == 1 {
				k.ShiftLanes(packedOps[s.Op], p, dst, args[0], byte(s.Aux))
			} else {
				k.Lanewise(packedOps[s.Op], p, dst, args[0], args[1])
			}
		}
	}
}

// sumInOrder passes the terms through memory. Lanes that are left out count as -0, which changes no sum.
func (k *kernel) sumInOrder(lane ir.Lane, mask x.Mask, sum, terms x.Reg) {
	const line = int32(x.W512)
	w := x.Width(lane.Bytes)
	k.Lea(x.W64, k.tmp, x.At(macro.Thread, ir.KernelResult(ir.KernelResults, ir.Long).Offset+line))
	k.And(x.W64, k.tmp, x.Imm(-line))
	if mask != 0 {
		for at := int32(0); at < int32(k.bytesOf(lane)); at += int32(x.W32) {
			half := int32(0)
			if (at+int32(x.W32))%int32(w) == 0 {
				half = math.MinInt32
			}
			k.Mov(x.W32, x.At(k.tmp, at), x.Imm(half))
		}
	}
	k.move(lane, mask, x.At(k.tmp, 0), terms)
	for trip := range int32(k.Lanes) {
		k.Float(x.FADD, w, sum, sum, x.At(k.tmp, (k.sign*trip-k.firstLane())*int32(w)))
	}
}

// repeat puts one number in every lane.
func (k *kernel) repeat(s ir.Step, dst x.Reg, ahead int32) {
	src := k.tmp
	switch {
	case s.Op == ir.LaneScalar:
		src = k.inRegister(k.scalars[s.Aux], k.tmp)
	case s.Op == ir.LanePosition:
		k.Lea(x.W64, k.tmp, x.At(k.position, ahead))
	case s.Aux == 0:
		k.Clear(dst)
		return
	default:
		k.MovConst(k.tmp, s.Aux)
	}
	if !src.IsVector() {
		k.Fmov(x.W64, dst, src)
		src = dst
	}
	k.Broadcast(k.shapeOf(s.Lane), dst, src)
}

// firstLane is the distance of the first lane's element from the position.
func (k *kernel) firstLane() int32 { return min(0, k.sign*int32(k.Lanes-1)) }

// offsets returns what emits the data for LaneOffsets.
func (k *kernel) offsets(p x.Packed) func() {
	return func() {
		for i := range int32(p.Width / p.Lane) {
			k.Bytes(binary.LittleEndian.AppendUint64(nil, uint64(k.firstLane()+i))[:p.Lane]...)
		}
	}
}

func (k *kernel) element(s ir.Step, ahead int32) x.Operand {
	return x.Indexed(k.streams[s.Stream], k.position, int(s.Lane.Bytes), int32(s.Aux)+(ahead+k.firstLane())*int32(s.Lane.Bytes))
}

func (k *kernel) move(lane ir.Lane, mask x.Mask, dst, src x.Operand) {
	p := k.shapeOf(lane)
	if p.Mask = mask; mask == 0 && k.bytesOf(lane) < x.W128 {
		k.Fmov(k.bytesOf(lane), dst, src)
	} else {
		k.MoveLanes(p, dst, src)
	}
}

func (k *kernel) convertLanes(s ir.Step, dst, src x.Reg) {
	switch to, from := k.shapeOf(s.Lane), k.shapeOf(s.From); {
	case to.Float || from.Float:
		k.ConvertLanes(to, from, dst, src)
	case to.Lane > from.Lane:
		k.ExtendLanes(to, from.Lane, s.Op == ir.LaneZeroExtend, dst, src)
	case k.Masks:
		k.TruncateLanes(from, to.Lane, dst, src)
	default:
		for lane := s.From; lane != s.Lane; lane.Bytes, src = lane.Bytes/2, dst {
			k.HalveLanes(k.shapeOf(lane), dst, src)
		}
	}
}
