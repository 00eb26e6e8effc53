package glue

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/mem"
)

// RegisterFile is the buffer through which JDK 17's incubating linker passes every call: its BufferLayout.
type RegisterFile struct {
	Target, StackBytes, Stack uint64
	Integers                  [7]uint64
	Vectors                   [8][2]uint64
	IntegerResults            [2]uint64
	VectorResults             [2][2]uint64
	_                         [2][2]uint64 // x87 results, which the linker refuses
}

// fileArguments and fileResults name the registers of Integers and IntegerResults.
var (
	fileArguments = [...]x.Reg{x.RDI, x.RSI, x.RDX, x.RCX, x.R8, x.R9, x.RAX}
	fileResults   = [...]x.Reg{x.RAX, x.RDX}
)

// InstallFileCaller returns a C function that makes the call that a RegisterFile describes.
func InstallFileCaller() mem.Addr {
	const file, left, word, vectorBytes = x.RBX, x.R10, x.R11, 16
	var a assembler
	var f RegisterFile
	at := func(offset uintptr, index, bytes int) x.Operand { return x.At(file, int32(int(offset)+index*bytes)) }
	a.Push(x.RBP)
	a.Mov(x.W64, x.RBP, x.RSP)
	a.Push(file)
	a.Mov(x.W64, file, x.RDI)
	a.Mov(x.W64, left, at(unsafe.Offsetof(f.StackBytes), 0, 0))
	a.Mov(x.W64, x.RAX, at(unsafe.Offsetof(f.Stack), 0, 0))
	a.Sub(x.W64, x.RSP, left)
	a.And(x.W64, x.RSP, x.Imm(-vectorBytes))
	copied := a.NewLabel()
	next := a.Here()
	a.Sub(x.W64, left, x.Imm(abi.SlotBytes))
	a.Jcc(x.Below, copied)
	a.Mov(x.W64, word, x.Indexed(x.RAX, left, 1, 0))
	a.Mov(x.W64, x.Indexed(x.RSP, left, 1, 0), word)
	a.Jmp(next)

	a.Bind(copied)
	for i, r := range fileArguments {
		a.Mov(x.W64, r, at(unsafe.Offsetof(f.Integers), i, abi.SlotBytes))
	}
	for i := range f.Vectors {
		a.Move(x.W64, x.X0+x.Reg(i), at(unsafe.Offsetof(f.Vectors), i, vectorBytes))
	}
	a.CallIndirect(at(unsafe.Offsetof(f.Target), 0, 0))
	for i, r := range fileResults {
		a.Mov(x.W64, at(unsafe.Offsetof(f.IntegerResults), i, abi.SlotBytes), r)
		a.Move(x.W64, at(unsafe.Offsetof(f.VectorResults), i, vectorBytes), x.X0+x.Reg(i))
	}
	a.Mov(x.W64, file, x.At(x.RBP, -abi.SlotBytes))
	a.Mov(x.W64, x.RSP, x.RBP)
	a.Pop(x.RBP)
	a.Ret()
	return a.Install(code.Stub, "call from a register file").Start
}

// Capture takes the arguments of an upcall from its context.
func (f *RegisterFile) Capture(ctx *abi.Context) {
	f.Stack = uint64(ctx.SP())
	for i, r := range fileArguments {
		f.Integers[i] = ctx.Regs[r-x.RAX]
	}
	for i := range f.Vectors {
		f.Vectors[i][0] = ctx.Floats[i]
	}
}

// Deliver puts the results of an upcall in its context.
func (f *RegisterFile) Deliver(ctx *abi.Context) {
	for i, r := range fileResults {
		ctx.Regs[r-x.RAX], ctx.Floats[i] = f.IntegerResults[i], f.VectorResults[i][0]
	}
}
