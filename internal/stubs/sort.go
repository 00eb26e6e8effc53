package stubs

import (
	"math"
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
)

// The two steps of the library's quicksort that branch unpredictably, done without branches. Their arguments start with
// (array, low, high). The caller has taken NaN and negative zero out of the range. They work in Thread.Args.

func scratchAt(offset int32) x.Operand { return macro.ThreadField(macro.ThreadArgs + offset) }

func (s *stub) lanes() x.Packed {
	return x.Packed{Width: x.W256, Lane: macro.WidthOf(s.Kind), Float: isFloat(s.Kind)}
}

// locateRange gives the address and the bytes of the range, if it has no more than most elements.
func (s *stub) locateRange(start, bytes x.Reg, most int32) {
	end := arg2
	if s.Op == intrinsic.SortFew { // older releases put a hint before it
		end = macro.Arg(int(s.Method.ArgSlots) - 1)
	}
	s.Mov(x.W32, bytes, end)
	s.Sub(x.W32, bytes, arg1)
	s.branch(x.W32, bytes, x.Above, x.Imm(most), s.slow)
	s.checkRange(arg0, arg1, bytes, 0)
	s.elementAddress(start, arg0, arg1, s.lanes().Lane)
	s.Shl(x.W32, bytes, int(shiftOf(s.lanes().Lane)))
}

// copyVectors copies at least some bytes, and at least one vector. It changes rax and xmm0.
func (a *assembler) copyVectors(to, from, bytes x.Reg) {
	a.Clear(x.RAX)
	next := a.Here()
	a.Vmovdqu(x.W256, x.X0, x.Indexed(from, x.RAX, 1, 0))
	a.Vmovdqu(x.W256, x.Indexed(to, x.RAX, 1, 0), x.X0)
	a.Add(x.W32, x.RAX, x.Imm(vectorBytes))
	a.branch(x.W32, x.RAX, x.Below, bytes, next)
}

// sortFew finds the rank of each element by counting those that are less. Equal elements have one rank, and fill the
// places from there to the next.
func (s *stub) sortFew() {
	const most, entryBytes, widestBlock = 256, 2, unrolled * int32(x.W512)
	const ranks = most*8 + widestBlock
	const byRank = ranks + widestBlock // for each rank, the end of an element that has it, or zero
	const _ = unsafe.Sizeof(abi.Thread{}.Args) - uintptr(byRank+most*entryBytes)
	const start, bytes, copied, block, at, end, found = x.R10, x.R11, x.R12, x.R13, x.RCX, x.RDX, x.RSI
	const elements, counts, other, less, minusOne = x.X0, x.X4, x.X8, x.X9, x.X10
	p := s.lanes()
	p.Width = s.widest()
	size, counters := int32(p.Lane), x.Packed{Width: p.Width, Lane: p.Lane}
	s.locateRange(start, bytes, most)
	s.jumpIfZero(bytes, s.returning(0))
	s.Lea(x.W64, copied, scratchAt(0))
	s.copyVectors(copied, start, bytes)
	s.Clear(x.X0)
	for offset := int32(0); offset < most*entryBytes; offset += vectorBytes {
		s.Vmovdqu(x.W256, x.At(copied, byRank+offset), x.X0)
	}

	s.spreadInt(p.Width, minusOne, math.MaxUint32)
	s.Clear(block)
	nextBlock := s.Here()
	s.load(p.Width, elements, x.Indexed(copied, block, 1, 0), unrolled)
	for i := range x.Reg(unrolled) {
		s.Clear(counts + i)
	}
	s.Clear(at)
	s.Align(32)
	nextOther := s.Here()
	s.Broadcast(p, other, x.Indexed(copied, at, 1, 0))
	for i := range x.Reg(unrolled) {
		if p.Width == x.W512 {
			counters.Mask = x.Mask(1 + i)
			s.CompareIntoMask(x.LanesLess, p, counters.Mask, other, elements+i)
			s.Lanewise(x.PSUB, counters, counts+i, counts+i, minusOne)
		} else {
			s.CompareLanes(x.LanesLess, p, less, other, elements+i)
			s.Lanewise(x.PSUB, counters, counts+i, counts+i, less)
		}
	}
	s.Add(x.W32, at, x.Imm(size))
	s.branch(x.W32, at, x.Below, bytes, nextOther)
	s.store(p.Width, x.At(copied, ranks), counts, unrolled)
	s.Lea(x.W32, end, x.At(block, unrolled*int32(p.Width)))
	s.Cmp(x.W32, end, bytes)
	s.Cmov(x.Above, x.W32, end, bytes)
	s.Lea(x.W64, at, x.At(copied, ranks))
	s.Sub(x.W64, at, block)
	nextRank := s.Here()
	s.Mov(x.W32, x.RAX, x.Indexed(at, block, 1, 0))
	s.Add(x.W32, block, x.Imm(size))
	s.Mov(x.W16, x.Indexed(copied, x.RAX, entryBytes, byRank), block)
	s.branch(x.W32, block, x.Below, end, nextRank)
	s.branch(x.W32, block, x.Below, bytes, nextBlock)

	s.Clear(at)
	s.Shr(x.W32, bytes, int(shiftOf(p.Lane)))
	nextPlace := s.Here()
	s.Movzx(x.W16, x.RAX, x.Indexed(copied, at, entryBytes, byRank))
	s.Test(x.W32, x.RAX, x.RAX)
	s.Cmov(x.NotZero, x.W32, found, x.RAX) // some element has rank zero
	s.Mov(p.Lane, x.RAX, x.Indexed(copied, found, 1, -size))
	s.Mov(p.Lane, x.Indexed(start, at, int(size), 0), x.RAX)
	s.Inc(x.W32, at)
	s.branch(x.W32, at, x.Below, bytes, nextPlace)
	s.Vzeroupper()
	s.Ret()
}

// The registers of partitioning. The elements still to be placed belong between the two that write.
const (
	writeLeft, writeRight, readLeft, readRight = x.R8, x.R9, x.R10, x.R11
	laneOrders, pivot                          = x.R14, x.X8
)

// partition is (array, low, high, index of a pivot, index of a pivot). It returns the two indices that bound the middle:
// those of both pivots, in their final places, or else the range that equals the one pivot.
func (s *stub) partition(twoPivots bool) {
	const longest = 1 << 22 // elements between two safepoints
	const first, last, result, base, upperPivot, lower = x.R12, x.R13, x.RBP, arg0, x.X9, x.RBX
	p := s.lanes()
	w, size := p.Lane, int32(p.Lane)
	s.locateRange(first, last, longest)
	s.Mov(x.W32, x.R10, x.Imm(int32(s.IntArray)))
	s.AllocateArray(result, x.R10, x.Imm(2), 2, x.R11, s.slow)
	s.Add(x.W64, last, first)
	s.Lea(x.W64, base, s.Element(arg0, x.Imm(0), shiftOf(w), x.NoReg))
	s.Lea(x.W64, laneOrders, s.leftLanesFirst())
	takePivot := func(dst, index x.Reg, edge x.Operand) {
		s.Mov(x.W32, index, index)
		place := x.Indexed(base, index, int(size), 0)
		if s.Broadcast(p, dst, place); twoPivots {
			s.Mov(w, x.RAX, edge)
			s.Mov(w, place, x.RAX)
		}
	}
	takePivot(pivot, arg3, x.At(first, 0))
	takePivot(upperPivot, arg4, x.At(last, -size))
	finishPivot := func(edge x.Operand, place x.Reg) {
		s.Mov(w, x.RAX, x.At(place, 0))
		s.Mov(w, edge, x.RAX)
		s.Fmov(w, x.At(place, 0), pivot)
	}
	if twoPivots {
		s.Add(x.W64, first, x.Imm(size))
		s.Sub(x.W64, last, x.Imm(size))
	}
	s.Mov(x.W64, writeLeft, first)
	s.Mov(x.W64, writeRight, last)
	s.divide(false)
	if s.Mov(x.W64, lower, writeLeft); twoPivots {
		s.Sub(x.W64, lower, x.Imm(size))
		finishPivot(x.At(first, -size), lower)
	}
	s.Vmovdqu(x.W256, pivot, upperPivot)
	s.Mov(x.W64, writeRight, last)
	if s.divide(true); twoPivots {
		finishPivot(x.At(last, 0), writeLeft)
	}
	for i, bound := range [...]x.Reg{lower, writeLeft} {
		s.Sub(x.W64, bound, base)
		s.Shr(x.W64, bound, int(shiftOf(w)))
		s.Mov(x.W32, s.Element(result, x.Imm(int32(i)), 2, x.NoReg), bound)
	}
	s.Vzeroupper()
	s.returnInt(result)
}

// leftLanesFirst has, for each set of the eight 32-bit lanes, an order of bytes that puts those lanes before the others.
func (a *assembler) leftLanesFirst() x.Operand {
	var orders []byte
	for set := range 256 {
		for _, wanted := range [...]int{1, 0} {
			for lane := range 8 {
				if set>>lane&1 == wanted {
					orders = append(orders, byte(lane))
				}
			}
		}
	}
	return a.bytes(orders)
}

// divide moves left the elements that are less than the pivot, and perhaps the equal ones, until the writers meet.
// A block from each end is put aside. That leaves room to write each vector at both ends, of which each keeps its part.
func (s *stub) divide(equalsGoLeft bool) {
	const aside, bytes, unread, order = x.RSI, x.RDX, x.RCX, x.X4
	p := s.lanes()
	// place writes a vector's first bytes, or all of it, and moves the writers on.
	place := func(vector x.Reg, w x.Width) {
		all := int32(1)<<(w/x.W32) - 1
		if equalsGoLeft {
			s.CompareLanes(x.LanesLess, p, order, pivot, vector)
		} else {
			s.CompareLanes(x.LanesLess, p, order, vector, pivot)
		}
		if s.VUnary(x.VMOVMSKPS, x.W256, x.RAX, order); equalsGoLeft {
			s.Xor(x.W32, x.RAX, x.Imm(all))
		}
		move := s.Fmov
		if w == x.W256 {
			s.VUnary(x.VPMOVZXBD, w, order, x.Indexed(laneOrders, x.RAX, 8, 0))
			s.V(x.VPERMD, w, vector, order, vector)
			move = s.Vmovdqu
		} else {
			s.And(x.W32, x.RAX, x.Imm(all))
		}
		move(w, x.At(writeLeft, 0), vector)
		move(w, x.At(writeRight, -int32(w)), vector)
		s.Popcnt(x.W32, x.RAX, x.RAX)
		s.Lea(x.W64, writeLeft, x.Indexed(writeLeft, x.RAX, 4, 0))
		s.Lea(x.W64, writeRight, x.Indexed(writeRight, x.RAX, 4, -int32(w)))
	}
	rest := s.NewLabel()
	s.Lea(x.W64, aside, scratchAt(0))
	s.Mov(x.W64, readLeft, writeLeft)
	s.Mov(x.W64, unread, writeRight)
	s.Sub(x.W64, unread, writeLeft)
	s.branch(x.W32, unread, x.Less, x.Imm(3*blockBytes), rest)
	s.Add(x.W64, readLeft, x.Imm(blockBytes))
	s.Lea(x.W64, readRight, x.At(writeRight, -blockBytes))
	s.load(x.W256, x.X0, x.At(writeLeft, 0), unrolled)
	s.load(x.W256, x.X0+unrolled, x.At(readRight, 0), unrolled)
	s.store(x.W256, x.At(aside, 0), x.X0, 2*unrolled)
	s.Add(x.W64, aside, x.Imm(2*blockBytes))
	s.Sub(x.W32, unread, x.Imm(2*blockBytes))
	s.whileLeft(unread, blockBytes, func() { // reads at the end that has less room
		const from, moved = bytes, x.RAX
		s.Lea(x.W64, from, x.At(readRight, -blockBytes))
		s.Lea(x.W64, moved, x.At(writeLeft, blockBytes))
		s.Cmp(x.W64, readLeft, moved)
		s.Lea(x.W64, moved, x.At(readLeft, blockBytes))
		s.Cmov(x.Above, x.W64, readRight, from)
		s.Cmov(x.BelowEqual, x.W64, from, readLeft)
		s.Cmov(x.BelowEqual, x.W64, readLeft, moved)
		s.load(x.W256, x.X0, x.At(from, 0), unrolled)
		for i := range x.Reg(unrolled) {
			place(x.X0+i, x.W256)
		}
	})
	s.Bind(rest)
	s.copyVectors(aside, readLeft, unread)
	s.Lea(x.W64, aside, scratchAt(0))
	s.Mov(x.W64, bytes, writeRight)
	s.Sub(x.W64, bytes, writeLeft)
	placeAside := func(w x.Width) {
		s.Vmovdqu(x.W256, x.X0, x.At(aside, 0))
		s.Add(x.W64, aside, x.Imm(int32(w)))
		place(x.X0, w)
	}
	s.Sub(x.W32, bytes, x.Imm(vectorBytes)) // the two writes must not overlap
	s.whileLeft(bytes, vectorBytes, func() { placeAside(x.W256) })
	s.Add(x.W32, bytes, x.Imm(vectorBytes))
	s.whileLeft(bytes, int32(p.Lane), func() { placeAside(p.Lane) })
}
