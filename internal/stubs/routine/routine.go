// Package routine has the loops that copy and fill memory, which stubs and optimised code call.
package routine

import (
	"sync"

	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/stubs/stub"
)

// Routine is a bulk operation on raw memory that checks nothing. It takes the target's address in rdi and a 64-bit count
// of bytes in rdx. It changes rax, rcx, rdx, rsi, rdi and the vector registers, and no others.
// It never tears an element of up to 8 bytes, given addresses and a count that are multiples of the element's size.
type Routine uint8

// The routines.
const (
	Move     Routine = iota // copies from the address in rsi; the ranges may overlap
	MoveRefs                // Move, with the collector's barrier
	Fill                    // repeats the 8 bytes in rsi, which must all be copies of one element
	FillRefs                // Fill, with the collector's barrier
	routineCount
)

var routines [routineCount]struct {
	sync.Once
	address uint32
}

// InstallAll generates every routine now, so that each has the same address in every run.
func InstallAll() {
	for r := range routineCount {
		r.Address()
	}
}

// Address generates the routine if need be.
func (r Routine) Address() uint32 {
	routines[r].Do(func() {
		var a assembler
		if r == MoveRefs || r == FillRefs {
			a.markCards()
		}
		if r == Move || r == MoveRefs {
			a.move()
		} else {
			a.fill()
		}
		routines[r].address = uint32(a.Install(code.Stub, r.String()).Start)
	})
	return routines[r].address
}

func (r Routine) String() string {
	return [...]string{"move", "move references", "fill", "fill references"}[r]
}

// The operands of a routine.
const (
	Target = x.RDI
	Source = x.RSI
	Count  = x.RDX
)

const blockBytes = stub.Unrolled * stub.VectorBytes

type assembler struct{ stub.Assembler }

// markCards may run before the stores, since no collection can come between.
func (a *assembler) markCards() {
	const card, last = x.RAX, x.RCX
	a.Mov(x.W64, card, Target)
	a.Lea(x.W64, last, x.Indexed(Target, Count, 1, -1))
	a.Shr(x.W64, card, mem.CardShift)
	a.Shr(x.W64, last, mem.CardShift)
	next := a.Here()
	a.Mov(x.W8, x.At(card, mem.CardsStart), x.Imm(mem.CardDirty))
	a.Inc(x.W32, card)
	a.Branch(x.W32, card, x.BelowEqual, last, next)
}

// bySize returns from a routine for counts up to two blocks, and falls through for longer ones.
// It has ends cover the first and the last n pieces of a width, which together are the whole range.
func (a *assembler) bySize(ends func(w x.Width, n int32)) {
	finish := func(w x.Width, n int32) {
		ends(w, n)
		if w == x.W256 {
			a.Vzeroupper()
		}
		a.Ret()
	}
	above := func(limit int32, w x.Width, n int32) {
		larger := a.NewLabel()
		a.Branch(x.W64, Count, x.Above, x.Imm(limit), larger)
		finish(w, n)
		a.Bind(larger)
	}
	vectors := a.NewLabel()
	a.Branch(x.W64, Count, x.Above, x.Imm(16), vectors)
	for w := x.W64; w >= x.W8; w /= 2 {
		smaller := a.NewLabel()
		a.Cmp(x.W32, Count, x.Imm(int32(w)))
		a.JccShort(x.Below, smaller)
		finish(w, 1)
		a.Bind(smaller)
	}
	a.Ret()
	a.Bind(vectors)
	above(32, x.W128, 1)
	above(64, x.W256, 1)
	above(blockBytes, x.W256, 2)
	above(2*blockBytes, x.W256, stub.Unrolled)
}

func fromEnd(start x.Reg, bytes int32) x.Operand { return x.Indexed(start, Count, 1, -bytes) }

// move loads both ends before it stores anything, so that only the loops care about overlap.
func (a *assembler) move() {
	const head, tail, middle = x.X0, x.X4, x.X8
	a.bySize(func(w x.Width, n int32) {
		first, last := head, tail
		if w < x.W128 {
			first, last = x.RAX, x.RCX
		}
		a.LoadAll(w, first, x.At(Source, 0), n)
		a.LoadAll(w, last, fromEnd(Source, n*int32(w)), n)
		a.StoreAll(w, x.At(Target, 0), first, n)
		a.StoreAll(w, fromEnd(Target, n*int32(w)), last, n)
	})

	const at, distance = x.RAX, Source
	backward, ends := a.NewLabel(), a.NewLabel()
	block := func() {
		a.LoadAll(x.W256, middle, x.Indexed(at, distance, 1, 0), stub.Unrolled)
		a.StoreAll(x.W256, x.At(at, 0), middle, stub.Unrolled)
	}
	a.LoadAll(x.W256, head, x.At(Source, 0), stub.Unrolled)
	a.LoadAll(x.W256, tail, fromEnd(Source, blockBytes), stub.Unrolled)
	a.Mov(x.W64, at, Target)
	a.Sub(x.W64, at, Source)
	a.Sub(x.W64, distance, Target)
	a.Branch(x.W64, at, x.Below, Count, backward)
	a.forwardBlocks(block)
	a.Jmp(ends)

	a.Bind(backward)
	a.Lea(x.W64, at, fromEnd(Target, blockBytes+1))
	a.And(x.W64, at, x.Imm(-stub.VectorBytes))
	a.Align(16)
	next := a.Here()
	block()
	a.Add(x.W64, at, x.Imm(-blockBytes))
	a.Branch(x.W64, at, x.Above, Target, next)

	a.Bind(ends)
	a.StoreAll(x.W256, x.At(Target, 0), head, stub.Unrolled)
	a.StoreAll(x.W256, fromEnd(Target, blockBytes), tail, stub.Unrolled)
	a.Vzeroupper()
	a.Ret()
}

// forwardBlocks runs block with rax at aligned blocks that cover all of the target but its first and last block.
func (a *assembler) forwardBlocks(block func()) {
	const at, limit = x.RAX, x.RCX
	a.Lea(x.W64, at, x.At(Target, blockBytes))
	a.And(x.W64, at, x.Imm(-stub.VectorBytes))
	a.Lea(x.W64, limit, fromEnd(Target, blockBytes))
	a.Align(16)
	next := a.Here()
	block()
	a.Sub(x.W64, at, x.Imm(-blockBytes))
	a.Branch(x.W64, at, x.Below, limit, next)
}

func (a *assembler) fill() {
	run := func(w x.Width, to x.Operand, pattern x.Reg, n int32) {
		for i := range n {
			a.Transfer(w, to.Plus(i*int32(w)), pattern)
		}
	}
	spread := func(w x.Width) x.Reg {
		if w < x.W128 {
			return Source
		}
		a.Fmov(x.W64, x.X0, Source)
		a.VUnary(x.VPBROADCASTQ, w, x.X0, x.X0)
		return x.X0
	}
	ends := func(w x.Width, n int32) {
		pattern := spread(w)
		run(w, x.At(Target, 0), pattern, n)
		run(w, fromEnd(Target, n*int32(w)), pattern, n)
	}
	a.bySize(ends)
	ends(x.W256, stub.Unrolled)
	a.forwardBlocks(func() { run(x.W256, x.At(x.RAX, 0), x.X0, stub.Unrolled) })
	a.Vzeroupper()
	a.Ret()
}
