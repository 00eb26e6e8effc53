package stubs

import (
	"unsafe"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/stubs/stub"
)

// invokeBasic passes its arguments on to the compiled form of the handle that is the first of them.
func (s generator) invokeBasic() {
	s.Mov(x.W32, x.RAX, macro.Field(stub.Arg0, int32(s.FieldOffset("java/lang/invoke/MethodHandle", "form"))))
	s.Mov(x.W32, x.RAX, macro.Field(x.RAX, int32(s.FieldOffset("java/lang/invoke/LambdaForm", "vmentry"))))
	s.enter(macro.Field(x.RAX, object.MemberTargetOffset))
}

// linkTo passes its arguments on to the method that the last one names. That method never looks at the extra slot.
func (s generator) linkTo() {
	const member, class, offset, iface = x.R10, x.R11, x.R12, x.R13
	target := macro.Field(member, object.MemberTargetOffset)
	s.Mov(x.W32, member, macro.Arg(int(s.Method.ArgSlots)-1))
	if s.Op != intrinsic.LinkToStatic {
		s.JumpIfZero(stub.Arg0, s.Slow)
	}
	if s.Op == intrinsic.LinkToStatic || s.Op == intrinsic.LinkToSpecial {
		s.enter(target)
		return
	}
	s.LoadClass(class, stub.Arg0)
	if s.Op == intrinsic.LinkToVirtual {
		viaInterface := s.NewLabel()
		s.Mov(x.W32, offset, macro.Field(member, object.MemberIndexOffset))
		s.Branch(x.W32, offset, x.Equal, x.Imm(object.NoVirtualIndex), viaInterface)
		s.LoadVirtual(macro.Callee, class, offset)
		s.enter(macro.Callee)
		s.Bind(viaInterface)
	}
	s.Mov(x.W32, x.RAX, target)
	s.Mov(x.W32, iface, x.At(x.RAX, macro.MethodClass))
	s.ImulImm(x.W32, offset, x.At(x.RAX, macro.MethodIndex), int32(unsafe.Sizeof(meta.MethodID(0))))
	s.LoadInterfaceMethod(x.RAX, class, iface, offset, s.Slow)
	s.enter(x.RAX)
}

// linkToNative passes its arguments on to the code of the entry point that is the last of them.
// JDK 17 has no such code, and puts a handle that makes the call first.
func (s generator) linkToNative() {
	if classfile.KindOf(s.Descriptor[1:]) == classfile.Reference {
		s.invokeBasic()
		return
	}
	s.Mov(x.W32, x.RAX, macro.Arg(int(s.Method.ArgSlots)-1))
	s.JmpIndirect(macro.Field(x.RAX, object.EntryPointStubOffset))
}

func (s generator) enter(method x.Operand) {
	if method != macro.Callee {
		s.Mov(x.W32, macro.Callee, method)
	}
	s.JmpIndirect(x.At(macro.Callee, 0))
}
