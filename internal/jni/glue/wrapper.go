package glue

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Native describes a native method and the C function that implements it.
type Native struct {
	Name     string
	Method   meta.MethodID
	Params   []byte // descriptor letters, with 'L' for any reference and without the receiver
	Function mem.Addr
	// Wait is a C function that returns once the present safepoint is over.
	Wait mem.Addr
}

// A wrapper's frame holds no references, only handles. While C runs, frameBase points to it, and the stack
// pointer is aligned below it.
//
// The first handle of a call is a private one to the receiver or class. It names the lock, and as it is never
// null it stops DeleteLocalRef from trimming the caller's handles.
const (
	savedHandleTop = iota * abi.SlotBytes
	savedNativeSP
	savedNativePC
	savedResult
	savedArgs // the C arguments after the JNIEnv

	frameBase = x.RBP
	callee    = x.R11 // the C function; rax is an argument of variadic ones
)

// Wrap compiles the code that calls a native method.
func Wrap(n Native) *code.Compiled {
	var a assembler
	method := n.Method.Get()
	kinds := append([]byte{'L'}, n.Params...)
	frameBytes := int32(savedArgs + len(kinds)*abi.SlotBytes)
	synchronized := method.Flags&meta.Synchronized != 0

	a.Enter(x.Imm(frameBytes))
	a.convertArguments(method, kinds)
	if synchronized {
		a.withLock(a.MonitorEnter, a.MonitorEnterSlow)
	}
	a.callFunction(n, kinds)
	if synchronized {
		a.withLock(a.MonitorExit, a.MonitorExitSlow)
	}

	a.Mov(x.W64, x.RCX, x.At(x.RSP, savedHandleTop))
	a.Mov(x.W64, macro.ThreadField(threadHandleTop), x.RCX)
	a.Cmp(x.W32, macro.ThreadField(macro.ThreadPending), x.Imm(0))
	a.Jcc(x.NotEqual, a.OutOfLine(func() {
		a.Add(x.W64, x.RSP, x.Imm(frameBytes))
		a.JmpAddr(macro.RequestStub(abi.NativeThrow))
	}))
	a.convertResult(method.Result)
	a.Return(frameBytes)

	c := &code.Compiled{Kind: code.Native, Name: n.Name, Method: n.Method, OSRBCI: code.NoOSR, FrameBytes: uint32(frameBytes)}
	a.Finish(c)
	return c
}

// convertArguments stores the C form of each argument in the frame.
func (a *assembler) convertArguments(method *meta.Method, kinds []byte) {
	const value, handle, handles = x.RAX, x.R10, x.R11
	a.Mov(x.W64, handles, macro.ThreadField(threadHandleTop))
	a.Mov(x.W64, x.At(x.RSP, savedHandleTop), handles)
	slot, used := 0, int32(object.RefBytes)
	for i, kind := range kinds {
		if i == 0 && method.Flags&meta.Static != 0 {
			a.Mov(x.W32, value, a.Memory(code.RelocRoot, uint32(method.Class.Get().Mirror)))
		} else {
			a.widen(kind, value, macro.Arg(slot))
			slot += max(1, int(widthOf(kind)/x.W32))
		}
		if i == 0 {
			a.Mov(x.W32, x.At(handles, 0), value)
		}
		if kind == 'L' {
			a.Mov(x.W32, x.At(handles, used), value)
			a.Lea(x.W64, handle, x.At(handles, used))
			a.Test(x.W32, value, value)
			a.Cmov(x.NotZero, x.W64, value, handle)
			used += object.RefBytes
		}
		a.Mov(x.W64, x.At(x.RSP, savedArgs+int32(i)*abi.SlotBytes), value)
	}
	a.Add(x.W64, handles, x.Imm(used))
	a.Mov(x.W64, macro.ThreadField(threadHandleTop), handles)
}

func (a *assembler) withLock(fast func(obj, tmp x.Reg, slow x.Label), slow func(obj x.Reg)) {
	done := a.NewLabel()
	a.Mov(x.W64, x.RAX, x.At(x.RSP, savedHandleTop))
	a.Mov(x.W32, x.RAX, x.At(x.RAX, 0))
	fast(x.RAX, x.RCX, a.OutOfLine(func() {
		slow(x.RAX)
		a.Jmp(done)
	}))
	a.Bind(done)
}

// callFunction leaves the C function's raw result in the frame.
func (a *assembler) callFunction(n Native, kinds []byte) {
	a.callOut(int32(len(kinds))*abi.SlotBytes, n.Wait, func() {
		a.passArguments(kinds)
		a.MovConst(callee, int64(n.Function))
	}, func() {
		if classfile.Kind(n.Method.Get().Result).IsFloating() {
			a.Fmov(x.W64, x.RAX, x.X0)
		}
		a.Mov(x.W64, x.At(frameBase, savedResult), x.RAX)
		a.Mov(x.W32, macro.ThreadField(threadCritical), x.Imm(0))
	})
}

func (a *assembler) alignForC(stackedBytes int32) {
	const cStackAlignment = 16
	a.Mov(x.W64, frameBase, x.RSP)
	a.Sub(x.W64, x.RSP, x.Imm(stackedBytes))
	a.And(x.W64, x.RSP, x.Imm(-cStackAlignment))
}

// callOut runs a C function in the Safe state. pass loads the arguments and callee, and keep saves the results.
func (a *assembler) callOut(stackedBytes int32, wait mem.Addr, pass, keep func()) {
	sp, pc, returned := macro.ThreadField(threadNativeSP), macro.ThreadField(threadNativePC), a.NewLabel()
	a.copy(x.At(x.RSP, savedNativeSP), sp)
	a.copy(x.At(x.RSP, savedNativePC), pc)
	a.alignForC(stackedBytes)
	a.Mov(x.W64, sp, frameBase)
	a.Lea(x.W64, x.RAX, x.AtLabel(returned))
	a.Mov(x.W64, pc, x.RAX)
	pass()
	a.callSafely()
	a.Bind(returned)
	keep()

	retry := a.Here()
	a.startRunning(macro.Thread, x.RAX, a.OutOfLine(func() {
		a.MovConst(callee, int64(wait))
		a.callSafely()
		a.Jmp(retry)
	}))
	a.Mov(x.W64, x.RSP, frameBase)
	a.copy(sp, x.At(x.RSP, savedNativeSP))
	a.copy(pc, x.At(x.RSP, savedNativePC))
}

func (a *assembler) copy(dst, src x.Operand) {
	a.Mov(x.W64, x.RAX, src)
	a.Mov(x.W64, dst, x.RAX)
}

func (a *assembler) callSafely() {
	a.Mov(x.W32, macro.ThreadField(threadState), x.Imm(int32(abi.Safe)))
	a.CallIndirect(callee)
}

// passArguments follows the System V calling convention.
func (a *assembler) passArguments(kinds []byte) {
	a.Mov(x.W64, macro.Arg(0), macro.Thread)
	integers, floats, stacked := 1, 0, int32(0)
	for i, kind := range kinds {
		saved := x.At(frameBase, savedArgs+int32(i)*abi.SlotBytes)
		switch {
		case classfile.Kind(kind).IsFloating() && floats < FloatArgs:
			a.Fmov(x.W64, x.X0+x.Reg(floats), saved)
			floats++
		case !classfile.Kind(kind).IsFloating() && integers < abi.RegisterArgs:
			a.Mov(x.W64, macro.Arg(integers), saved)
			integers++
		default:
			a.copy(x.At(x.RSP, stacked), saved)
			stacked += abi.SlotBytes
		}
	}
}

func (a *assembler) convertResult(kind byte) {
	saved := x.At(x.RSP, savedResult)
	switch kind {
	case 'V':
	case 'L':
		a.Mov(x.W64, macro.Result, saved)
		a.unwrap(macro.Result)
	case 'Z': // to C, any byte but zero is true
		a.Clear(macro.Result)
		a.Cmp(x.W8, saved, x.Imm(0))
		a.Setcc(x.NotEqual, macro.Result)
	default:
		a.widen(kind, macro.Result, saved)
	}
}
