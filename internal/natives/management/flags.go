package management

import (
	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/vm"
)

const (
	flagClass   = "com/sun/management/internal/Flag"
	originClass = "com/sun/management/VMOption$Origin"
)

var newFlag = vm.KnownMethod{Class: flagClass, Name: "<init>", Descriptor: "(Ljava/lang/String;Ljava/lang/Object;ZZL" + originClass + ";)V"}

// layout answers, under HotSpot's names, what libraries ask in order to estimate the size of objects.
var layout = [...]struct {
	name  string
	value any
}{
	{"UseCompressedOops", true},
	{"UseCompressedClassPointers", true},
	{"UseCompactObjectHeaders", true},
	{"ObjectAlignmentInBytes", object.Alignment},
}

func flagNames() []string {
	names := options.FlagNames()
	for _, fact := range layout {
		names = append(names, fact.name)
	}
	return names
}

func flagNative(name string) vm.Native {
	switch name {
	case "initialize":
		return constant(0)
	case "getInternalFlagCount":
		return constant(vm.Value(len(flagNames())))
	case "getAllFlagNames":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return newStrings(t, flagNames()) }
	case "getFlags":
		return getFlags
	}
	return nil
}

// getFlags fills an array with the named flags, or with all for null, and counts those that exist.
func getFlags(t *vm.Thread, args []vm.Value) (count vm.Value) {
	names, flags := args[0].Handle(), args[1].Handle()
	if names.IsNull() {
		names = newStrings(t, flagNames()).Handle()
	}
	for i := range min(names.Ref().Length(), flags.Ref().Length()) {
		name := t.Element(names, i)
		t.CheckNotNull(name)
		if value, origin := flagValue(vm.GoString(name)); value != nil {
			origins := t.LoadClass(vm.BootLoader, originClass)
			t.Initialise(origins)
			writable, public := vm.Bool(false), vm.Bool(true)
			vm.SetElement(flags, i, newFlag.New(t, vm.Object(name), vm.Object(box(t, value)), writable, public, origins.DeclaredField(origin, "").Get(t, 0)))
			count++
		}
	}
	return count
}

func flagValue(name string) (value any, origin string) {
	for _, fact := range layout {
		if fact.name == name {
			return fact.value, "DEFAULT"
		}
	}
	value, _ = vm.Options.Flag(name)
	if usual, _ := options.Default().Flag(name); value != usual {
		return value, "VM_CREATION"
	}
	if name == "MaxHeapSize" {
		return vm.Heap.Max(), "ERGONOMIC"
	}
	return value, "DEFAULT"
}

func box(t *vm.Thread, value any) object.Handle {
	switch v := value.(type) {
	case bool:
		return t.Box(classfile.Boolean, vm.Bool(v))
	case int:
		return t.Box(classfile.Long, vm.Value(v))
	case uint64:
		return t.Box(classfile.Long, vm.Value(v))
	case float64:
		return t.Box(classfile.Double, vm.Double(v))
	}
	return t.NewString(classfile.FromUTF8(value.(string)))
}
