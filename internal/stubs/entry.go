// Package stubs generates the machine code of intrinsic methods.
//
// A stub is a method entry in the Java calling convention. It has no frame, reaches no safepoint once begun and throws nothing.
// For a rare case it jumps to its fallback with the arguments and the callee register as it found them.
// Likewise it makes a LongCall request if it has more than a slice to do. Until then it may change rax, r10 to r14 and the vector registers.
package stubs

import (
	"math/bits"

	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/code"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/options"
	"dewar/internal/stubs/inline"
)

// Request describes a method of a boot class.
type Request struct {
	Class, Name, Descriptor string
	Method                  *meta.Method
	Options                 *options.Options
	FieldOffset             inline.FieldOffsets
	IsLoaded                func(class string) bool
	IntArray                meta.ClassID
	// Fallback returns a place that holds the entry for running the method without its stub: its Go implementation or
	// the code for its bytecode. Entry calls it only for a stub that has a rare case.
	Fallback func() *mem.Addr
}

// Entry generates the stub of a method and returns its address, or zero if the method has none.
func Entry(r Request) mem.Addr {
	in := intrinsic.Lookup(r.Class, r.Name, r.Descriptor)
	isWanted := r.Options.Intrinsics.Allow(in.Op) || in.Op == intrinsic.ArrayCopy // which has no other implementation
	if in.Op == intrinsic.None || !isWanted || !processorCanRun(in.Op) {
		return 0
	}
	s := &stub{Request: r, Intrinsic: in}
	s.slow = s.NewLabel()
	if in.Op.IsBulk() { // a short loop has no poll of its own
		s.CheckStack(x.RSP)
	}
	if !s.generate() {
		return 0
	}
	s.Flush()
	if s.Awaited(s.slow) {
		s.Bind(s.slow)
		s.JmpIndirect(x.Abs(int32(mem.Of(r.Fallback()))))
	}
	return s.Install(code.Stub, r.Class+"::"+r.Name).Start
}

// stub is a method entry that is being written.
type stub struct {
	assembler
	Request
	intrinsic.Intrinsic
	slow x.Label
}

// The first argument slots.
const (
	arg0 = x.RDI
	arg1 = x.RSI
	arg2 = x.RDX
	arg3 = x.RCX
	arg4 = x.R8
	arg5 = x.R9
)

func (s *stub) generate() bool {
	switch s.Op {
	case intrinsic.HashCode, intrinsic.IdentityHash:
		s.identityHash()
	case intrinsic.Clone:
		s.clone()
	case intrinsic.GetSuperclass:
		s.superclass()
	case intrinsic.IsAssignableFrom:
		s.isAssignableFrom()
	case intrinsic.AllocateInstance:
		s.allocateInstance()
	case intrinsic.NewArray:
		s.newArray()
	case intrinsic.GetElement:
		s.getElement()
	case intrinsic.SetElement:
		s.setElement()
	case intrinsic.HoldsLock:
		s.holdsLock()
	case intrinsic.Unpin:
		s.unpin()
	case intrinsic.Notify:
		s.notify()
	case intrinsic.NanoTime:
		s.callBuiltin("JVM_NanoTime")
	case intrinsic.CurrentTimeMillis:
		s.callBuiltin("JVM_CurrentTimeMillis")
	case intrinsic.AllocateMemory:
		s.Mov(x.W64, arg0, arg1)
		s.callBuiltin("malloc")
	case intrinsic.FreeMemory:
		s.Mov(x.W64, arg0, arg1)
		s.callBuiltin("free")
	case intrinsic.GetPrimitive, intrinsic.SetPrimitive:
		s.primitiveElement()
	case intrinsic.NanosecondsSince:
		s.callBuiltin("nanoseconds since")
	case intrinsic.Elementary:
		return s.elementary()
	case intrinsic.InvokeBasic:
		s.invokeBasic()
	case intrinsic.LinkToStatic, intrinsic.LinkToSpecial, intrinsic.LinkToVirtual, intrinsic.LinkToInterface:
		s.linkTo()
	case intrinsic.LinkToNative:
		s.linkToNative()
	case intrinsic.ArrayCopy:
		s.arrayCopy()
	case intrinsic.CopyMemory:
		s.copyMemory()
	case intrinsic.SetMemory:
		s.setMemory()
	case intrinsic.FillArray:
		s.fillArray()
	case intrinsic.ArraysEqual:
		s.arraysEqual()
	case intrinsic.Mismatch:
		s.mismatch()
	case intrinsic.HashArray:
		s.hashArray()
	case intrinsic.CompareStrings:
		s.compareStrings()
	case intrinsic.IndexOfChar:
		s.indexOfChar()
	case intrinsic.IndexOfString, intrinsic.ContainsString:
		s.indexOfString()
	case intrinsic.CountPositives, intrinsic.HasNegatives:
		s.countPositives()
	case intrinsic.Inflate:
		s.inflate()
	case intrinsic.Compress, intrinsic.EncodeASCII:
		s.compress()
	case intrinsic.CRC32:
		s.crc32()
	case intrinsic.CRC32C:
		s.crc32c()
	case intrinsic.Adler32:
		s.adler32()
	case intrinsic.MD5:
		s.digest(s.md5)
	case intrinsic.SHA1:
		s.digest(s.sha1)
	case intrinsic.SHA256:
		s.digest(s.sha256)
	case intrinsic.SHA512:
		s.digest(s.sha512)
	case intrinsic.EncodeBase64:
		s.base64(3, 4, s.encodeBase64)
	case intrinsic.DecodeBase64:
		s.base64(4, 3, s.decodeBase64)
	case intrinsic.CounterMode:
		return s.counterMode()
	case intrinsic.AESEncrypt, intrinsic.AESDecrypt:
		s.aes()
	case intrinsic.ChainEncrypt, intrinsic.ChainDecrypt:
		return s.chainBlocks(s.Op == intrinsic.ChainDecrypt)
	case intrinsic.ChaCha20:
		s.chaCha20()
	case intrinsic.Poly1305:
		s.poly1305()
	case intrinsic.SortFew:
		s.sortFew()
	case intrinsic.PartitionInThree, intrinsic.PartitionAround:
		s.partition(s.Op == intrinsic.PartitionInThree)
	case intrinsic.GHASH:
		s.ghash()
	case intrinsic.BigMultiply, intrinsic.BigSquare:
		s.bigMultiply()
	case intrinsic.MontgomeryMultiply, intrinsic.MontgomerySquare:
		s.montgomery()
	default:
		if !inline.Knows(s.Op) {
			return false
		}
		if s.Op.IsUnsafeAccess() {
			s.dropClassBase()
		}
		s.inlined()
	}
	return true
}

// longIf makes the LongCall request if a value is above a limit.
func (s *stub) longIf(w x.Width, value x.Operand, limit int32) {
	s.Cmp(w, value, x.Imm(limit))
	s.JccSym(x.Greater, x.Symbol{Kind: x.Address, Value: macro.RequestStub(abi.LongCall)})
}

// checkShort is longIf for the operation's length.
func (s *stub) checkShort(length x.Operand) { s.longIf(x.W32, length, s.SliceLength()) }

// checkShortRange is checkShort for a start and an end. It changes rax.
func (s *stub) checkShortRange(start, end x.Reg) {
	s.Mov(x.W32, x.RAX, end)
	s.Sub(x.W32, x.RAX, start)
	s.checkShort(x.RAX)
}

// inlined wraps the calling convention around inline.Emit.
func (s *stub) inlined() {
	regs := inline.Registers{Dst: x.RAX, Tmp: [2]x.Reg{x.R10, x.R11}, FloatTmp: x.X15}
	slot := 0
	take := func(kind classfile.Kind) {
		from, to := macro.Arg(slot), macro.Arg(slot)
		switch {
		case kind.IsFloating():
			to = x.X1 + x.Reg(len(regs.Args))
		case slot >= abi.RegisterArgs:
			to = x.R12 // only the new value of a long compare-and-set
		}
		if to != from {
			s.Move(x.W64, to, from)
		}
		regs.Args = append(regs.Args, to)
		slot += kind.Slots()
	}
	if s.Method.Flags&meta.Static == 0 {
		take(classfile.Reference)
	}
	for kind := range classfile.ArgKinds(s.Descriptor) {
		take(kind)
	}
	if classfile.Kind(s.Method.Result).IsFloating() {
		regs.Dst = x.X0
	}
	inline.Emit(&s.Assembler, s.Intrinsic, regs, s.FieldOffset, s.slow)
	if regs.Dst != x.RAX {
		s.Fmov(x.W64, x.RAX, regs.Dst)
	}
	s.Ret()
}

// assembler adds the sequences that only stubs use.
type assembler struct{ macro.Assembler }

func (a *assembler) jumpIfZero(r x.Reg, target x.Label) {
	a.Test(x.W32, r, r)
	a.Jcc(x.Zero, target)
}

// branch compares and jumps.
func (a *assembler) branch(w x.Width, left x.Operand, c x.Cond, right x.Operand, target x.Label) {
	a.Cmp(w, left, right)
	a.Jcc(c, target)
}

// returning is a label that returns an int.
func (a *assembler) returning(value int32) x.Label {
	return a.OutOfLine(func() { a.returnInt(x.Imm(value)) })
}

func (a *assembler) returnInt(value x.Operand) {
	a.Mov(x.W32, x.RAX, value)
	a.Ret()
}

// constant is read-only data that follows the code.
func (a *assembler) constant(words ...uint32) x.Operand {
	at := a.NewLabel()
	a.OutOfLine(func() {
		a.Align(min(4<<bits.Len(uint(len(words)-1)), int(x.W512)))
		a.Bind(at)
		for _, word := range words {
			a.Data32(x.Imm(int32(word)))
		}
	})
	return x.AtLabel(at)
}
