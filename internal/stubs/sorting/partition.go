package sorting

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/stubs/stub"
)

// The registers of partitioning. The elements still to be placed belong between the two that write.
const (
	writeLeft, writeRight, readLeft, readRight = x.R8, x.R9, x.R10, x.R11
	laneOrders, pivot, reversedLanes           = x.R14, x.X8, x.X10
)

// partition is (array, low, high, index of a pivot, index of a pivot). It returns the two indices that bound the middle:
// those of both pivots, in their final places, or else the range that equals the one pivot.
func (s generator) partition(twoPivots bool) {
	const longest = 1 << 22 // elements between two safepoints
	const first, last, result, base, upperPivot, lower = x.R12, x.R13, x.RBP, stub.Arg0, x.X9, x.RBX
	p := s.lanes()
	p.Width = s.Widest()
	w, size := p.Lane, int32(p.Lane)
	s.locateRange(first, last, longest)
	s.Mov(x.W32, x.R10, x.Imm(int32(s.IntArray)))
	s.AllocateArray(result, x.R10, x.Imm(2), 2, x.R11, s.Slow)
	s.Add(x.W64, last, first)
	s.Lea(x.W64, base, s.Element(stub.Arg0, x.Imm(0), w.Shift(), x.NoReg))
	s.Lea(x.W64, laneOrders, s.leftLanesFirst())
	s.Vmovdqu(p.Width, reversedLanes, s.reversal(w))
	takePivot := func(dst, index x.Reg, edge x.Operand) {
		s.Mov(x.W32, index, index)
		place := x.Indexed(base, index, int(size), 0)
		s.Broadcast(p, dst, place)
		if twoPivots {
			s.Mov(w, x.RAX, edge)
			s.Mov(w, place, x.RAX)
		}
	}
	takePivot(pivot, stub.Arg3, x.At(first, 0))
	takePivot(upperPivot, stub.Arg4, x.At(last, -size))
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
	s.Mov(x.W64, lower, writeLeft)
	if twoPivots {
		s.Sub(x.W64, lower, x.Imm(size))
		finishPivot(x.At(first, -size), lower)
	}
	s.Vmovdqu(p.Width, pivot, upperPivot)
	s.Mov(x.W64, writeRight, last)
	s.divide(true)
	if twoPivots {
		finishPivot(x.At(last, 0), writeLeft)
	}
	for i, bound := range [...]x.Reg{lower, writeLeft} {
		s.Sub(x.W64, bound, base)
		s.Shr(x.W64, bound, int(w.Shift()))
		s.Mov(x.W32, s.Element(result, x.Imm(int32(i)), 2, x.NoReg), bound)
	}
	s.Vzeroupper()
	s.ReturnInt(result)
}

// leftLanesFirst has, for each set of the eight 32-bit lanes, an order of bytes that puts those lanes before the others.
func (s generator) leftLanesFirst() x.Operand {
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
	return s.ConstBytes(orders)
}

// divide moves left the elements that are less than the pivot, and perhaps the equal ones, until the writers meet.
// A block from each end is put aside. That leaves room to write each vector at both ends, of which each keeps its part.
func (s generator) divide(equalsGoLeft bool) {
	const aside, bytes, unread = x.RSI, x.RDX, x.RCX
	w, rest := s.Widest(), s.NewLabel()
	block := stub.Unrolled * int32(w)
	s.Lea(x.W64, aside, macro.ThreadArg(0))
	s.Mov(x.W64, readLeft, writeLeft)
	s.Mov(x.W64, unread, writeRight)
	s.Sub(x.W64, unread, writeLeft)
	s.Branch(x.W32, unread, x.Less, x.Imm(3*block), rest)
	s.Add(x.W64, readLeft, x.Imm(block))
	s.Lea(x.W64, readRight, x.At(writeRight, -block))
	s.LoadAll(w, x.X0, x.At(writeLeft, 0), stub.Unrolled)
	s.LoadAll(w, x.X0+stub.Unrolled, x.At(readRight, 0), stub.Unrolled)
	s.StoreAll(w, x.At(aside, 0), x.X0, 2*stub.Unrolled)
	s.Add(x.W64, aside, x.Imm(2*block))
	s.Sub(x.W32, unread, x.Imm(2*block))
	s.WhileLeft(unread, block, func() { // reads at the end that has less room
		const from, moved = bytes, x.RAX
		s.Lea(x.W64, from, x.At(readRight, -block))
		s.Lea(x.W64, moved, x.At(writeLeft, block))
		s.Cmp(x.W64, readLeft, moved)
		s.Lea(x.W64, moved, x.At(readLeft, block))
		s.Cmov(x.Above, x.W64, readRight, from)
		s.Cmov(x.BelowEqual, x.W64, from, readLeft)
		s.Cmov(x.BelowEqual, x.W64, readLeft, moved)
		s.LoadAll(w, x.X0, x.At(from, 0), stub.Unrolled)
		for i := range x.Reg(stub.Unrolled) {
			s.distribute(x.X0+i, w, equalsGoLeft)
		}
	})
	s.Bind(rest)
	s.copyVectors(aside, readLeft, unread)
	s.Lea(x.W64, aside, macro.ThreadArg(0))
	s.Mov(x.W64, bytes, writeRight)
	s.Sub(x.W64, bytes, writeLeft)
	placeAside := func(w x.Width, spare int32) {
		s.Sub(x.W32, bytes, x.Imm(spare))
		s.WhileLeft(bytes, int32(w), func() {
			s.Vmovdqu(max(w, x.W128), x.X0, x.At(aside, 0))
			s.Add(x.W64, aside, x.Imm(int32(w)))
			s.distribute(x.X0, w, equalsGoLeft)
		})
		s.Add(x.W32, bytes, x.Imm(spare))
	}
	for ; w >= x.W256; w /= 2 {
		placeAside(w, int32(w)) // the two writes must not overlap
	}
	placeAside(s.lanes().Lane, 0)
}

// distribute writes the first bytes of a vector at both writers, and moves each past the elements that belong there.
func (s generator) distribute(vector x.Reg, w x.Width, equalsGoLeft bool) {
	const order, passing, failing = x.X4, x.Mask(1), x.Mask(2)
	p, less, greater, unit := s.lanes(), vector, pivot, x.W32
	if equalsGoLeft {
		less, greater = pivot, vector
	}
	if w == x.W512 {
		p.Width, unit = w, p.Lane
		s.CompareIntoMask(x.LanesLess, p, passing, less, greater)
		s.GetMask(x.RAX, passing)
	} else {
		s.CompareLanes(x.LanesLess, p, order, less, greater)
		s.VUnary(x.VMOVMSKPS, x.W256, x.RAX, order)
	}
	all := x.Imm(int32(1)<<(w/unit) - 1)
	if equalsGoLeft {
		s.Xor(x.W32, x.RAX, all)
	}
	left, right := x.At(writeLeft, 0), x.At(writeRight, -int32(w))
	switch w {
	case x.W512:
		s.InvertMask(failing, passing)
		goLeft, goRight := p, p
		if goLeft.Mask, goRight.Mask = passing, failing; equalsGoLeft {
			goLeft, goRight = goRight, goLeft
		}
		s.Clear(order)
		s.CompressLanes(goRight, order, vector)
		s.V(x.VPERMD, w, order, reversedLanes, order)
		s.CompressLanes(goLeft, vector, vector)
		s.Vmovdqu(w, left, vector)
		s.Vmovdqu(w, right, order)
	case x.W256:
		s.VUnary(x.VPMOVZXBD, w, order, x.Indexed(laneOrders, x.RAX, 8, 0))
		s.V(x.VPERMD, w, vector, order, vector)
		s.Vmovdqu(w, left, vector)
		s.Vmovdqu(w, right, vector)
	default:
		s.And(x.W32, x.RAX, all)
		s.Fmov(w, left, vector)
		s.Fmov(w, right, vector)
	}
	s.Popcnt(x.W32, x.RAX, x.RAX)
	s.Lea(x.W64, writeLeft, x.Indexed(writeLeft, x.RAX, int(unit), 0))
	s.Lea(x.W64, writeRight, x.Indexed(writeRight, x.RAX, int(unit), -int32(w)))
}

// reversal is the order of 32-bit lanes that reverses the elements of the widest vector.
func (s generator) reversal(element x.Width) x.Operand {
	order := make([]uint32, x.W512/x.W32)
	for i := range order {
		order[i] = uint32(len(order)-1-i) ^ uint32(element/x.W64)
	}
	return s.ConstInts(order...)
}
