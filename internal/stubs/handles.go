package stubs

import (
	"unsafe"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/classfile"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// invokeBasic passes its arguments on to the compiled form of the handle that is the first of them.
func (s *stub) invokeBasic() {
	s.Mov(x.W32, x.RAX, macro.Field(arg0, int32(s.FieldOffset("java/lang/invoke/MethodHandle", "form"))))
	s.Mov(x.W32, x.RAX, macro.Field(x.RAX, int32(s.FieldOffset("java/lang/invoke/LambdaForm", "vmentry"))))
	s.enter(macro.Field(x.RAX, object.MemberTargetOffset))
}

// linkTo passes its arguments on to the method that the last one names. That method never looks at the extra slot.
func (s *stub) linkTo() {
	const member, class, offset, iface = x.R10, x.R11, x.R12, x.R13
	target := macro.Field(member, object.MemberTargetOffset)
	s.Mov(x.W32, member, macro.Arg(int(s.Method.ArgSlots)-1))
	if s.Op != intrinsic.LinkToStatic {
		s.jumpIfZero(arg0, s.slow)
	}
	if s.Op == intrinsic.LinkToStatic || s.Op == intrinsic.LinkToSpecial {
		s.enter(target)
		return
	}
	s.LoadClass(class, arg0)
	if s.Op == intrinsic.LinkToVirtual {
		viaInterface := s.NewLabel()
		s.Mov(x.W32, offset, macro.Field(member, object.MemberIndexOffset))
		s.branch(x.W32, offset, x.Equal, x.Imm(object.NoVirtualIndex), viaInterface)
		s.LoadVirtual(macro.Callee, class, offset)
		s.enter(macro.Callee)
		s.Bind(viaInterface)
	}
	var method meta.Method
	s.Mov(x.W32, x.RAX, target)
	s.Mov(x.W32, iface, x.At(x.RAX, int32(unsafe.Offsetof(method.Class))))
	s.ImulImm(x.W32, offset, x.At(x.RAX, int32(unsafe.Offsetof(method.Index))), int32(unsafe.Sizeof(method.ID())))
	s.LoadInterfaceMethod(x.RAX, class, iface, offset, s.slow)
	s.enter(x.RAX)
}

// linkToNative passes its arguments on to the code of the entry point that is the last of them.
// JDK 17 has no such code, and puts a handle that makes the call first.
func (s *stub) linkToNative() {
	if classfile.KindOf(s.Descriptor[1:]) == classfile.Reference {
		s.invokeBasic()
		return
	}
	s.Mov(x.W32, x.RAX, macro.Arg(int(s.Method.ArgSlots)-1))
	s.JmpIndirect(macro.Field(x.RAX, object.EntryPointStubOffset))
}

func (s *stub) enter(method x.Operand) {
	if method != macro.Callee {
		s.Mov(x.W32, macro.Callee, method)
	}
	s.JmpIndirect(x.At(macro.Callee, 0))
}
