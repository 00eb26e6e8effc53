package macro

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/code"
	"dewar/internal/meta"
)

// CallMethod calls the method in Callee.
func (a *Assembler) CallMethod() { a.CallIndirect(x.At(Callee, 0)) }

// CallKnownMethod calls a constant method.
func (a *Assembler) CallKnownMethod(m meta.MethodID) {
	a.Mov(x.W32, Callee, a.Method(m))
	a.CallMethod()
}

// CallDirectly is CallKnownMethod for code that is worth keeping up to date with the method's entry.
func (a *Assembler) CallDirectly(m meta.MethodID) {
	a.Mov(x.W32, Callee, a.Method(m))
	const displacementBytes = 4
	if at := (a.Offset() + 1) % code.CallWordBytes; at+displacementBytes > code.CallWordBytes {
		a.Nop(code.CallWordBytes - at)
	}
	a.CallSym(x.Symbol{Kind: x.FirstUserKind + x.SymbolKind(code.RelocDirectCall), Value: uint32(m)})
}

// Enter starts a method: it checks the stack, which also polls, and makes the frame. It changes rax.
// The size is an immediate, or a zero-extended register that is neither rax nor an argument.
func (a *Assembler) Enter(frameBytes x.Operand) {
	if frameBytes.IsImm() {
		a.Lea(x.W64, x.RAX, x.At(x.RSP, -frameBytes.Value()))
	} else {
		a.Mov(x.W64, x.RAX, x.RSP)
		a.Sub(x.W64, x.RAX, frameBytes)
	}
	a.CheckStack(x.RAX)
	if frameBytes != x.Imm(0) {
		a.Sub(x.W64, x.RSP, frameBytes)
	}
}

// CheckStack makes the EntryCheck request if end is below the stack limit. The method must have no frame yet.
func (a *Assembler) CheckStack(end x.Reg) {
	a.Cmp(x.W64, end, ThreadField(ThreadStackLimit))
	a.JccSym(x.Below, x.Symbol{Kind: x.Address, Value: RequestStub(abi.EntryCheck)})
}

// Return removes a frame and returns.
func (a *Assembler) Return(frameBytes int32) {
	if frameBytes != 0 {
		a.Add(x.W64, x.RSP, x.Imm(frameBytes))
	}
	a.Ret()
}

// Poll jumps to slow, which makes a Safepoint request, if the thread must stop.
func (a *Assembler) Poll(slow x.Label) {
	a.Cmp(x.W32, ThreadField(ThreadPoll), x.Imm(0))
	a.Jcc(x.NotEqual, slow)
}

// Request crosses to Go with operands in general registers or immediates. It keeps every register but not the flags.
// Offset is afterwards the PC of the site.
func (a *Assembler) Request(r abi.Request, operands ...x.Operand) {
	for i, operand := range operands {
		a.Mov(x.W64, RequestOperand(i), operand)
	}
	a.CallAddr(RequestStub(r))
}
