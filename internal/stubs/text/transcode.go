package text

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

// The arguments of a conversion are those of System.arraycopy.
const copyFrom, copyFromIndex, copyTo, copyToIndex, copyLength = stub.Arg0, stub.Arg1, stub.Arg2, stub.Arg3, stub.Arg4

// transcode starts a conversion between bytes and chars.
// It leaves the addresses in the arrays' registers. The chars are in a char[] or, if Kind is Byte, in a byte[].
func (s generator) transcode(from, to x.Width, checkShort func(length x.Operand)) {
	s.JumpIfZero(copyFrom, s.Slow)
	s.JumpIfZero(copyTo, s.Slow)
	s.Branch(x.W32, copyFrom, x.Equal, copyTo, s.Slow)
	shift := func(w x.Width) int {
		if s.Kind == classfile.Byte {
			return int(w.Shift())
		}
		return 0
	}
	s.CheckRange(copyFrom, copyFromIndex, copyLength, shift(from))
	s.CheckRange(copyTo, copyToIndex, copyLength, shift(to))
	checkShort(copyLength)
	s.ElementAddress(copyFrom, copyFrom, copyFromIndex, from)
	s.ElementAddress(copyTo, copyTo, copyToIndex, to)
}

// inSteps runs step with rax at every multiple of n characters, and then at the last n, which may overlap the others.
// It jumps to short if there are fewer than n.
func (s generator) inSteps(n int32, short x.Label, step func()) {
	const last = x.R10
	s.Mov(x.W32, last, copyLength)
	s.Sub(x.W32, last, x.Imm(n))
	s.Jcc(x.Below, short)
	next := s.Here()
	step()
	s.Add(x.W32, x.RAX, x.Imm(n))
	s.Branch(x.W32, x.RAX, x.Below, last, next)
	s.Mov(x.W32, x.RAX, last)
	step()
}

func (s generator) inflate() {
	s.transcode(x.W8, x.W16, s.CheckShort)
	from, to := x.Indexed(copyFrom, x.RAX, 1, 0), x.Indexed(copyTo, x.RAX, 2, 0)
	s.Clear(x.RAX)
	for _, w := range [...]x.Width{x.W256, x.W128} {
		short := s.NewLabel()
		s.inSteps(int32(w/2), short, func() {
			s.VUnary(x.VPMOVZXBW, w, x.X0, from)
			s.Vmovdqu(w, to, x.X0)
		})
		s.Vzeroupper()
		s.Ret()
		s.Bind(short)
	}
	done := s.NewLabel()
	s.inSteps(1, done, func() {
		s.Movzx(x.W8, x.RCX, from)
		s.Mov(x.W16, to, x.RCX)
	})
	s.Bind(done)
	s.Ret()
}

// shortenToMisfit is CheckShort, except that it ends a long range at a char near its start that is above largest.
func (s generator) shortenToMisfit(largest uint32) {
	const start, data, other = x.R10, x.X0, x.X1
	short := s.NewLabel()
	s.ElementAddress(start, copyFrom, copyFromIndex, x.W16)
	found := s.OutOfLine(func() {
		s.Shr(x.W32, x.RAX, 1)
		s.Mov(x.W32, copyLength, x.RAX)
		s.Jmp(short)
	})
	s.GlanceIfLong(copyLength, found, func() {
		s.VUnary(x.VPBROADCASTW, x.W256, other, s.ConstInts(^largest))
		s.V(x.VPAND, x.W256, data, other, stub.Probed(start))
		s.Clear(other)
		s.V(x.VPCMPEQW, x.W256, data, data, other)
		s.VUnary(x.VPMOVMSKB, x.W256, stub.Hits, data)
		s.Not(x.W32, stub.Hits)
	})
	s.Bind(short)
}

// compress returns the number of chars before the first that does not fit, and writes no more than those.
func (s generator) compress() {
	const excess, low, high = x.X2, x.X0, x.X1
	largest := uint32(0xff)
	if s.Op == intrinsic.EncodeASCII {
		largest = 0x7f
	}
	s.transcode(x.W16, x.W8, func(x.Operand) { s.shortenToMisfit(largest) })
	from, to := x.Indexed(copyFrom, x.RAX, 2, 0), x.Indexed(copyTo, x.RAX, 1, 0)
	single, short, done := s.NewLabel(), s.NewLabel(), s.NewLabel()
	s.Clear(x.RAX)
	s.VUnary(x.VPBROADCASTW, x.W128, excess, s.ConstInts(^largest))
	s.inSteps(16, short, func() {
		s.LoadAll(x.W128, low, from, 2)
		s.V(x.VPOR, x.W128, x.X3, low, high)
		s.VUnary(x.VPTEST, x.W128, x.X3, excess)
		s.Jcc(x.NotZero, single)
		s.V(x.VPACKUSWB, x.W128, low, low, high)
		s.Vmovdqu(x.W128, to, low)
	})
	s.ReturnInt(copyLength)
	s.Bind(short)
	s.inSteps(8, single, func() {
		s.Vmovdqu(x.W128, low, from)
		s.VUnary(x.VPTEST, x.W128, low, excess)
		s.Jcc(x.NotZero, single)
		s.V(x.VPACKUSWB, x.W128, low, low, low)
		s.Fmov(x.W64, to, low)
	})
	s.ReturnInt(copyLength)

	s.Bind(single)
	s.Branch(x.W32, x.RAX, x.AboveEqual, copyLength, done)
	s.Movzx(x.W16, x.RCX, from)
	s.Branch(x.W32, x.RCX, x.Above, x.Imm(int32(largest)), done)
	s.Mov(x.W8, to, x.RCX)
	s.Inc(x.W32, x.RAX)
	s.Jmp(single)
	s.Bind(done)
	s.Ret()
}
