package stubs

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/host"
)

// readClock calls a C function that neither blocks nor needs more stack than the slack below every frame.
func (s *stub) readClock(function string) {
	const cStackAlignment = 16
	s.Mov(x.W64, x.RBP, x.RSP)
	s.And(x.W64, x.RSP, x.Imm(-cStackAlignment))
	s.MovConst(x.RAX, int64(host.Builtin(function)))
	s.CallIndirect(x.RAX)
	s.Mov(x.W64, x.RSP, x.RBP)
	s.Ret()
}
