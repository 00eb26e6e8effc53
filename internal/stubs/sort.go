package stubs

import (
	"math"
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
)

// The two steps of the library's quicksort that branch unpredictably, done without branches: sortFew and partition.
// Their arguments start with (array, low, high).
// The caller has taken NaN and negative zero out of the range. They work in Thread.Args.

func scratchAt(offset int32) x.Operand { return macro.ThreadField(macro.ThreadArgs + offset) }

func (s *stub) lanes() x.Packed {
	return x.Packed{Width: x.W256, Lane: macro.WidthOf(s.Kind), Float: s.Kind.IsFloating()}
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
