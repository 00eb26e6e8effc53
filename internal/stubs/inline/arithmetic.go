package inline

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
)

func emitFloat(a *macro.Assembler, in intrinsic.Intrinsic, r Registers) {
	w, value := macro.WidthOf(in.Kind), r.Args[0]
	switch in.Op {
	case intrinsic.Sqrt:
		a.Float(x.FSQRT, w, r.Dst, value, value)
	case intrinsic.Abs:
		a.FloatAbs(w, r.Dst, value, r.FloatTmp)
	case intrinsic.Min:
		a.FloatMinMax(x.FMIN, w, r.Dst, value, r.Args[1])
	case intrinsic.Max:
		a.FloatMinMax(x.FMAX, w, r.Dst, value, r.Args[1])
	case intrinsic.Floor:
		a.Round(x.RoundDown, w, r.Dst, value)
	case intrinsic.Ceil:
		a.Round(x.RoundUp, w, r.Dst, value)
	case intrinsic.Rint:
		a.Round(x.RoundEven, w, r.Dst, value)
	case intrinsic.Fma:
		a.Fmov(w, r.Dst, r.Args[2])
		a.Fma(w, r.Dst, value, r.Args[1])
	case intrinsic.ToHalf:
		a.FloatToHalf(r.Dst, value, r.FloatTmp)
	case intrinsic.FromHalf:
		a.HalfToFloat(r.Dst, value)
	case intrinsic.ToRawBits, intrinsic.FromBits:
		a.Fmov(w, r.Dst, value)
	}
}

func emitInteger(a *macro.Assembler, in intrinsic.Intrinsic, r Registers) {
	w, value := macro.WidthOf(in.Kind), r.Args[0]
	switch in.Op {
	case intrinsic.Abs:
		a.Mov(w, r.Dst, value)
		a.Neg(w, r.Dst)
		a.Cmov(x.Sign, w, r.Dst, value)
	case intrinsic.Min, intrinsic.Max:
		worse := x.Greater
		if in.Op == intrinsic.Max {
			worse = x.Less
		}
		a.Mov(w, r.Dst, value)
		a.Cmp(w, value, r.Args[1])
		a.Cmov(worse, w, r.Dst, r.Args[1])
	case intrinsic.MultiplyHigh, intrinsic.UnsignedMultiplyHigh:
		a.Mov(w, x.RAX, value)
		a.Mov(w, r.Tmp[0], x.RDX)
		if in.Op == intrinsic.MultiplyHigh {
			a.ImulWide(w, r.Args[1])
		} else {
			a.Mul(w, r.Args[1])
		}
		a.Mov(w, x.RAX, x.RDX)
		a.Mov(w, x.RDX, r.Tmp[0])
	case intrinsic.BitCount:
		a.Popcnt(w, r.Dst, value)
	case intrinsic.LeadingZeros:
		a.Lzcnt(w, r.Dst, value)
	case intrinsic.TrailingZeros:
		a.Tzcnt(w, r.Dst, value)
	case intrinsic.ReverseBytes:
		a.Mov(max(w, x.W32), r.Dst, value)
		a.Bswap(max(w, x.W32), r.Dst)
		if w == x.W16 {
			a.Shr(x.W32, r.Dst, 16)
			a.Load(in.Kind, r.Dst, r.Dst)
		}
	case intrinsic.CompressBits:
		a.Pext(w, r.Dst, value, r.Args[1])
	case intrinsic.ExpandBits:
		a.Pdep(w, r.Dst, value, r.Args[1])
	case intrinsic.CompareUnsigned:
		a.Clear(r.Dst)
		a.Cmp(w, value, r.Args[1])
		a.Setcc(x.Above, r.Dst)
		a.Sbb(x.W32, r.Dst, x.Imm(0))
	}
}
