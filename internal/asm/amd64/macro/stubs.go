package macro

import (
	"unsafe"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/mem"
)

// stubs holds the addresses of the shared stubs. They are zero until InstallStubs.
var stubs struct {
	requests     [abi.RequestCount]uint32
	lock, unlock uint32
}

// RequestStub is the address of a request's stub.
func RequestStub(r abi.Request) uint32 { return stubs.requests[r] }

// InstallStubs generates the request and lock stubs. It runs once, before any other code is generated.
// A request stub jumps to leave with the stack pointer at a complete abi.Context and Thread unchanged.
func InstallStubs(leave mem.Addr) {
	var a Assembler
	var entries [abi.RequestCount]x.Label
	save := a.Here()
	a.SaveRegisters()
	a.MovConst(x.RAX, int64(leave))
	a.JmpIndirect(x.RAX)
	for r := range entries {
		entries[r] = a.Here()
		a.Push(x.Imm(int32(r)))
		a.Jmp(save)
	}
	lock := a.Here()
	a.lockStub(entries[abi.MonitorEnter])
	unlock := a.Here()
	a.unlockStub(entries[abi.MonitorExit])

	start := uint32(a.Install(code.Stub, "requests").Start)
	for r, entry := range entries {
		stubs.requests[r] = start + uint32(a.LabelOffset(entry))
	}
	stubs.lock, stubs.unlock = start+uint32(a.LabelOffset(lock)), start+uint32(a.LabelOffset(unlock))
}

// SaveRegisters completes an abi.Context whose PC, Request and Detail are on top of the stack.
func (a *Assembler) SaveRegisters() {
	var c abi.Context
	a.Sub(x.W64, x.RSP, x.Imm(int32(unsafe.Offsetof(c.Request))))
	for i := range int32(len(c.Regs)) {
		a.Mov(x.W64, x.At(x.RSP, int32(unsafe.Offsetof(c.Regs))+8*i), x.RAX+x.Reg(i))
		a.Fmov(x.W64, x.At(x.RSP, int32(unsafe.Offsetof(c.Floats))+8*i), x.X0+x.Reg(i))
	}
}
