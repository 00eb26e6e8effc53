package invoke

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// reference is a symbolic reference to a member, as a MemberName or a MethodHandle constant gives it.
type reference struct {
	kind             classfile.RefKind
	named            *vm.Class
	name, descriptor string
}

// publicLookup is the mode of a Lookup that stands for no class.
const publicLookup = 0x20

// resolveMember is resolve(MemberName, Class caller, int lookupMode, boolean speculative).
// A speculative resolution returns null where another would throw.
func resolveMember(t *vm.Thread, args []vm.Value) vm.Value {
	n, caller, speculative := member(args[0]), vm.ClassFromMirror(args[1].Handle()), args[3].Bool()
	if *n.target() != 0 {
		return args[0]
	}
	if args[2].Int() == publicLookup {
		caller = nil
	}
	ref := n.reference(t)
	resolve := func() {
		if isFieldKind(ref.kind) {
			n.bindField(ref.field(t), ref.kind >= classfile.RefPutField)
		} else {
			n.bindMethod(ref.named, ref.method(t, caller), ref.kind != classfile.RefInvokeSpecial)
		}
	}
	switch {
	case !speculative:
		resolve()
	case !isFieldKind(ref.kind) && ref.named.FindMethod(ref.name, ref.descriptor) == nil: // frequent, so it makes no exception
		return 0
	case t.Try(resolve) != 0:
		return 0
	}
	return args[0]
}

func (n member) reference(t *vm.Thread) reference {
	owner, name, typ := memberOwner.Object(t, n.handle()), memberName.Object(t, n.handle()), memberType.Object(t, n.handle())
	if owner.IsNull() || name.IsNull() || typ.IsNull() {
		t.Throw(vm.IllegalArgumentException, "nothing to resolve")
	}
	return reference{n.refKind(t), vm.ClassFromMirror(owner), vm.GoString(name), descriptorOf(t, typ)}
}

var (
	typeResult     = vm.KnownField{Class: "java/lang/invoke/MethodType", Name: "rtype"}
	typeParameters = vm.KnownField{Class: "java/lang/invoke/MethodType", Name: "ptypes"}
)

// descriptorOf spells a String, a Class or a MethodType.
func descriptorOf(t *vm.Thread, typ object.Handle) string {
	switch vm.ClassOf(typ) {
	case vm.StringClass:
		return vm.GoString(typ)
	case vm.ClassClass:
		return vm.ClassFromMirror(typ).Descriptor()
	}
	var b strings.Builder
	b.WriteByte('(')
	parameters := typeParameters.Object(t, typ)
	for i := range parameters.Ref().Length() {
		b.WriteString(vm.ClassFromMirror(t.Element(parameters, i)).Descriptor())
	}
	b.WriteByte(')')
	b.WriteString(vm.ClassFromMirror(typeResult.Object(t, typ)).Descriptor())
	return b.String()
}

// field checks neither access nor whether the field is static: Lookup does, with messages of its own.
func (r reference) field(t *vm.Thread) *vm.Field {
	return t.LookUpField(nil, r.named, r.name, r.descriptor)
}

// method applies the checks of the instruction that the reference stands for, as far as they need no receiver.
func (r reference) method(t *vm.Thread, caller *vm.Class) *vm.Method {
	if r.named.File != nil {
		t.Link(r.named)
	}
	if r.kind == classfile.RefInvokeVirtual || r.kind == classfile.RefInvokeInterface {
		t.CheckInterface(r.named, r.kind == classfile.RefInvokeInterface)
	}
	m := t.LookUpMethod(caller, r.named, r.name, r.descriptor)
	if m.IsPolymorphic() {
		t.Throwf(vm.NoSuchMethodError, "'%s' is signature polymorphic", m)
	}
	t.CheckStatic(m, r.kind == classfile.RefInvokeStatic)
	if r.kind == classfile.RefInvokeSpecial {
		return t.SelectSpecial(caller, r.named, m)
	}
	return m
}
