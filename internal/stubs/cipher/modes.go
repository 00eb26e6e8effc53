package cipher

import (
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/stubs/stub"
)

// The registers of the modes of operation.
const (
	modeObject, modeIn, modeLeft, modeOut = stub.Arg0, stub.Arg1, stub.Arg3, stub.Arg4
	modeKeys, modeLastKey                 = x.R10, x.R11
	modeKeyOrder                          = x.X9
	ctrNext, ctrReverse                   = x.X8, x.X10
)

// counterMode is (mode, input, offset, length, output, offset), with ranges that the caller has checked. The mode keeps
// the last block of key stream, and how much of it is used. AES is the library's only cipher with blocks of 16 bytes.
func (s generator) counterMode() bool {
	if !s.IsLoaded(aesClass) {
		return false
	}
	const counter, stream, used, length = x.R12, x.R13, x.R14, x.RBP
	field := func(name string) x.Operand { return macro.Field(modeObject, int32(s.FieldOffset(s.Class, name))) }
	bytesOf := func(array x.Reg) x.Operand { return s.Element(array, x.Imm(0), 0, x.NoReg) }
	s.Mov(x.W32, counter, field("counter"))
	s.Branch(x.W32, macro.LengthOf(counter), x.NotEqual, x.Imm(cipherBlock), s.Slow)
	s.CheckShort(modeLeft)
	s.Mov(x.W32, x.RAX, modeLeft)
	s.Movbe(x.W64, x.R10, bytesOf(counter).Plus(8))
	s.Add(x.W64, x.RAX, x.R10)
	s.Jcc(x.Carry, s.Slow) // the counter might carry into its upper half

	s.findModeRanges(length)
	s.Mov(x.W32, stream, field("encryptedCounter"))
	s.Lea(x.W64, stream, bytesOf(stream))
	s.Mov(x.W32, used, field("used"))
	done, blocks := s.NewLabel(), s.NewLabel()
	drain := s.Here()
	s.Branch(x.W32, modeLeft, x.LessEqual, x.Imm(0), done)
	s.Branch(x.W32, used, x.GreaterEqual, x.Imm(cipherBlock), blocks)
	s.Movzx(x.W8, x.RAX, x.At(modeIn, 0))
	s.Xor(x.W8, x.RAX, x.Indexed(stream, used, 1, 0))
	s.Mov(x.W8, x.At(modeOut, 0), x.RAX)
	s.Inc(x.W64, modeIn)
	s.Inc(x.W64, modeOut)
	s.Inc(x.W32, used)
	s.Dec(x.W32, modeLeft)
	s.Jmp(drain)

	s.Bind(blocks)
	w := s.WidestCipher()
	s.findModeKeys(w)
	s.Spread(w, ctrReverse, s.ReversedBytes())
	s.Spread(w, ctrNext, bytesOf(counter))
	s.V(x.VPSHUFB, w, ctrNext, ctrNext, ctrReverse)
	s.V(x.VPADDQ, w, ctrNext, ctrNext, s.ConstLongs(0, 0, 1, 0, 2, 0, 3, 0))
	s.encipher(w, 8)
	if w > x.W128 {
		s.encipher(w, 1)
		s.Vzeroupper()
	}
	s.encipher(x.W128, 1)
	s.IfLeft(modeLeft, 1, func() {
		s.keyStream(x.W128, 1)
		s.Vmovdqu(x.W128, x.At(stream, 0), x.X0)
		s.Clear(used)
	})
	s.V(x.VPSHUFB, x.W128, ctrNext, ctrNext, ctrReverse)
	s.Vmovdqu(x.W128, bytesOf(counter), ctrNext)
	s.Jmp(drain)

	s.Bind(done)
	s.Mov(x.W32, field("used"), used)
	s.ReturnInt(length)
	return true
}

func (s generator) encipher(w x.Width, vectors int32) {
	s.WhileLeft(modeLeft, vectors*int32(w), func() {
		s.keyStream(w, vectors)
		for i := range vectors {
			s.Vxor(w, x.X0+x.Reg(i), x.At(modeIn, i*int32(w)))
		}
		s.writeBlocks(w, vectors)
	})
}

// keyStream encrypts the next counters into the vectors from xmm0 on.
func (s generator) keyStream(w x.Width, vectors int32) {
	const step = x.X12
	s.Spread(w, step, s.ConstLongs(uint64(w)/uint64(cipherBlock), 0))
	for i := range x.Reg(vectors) {
		s.V(x.VPSHUFB, w, x.X0+i, ctrNext, ctrReverse)
		s.V(x.VPADDQ, w, ctrNext, ctrNext, step)
	}
	s.rounds(w, vectors, false)
}

// findModeKeys readies the registers for rounds, given a mode of operation.
func (s generator) findModeKeys(w x.Width) {
	s.Mov(x.W32, modeKeys, macro.Field(modeObject, int32(s.FieldOffset(s.Class, "embeddedCipher"))))
	s.Mov(x.W32, modeKeys, macro.Field(modeKeys, int32(s.FieldOffset(aesClass, "K"))))
	s.findKeys(modeKeys, modeLastKey)
	s.Spread(w, modeKeyOrder, s.BigEndianInts())
}

// rounds encrypts or decrypts the vectors from xmm0 on. For decryption the last round key comes first.
func (s generator) rounds(w x.Width, vectors int32, decrypts bool) {
	const at, roundKey = x.RAX, x.X11
	round := func(op x.VectorOp) {
		s.Spread(w, roundKey, x.At(at, 0))
		s.V(x.VPSHUFB, w, roundKey, roundKey, modeKeyOrder)
		for i := range x.Reg(vectors) {
			s.V(op, w, x.X0+i, x.X0+i, roundKey)
		}
		s.Add(x.W64, at, x.Imm(cipherBlock))
	}
	middle, last, goesOn, first := x.VAESENC, x.VAESENCLAST, x.Below, int32(0)
	if decrypts {
		middle, last, goesOn, first = x.VAESDEC, x.VAESDECLAST, x.BelowEqual, cipherBlock
	}
	s.Lea(x.W64, at, x.At(modeKeys, first))
	round(x.VPXOR)
	next := s.Here()
	round(middle)
	s.Branch(x.W64, at, goesOn, modeLastKey, next)
	if decrypts {
		s.Mov(x.W64, at, modeKeys)
	}
	round(last)
}

// chainBlocks is (mode, input, offset, length, output, offset), for whole blocks in ranges that the caller has checked.
// The mode keeps the last block of cipher text.
func (s generator) chainBlocks(decrypts bool) bool {
	if !s.IsLoaded(aesClass) {
		return false
	}
	const kept, length, previous = x.R12, x.RBP, x.X8
	s.Mov(x.W32, kept, macro.Field(modeObject, int32(s.FieldOffset(s.Class, "r"))))
	s.Branch(x.W32, macro.LengthOf(kept), x.NotEqual, x.Imm(cipherBlock), s.Slow)
	s.CheckShort(modeLeft)
	s.findModeRanges(length)
	s.findModeKeys(x.W128)
	keptBytes := s.Element(kept, x.Imm(0), 0, x.NoReg)
	s.Vmovdqu(x.W128, previous, keptBytes)
	run := func(blocks int32) {
		s.WhileLeft(modeLeft, blocks*cipherBlock, func() {
			s.LoadAll(x.W128, x.X0, x.At(modeIn, 0), blocks)
			if !decrypts {
				s.Vxor(x.W128, x.X0, previous)
				s.rounds(x.W128, blocks, false)
				s.Vmovdqu(x.W128, previous, x.X0)
			} else {
				s.rounds(x.W128, blocks, true)
				s.Vxor(x.W128, x.X0, previous)
				for i := range blocks - 1 {
					s.Vxor(x.W128, x.X1+x.Reg(i), x.At(modeIn, i*cipherBlock))
				}
				s.Vmovdqu(x.W128, previous, x.At(modeIn, (blocks-1)*cipherBlock))
			}
			s.writeBlocks(x.W128, blocks)
		})
	}
	if decrypts {
		run(8)
	}
	run(1)
	s.Vmovdqu(x.W128, keptBytes, previous)
	s.ReturnInt(length)
	return true
}

func (s generator) findModeRanges(length x.Reg) {
	s.Mov(x.W32, length, modeLeft)
	s.Mov(x.W32, stub.Arg2, stub.Arg2)
	s.Mov(x.W32, stub.Arg5, stub.Arg5)
	s.ElementAddress(modeIn, stub.Arg1, stub.Arg2, x.W8)
	s.ElementAddress(modeOut, stub.Arg4, stub.Arg5, x.W8)
}

func (s generator) writeBlocks(w x.Width, vectors int32) {
	s.StoreAll(w, x.At(modeOut, 0), x.X0, vectors)
	s.Add(x.W64, modeIn, x.Imm(vectors*int32(w)))
	s.Add(x.W64, modeOut, x.Imm(vectors*int32(w)))
}
