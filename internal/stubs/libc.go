package stubs

import (
	"math"
	"sync"

	x "dewar/internal/asm/amd64"
	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/stubs/stub"
)

// callC calls a C function that neither blocks nor needs more stack than the slack below every frame.
func (s generator) callC(function mem.Addr) {
	const cStackAlignment = 16
	s.Mov(x.W64, x.RBP, x.RSP)
	s.And(x.W64, x.RSP, x.Imm(-cStackAlignment))
	s.MovConst(x.RAX, int64(function))
	s.CallIndirect(x.RAX)
	s.Mov(x.W64, x.RSP, x.RBP)
}

// callBuiltin passes on the arguments as they are.
func (s generator) callBuiltin(function string) {
	s.callC(host.Builtin(function))
	s.Ret()
}

var libm = sync.OnceValues(func() (host.Library, error) { return host.Open("libm.so.6", host.BindLazily) })

// elementary calls the C function of the same name, which is faster than the JDK's Java code and more often rounded correctly.
func (s generator) elementary() bool {
	library, err := libm()
	if err != nil {
		return false
	}
	s.Fmov(x.W64, x.X0, stub.Arg0)
	switch s.Name {
	case "pow":
		s.specialPowers()
	case "sin", "cos", "tan":
		s.slowFrom(stub.Arg0, largeAngle)
	}
	s.callC(library.Symbol(s.Name))
	s.Fmov(x.W64, x.RAX, x.X0)
	s.Ret()
	return true
}

// largeAngle is about where glibc turns to a reduction that keeps too few bits: close to a multiple of π/2,
// its result can be hundreds of ulps out, and Math allows one.
const largeAngle = 1e8

func (s generator) compareBits(r x.Reg, value float64) {
	s.MovConst(x.RAX, int64(math.Float64bits(value)))
	s.Cmp(x.W64, r, x.RAX)
}

// slowFrom leaves NaN, and a double whose magnitude is at least the limit, to the Java method.
func (s generator) slowFrom(operand x.Reg, limit float64) {
	s.Mov(x.W64, x.R10, operand)
	s.Btr(x.W64, x.R10, x.Imm(63))
	s.compareBits(x.R10, limit)
	s.Jcc(x.AboveEqual, s.Slow)
}

func (s generator) specialPowers() {
	const base, exponent = stub.Arg0, stub.Arg2
	s.compareBits(exponent, 2)
	s.Jcc(x.Equal, s.OutOfLine(func() {
		s.Float(x.FMUL, x.W64, x.X0, x.X0, x.X0)
		s.Fmov(x.W64, x.RAX, x.X0)
		s.Ret()
	}))
	// C and Java disagree on a base of 1 or -1 when the exponent is infinite or NaN, and on a signalling NaN to the power 0.
	s.slowFrom(base, math.Inf(1))
	s.slowFrom(exponent, math.Inf(1))
	s.Fmov(x.W64, x.X1, exponent)
	// StrictMath takes the root too, which is faster and always rounds correctly. It would keep the sign of -0.
	general := s.NewLabel()
	s.compareBits(exponent, 0.5)
	s.Jcc(x.NotEqual, general)
	s.Test(x.W64, base, base)
	s.Jcc(x.Sign, general)
	s.Float(x.FSQRT, x.W64, x.X0, x.X0, x.X0)
	s.Fmov(x.W64, x.RAX, x.X0)
	s.Ret()
	s.Bind(general)
}
