package macro

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/meta"
)

// LoadClass loads an object's class, and faults if the reference is null. dst may be ref.
func (a *Assembler) LoadClass(dst, ref x.Reg) { a.Mov(x.W32, dst, ClassOf(ref)) }

// LoadMirror loads a class's java.lang.Class, which is null until something has asked for it. dst may be class.
func (a *Assembler) LoadMirror(dst x.Reg, class x.Operand) {
	a.Mov(x.W32, dst, x.Deref(class, ClassMirror))
	a.Mov(x.W32, dst, x.At(dst, 0))
}

// TestClass sets the zero flag if a class has none of some flags.
func (a *Assembler) TestClass(class x.Reg, flags meta.ClassFlags) {
	a.Test(x.W8, x.At(class, ClassFlags), x.Imm(int32(flags)))
}

// CheckArray falls through if the class is an array class.
func (a *Assembler) CheckArray(class x.Reg, fail x.Label) {
	a.TestClass(class, meta.Array)
	a.Jcc(x.Zero, fail)
}

// FindSecondary leaves in entry the address of class's meta.Secondary for super, or jumps to missing.
func (a *Assembler) FindSecondary(entry x.Reg, class, super x.Operand, missing x.Label) {
	a.Mov(x.W32, entry, x.Deref(super, ClassHash))
	a.And(x.W32, entry, x.Deref(class, ClassSecondaryMask))
	a.Add(x.W32, entry, x.Deref(class, ClassSecondaries))
	probe := a.Here()
	a.Cmp(x.W32, x.At(entry, 0), super)
	a.Jcc(x.NotEqual, a.OutOfLine(func() {
		a.Cmp(x.W32, x.At(entry, 0), x.Imm(0))
		a.Jcc(x.Equal, missing)
		a.Add(x.W32, entry, x.Imm(secondaryBytes))
		a.Jmp(probe)
	}))
}

// CheckSubtypeOf falls through if class is a subtype of a known class, and jumps to fail if not.
// Only a secondary type, one whose DisplayOffset is zero, needs tmp.
func (a *Assembler) CheckSubtypeOf(class x.Reg, super meta.ClassID, tmp x.Reg, fail x.Label) {
	if offset := super.Get().DisplayOffset; offset != 0 {
		a.Cmp(x.W32, x.At(class, int32(offset)), a.Class(super))
		a.Jcc(x.NotEqual, fail)
		return
	}
	a.FindSecondary(tmp, class, a.Class(super), fail)
}

// CheckSubtype is CheckSubtypeOf for a superclass in a register.
func (a *Assembler) CheckSubtype(class, super, tmp x.Reg, fail x.Label) {
	done := a.NewLabel()
	// A secondary type's offset of zero selects InstanceBytes, which is too small to equal any ClassID.
	a.Mov(x.W32, tmp, x.At(super, ClassDisplayOffset))
	a.Cmp(x.W32, super, x.Indexed(class, tmp, 1, 0))
	a.Jcc(x.NotEqual, a.OutOfLine(func() {
		a.Test(x.W32, tmp, tmp)
		a.Jcc(x.NotZero, fail)
		a.FindSecondary(tmp, class, super, fail)
		a.Jmp(done)
	}))
	a.Bind(done)
}

// CheckArrayStore falls through if value, which may be null, can be stored in array.
func (a *Assembler) CheckArrayStore(array, value, tmp1, tmp2, tmp3 x.Reg, fail x.Label) {
	done := a.NewLabel()
	a.Test(x.W32, value, value)
	a.JccShort(x.Zero, done)
	a.LoadClass(tmp1, array)
	a.LoadClass(tmp2, value)
	a.Mov(x.W32, tmp1, x.At(tmp1, ClassElement))
	a.CheckSubtype(tmp2, tmp1, tmp3, fail)
	a.Bind(done)
}

// LoadVirtual loads the MethodID at a byte offset, in a register or an immediate, from a class. dst may be either.
func (a *Assembler) LoadVirtual(dst, class x.Reg, offset x.Operand) {
	if offset.IsImm() {
		a.Mov(x.W32, dst, x.At(class, offset.Value()))
		return
	}
	a.Mov(x.W32, dst, x.Indexed(class, offset, 1, 0))
}

// LoadInterfaceMethod loads the MethodID that class selects for the method at a byte offset of an interface.
func (a *Assembler) LoadInterfaceMethod(dst, class x.Reg, iface, offset x.Operand, missing x.Label) {
	a.FindSecondary(dst, class, iface, missing)
	a.Mov(x.W32, dst, x.At(dst, SecondaryMethods))
	a.LoadVirtual(dst, dst, offset)
}
