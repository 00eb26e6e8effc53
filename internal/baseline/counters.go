package baseline

import (
	"sync"
	"unsafe"

	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/profile"
)

// Offsets in profile cells.
const (
	CellTaken    = int32(unsafe.Offsetof(profile.Branch{}.Taken))
	CellNotTaken = int32(unsafe.Offsetof(profile.Branch{}.NotTaken))
	CellNull     = int32(unsafe.Offsetof(profile.Types{}.Null))
	RowClass     = int32(unsafe.Offsetof(profile.Row{}.Class))
	RowCount     = int32(unsafe.Offsetof(profile.Row{}.Count))

	cellOther = int32(unsafe.Offsetof(profile.Types{}.Other))
	rowBytes  = int32(unsafe.Sizeof(profile.Row{}))
)

// Count adds one to a method's invocations or back edges, and jumps to reached once they are at their limit.
func (a *Assembler) Count(counter x.Operand, tmp x.Reg, reached x.Label) {
	a.Mov(x.W32, tmp, counter)
	a.Inc(x.W32, tmp)
	a.Mov(x.W32, counter, tmp)
	a.Cmp(x.W32, tmp, counter.Plus(countToLimit))
	a.Jcc(x.AboveEqual, reached)
}

// The arguments of CountType.
const (
	TypeCell  = x.R10
	TypeClass = x.R11
)

// CountType counts TypeClass in the profile.Types at TypeCell. It keeps every register.
func (a *Assembler) CountType() { a.CallAddr(countTypeStub()) }

var countTypeStub = sync.OnceValue(func() uint32 {
	var a Assembler
	for i := range int32(len(profile.Types{}.Rows)) {
		row, count, next := x.At(TypeCell, i*rowBytes), a.NewLabel(), a.NewLabel()
		a.Cmp(x.W32, row.Plus(RowClass), TypeClass)
		a.JccShort(x.Equal, count)
		a.Cmp(x.W32, row.Plus(RowClass), x.Imm(0))
		a.JccShort(x.NotEqual, next)
		a.Mov(x.W32, row.Plus(RowClass), TypeClass)
		a.Bind(count)
		a.Inc(x.W32, row.Plus(RowCount))
		a.Ret()
		a.Bind(next)
	}
	a.Inc(x.W32, x.At(TypeCell, cellOther))
	a.Ret()
	return uint32(a.Install(code.Stub, "count type").Start)
})
