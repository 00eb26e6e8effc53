package reflection

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/mem"
	"dewar/internal/object"
	"dewar/internal/vm"
)

func arrayNative(m jdk.Member) vm.Native {
	switch m.Name {
	case "getLength":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			arrayClass(t, args[0].Handle())
			return vm.Int(int32(args[0].Handle().Ref().Length()))
		}
	case "get":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			kind := arrayClass(t, args[0].Handle()).Element.Kind
			return vm.Object(t.Box(kind, t.Load(kind, elementAddr(t, args))))
		}
	case "set":
		return setBoxed
	case "newArray":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			lengths := []int{int(args[1].Int())}
			return vm.Object(t.NewArray(checkedArrayOf(t, classArg(t, args[0]), lengths).Element, lengths[0]))
		}
	case "multiNewArray":
		return newMultiArray
	}
	if strings.HasPrefix(m.Name, "get") {
		return primitiveGetter(classfile.ReturnKind(m.Descriptor))
	}
	return primitiveSetter(classfile.Kind(m.Descriptor[len(m.Descriptor)-len("I)V")]))
}

func arrayClass(t *vm.Thread, array object.Handle) *vm.Class {
	t.CheckNotNull(array)
	c := vm.ClassOf(array)
	if !c.IsArray() {
		t.Throw(vm.IllegalArgumentException, "Argument is not an array")
	}
	return c
}

func primitiveElementKind(t *vm.Thread, array object.Handle) classfile.Kind {
	element := arrayClass(t, array).Element
	if !element.IsPrimitive() {
		t.Throw(vm.IllegalArgumentException, "Argument is not an array of primitive type")
	}
	return element.Kind
}

// elementAddr takes an array and an index. The address is stale after a safepoint.
func elementAddr(t *vm.Thread, args []vm.Value) mem.Addr {
	array, index := args[0].Handle().Ref(), int(args[1].Int())
	if index < 0 || index >= array.Length() {
		t.Throw(vm.ArrayIndexOutOfBoundsException, "")
	}
	class := array.Class()
	return array.Addr() + mem.Addr(class.InstanceBytes) + mem.Addr(index)<<class.ElementShift
}

func primitiveGetter(to classfile.Kind) vm.Native {
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		from := primitiveElementKind(t, args[0].Handle())
		return widen(t, t.Load(from, elementAddr(t, args)), from, to)
	}
}

func primitiveSetter(from classfile.Kind) vm.Native {
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		to := primitiveElementKind(t, args[0].Handle())
		vm.Store(to, elementAddr(t, args), widen(t, args[2], from, to))
		return 0
	}
}

func setBoxed(t *vm.Thread, args []vm.Value) vm.Value {
	element, value := arrayClass(t, args[0].Handle()).Element, args[2]
	at := elementAddr(t, args)
	if element.IsPrimitive() {
		value = unboxAs(t, value.Handle(), element.Kind)
	} else if !value.Handle().IsNull() && !element.IsInstance(value.Handle()) {
		t.Throw(vm.IllegalArgumentException, "array element type mismatch")
	}
	vm.Store(element.Kind, at, value)
	return 0
}

func newMultiArray(t *vm.Thread, args []vm.Value) vm.Value {
	element := classArg(t, args[0])
	t.CheckNotNull(args[1].Handle())
	var lengths []int
	for _, length := range object.Elements[int32](args[1].Handle().Ref()) {
		lengths = append(lengths, int(length))
	}
	if len(lengths) == 0 || len(lengths) > classfile.MaxDimensions {
		t.Throw(vm.IllegalArgumentException, "")
	}
	return vm.Object(t.NewMultiArray(checkedArrayOf(t, element, lengths), lengths))
}

// checkedArrayOf returns the class that has one more dimension than c for each length.
func checkedArrayOf(t *vm.Thread, c *vm.Class, lengths []int) *vm.Class {
	for _, length := range lengths {
		t.CheckLength(length)
	}
	if c.Kind == classfile.Void || classfile.Dimensions(c.Name)+len(lengths) > classfile.MaxDimensions {
		t.Throw(vm.IllegalArgumentException, "")
	}
	for range lengths {
		c = t.ArrayOf(c)
	}
	return c
}
