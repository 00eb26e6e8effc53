package invoke

import (
	"slices"

	"dewar/internal/classfile"
	"dewar/internal/natives/invoke/spin"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// Linker is the vm.DynamicLinker (JVMS 5.4.3.5 and 5.4.3.6).
type Linker struct{}

const (
	objectType = "Ljava/lang/Object;"
	classType  = "Ljava/lang/Class;"
	// bootstrapCall lists the caller, the bootstrap method, a name, a type and the static arguments.
	bootstrapCall = objectType + objectType + objectType + objectType + objectType
	// memberReference lists the caller, a reference kind, a class, a name and a type.
	memberReference = classType + "I" + classType + "Ljava/lang/String;" + objectType
	givesAdapter    = "[" + objectType + ")L" + memberClass + ";"
)

var (
	linkCallSite = vm.KnownMethod{Class: nativesClass, Name: "linkCallSite", Descriptor: "(" + bootstrapCall + givesAdapter}
	linkMethod   = vm.KnownMethod{Class: nativesClass, Name: "linkMethod", Descriptor: "(" + memberReference + givesAdapter}
	linkConstant = vm.KnownMethod{Class: nativesClass, Name: "linkDynamicConstant", Descriptor: "(" + bootstrapCall + ")" + objectType}
	linkHandle   = vm.KnownMethod{Class: nativesClass, Name: "linkMethodHandleConstant", Descriptor: "(" + memberReference + ")L" + handleClass + ";"}
	findType     = vm.KnownMethod{
		Class: nativesClass, Name: "findMethodHandleType", Descriptor: "(" + classType + "[" + classType + ")Ljava/lang/invoke/MethodType;",
	}
)

// CallSite runs the bootstrap method of an invokedynamic instruction.
func (Linker) CallSite(t *vm.Thread, site vm.CallSite, poolIndex int) (*vm.Method, object.Handle) {
	if vm.Options.SpinCallSites && !site.Method.IsSuccessor() {
		if adapter, appendix := spin.Link(t, site, poolIndex); adapter != nil {
			return adapter, appendix
		}
	}
	return linkAdapter(t, &linkCallSite, bootstrapArguments(t, site.Method.Edition(), poolIndex))
}

// PolymorphicCall finds the adapter that checks a handle's type and calls it.
func (Linker) PolymorphicCall(t *vm.Thread, caller *vm.Class, declaration *vm.Method, descriptor string) (*vm.Method, object.Handle) {
	ref := reference{classfile.RefInvokeVirtual, declaration.Class, declaration.Name, descriptor}
	return linkAdapter(t, &linkMethod, ref.arguments(t, caller))
}

func linkAdapter(t *vm.Thread, link *vm.KnownMethod, args []vm.Value) (*vm.Method, object.Handle) {
	appendix := t.NewArray(vm.ObjectClass, 1)
	adapter := member(link.Call(t, append(args, vm.Object(appendix))...))
	return adapter.method(), t.Element(appendix, 0)
}

// Constant resolves a MethodType, MethodHandle or Dynamic entry.
func (Linker) Constant(t *vm.Thread, caller *vm.Class, poolIndex int) object.Handle {
	switch pool := &caller.File.Pool; pool.Tag(poolIndex) {
	case classfile.TagMethodType:
		return resolveType(t, caller, pool.MethodType(poolIndex))
	case classfile.TagMethodHandle:
		return resolveHandle(t, caller, poolIndex)
	}
	if needs(caller.File, poolIndex, poolIndex, map[int]bool{}, 0) {
		t.Throwf(vm.StackOverflowError, "a dynamic constant is among its own arguments, or they nest more than %d deep", maxConstantDepth)
	}
	return linkConstant.Call(t, bootstrapArguments(t, caller, poolIndex)...).Handle()
}

const maxConstantDepth = 1000

// needs reports whether resolving the arguments of a dynamic constant comes to the entry wanted, or goes too deep.
func needs(file *classfile.Class, index, wanted int, seen map[int]bool, depth int) bool {
	if file.Pool.Tag(index) != classfile.TagDynamic || seen[index] {
		return false
	}
	seen[index] = true
	return slices.ContainsFunc(file.BootstrapMethod(file.Pool.DynamicRef(index).Bootstrap).Arguments, func(argument int) bool {
		return argument == wanted || depth == maxConstantDepth || needs(file, argument, wanted, seen, depth+1)
	})
}

func resolveHandle(t *vm.Thread, caller *vm.Class, poolIndex int) object.Handle {
	pool := &caller.File.Pool
	kind, index := pool.MethodHandle(poolIndex)
	symbol := pool.MemberRef(index)
	ref := reference{kind, t.ResolveClass(caller, symbol.ClassIndex), symbol.Name, symbol.Descriptor}
	// Looking the member up here first gives the errors of the instruction that the handle stands for.
	if isFieldKind(kind) {
		ref.field(t)
	} else if m := ref.named.FindMethod(ref.name, ref.descriptor); m == nil || !m.IsPolymorphic() {
		t.CheckInterface(ref.named, pool.Tag(index) == classfile.TagInterfaceMethodref)
		ref.method(t, caller)
	}
	return linkHandle.Call(t, ref.arguments(t, caller)...).Handle()
}

// arguments is a memberReference.
func (r reference) arguments(t *vm.Thread, caller *vm.Class) []vm.Value {
	return []vm.Value{
		vm.Object(caller.Mirror()), vm.Int(int32(r.kind)), vm.Object(r.named.Mirror()),
		vm.Object(t.InternWeakly(r.name)), vm.Object(resolveType(t, caller, r.descriptor)),
	}
}

// resolveType returns the Class of a field descriptor, or the MethodType of a method descriptor.
func resolveType(t *vm.Thread, caller *vm.Class, descriptor string) object.Handle {
	mirror := func(descriptor string) object.Handle { return t.ResolveType(caller, descriptor).Mirror() }
	if descriptor[0] != '(' {
		return mirror(descriptor)
	}
	parameters := vm.NewArrayOf(t, vm.ClassClass, slices.Collect(classfile.Args(descriptor)), mirror)
	return findType.Call(t, vm.Object(mirror(classfile.ReturnType(descriptor))), vm.Object(parameters)).Handle()
}

// bootstrapArguments is a bootstrapCall. The JDK takes no static argument as null, and one as itself if that is unambiguous.
func bootstrapArguments(t *vm.Thread, caller *vm.Class, poolIndex int) []vm.Value {
	ref := caller.File.Pool.DynamicRef(poolIndex)
	bootstrap := caller.File.BootstrapMethod(ref.Bootstrap)
	method := t.ResolveConstant(caller, bootstrap.Handle)
	typ := resolveType(t, caller, ref.Descriptor)
	var static object.Handle
	if len(bootstrap.Arguments) > 0 {
		static = vm.NewArrayOf(t, vm.ObjectClass, bootstrap.Arguments, func(index int) object.Handle {
			return boxedConstant(t, caller, index)
		})
	}
	if len(bootstrap.Arguments) == 1 {
		if only := t.Element(static, 0); !only.IsNull() && !vm.ClassOf(only).IsArray() {
			static = only
		}
	}
	return []vm.Value{vm.Object(caller.Mirror()), vm.Object(method), vm.Object(t.InternWeakly(ref.Name)), vm.Object(typ), vm.Object(static)}
}

func boxedConstant(t *vm.Thread, c *vm.Class, index int) object.Handle {
	switch pool := &c.File.Pool; pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return t.Box(pool.ConstantKind(index), vm.Value(pool.Bits(index)))
	}
	return t.ResolveConstant(c, index)
}
