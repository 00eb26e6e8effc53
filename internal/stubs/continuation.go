package stubs

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/routine"
	"dewar/internal/stubs/stub"
)

// Mounting and unmounting a continuation without crossing to Go. A yield copies the frames as they are, and leaves
// finding their references to the next stop of the world, which most images do not live to see.

// Continuations is what the stubs of jdk.internal.vm.Continuation need to know.
type Continuations struct {
	EnterSpecial, Enter meta.MethodID
	// Offsets of Continuation.tail, and of StackChunk.bottom, which is zero while the chunk has no frames.
	Tail, Bottom uint32
	Raw          *abi.RawChunks // below 2 GiB
	SlowYield    mem.Addr
}

const (
	threadMount = int32(unsafe.Offsetof(abi.Thread{}.Mount))

	mountBytes        = int32(unsafe.Sizeof(abi.Mount{}))
	mountOuter        = int32(unsafe.Offsetof(abi.Mount{}.Outer))
	mountContinuation = int32(unsafe.Offsetof(abi.Mount{}.Continuation))
	mountVirtual      = int32(unsafe.Offsetof(abi.Mount{}.Virtual))
	mountOuterLocks   = int32(unsafe.Offsetof(abi.Mount{}.OuterLocks))
	mountLocks        = int32(unsafe.Offsetof(abi.Mount{}.Locks))
	mountOuterPins    = int32(unsafe.Offsetof(abi.Mount{}.OuterPins))
	mountCallbacks    = int32(unsafe.Offsetof(abi.Mount{}.Callbacks))

	frozenStackBytes = unsafe.Offsetof(abi.Frozen{}.StackBytes)
	frozenStop       = unsafe.Offsetof(abi.Frozen{}.Stop)
	frozenRawRoom    = unsafe.Offsetof(abi.Frozen{}.RawRoom)
	frozenListed     = unsafe.Offsetof(abi.Frozen{}.Listed)

	chunk, image = x.R10, x.R11
)

// frozenField is a place in the long[] that the image register holds.
func frozenField(offset uintptr) x.Operand {
	return macro.Field(image, int32(object.ElementsOffset(3))+int32(offset))
}

// Install returns the entries of enterSpecial and doYield, and the address at which an abi.Mount frame ends its mount.
// The outermost frame of a continuation returns there.
func (c Continuations) Install() (enter, yield, dismount mem.Addr) {
	var a stub.Assembler
	resume := a.NewLabel()
	enterMount(&a)
	a.Test(x.W8, stub.Arg1, stub.Arg1)
	a.Jcc(x.NotZero, resume)
	a.CallKnownMethod(c.Enter) // with the same first two arguments
	end := a.Here()
	leaveMount(&a)
	a.Bind(resume)
	c.resume(&a)
	yieldEntry := a.Here()
	c.yield(&a, end)

	compiled := code.Compiled{Kind: code.Mount, Name: "continuation", Method: c.EnterSpecial, OSRBCI: code.NoOSR, FrameBytes: uint32(mountBytes)}
	a.Finish(&compiled)
	enter = code.Install(&compiled).Start
	return enter, enter + mem.Addr(a.LabelOffset(yieldEntry)), enter + mem.Addr(a.LabelOffset(end))
}

// enterMount takes (continuation, has it started, is it a virtual thread's).
func enterMount(a *stub.Assembler) {
	save := func(w x.Width, place, field int32) {
		a.Mov(w, x.RAX, macro.ThreadField(field))
		a.Mov(w, x.At(x.RSP, place), x.RAX)
	}
	a.Enter(x.Imm(mountBytes))
	save(x.W64, mountOuter, threadMount)
	save(x.W32, mountOuterPins, macro.ThreadPins)
	save(x.W32, mountCallbacks, macro.ThreadCallbacks)
	save(x.W64, mountOuterLocks, macro.ThreadLockTop)
	a.Movzx(x.W8, stub.Arg2, stub.Arg2)
	a.Mov(x.W32, x.At(x.RSP, mountVirtual), stub.Arg2)
	a.Mov(x.W32, x.At(x.RSP, mountContinuation), stub.Arg0)
	a.Mov(x.W64, x.At(x.RAX, 0), x.Imm(0))
	a.Lea(x.W64, x.RAX, x.Indexed(x.RAX, stub.Arg2, int(macro.LockEntryBytes), 0))
	a.Mov(x.W64, x.At(x.RSP, mountLocks), x.RAX)
	a.Mov(x.W64, macro.ThreadField(macro.ThreadLockTop), x.RAX)
	a.Mov(x.W32, macro.ThreadField(macro.ThreadPins), x.Imm(0))
	a.Mov(x.W64, macro.ThreadField(threadMount), x.RSP)
}

func leaveMount(a *stub.Assembler) {
	restore := func(w x.Width, field, place int32) {
		a.Mov(w, x.RAX, x.At(x.RSP, place))
		a.Mov(w, macro.ThreadField(field), x.RAX)
	}
	again := a.Here()
	a.Mov(x.W64, x.RAX, macro.ThreadField(macro.ThreadLockTop))
	a.Branch(x.W64, x.RAX, x.Above, x.At(x.RSP, mountLocks), a.OutOfLine(func() { // taken by JNI's MonitorEnter
		a.Mov(x.W32, x.RAX, x.At(x.RAX, -macro.LockEntryBytes))
		a.Request(abi.MonitorExit, x.RAX)
		a.Jmp(again)
	}))
	restore(x.W64, macro.ThreadLockTop, mountOuterLocks)
	restore(x.W32, macro.ThreadPins, mountOuterPins)
	restore(x.W64, threadMount, mountOuter)
	a.Return(mountBytes)
}

func (c Continuations) resume(a *stub.Assembler) {
	slow := a.OutOfLine(func() { a.Request(abi.Resume) })
	a.Mov(x.W32, chunk, macro.Field(stub.Arg0, int32(c.Tail)))
	a.Mov(x.W32, image, macro.Field(chunk, abi.ChunkImageOffset))
	a.Branch(x.W32, frozenField(frozenStop), x.NotEqual, x.Imm(int32(abi.StoppedRaw)), slow)
	a.Mov(x.W32, routine.Count, frozenField(frozenStackBytes))
	a.Mov(x.W64, routine.Target, x.RSP)
	a.Sub(x.W64, routine.Target, routine.Count)
	a.Branch(x.W64, routine.Target, x.Below, macro.ThreadField(macro.ThreadStackLimit), slow)
	a.Mov(x.W32, macro.Field(chunk, int32(c.Bottom)), x.Imm(0))
	a.Mov(x.W64, x.RSP, routine.Target)
	a.Lea(x.W64, routine.Source, frozenField(uintptr(abi.FrozenBytes)))
	a.CallAddr(routine.Move.Address())
	// A jump is predicted from its history, and leaves the carrier's calls on the processor's stack of returns.
	a.Clear(x.RAX)
	a.Pop(x.RCX)
	a.JmpIndirect(x.RCX)
}

func (c Continuations) yield(a *stub.Assembler, dismount x.Label) {
	const mount = x.R12
	slow := a.OutOfLine(func() { a.JmpAddr(uint32(c.SlowYield)) })
	listed, raw := a.NewLabel(), x.Deref(x.Imm(int32(mem.Of(c.Raw))), 0)
	requireUnchanged := func(w x.Width, field, place int32) {
		a.Mov(w, x.RAX, macro.ThreadField(field))
		a.Branch(w, x.RAX, x.NotEqual, x.At(mount, place), slow)
	}
	a.Mov(x.W64, mount, macro.ThreadField(threadMount))
	a.Branch(x.W32, macro.ThreadField(macro.ThreadPins), x.NotEqual, x.Imm(0), slow)
	requireUnchanged(x.W32, macro.ThreadCallbacks, mountCallbacks)
	requireUnchanged(x.W64, macro.ThreadLockTop, mountLocks)
	a.Mov(x.W32, chunk, x.At(mount, mountContinuation))
	a.Mov(x.W32, chunk, macro.Field(chunk, int32(c.Tail)))
	a.JumpIfZero(chunk, slow)
	a.Mov(x.W32, image, macro.Field(chunk, abi.ChunkImageOffset))
	a.Mov(x.W64, routine.Count, mount)
	a.Sub(x.W64, routine.Count, x.RSP)
	a.Mov(x.W32, x.RAX, frozenField(frozenRawRoom))
	a.Branch(x.W64, routine.Count, x.Above, x.RAX, slow)
	a.Branch(x.W32, frozenField(frozenListed), x.Equal, x.Imm(0), a.OutOfLine(func() {
		a.Branch(x.W32, raw, x.AboveEqual, x.Imm(abi.MostRawChunks), slow)
		a.Mov(x.W32, x.RAX, x.Imm(1))
		a.Lock().Xadd(x.W32, raw, x.RAX)
		a.Branch(x.W32, x.RAX, x.AboveEqual, x.Imm(abi.MostRawChunks), slow)
		a.Mov(x.W32, x.Scaled(x.RAX, object.RefBytes, int32(mem.Of(&c.Raw.Chunks))), chunk)
		a.Mov(x.W32, frozenField(frozenListed), x.Imm(1))
		a.Jmp(listed)
	}))
	a.Bind(listed)
	a.Mov(x.W32, frozenField(frozenStackBytes), routine.Count)
	a.Mov(x.W32, frozenField(frozenStop), x.Imm(int32(abi.StoppedRaw)))
	a.Mov(x.W32, macro.Field(chunk, int32(c.Bottom)), routine.Count)
	a.Mov(x.W64, routine.Source, x.RSP)
	a.Lea(x.W64, routine.Target, frozenField(uintptr(abi.FrozenBytes)))
	a.CallAddr(routine.Move.Address())
	a.Mov(x.W64, x.RSP, mount)
	a.Jmp(dismount)
}
