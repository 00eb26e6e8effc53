package inline

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
)

func emitThread(a *macro.Assembler, op intrinsic.Op, r Registers) {
	switch op {
	case intrinsic.CurrentThread:
		a.Mov(x.W32, r.Dst, macro.ThreadField(macro.ThreadCurrent))
	case intrinsic.CurrentCarrier:
		a.Mov(x.W32, r.Dst, macro.ThreadField(macro.ThreadCarrier))
	case intrinsic.ScopedCache:
		a.Mov(x.W32, r.Dst, macro.ThreadField(macro.ThreadScoped))
	case intrinsic.SetScopedCache:
		a.Mov(x.W32, macro.ThreadField(macro.ThreadScoped), r.Args[0])
	case intrinsic.SetCurrent:
		a.Mov(x.W32, macro.ThreadField(macro.ThreadCurrent), r.Args[1])
	case intrinsic.Pin:
		a.Add(x.W32, macro.ThreadField(macro.ThreadPins), x.Imm(1))
	case intrinsic.SpinWait:
		a.Pause()
	}
}

func emitAccess(a *macro.Assembler, op intrinsic.Op, r Registers, fields FieldOffsets) {
	referent := func() x.Operand {
		return macro.Field(r.Args[0], int32(fields("java/lang/ref/Reference", "referent")))
	}
	char := func() x.Operand {
		a.Mov(x.W32, r.Tmp[0], r.Args[1])
		return a.Element(r.Args[0], r.Tmp[0], 1, r.Tmp[1])
	}
	switch op {
	case intrinsic.ReferenceGet:
		a.Mov(x.W32, r.Dst, referent())
	case intrinsic.RefersTo:
		a.Cmp(x.W32, r.Args[1], referent())
		a.SetBool(x.Equal, r.Dst)
	case intrinsic.ReferenceClear:
		a.StoreRef(referent(), x.Imm(0), r.Tmp[0])
	case intrinsic.GetUTF16:
		a.Movzx(x.W16, r.Dst, char())
	case intrinsic.PutUTF16:
		a.Mov(x.W16, char(), r.Args[2])
	}
}

func emitClassQuery(a *macro.Assembler, op intrinsic.Op, r Registers, slow x.Label) {
	subject, class := r.Args[0], r.Tmp[0]
	switch op {
	case intrinsic.ObjectInit:
		a.LoadClass(class, subject)
		a.TestClass(class, meta.Finalizable)
		a.Jcc(x.NotZero, slow)
	case intrinsic.GetClass:
		a.LoadClass(class, subject)
		a.LoadMirror(r.Dst, class)
		a.JumpIfZero(r.Dst, slow)
	case intrinsic.HashCode, intrinsic.IdentityHash:
		if op == intrinsic.IdentityHash {
			a.JumpIfZero(subject, slow)
		}
		a.Mov(x.W32, r.Dst, macro.MarkOf(subject))
		a.Shr(x.W32, r.Dst, object.HashShift)
		a.Jcc(x.Zero, slow)
	case intrinsic.IsInstance:
		no, done := a.NewLabel(), a.NewLabel()
		checkInstance(a, r, no, no)
		a.Mov(x.W32, r.Dst, x.Imm(1))
		a.JmpShort(done)
		a.Bind(no)
		a.Clear(r.Dst)
		a.Bind(done)
	case intrinsic.Cast:
		done := a.NewLabel()
		checkInstance(a, r, done, slow)
		a.Bind(done)
		a.Mov(x.W32, r.Dst, r.Args[1])
	case intrinsic.IsHidden, intrinsic.IsInterface, intrinsic.IsPrimitive, intrinsic.IsArray:
		a.Mov(x.W32, class, macro.MirroredClass(subject))
		a.TestClass(class, ClassFlag(op))
		a.SetBool(x.NotZero, r.Dst)
	case intrinsic.ClassModifiers:
		a.Mov(x.W32, class, macro.MirroredClass(subject))
		a.Movzx(x.W16, r.Dst, x.At(class, macro.ClassModifiers))
	case intrinsic.ClassAccessFlags:
		a.JumpIfZero(subject, slow)
		a.Mov(x.W32, class, macro.MirroredClass(subject))
		a.Movzx(x.W16, r.Dst, x.At(class, macro.ClassAccessFlags))
	case intrinsic.GetLength:
		a.JumpIfZero(subject, slow)
		a.LoadClass(class, subject)
		a.CheckArray(class, slow)
		a.Mov(x.W32, r.Dst, macro.LengthOf(subject))
	}
}

// checkInstance falls through if the second argument is an instance of the first, a mirror.
func checkInstance(a *macro.Assembler, r Registers, null, other x.Label) {
	a.JumpIfZero(r.Args[1], null)
	a.LoadClass(r.Tmp[0], r.Args[1])
	a.Mov(x.W32, r.Tmp[1], macro.MirroredClass(r.Args[0]))
	a.CheckSubtype(r.Tmp[0], r.Tmp[1], r.Dst, other)
}
