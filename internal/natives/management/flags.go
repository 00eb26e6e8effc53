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
		return convert.Action(func(t *vm.Thread, args []vm.Value) { SetFlag(t, convert.Text(args[0].Handle()), args[1].Bool()) })
	case "setStringValue":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			SetFlag(t, convert.Text(args[0].Handle()), convert.Text(args[1].Handle()))
		})
	}
	return nil
}

// SetFlag changes a flag that is known to be writable, and of the value's type.
func SetFlag(t *vm.Thread, name string, value any) {
	t.StopTheWorld("SetFlag", func() { vm.Options.Manage(options.Setting{Name: name, Value: value}) })
}

// FindFlag returns the present setting of a flag.
func FindFlag(name string) (s options.Setting, found bool) {
	for _, s := range vm.Options.Settings() {
		if s.Name == name {
			return s, true
		}
	}
	return s, false
}

// getFlags fills an array with the named flags, or with all for null, and counts those that exist.
func getFlags(t *vm.Thread, args []vm.Value) (count vm.Value) {
	names, flags := args[0].Handle(), args[1].Handle()
	if names.IsNull() {
		names = convert.NewTexts(t, flagNames())
	}
	for i := range min(names.Ref().Length(), flags.Ref().Length()) {
		name := t.Element(names, i)
		t.CheckNotNull(name)
		if s, found := FindFlag(vm.GoString(name)); found {
			writable, public := vm.Bool(options.IsManageable(s.Name)), vm.Bool(true)
			vm.SetElement(flags, i, newFlag.New(t, vm.Object(name), vm.Object(box(t, s.Value)), writable, public, originOf(t, s)))
			count++
		}
	}
	return count
}

// originOf returns the constant of VMOption.Origin that says who chose a setting.
func originOf(t *vm.Thread, s options.Setting) vm.Value {
	name := strings.ToUpper(string(s.Origin))
	if s.Origin == options.ByCommandLine {
		name = "VM_CREATION"
	}
	origins := t.LoadClass(vm.BootLoader, originClass)
	t.Initialise(origins)
	return origins.DeclaredField(name, "").Get(t, 0)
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
