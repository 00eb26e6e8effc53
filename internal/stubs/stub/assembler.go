package stub

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
)

// Assembler adds the sequences that only stubs use.
type Assembler struct{ macro.Assembler }

// Branch compares and jumps.
func (a *Assembler) Branch(w x.Width, left x.Operand, c x.Cond, right x.Operand, target x.Label) {
	a.Cmp(w, left, right)
	a.Jcc(c, target)
}

// Limit makes an unsigned int no greater than another.
func (a *Assembler) Limit(value, most x.Reg) {
	a.Cmp(x.W32, most, value)
	a.Cmov(x.Below, x.W32, value, most)
}

// Returning is a label that returns an int.
func (a *Assembler) Returning(value int32) x.Label {
	return a.OutOfLine(func() { a.ReturnInt(x.Imm(value)) })
}

// ReturnInt returns an int or a reference.
func (a *Assembler) ReturnInt(value x.Operand) {
	a.Mov(x.W32, x.RAX, value)
	a.Ret()
}

// ElementAddress changes rax, which is the only register that dst may not be. The index is zero-extended.
func (a *Assembler) ElementAddress(dst, array, index x.Reg, w x.Width) {
	a.Lea(x.W64, dst, a.Element(array, index, w.Shift(), x.RAX))
}

// Transfer moves a value of any width. A narrow one is zero-extended in a register.
func (a *Assembler) Transfer(w x.Width, dst, src x.Operand) {
	switch {
	case w >= x.W128:
		a.Vmovdqu(w, dst, src)
	case w < x.W32 && dst.IsReg():
		a.Movzx(w, dst, src)
	default:
		a.Mov(w, dst, src)
	}
}

// LoadAll fills n registers from consecutive memory.
func (a *Assembler) LoadAll(w x.Width, first x.Reg, from x.Operand, n int32) {
	for i := range n {
		a.Transfer(w, first+x.Reg(i), from.Plus(i*int32(w)))
	}
}

// StoreAll is the reverse of LoadAll.
func (a *Assembler) StoreAll(w x.Width, to x.Operand, first x.Reg, n int32) {
	for i := range n {
		a.Transfer(w, to.Plus(i*int32(w)), first+x.Reg(i))
	}
}

// WhileLeft runs step for as long as a 32-bit counter holds another n.
func (a *Assembler) WhileLeft(left x.Reg, n int32, step func()) {
	done := a.NewLabel()
	a.Branch(x.W32, left, x.Less, x.Imm(n), done)
	next := a.Here()
	step()
	a.Sub(x.W32, left, x.Imm(n))
	a.Branch(x.W32, left, x.GreaterEqual, x.Imm(n), next)
	a.Bind(done)
}

// IfLeft runs body if a 32-bit counter holds n or more.
func (a *Assembler) IfLeft(left x.Reg, n int32, body func()) {
	done := a.NewLabel()
	a.Branch(x.W32, left, x.Less, x.Imm(n), done)
	body()
	a.Bind(done)
}
