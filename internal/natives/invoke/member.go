package invoke

import (
	"dewar/internal/classfile"
	"dewar/internal/meta"
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// member is a java.lang.invoke.MemberName.
type member object.Handle

const memberClass = "java/lang/invoke/MemberName"

var (
	memberOwner = vm.KnownField{Class: memberClass, Name: "clazz"}
	memberName  = vm.KnownField{Class: memberClass, Name: "name"}
	memberType  = vm.KnownField{Class: memberClass, Name: "type"}
	memberFlags = vm.KnownField{Class: memberClass, Name: "flags"}
)

// MemberName.flags holds the member's modifiers and these.
const (
	isMethod        = 1 << 16
	isConstructor   = 1 << 17
	isField         = 1 << 18
	callerSensitive = 1 << 20
	trustedFinal    = 1 << 21
	refKindShift    = 24
	refKindMask     = 0xf
)

func (n member) handle() object.Handle { return object.Handle(n) }

func (n member) target() *uint32 {
	return object.Field[uint32](n.handle().Ref(), object.MemberTargetOffset)
}

func (n member) index() *uint32 {
	return object.Field[uint32](n.handle().Ref(), object.MemberIndexOffset)
}

func (n member) flags(t *vm.Thread) int32 { return memberFlags.Get(t, n.handle()).Int() }

func (n member) refKind(t *vm.Thread) classfile.RefKind {
	return classfile.RefKind(n.flags(t) >> refKindShift & refKindMask)
}

func (n member) method() *vm.Method { return vm.MethodByID(meta.MethodID(*n.target())) }

func (n member) field(t *vm.Thread) *vm.Field {
	t.CheckNotNull(n.handle())
	if n.flags(t)&isField == 0 || *n.target() == 0 {
		t.Throw(vm.InternalError, "not a resolved field")
	}
	return vm.ClassByID(meta.ClassID(*n.target())).FieldAt(*n.index())
}

func (n member) bind(owner *vm.Class, flags int32, kind classfile.RefKind, target, index uint32) {
	memberOwner.SetObject(n.handle(), owner.Mirror())
	memberFlags.Set(n.handle(), vm.Int(flags|int32(kind)<<refKindShift))
	*n.target(), *n.index() = target, index
}

func (n member) bindField(f *vm.Field, setter bool) {
	flags, kind := int32(f.Flags)|isField, classfile.RefGetField
	if f.Flags.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	if f.IsTrustedFinal() {
		flags |= trustedFinal
	}
	n.bind(f.Class, flags, kind, uint32(f.Class.ID()), f.Offset)
}

// bindMethod gives the member the cheapest kind of call that reaches m through the class named.
func (n member) bindMethod(named *vm.Class, m *vm.Method, dispatched bool) {
	flags, kind, owner, index := int32(m.Flags)|isMethod, classfile.RefInvokeSpecial, m.Class, uint32(0)
	switch {
	case m.Flags.IsStatic():
		kind = classfile.RefInvokeStatic
	case m.IsConstructor():
		flags ^= isMethod | isConstructor
	case !dispatched || m.Flags.IsPrivate():
	case m.Class.IsInterface() && !named.IsInterface():
		// The JDK expects a virtual call on the class, whose table has no place for the method.
		kind, owner, index = classfile.RefInvokeVirtual, named, object.NoVirtualIndex
	default:
		switch mode, offset, _ := m.Dispatch(); mode {
		case meta.CallVirtual:
			kind, index = classfile.RefInvokeVirtual, offset
		case meta.CallInterface:
			kind, index = classfile.RefInvokeInterface, offset
		}
	}
	if m.HasVMAnnotation(classfile.CallerSensitive) {
		flags |= callerSensitive
	}
	n.bind(owner, flags, kind, uint32(m.ID()), index)
}

// Describe makes a MemberName stand for a method that is on the stack.
func Describe(name object.Handle, m *vm.Method) {
	member(name).bindMethod(m.Class, m, false)
}

// MethodOf returns the method of a resolved MemberName.
func MethodOf(name object.Handle) *vm.Method { return member(name).method() }

// initMember is init(MemberName, Field or Executable).
func initMember(t *vm.Thread, args []vm.Value) vm.Value {
	n, reflected := member(args[0]), args[1].Handle()
	t.CheckNotNull(reflected)
	if members.IsField(reflected) {
		n.bindField(members.ReflectedField(t, reflected), false)
	} else if m := members.ReflectedMethod(t, reflected); !m.IsPolymorphic() {
		t.Link(m.Class)
		n.bindMethod(m.Class, m, true)
	}
	return 0
}

// expandMember fills in whichever of a resolved member's class, name and type are null.
func expandMember(t *vm.Thread, args []vm.Value) vm.Value {
	n := member(args[0])
	var owner *vm.Class
	var name, descriptor string
	switch {
	case n.flags(t)&isField != 0:
		f := n.field(t)
		owner, name, descriptor = f.Class, f.Name, f.Descriptor
	case *n.target() != 0:
		m := n.method()
		owner, name, descriptor = m.Class, m.Name, m.Descriptor
	default:
		t.Throw(vm.InternalError, "nothing to expand")
	}
	fill := func(f *vm.KnownField, value object.Handle) {
		if f.Object(t, n.handle()).IsNull() {
			f.SetObject(n.handle(), value)
		}
	}
	fill(&memberOwner, owner.Mirror())
	fill(&memberName, t.InternWeakly(name))
	fill(&memberType, t.NewString(descriptor))
	return 0
}

// describeMember returns {index, target} for the JDK's assertions. The index is negative unless it is used.
func describeMember(t *vm.Thread, args []vm.Value) vm.Value {
	n := member(args[0])
	index, target := int64(*n.index()), n.handle()
	if kind := n.refKind(t); isFieldKind(kind) {
		target = memberOwner.Object(t, n.handle())
	} else if kind != classfile.RefInvokeVirtual && kind != classfile.RefInvokeInterface {
		index = -1
	}
	info := t.NewArray(vm.ObjectClass, 2)
	vm.SetElement(info, 0, t.Box(classfile.Long, vm.Long(index)))
	vm.SetElement(info, 1, target)
	return vm.Object(info)
}
