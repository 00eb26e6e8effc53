package management

import (
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/vm"
)

const (
	flagClass   = "com/sun/management/internal/Flag"
	originClass = "com/sun/management/VMOption$Origin"
)

var newFlag = vm.KnownMethod{Class: flagClass, Name: "<init>", Descriptor: "(Ljava/lang/String;Ljava/lang/Object;ZZL" + originClass + ";)V"}

func flagNames() (names []string) {
	for _, s := range vm.Options.Settings() {
		names = append(names, s.Name)
	}
	return names
}

func flagNative(name string) vm.Native {
	switch name {
	case "initialize":
		return convert.Nothing
	case "getInternalFlagCount":
		return long(func() int64 { return int64(len(flagNames())) })
	case "getAllFlagNames":
		return func(t *vm.Thread, _ []vm.Value) vm.Value { return vm.Object(convert.NewTexts(t, flagNames())) }
	case "getFlags":
		return getFlags
	case "setBooleanValue":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return manage(t, args[0], args[1].Bool()) }
	case "setStringValue":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return manage(t, args[0], convert.Text(args[1].Handle()))
		}
	}
	return nil
}

// manage changes a flag that the class library has found to be writable, and of the value's type.
func manage(t *vm.Thread, name vm.Value, value any) vm.Value {
	s := options.Setting{Name: convert.Text(name.Handle()), Value: value}
	t.StopTheWorld("SetFlag", func() { vm.Options.Manage(s) })
	return 0
}

// getFlags fills an array with the named flags, or with all for null, and counts those that exist.
func getFlags(t *vm.Thread, args []vm.Value) (count vm.Value) {
	names, flags := args[0].Handle(), args[1].Handle()
	if names.IsNull() {
		names = convert.NewTexts(t, flagNames())
	}
	all := vm.Options.Settings()
	for i := range min(names.Ref().Length(), flags.Ref().Length()) {
		name := t.Element(names, i)
		t.CheckNotNull(name)
		if value, origin := flagValue(all, vm.GoString(name)); value != nil {
			origins := t.LoadClass(vm.BootLoader, originClass)
			t.Initialise(origins)
			writable, public := vm.Bool(options.IsManageable(vm.GoString(name))), vm.Bool(true)
			vm.SetElement(flags, i, newFlag.New(t, vm.Object(name), vm.Object(box(t, value)), writable, public, origins.DeclaredField(origin, "").Get(t, 0)))
			count++
		}
	}
	return count
}

func flagValue(all []options.Setting, name string) (value any, origin string) {
	for _, s := range all {
		if s.Name != name {
			continue
		}
		if s.Origin == options.ByCommandLine {
			return s.Value, "VM_CREATION"
		}
		return s.Value, strings.ToUpper(string(s.Origin))
	}
	return nil, ""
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
	return convert.NewText(t, value.(string))
}
