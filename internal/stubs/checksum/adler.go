package checksum

import (
	"math"

	x "dewar/internal/asm/amd64"
	"dewar/internal/stubs/stub"
)

// Adler-32 is the sum of the bytes, and the sum of those sums (RFC 1950).
const adlerLow, adlerHigh = running, x.R8

func (s generator) adler32() {
	s.checksumRange(false)
	s.Mov(x.W32, adlerHigh, running)
	s.Shr(x.W32, adlerHigh, 16)
	s.Movzx(x.W16, adlerLow, running)
	w, short := s.Widest(), s.NewLabel()
	long := s.Here()
	s.Branch(x.W32, remaining, x.Less, x.Imm(stub.Unrolled*int32(w)), short)
	s.adlerVectors(w)
	s.Vzeroupper()
	s.adlerReduce()
	s.Jmp(long)
	s.Bind(short)
	s.IfLeft(remaining, int32(x.W128), func() { s.adlerVectors(x.W128) })
	s.consume(1, func() {
		s.Movzx(x.W8, x.RAX, x.At(input, 0))
		s.Add(x.W32, adlerLow, x.RAX)
		s.Add(x.W64, adlerHigh, adlerLow)
	})
	s.adlerReduce()
	s.Shl(x.W32, adlerHigh, 16)
	s.Or(x.W32, adlerLow, adlerHigh)
	s.ReturnInt(adlerLow)
}

// adlerVectors adds at least one vector, and few enough that no lane overflows.
func (s generator) adlerVectors(w x.Width) {
	const mostBytes, bytes = 64 << 10, x.RCX
	const sum, sumOfSums, weighted, zero, weights, ones, data, part = x.X0, x.X1, x.X2, x.X3, x.X4, x.X5, x.X6, x.X7
	falling := make([]byte, w)
	for i := range falling {
		falling[i] = byte(len(falling) - i)
	}
	s.Mov(x.W32, bytes, x.Imm(mostBytes))
	s.Limit(bytes, remaining)
	s.And(x.W32, bytes, x.Imm(-int32(w)))
	s.Sub(x.W32, remaining, bytes)
	s.Mov(x.W32, x.RAX, bytes)
	s.Imul(x.W64, x.RAX, adlerLow)
	s.Add(x.W64, adlerHigh, x.RAX)
	for r := sum; r <= zero; r++ {
		s.Clear(r)
	}
	s.Vmovdqu(w, weights, s.ConstBytes(falling))
	s.SpreadInt(w, ones, 1<<16|1)
	next := s.Here()
	s.Vmovdqu(w, data, x.At(input, 0))
	s.V(x.VPADDQ, w, sumOfSums, sumOfSums, sum)
	s.V(x.VPSADBW, w, part, data, zero)
	s.V(x.VPADDQ, w, sum, sum, part)
	s.V(x.VPMADDUBSW, w, part, data, weights)
	s.V(x.VPMADDWD, w, part, part, ones)
	s.V(x.VPADDD, w, weighted, weighted, part)
	s.Add(x.W64, input, x.Imm(int32(w)))
	s.Sub(x.W32, bytes, x.Imm(int32(w)))
	s.Jcc(x.NotZero, next)
	s.SumLanes(w, x.W64, x.RAX, sum, part)
	s.Add(x.W64, adlerLow, x.RAX)
	s.SumLanes(w, x.W64, x.RAX, sumOfSums, part)
	s.ImulImm(x.W64, x.RAX, x.RAX, int32(w))
	s.Add(x.W64, adlerHigh, x.RAX)
	s.SumLanes(w, x.W32, x.RAX, weighted, part)
	s.Add(x.W64, adlerHigh, x.RAX)
}

// adlerReduce divides by multiplying, which is exact for sums below 2^48.
func (s generator) adlerReduce() {
	const modulus = 65521
	s.Mov(x.W32, x.RCX, remaining)
	s.MovConst(x.RDX, math.MaxUint64/modulus+1)
	for _, sum := range [...]x.Reg{adlerLow, adlerHigh} {
		s.Mulx(x.W64, x.RAX, x.R10, sum)
		s.ImulImm(x.W64, x.RAX, x.RAX, modulus)
		s.Sub(x.W64, sum, x.RAX)
	}
	s.Mov(x.W32, remaining, x.RCX)
}
