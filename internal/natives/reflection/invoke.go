package reflection

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var newInvocationTarget = vm.KnownMethod{
	Class: "java/lang/reflect/InvocationTargetException", Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/Throwable;)V",
}

// invoke and newInstance serve core reflection where it cannot use method handles, as early in boot.
func invoke(t *vm.Thread, args []vm.Value) vm.Value {
	m := members.ReflectedMethod(t, args[0].Handle())
	t.Initialise(m.Class)
	call, values := t.Call, []vm.Value(nil)
	if !m.Flags.IsStatic() {
		t.CheckNotNull(args[1].Handle())
		if !m.Class.IsInstance(args[1].Handle()) {
			t.Throw(vm.IllegalArgumentException, "object is not an instance of declaring class")
		}
		call, values = t.CallVirtual, append(values, args[1])
	}
	values = appendArguments(t, values, m, args[2].Handle())
	var result vm.Value
	wrapFailure(t, func() { result = call(m, values...) })
	return vm.Object(t.Box(classfile.ReturnKind(m.Descriptor), result))
}

func newInstance(t *vm.Thread, args []vm.Value) vm.Value {
	m := members.ReflectedMethod(t, args[0].Handle())
	t.Initialise(m.Class)
	if m.Class.Flags.IsAbstract() {
		t.Throw("java/lang/InstantiationException", m.Class.String())
	}
	instance := vm.Object(t.NewObject(m.Class))
	values := appendArguments(t, []vm.Value{instance}, m, args[1].Handle())
	wrapFailure(t, func() { t.Call(m, values...) })
	return instance
}

func wrapFailure(t *vm.Thread, call func()) {
	if exception := t.Try(call); exception != 0 {
		t.Rethrow(newInvocationTarget.New(t, vm.Object(exception)))
	}
}

// appendArguments checks and unboxes an Object[] of arguments, which may be null.
func appendArguments(t *vm.Thread, values []vm.Value, m *vm.Method, array object.Handle) []vm.Value {
	types, count := parameterTypes(t, m), 0
	if !array.IsNull() {
		count = array.Ref().Length()
	}
	if count != len(types) {
		t.Throw(vm.IllegalArgumentException, "wrong number of arguments")
	}
	for i, wanted := range types {
		argument := t.Element(array, i)
		switch {
		case wanted.IsPrimitive():
			values = append(values, unboxAs(t, argument, wanted.Kind))
		case argument.IsNull() || wanted.IsInstance(argument):
			values = append(values, vm.Object(argument))
		default:
			throwMismatch(t)
		}
	}
	return values
}
