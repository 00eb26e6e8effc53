package lowlevel

import (
	"fmt"

	"dewar/internal/intrinsic"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/vm"
)

var systemArrayCopy = vm.KnownMethod{Class: "java/lang/System", Name: "arraycopy", Descriptor: "(Ljava/lang/Object;ILjava/lang/Object;II)V"}

func clone(t *vm.Thread, args []vm.Value) vm.Value {
	original := args[0].Handle()
	var copied object.Handle
	switch c := vm.ClassOf(original); {
	case c.IsArray():
		copied = t.NewArray(c.Element, original.Ref().Length())
		if original.Ref().Bytes() > intrinsic.SliceBytes {
			systemArrayCopy.Call(t, args[0], 0, vm.Object(copied), 0, vm.Int(int32(original.Ref().Length())))
			return vm.Object(copied)
		}
	case c.Meta.Flags&meta.Cloneable == 0 || c.Meta.Shape >= meta.SoftReference:
		t.Throw("java/lang/CloneNotSupportedException", c.String())
	default:
		copied = t.NewObjectEarly(c) // an instance may have outlived a failed initialiser
	}
	// An object needs no barrier until the first safepoint after its allocation.
	copy(body(copied.Ref()), body(original.Ref()))
	t.RegisterFinalizer(copied)
	return vm.Object(copied)
}

func body(r object.Ref) []uint64 {
	return mem.Slice[uint64](r.Addr()+object.HeaderBytes, (r.Bytes()-object.HeaderBytes)/8)
}

// arrayCopy is reached only when the stub has refused, so it has only to find the reason.
func arrayCopy(t *vm.Thread, args []vm.Value) vm.Value {
	source, target := args[0].Handle(), args[2].Handle()
	from, to, length := int(args[1].Int()), int(args[3].Int()), int(args[4].Int())
	t.CheckNotNull(source)
	t.CheckNotNull(target)
	checkCopyTypes(t, vm.ClassOf(source), vm.ClassOf(target))

	const outOfBounds = vm.ArrayIndexOutOfBoundsException
	switch {
	case from < 0:
		t.Throwf(outOfBounds, "arraycopy: source index %d out of bounds for %s", from, describeArray(source))
	case to < 0:
		t.Throwf(outOfBounds, "arraycopy: destination index %d out of bounds for %s", to, describeArray(target))
	case length < 0:
		t.Throwf(outOfBounds, "arraycopy: length %d is negative", length)
	case from+length > source.Ref().Length():
		t.Throwf(outOfBounds, "arraycopy: last source index %d out of bounds for %s", from+length, describeArray(source))
	case to+length > target.Ref().Length():
		t.Throwf(outOfBounds, "arraycopy: last destination index %d out of bounds for %s", to+length, describeArray(target))
	}

	// The stub has copied the elements before one that does not fit.
	given, wanted := vm.ClassOf(source).Element, vm.ClassOf(target).Element
	if !wanted.IsSubtypeOf(given) {
		t.Throwf(vm.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", given, wanted)
	}
	t.Throwf(vm.ArrayStoreException,
		"arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s", given, wanted)
	return 0
}

func checkCopyTypes(t *vm.Thread, source, target *vm.Class) {
	switch {
	case !source.IsArray():
		t.Throwf(vm.ArrayStoreException, "arraycopy: source type %s is not an array", source)
	case !target.IsArray():
		t.Throwf(vm.ArrayStoreException, "arraycopy: destination type %s is not an array", target)
	case source.Element.Kind != target.Element.Kind:
		t.Throwf(vm.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", elementWord(source), elementWord(target))
	}
}

func elementWord(array *vm.Class) string {
	if array.Element.IsPrimitive() {
		return array.Element.Name
	}
	return "object array"
}

func describeArray(h object.Handle) string {
	return fmt.Sprintf("%s[%d]", elementWord(vm.ClassOf(h)), h.Ref().Length())
}
