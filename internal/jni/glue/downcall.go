package glue

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/code"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// Storage is the JDK's VMStorage: where the C calling convention wants a value.
type Storage struct {
	Kind  StorageKind
	Index int32 // a register's number, a byte offset in the stacked arguments, or a role
}

// StorageKind is numbered as in the JDK's X86_64Architecture.
type StorageKind int8

// The kinds.
const (
	InInteger StorageKind = 0
	InVector  StorageKind = 1
	OnStack   StorageKind = 3
	InRole    StorageKind = 4
	// Nowhere is for an offset that is added to the heap object before it.
	Nowhere StorageKind = -1
)

// The roles of arguments that C does not get.
const (
	targetRole = iota
	returnBufferRole
	capturedStateRole
	roleCount
)

// BufferBytes is the room that a result register takes in a return buffer.
func (s Storage) BufferBytes() int32 {
	if s.Kind == InVector {
		return 16
	}
	return 8
}

func (s Storage) register() x.Reg {
	if s.Kind == InVector {
		return x.X0 + x.Reg(s.Index)
	}
	return x.RAX + x.Reg(s.Index)
}

// Downcall describes a call that java.lang.foreign.Linker has arranged.
type Downcall struct {
	Params             string // descriptor letters
	Arguments, Results []Storage
	// Critical calls stay Running, and only they may be given the address of a heap object.
	Critical bool

	Method meta.MethodID // that stack walks see
	// Wait is as in Native, and ErrnoAddress is a C function that returns that.
	Wait, ErrnoAddress mem.Addr
}

// WrapDowncall compiles the code that linkToNative jumps to. Its frame is laid out as a native method's,
// with the roles and then the C arguments as its saved arguments.
func WrapDowncall(d Downcall) *code.Compiled {
	var a assembler
	frameBytes := int32(savedArgs + (roleCount+len(d.Arguments))*abi.SlotBytes)
	a.Enter(x.Imm(frameBytes))
	stackBytes, capturing := a.saveDowncallArguments(d)
	pass := func() { a.passDowncallArguments(d) }
	keep := func() { a.keepDowncallResults(d, capturing) }
	if d.Critical {
		a.alignForC(stackBytes)
		pass()
		a.CallIndirect(callee)
		keep()
		a.Mov(x.W64, x.RSP, frameBase)
	} else {
		a.callOut(stackBytes, d.Wait, pass, keep)
	}
	a.Mov(x.W64, macro.Result, x.At(x.RSP, savedResult))
	a.Return(frameBytes)

	c := &code.Compiled{Kind: code.Native, Name: "downcall " + d.Params, Method: d.Method, OSRBCI: code.NoOSR, FrameBytes: uint32(frameBytes)}
	a.Finish(c)
	return c
}

func savedAt(base x.Reg, index int32) x.Operand { return x.At(base, savedArgs+index*abi.SlotBytes) }

func (a *assembler) saveDowncallArguments(d Downcall) (stackBytes int32, capturing bool) {
	slot := 0
	for i, to := range d.Arguments {
		kind, index := d.Params[i], roleCount+int32(i)
		switch to.Kind {
		case OnStack:
			stackBytes = max(stackBytes, to.Index+abi.SlotBytes)
		case InRole:
			index, capturing = to.Index, capturing || to.Index == capturedStateRole
		}
		if to.Kind != Nowhere {
			a.Mov(widthOf(kind), x.RAX, macro.Arg(slot))
			if kind == 'L' {
				a.Shl(x.W64, x.RAX, object.RefShift)
				a.Add(x.W64, x.RAX, macro.Arg(slot+1))
			}
			a.Mov(x.W64, savedAt(x.RSP, index), x.RAX)
		}
		slot += int(widthOf(kind) / x.W32)
	}
	return stackBytes, capturing
}

func (a *assembler) passDowncallArguments(d Downcall) {
	for i, to := range d.Arguments {
		switch saved := savedAt(frameBase, roleCount+int32(i)); to.Kind {
		case InInteger, InVector:
			a.Move(x.W64, to.register(), saved)
		case OnStack:
			a.Mov(x.W64, callee, saved)
			a.Mov(x.W64, x.At(x.RSP, to.Index), callee)
		}
	}
	a.Mov(x.W64, callee, savedAt(frameBase, targetRole))
}

func (a *assembler) keepDowncallResults(d Downcall, capturing bool) {
	if len(d.Results) == 1 {
		a.Move(x.W64, x.At(frameBase, savedResult), d.Results[0].register())
	} else if len(d.Results) > 1 {
		a.Mov(x.W64, x.RCX, savedAt(frameBase, returnBufferRole))
		offset := int32(0)
		for _, from := range d.Results {
			a.Move(x.W64, x.At(x.RCX, offset), from.register())
			offset += from.BufferBytes()
		}
	}
	if capturing {
		a.MovConst(callee, int64(d.ErrnoAddress))
		a.CallIndirect(callee)
		a.Mov(x.W32, x.RAX, x.At(x.RAX, 0))
		a.Mov(x.W64, x.RCX, savedAt(frameBase, capturedStateRole))
		a.Mov(x.W32, x.At(x.RCX, 0), x.RAX)
	}
}
