// Package stubs generates the machine code of intrinsic methods. It has those that are the runtime's own business:
// objects, classes, method handles, continuations, Unsafe and calls of the C library. The packages below it have the
// class library's loops, and package stub has the rules that all of them keep.
package stubs

import (
	"dewar/internal/abi"
	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/stubs/arrays"
	"dewar/internal/stubs/bigint"
	"dewar/internal/stubs/checksum"
	"dewar/internal/stubs/cipher"
	"dewar/internal/stubs/digest"
	"dewar/internal/stubs/inline"
	"dewar/internal/stubs/sorting"
	"dewar/internal/stubs/stub"
	"dewar/internal/stubs/text"
)

// Request describes a method of a boot class.
type Request = stub.Request

// generators each write the stubs of some operations.
var generators = [...]func(*stub.Stub) bool{
	generate, arrays.Generate, text.Generate, sorting.Generate, checksum.Generate, digest.Generate, cipher.Generate, bigint.Generate,
}

// Entry generates the stub of a method and returns its address, or zero if the method has none.
func Entry(r Request) mem.Addr {
	in := intrinsic.Lookup(r.Class, r.Name, r.Descriptor)
	isWanted := r.Options.Intrinsics.Allow(in.Op) || in.Op == intrinsic.ArrayCopy // which has no other implementation
	if in.Op == intrinsic.None || !isWanted || !stub.ProcessorCanRun(in.Op) {
		return 0
	}
	s := stub.Begin(r, in)
	for _, generate := range generators {
		if generate(s) {
			return s.End()
		}
	}
	return 0
}

type generator struct{ *stub.Stub }

func generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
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
		s.Mov(x.W64, stub.Arg0, stub.Arg1)
		s.callBuiltin("malloc")
	case intrinsic.FreeMemory:
		s.Mov(x.W64, stub.Arg0, stub.Arg1)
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
	case intrinsic.CopyMemory:
		s.copyMemory()
	case intrinsic.CopySwapped:
		s.copySwapped()
	case intrinsic.SetMemory:
		s.setMemory()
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

// inlined wraps the calling convention around inline.Emit.
func (s generator) inlined() {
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
	inline.Emit(&s.Assembler.Assembler, s.Intrinsic, regs, s.FieldOffset, s.Slow)
	if regs.Dst != x.RAX {
		s.Fmov(x.W64, x.RAX, regs.Dst)
	}
	s.Ret()
}
