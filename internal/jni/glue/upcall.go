package glue

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// UpcallReg is the index in abi.Context.Regs of the register that says which upcall C has made. It carries no argument.
const UpcallReg = 10

// UpcallThrew in UpcallReg says that an exception has reached C's frame.
const UpcallThrew = 1<<32 - 1

// upcallResult is the abi.Callback.Result of an upcall, whose bits go to C unchanged.
const upcallResult = 'U'

// UpcallTarget is where a C function that UpcallEntry made leads at present. It lies in mem.Meta.
type UpcallTarget struct {
	Code   mem.Addr
	Handle object.Handle // of the MethodHandle
}

const upcallTarget = x.R11

// UpcallEntry returns a C function that goes on to a target's code with a number in UpcallReg.
func UpcallEntry(number int, target *UpcallTarget) mem.Addr {
	var a assembler
	a.Mov(x.W32, x.RAX+UpcallReg, x.Imm(int32(number)))
	a.MovConst(upcallTarget, int64(mem.Of(target)))
	a.JmpIndirect(x.At(upcallTarget, int32(unsafe.Offsetof(target.Code))))
	return a.Install(code.Stub, "upcall").Start
}

// Upcall describes a call from C to a method handle that takes only primitives, and returns at most one.
type Upcall struct {
	Params    string // descriptor letters
	Arguments []Storage
	Invoker   meta.MethodID // invokeBasic for those parameters

	// CurrentThread is a function that changes only rax, to the abi.Thread or zero. General makes the same call in Go.
	CurrentThread, General mem.Addr
	// Call is as Callbacks gives it.
	Call mem.Addr
}

// WrapUpcall installs the code of an UpcallTarget. Like a Call...Method function, it makes an abi.Callback frame.
func WrapUpcall(u Upcall) mem.Addr {
	const thread, value = x.RAX, x.RAX
	var a assembler
	general := a.OutOfLine(func() {
		a.MovConst(x.RAX, int64(u.General))
		a.JmpIndirect(x.RAX)
	})
	a.MovConst(thread, int64(u.CurrentThread))
	a.CallIndirect(thread)
	a.Test(x.W64, thread, thread)
	a.Jcc(x.Zero, general)
	a.enterCallback(thread, general)
	a.linkCallback(x.Imm(upcallResult))

	slots := macro.ThreadField(macro.ThreadArgs)
	a.Mov(x.W64, value, x.At(upcallTarget, int32(unsafe.Offsetof(UpcallTarget{}.Handle))))
	a.Mov(x.W32, value, x.At(value, 0))
	a.Mov(x.W64, slots, value)
	slot := int32(1)
	for i, from := range u.Arguments {
		if from.Kind == OnStack {
			a.Mov(x.W64, value, x.At(x.RSP, stackedArguments+from.Index))
		} else {
			a.Move(x.W64, value, from.register())
		}
		a.widen(u.Params[i], value, value)
		a.Mov(x.W64, slots.Plus(slot*abi.SlotBytes), value)
		slot += max(1, int32(widthOf(u.Params[i])/x.W32))
	}
	a.loadRegisterArguments(int(slot))
	a.Mov(x.W32, macro.Callee, x.Imm(int32(u.Invoker)))
	a.JmpAddr(uint32(u.Call))
	return a.Install(code.Stub, "upcall "+u.Params).Start
}

// failUpcall ends a callback whose exception cannot be left pending, since C would never look for it.
func (a *assembler) failUpcall(general mem.Addr) {
	a.unlinkCallback()
	a.MovConst(x.RAX+UpcallReg, UpcallThrew)
	a.MovConst(x.RAX, int64(general))
	a.JmpIndirect(x.RAX)
}
