package stubs

import (
	"unsafe"

	x "dewar/internal/asm/amd64"
	"dewar/internal/asm/amd64/macro"
	"dewar/internal/intrinsic"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// invokeBasic passes its arguments on to the compiled form of the handle that is the first of them.
func (s *stub) invokeBasic() {
	s.Mov(x.W32, x.RAX, macro.Field(arg0, int32(s.FieldOffset("java/lang/invoke/MethodHandle", "form"))))
	s.Mov(x.W32, x.RAX, macro.Field(x.RAX, int32(s.FieldOffset("java/lang/invoke/LambdaForm", "vmentry"))))
	s.Mov(x.W32, macro.Callee, macro.Field(x.RAX, object.MemberTargetOffset))
	s.JmpIndirect(x.At(macro.Callee, 0))
}

// linkTo passes its arguments on to the method that the last one names. That method never looks at the extra slot.
func (s *stub) linkTo() {
	const member, class, offset, iface = x.R10, x.R11, x.R12, x.R13
	target := macro.Field(member, object.MemberTargetOffset)
	s.Mov(x.W32, member, macro.Arg(int(s.Method.ArgSlots)-1))
	if s.Op != intrinsic.LinkToStatic {
		s.jumpIfZero(arg0, s.slow)
	}
	if s.Op == intrinsic.LinkToVirtual || s.Op == intrinsic.LinkToInterface {
		s.LoadClass(class, arg0)
		s.Mov(x.W32, offset, macro.Field(member, object.MemberIndexOffset))
	}
	switch s.Op {
	case intrinsic.LinkToVirtual:
		s.LoadVirtual(macro.Callee, class, offset)
	case intrinsic.LinkToInterface:
		s.Mov(x.W32, iface, target)
		s.Mov(x.W32, iface, x.At(iface, int32(unsafe.Offsetof(meta.Method{}.Class))))
		s.LoadInterfaceMethod(x.RAX, class, iface, offset, s.slow)
		s.Mov(x.W32, macro.Callee, x.RAX)
	default:
		s.Mov(x.W32, macro.Callee, target)
	}
	s.JmpIndirect(x.At(macro.Callee, 0))
}
