package sorting

import (
	"math"
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

func (s generator) lanes() x.Packed {
	return x.Packed{Width: x.W256, Lane: macro.WidthOf(s.Kind), Float: s.Kind.IsFloating()}
}

// locateRange gives the address and the bytes of the range, if it has no more than most elements.
func (s generator) locateRange(start, bytes x.Reg, most int32) {
	end := stub.Arg2
	if s.Op == intrinsic.SortFew { // older releases put a hint before it
		end = macro.Arg(int(s.Method.ArgSlots) - 1)
	}
	s.Mov(x.W32, bytes, end)
	s.Sub(x.W32, bytes, stub.Arg1)
	s.Branch(x.W32, bytes, x.Above, x.Imm(most), s.Slow)
	s.CheckRange(stub.Arg0, stub.Arg1, bytes, 0)
	s.ElementAddress(start, stub.Arg0, stub.Arg1, s.lanes().Lane)
	s.Shl(x.W32, bytes, int(s.lanes().Lane.Shift()))
}

// copyVectors copies at least some bytes, and at least one vector. It changes rax and xmm0.
func (s generator) copyVectors(to, from, bytes x.Reg) {
	s.Clear(x.RAX)
	next := s.Here()
	s.Vmovdqu(x.W256, x.X0, x.Indexed(from, x.RAX, 1, 0))
	s.Vmovdqu(x.W256, x.Indexed(to, x.RAX, 1, 0), x.X0)
	s.Add(x.W32, x.RAX, x.Imm(stub.VectorBytes))
	s.Branch(x.W32, x.RAX, x.Below, bytes, next)
}

// sortFew finds the rank of each element by counting those that are less. Equal elements have one rank, and fill the
// places from there to the next.
func (s generator) sortFew() {
	const most, entryBytes, widestBlock = 256, 2, stub.Unrolled * int32(x.W512)
	const ranks = most*8 + widestBlock
	const byRank = ranks + widestBlock // for each rank, the end of an element that has it, or zero
	const _ = unsafe.Sizeof(abi.Thread{}.Args) - uintptr(byRank+most*entryBytes)
	const start, bytes, copied, block, at, end, found = x.R10, x.R11, x.R12, x.R13, x.RCX, x.RDX, x.RSI
	const elements, counts, other, less, minusOne = x.X0, x.X4, x.X8, x.X9, x.X10
	p := s.lanes()
	p.Width = s.Widest()
	size, counters := int32(p.Lane), x.Packed{Width: p.Width, Lane: p.Lane}
	s.locateRange(start, bytes, most)
	s.JumpIfZero(bytes, s.Returning(0))
	s.Lea(x.W64, copied, macro.ThreadArg(0))
	s.copyVectors(copied, start, bytes)
	s.Clear(x.X0)
	for offset := int32(0); offset < most*entryBytes; offset += stub.VectorBytes {
		s.Vmovdqu(x.W256, x.At(copied, byRank+offset), x.X0)
	}

	s.SpreadInt(p.Width, minusOne, math.MaxUint32)
	s.Clear(block)
	nextBlock := s.Here()
	s.LoadAll(p.Width, elements, x.Indexed(copied, block, 1, 0), stub.Unrolled)
	for i := range x.Reg(stub.Unrolled) {
		s.Clear(counts + i)
	}
	s.Clear(at)
	s.Align(32)
	nextOther := s.Here()
	s.Broadcast(p, other, x.Indexed(copied, at, 1, 0))
	for i := range x.Reg(stub.Unrolled) {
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
	s.Branch(x.W32, at, x.Below, bytes, nextOther)
	s.StoreAll(p.Width, x.At(copied, ranks), counts, stub.Unrolled)
	s.Lea(x.W32, end, x.At(block, stub.Unrolled*int32(p.Width)))
	s.Limit(end, bytes)
	s.Lea(x.W64, at, x.At(copied, ranks))
	s.Sub(x.W64, at, block)
	nextRank := s.Here()
	s.Mov(x.W32, x.RAX, x.Indexed(at, block, 1, 0))
	s.Add(x.W32, block, x.Imm(size))
	s.Mov(x.W16, x.Indexed(copied, x.RAX, entryBytes, byRank), block)
	s.Branch(x.W32, block, x.Below, end, nextRank)
	s.Branch(x.W32, block, x.Below, bytes, nextBlock)

	s.Clear(at)
	s.Shr(x.W32, bytes, int(p.Lane.Shift()))
	nextPlace := s.Here()
	s.Movzx(x.W16, x.RAX, x.Indexed(copied, at, entryBytes, byRank))
	s.Test(x.W32, x.RAX, x.RAX)
	s.Cmov(x.NotZero, x.W32, found, x.RAX) // some element has rank zero
	s.Mov(p.Lane, x.RAX, x.Indexed(copied, found, 1, -size))
	s.Mov(p.Lane, x.Indexed(start, at, int(size), 0), x.RAX)
	s.Inc(x.W32, at)
	s.Branch(x.W32, at, x.Below, bytes, nextPlace)
	s.Vzeroupper()
	s.Ret()
}
