// Package invoke is the VM's half of java.lang.invoke: it resolves MemberNames, and calls up to the JDK
// to link invokedynamic, signature-polymorphic calls and dynamic constants.
package invoke

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

const (
	nativesClass = "java/lang/invoke/MethodHandleNatives"
	handleClass  = "java/lang/invoke/MethodHandle"
)

// Lookup returns the implementation of a native method of java.lang.invoke, or nil.
func Lookup(m *vm.Method) vm.Native {
	switch {
	case m.Class.Name == nativesClass:
		return methodHandleNative(m.Name)
	case m.IsHandleIntrinsic():
		return refuseReceiver
	case m.IsPolymorphic():
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			what := "MethodHandle." + m.Name
			if m.Class.Name == varHandleClass {
				what = "VarHandle access mode methods"
			}
			t.Throw("java/lang/UnsupportedOperationException", what+" cannot be invoked reflectively")
			return 0
		}
	}
	return nil
}

func methodHandleNative(name string) vm.Native {
	switch name {
	case "getNamedCon": // it lists constants to compare with the JDK's, and dewar lists none
		return convert.Nothing
	case "clearCallSiteContext": // compiled code's dependencies are not kept there
		return convert.Nothing
	case "init":
		return initMember
	case "expand":
		return expandMember
	case "resolve":
		return resolveMember
	case "objectFieldOffset", "staticFieldOffset":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Long(int64(member(args[0]).field(t).Offset))
		}
	case "staticFieldBase":
		return convert.Nothing // the offset is an address
	case "getMemberVMInfo":
		return describeMember
	case "setCallSiteTargetNormal", "setCallSiteTargetVolatile":
		return setCallSiteTarget
	}
	return nil
}

var callSiteTarget = vm.KnownField{Class: "java/lang/invoke/CallSite", Name: "target"}

func setCallSiteTarget(t *vm.Thread, args []vm.Value) vm.Value {
	site := args[0].Handle()
	slot := callSiteTarget.Slot(site.Ref())
	for !slot.CompareAndSwap(slot.Load(), args[1].Handle().Ref()) { // a volatile store
	}
	t.CallSiteChanged(site)
	return 0
}

// refuseReceiver is where a linkTo stub goes when the receiver is null or lacks the method's interface.
func refuseReceiver(t *vm.Thread, args []vm.Value) vm.Value {
	receiver := args[0].Handle()
	t.CheckNotNull(receiver)
	t.Throwf(vm.IncompatibleClassChangeError, "Class %s does not implement the requested interface %s",
		vm.ClassOf(receiver), member(args[len(args)-1]).method().Class)
	return 0
}

func isFieldKind(kind classfile.RefKind) bool { return kind <= classfile.RefPutStatic }
