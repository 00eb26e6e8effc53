// Package baseline holds the machine sequences that the interpreter and C1 share: their frame,
// links, counters, profiles and the plain translation of arithmetic.
package baseline

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/meta"
)

// Assembler adds those sequences to the ones of all tiers. The zero value is ready.
type Assembler struct{ macro.Assembler }

// Offsets in abi.Frame, meta.Method, meta.Link and meta.Class.
const (
	FrameMethod = int32(unsafe.Offsetof(abi.Frame{}.Method))
	FrameBCI    = int32(unsafe.Offsetof(abi.Frame{}.BCI))
	FrameTop    = int32(unsafe.Offsetof(abi.Frame{}.Top))
	FrameLock   = int32(unsafe.Offsetof(abi.Frame{}.Lock))

	MethodArgSlots    = int32(unsafe.Offsetof(meta.Method{}.ArgSlots))
	MethodFlags       = int32(unsafe.Offsetof(meta.Method{}.Flags))
	MethodBytecode    = int32(unsafe.Offsetof(meta.Method{}.Bytecode))
	MethodLinks       = int32(unsafe.Offsetof(meta.Method{}.Links))
	MethodProfile     = int32(unsafe.Offsetof(meta.Method{}.Profile))
	MethodFrameBytes  = int32(unsafe.Offsetof(meta.Method{}.FrameBytes))
	MethodMaxLocals   = int32(unsafe.Offsetof(meta.Method{}.MaxLocals))
	MethodInvocations = int32(unsafe.Offsetof(meta.Method{}.Invocations))
	MethodBackEdges   = int32(unsafe.Offsetof(meta.Method{}.BackEdges))
	countToLimit      = int32(unsafe.Offsetof(meta.Method{}.InvocationLimit)) - MethodInvocations

	LinkBytes    = int32(unsafe.Sizeof(meta.Link{}))
	LinkTarget   = int32(unsafe.Offsetof(meta.Link{}.Target))
	LinkExtra    = int32(unsafe.Offsetof(meta.Link{}.Extra))
	LinkGuard    = int32(unsafe.Offsetof(meta.Link{}.Guard))
	LinkState    = int32(unsafe.Offsetof(meta.Link{}.State))
	LinkKind     = int32(unsafe.Offsetof(meta.Link{}.Kind))
	LinkMode     = int32(unsafe.Offsetof(meta.Link{}.Mode))
	LinkArgSlots = int32(unsafe.Offsetof(meta.Link{}.ArgSlots))
)

// Header is a field of the running frame.
func Header(offset int32) x.Operand { return x.At(x.RSP, offset) }

// Slot is a local of the running frame or, counting on from the locals, an operand.
func Slot(index int) x.Operand { return Header(int32(abi.SlotsOffset) + int32(index)*abi.SlotBytes) }

// ThreadArg is the element of Thread.Args whose index is in a register.
func ThreadArg(slot x.Reg) x.Operand {
	return x.Indexed(macro.Thread, slot, abi.SlotBytes, macro.ThreadArgs)
}

// Width is the size of a value on the operand stack.
func Width(k classfile.Kind) x.Width {
	if k == classfile.Long || k == classfile.Double {
		return x.W64
	}
	return x.W32
}

// Store writes a field or an array element. Only a reference needs tmp, which may be any of the other registers.
func (a *Assembler) Store(k classfile.Kind, dst, src x.Operand, tmp x.Reg) {
	if k == classfile.Reference {
		a.StoreRef(dst, src, tmp)
		return
	}
	a.Move(macro.WidthOf(k), dst, src)
}

// FitByte narrows value, in place, if the array is a boolean[].
func (a *Assembler) FitByte(array, value, tmp x.Reg) {
	done := a.NewLabel()
	a.LoadClass(tmp, array)
	a.Cmp(x.W8, x.At(tmp, macro.ClassElementKind), x.Imm(int32(classfile.Boolean)))
	a.JccShort(x.NotEqual, done)
	a.And(x.W32, value, x.Imm(1))
	a.Bind(done)
}

// CheckLink falls through if the link in memory may be used, and otherwise jumps to slow, which makes a Link request.
// A link whose guard has finished its initialisation becomes Ready.
func (a *Assembler) CheckLink(link x.Operand, tmp x.Reg, slow x.Label) {
	usable := a.NewLabel()
	a.Cmp(x.W8, link.Plus(LinkState), x.Imm(int32(meta.Ready)))
	a.Jcc(x.NotEqual, a.OutOfLine(func() {
		a.Cmp(x.W8, link.Plus(LinkState), x.Imm(int32(meta.Unlinked)))
		a.Jcc(x.Equal, slow)
		a.Mov(x.W32, tmp, link.Plus(LinkGuard))
		a.Test(x.W32, tmp, tmp) // another thread has made the link Ready since the first look
		a.Jcc(x.Zero, usable)
		a.CheckInitialised(tmp, slow)
		a.Cmp(x.W32, x.At(tmp, macro.ClassState), x.Imm(int32(meta.Initialised)))
		a.Jcc(x.NotEqual, usable)
		a.Mov(x.W8, link.Plus(LinkState), x.Imm(int32(meta.Ready)))
		a.Jmp(usable)
	}))
	a.Bind(usable)
}

// FenceIfVolatile follows a store through a field's link.
func (a *Assembler) FenceIfVolatile(link x.Operand) {
	done := a.NewLabel()
	a.Cmp(x.W8, link.Plus(LinkMode), x.Imm(int32(meta.Volatile)))
	a.Jcc(x.Equal, a.OutOfLine(func() { a.StoreLoadFence(); a.Jmp(done) }))
	a.Bind(done)
}

// SelectCallee loads macro.Callee for an invoke link of any mode. The receiver is the first argument register.
// It jumps to null if that is null, and to incompatible with the interface in iface.
func (a *Assembler) SelectCallee(link x.Operand, class, iface x.Reg, null, incompatible x.Label) {
	receiver, done, direct, viaInterface := macro.Arg(0), a.NewLabel(), a.NewLabel(), a.NewLabel()
	mode := link.Plus(LinkMode)
	a.Cmp(x.W8, mode, x.Imm(int32(meta.CallStatic)))
	a.JccShort(x.Equal, direct)
	a.JumpIfZero(receiver, null)
	implements := a.NewLabel()
	a.Cmp(x.W32, link.Plus(LinkGuard), x.Imm(0))
	a.Jcc(x.NotEqual, a.OutOfLine(func() {
		a.LoadClass(class, receiver)
		a.Mov(x.W32, iface, link.Plus(LinkGuard))
		a.FindSecondary(macro.Callee, class, iface, incompatible)
		a.Jmp(implements)
	}))
	a.Bind(implements)
	a.Cmp(x.W8, mode, x.Imm(int32(meta.CallVirtual)))
	a.JccShort(x.Below, direct)
	a.LoadClass(class, receiver)
	a.JccShort(x.Above, viaInterface)
	a.SelectVirtual(link, class)
	a.JmpShort(done)
	a.Bind(viaInterface)
	a.SelectInterface(link, class, iface, incompatible)
	a.JmpShort(done)
	a.Bind(direct)
	a.Mov(x.W32, macro.Callee, link.Plus(LinkTarget))
	a.Bind(done)
}

// SelectVirtual is SelectCallee for a CallVirtual link and a receiver's class.
func (a *Assembler) SelectVirtual(link x.Operand, class x.Reg) {
	a.Mov(x.W32, macro.Callee, link.Plus(LinkTarget))
	a.LoadVirtual(macro.Callee, class, macro.Callee)
}

// SelectInterface is SelectCallee for a CallInterface link and a receiver's class, which it changes.
func (a *Assembler) SelectInterface(link x.Operand, class, iface x.Reg, incompatible x.Label) {
	a.Mov(x.W32, iface, link.Plus(LinkExtra))
	a.FindSecondary(macro.Callee, class, iface, incompatible)
	a.Mov(x.W32, class, x.At(macro.Callee, macro.SecondaryMethods))
	a.SelectVirtual(link, class)
}

// JumpIfNoAppendix tests an invoke link.
func (a *Assembler) JumpIfNoAppendix(link x.Operand, none x.Label) {
	a.Cmp(x.W8, link.Plus(LinkMode), x.Imm(int32(meta.CallVirtual)))
	a.Jcc(x.AboveEqual, none)
	a.Cmp(x.W32, link.Plus(LinkExtra), x.Imm(0))
	a.Jcc(x.Equal, none)
}

// LockMethod takes the lock of a synchronized method, and notes its object in the frame.
// load puts that object in its register, and requested follows the slow path's request.
func (a *Assembler) LockMethod(object, tmp x.Reg, load, requested func()) {
	locked := a.NewLabel()
	a.Mov(x.W32, Header(FrameLock), x.Imm(0))
	load()
	a.MonitorEnter(object, tmp, a.OutOfLine(func() {
		a.MonitorEnterSlow(object)
		requested()
		load() // it may have moved
		a.Jmp(locked)
	}))
	a.Bind(locked)
	a.Mov(x.W32, Header(FrameLock), object)
}
