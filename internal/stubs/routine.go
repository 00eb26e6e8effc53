package stubs

import (
	"sync"

	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/mem"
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

// InstallRoutines generates every routine now, so that each has the same address in every run.
func InstallRoutines() {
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

const (
	target = x.RDI
	source = x.RSI
	count  = x.RDX

	vectorBytes = int32(x.W256)
	unrolled    = 4 // vectors in one turn of a loop
	blockBytes  = unrolled * vectorBytes
)

// markCards may run before the stores, since no collection can come between.
func (a *assembler) markCards() {
	const card, last = x.RAX, x.RCX
	a.Mov(x.W64, card, target)
	a.Lea(x.W64, last, x.Indexed(target, count, 1, -1))
	a.Shr(x.W64, card, mem.CardShift)
	a.Shr(x.W64, last, mem.CardShift)
	next := a.Here()
	a.Mov(x.W8, x.At(card, mem.CardsStart), x.Imm(mem.CardDirty))
	a.Inc(x.W32, card)
	a.branch(x.W32, card, x.BelowEqual, last, next)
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
		a.branch(x.W64, count, x.Above, x.Imm(limit), larger)
		finish(w, n)
		a.Bind(larger)
	}
	vectors := a.NewLabel()
	a.branch(x.W64, count, x.Above, x.Imm(16), vectors)
	for w := x.W64; w >= x.W8; w /= 2 {
		smaller := a.NewLabel()
		a.Cmp(x.W32, count, x.Imm(int32(w)))
		a.JccShort(x.Below, smaller)
		finish(w, 1)
		a.Bind(smaller)
	}
	a.Ret()
	a.Bind(vectors)
	above(32, x.W128, 1)
	above(64, x.W256, 1)
	above(blockBytes, x.W256, 2)
	above(2*blockBytes, x.W256, unrolled)
}

func (a *assembler) transfer(w x.Width, dst, src x.Operand) {
	switch {
	case w >= x.W128:
		a.Vmovdqu(w, dst, src)
	case w < x.W32 && dst.IsReg():
		a.Movzx(w, dst, src)
	default:
		a.Mov(w, dst, src)
	}
}

// load fills n registers from consecutive memory, and store is its reverse.
func (a *assembler) load(w x.Width, first x.Reg, from x.Operand, n int32) {
	for i := range n {
		a.transfer(w, first+x.Reg(i), from.Plus(i*int32(w)))
	}
}

func (a *assembler) store(w x.Width, to x.Operand, first x.Reg, n int32) {
	for i := range n {
		a.transfer(w, to.Plus(i*int32(w)), first+x.Reg(i))
	}
}

func fromEnd(start x.Reg, bytes int32) x.Operand { return x.Indexed(start, count, 1, -bytes) }

// move loads both ends before it stores anything, so that only the loops care about overlap.
func (a *assembler) move() {
	const head, tail, middle = x.X0, x.X4, x.X8
	a.bySize(func(w x.Width, n int32) {
		first, last := head, tail
		if w < x.W128 {
			first, last = x.RAX, x.RCX
		}
		a.load(w, first, x.At(source, 0), n)
		a.load(w, last, fromEnd(source, n*int32(w)), n)
		a.store(w, x.At(target, 0), first, n)
		a.store(w, fromEnd(target, n*int32(w)), last, n)
	})

	const at, distance = x.RAX, source
	backward, ends := a.NewLabel(), a.NewLabel()
	block := func() {
		a.load(x.W256, middle, x.Indexed(at, distance, 1, 0), unrolled)
		a.store(x.W256, x.At(at, 0), middle, unrolled)
	}
	a.load(x.W256, head, x.At(source, 0), unrolled)
	a.load(x.W256, tail, fromEnd(source, blockBytes), unrolled)
	a.Mov(x.W64, at, target)
	a.Sub(x.W64, at, source)
	a.Sub(x.W64, distance, target)
	a.branch(x.W64, at, x.Below, count, backward)
	a.forwardBlocks(block)
	a.Jmp(ends)

	a.Bind(backward)
	a.Lea(x.W64, at, fromEnd(target, blockBytes+1))
	a.And(x.W64, at, x.Imm(-vectorBytes))
	a.Align(16)
	next := a.Here()
	block()
	a.Add(x.W64, at, x.Imm(-blockBytes))
	a.branch(x.W64, at, x.Above, target, next)

	a.Bind(ends)
	a.store(x.W256, x.At(target, 0), head, unrolled)
	a.store(x.W256, fromEnd(target, blockBytes), tail, unrolled)
	a.Vzeroupper()
	a.Ret()
}

// forwardBlocks runs block with rax at aligned blocks that cover all of the target but its first and last block.
func (a *assembler) forwardBlocks(block func()) {
	const at, limit = x.RAX, x.RCX
	a.Lea(x.W64, at, x.At(target, blockBytes))
	a.And(x.W64, at, x.Imm(-vectorBytes))
	a.Lea(x.W64, limit, fromEnd(target, blockBytes))
	a.Align(16)
	next := a.Here()
	block()
	a.Sub(x.W64, at, x.Imm(-blockBytes))
	a.branch(x.W64, at, x.Below, limit, next)
}

func (a *assembler) fill() {
	run := func(w x.Width, to x.Operand, pattern x.Reg, n int32) {
		for i := range n {
			a.transfer(w, to.Plus(i*int32(w)), pattern)
		}
	}
	spread := func(w x.Width) x.Reg {
		if w < x.W128 {
			return source
		}
		a.Fmov(x.W64, x.X0, source)
		a.VUnary(x.VPBROADCASTQ, w, x.X0, x.X0)
		return x.X0
	}
	ends := func(w x.Width, n int32) {
		pattern := spread(w)
		run(w, x.At(target, 0), pattern, n)
		run(w, fromEnd(target, n*int32(w)), pattern, n)
	}
	a.bySize(ends)
	ends(x.W256, unrolled)
	a.forwardBlocks(func() { run(x.W256, x.At(x.RAX, 0), x.X0, unrolled) })
	a.Vzeroupper()
	a.Ret()
}

// repeat turns the element in the low bytes of r into a pattern for Fill. It changes rax.
func (a *assembler) repeat(w x.Width, r x.Reg) {
	if w == x.W64 {
		return
	}
	a.transfer(w, r, r)
	a.MovConst(x.RAX, int64(^uint64(0)/(1<<(8*w)-1)))
	a.Imul(x.W64, r, x.RAX)
}
