package management

import (
	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const diagnosticClass = "com/sun/management/internal/HotSpotDiagnostic"

// dumpHeap takes (receiver, file, live). Only a collected heap can be walked, so it never dumps dead objects.
func dumpHeap(t *vm.Thread, args []vm.Value) vm.Value {
	t.CheckNotNull(args[1].Handle())
	DumpHeap(t, convert.Text(args[1].Handle()))
	return 0
}

var (
	commandInfo  = vm.KnownClass{Name: "com/sun/management/internal/DiagnosticCommandInfo"}
	argumentInfo = vm.KnownClass{Name: "com/sun/management/internal/DiagnosticCommandArgumentInfo"}
	asList       = vm.KnownMethod{Class: "java/util/Arrays", Name: "asList", Descriptor: "([Ljava/lang/Object;)Ljava/util/List;"}
)

// commandNative serves DiagnosticCommandMBean.
func commandNative(name string) vm.Native {
	switch name {
	case "setNotificationEnabled": // the commands never change
		return convert.Nothing
	case "getDiagnosticCommands":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			var names []string
			for _, c := range commands {
				if c.argument == "" { // as on HotSpot, a remote client may not name a file here
					names = append(names, c.name)
				}
			}
			return vm.Object(convert.NewTexts(t, names))
		}
	case "getDiagnosticCommandInfo":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			names := args[1].Handle()
			infos := t.NewArray(commandInfo.Get(t), names.Ref().Length())
			for i := range names.Ref().Length() {
				vm.SetElement(infos, i, findCommand(t, convert.Text(t.Element(names, i))).describe(t))
			}
			return vm.Object(infos)
		}
	}
	return func(t *vm.Thread, args []vm.Value) vm.Value {
		return newText(t, Execute(t, convert.Text(args[1].Handle())))
	}
}

// describe fills in fields, since the constructors differ between releases. Like HotSpot's, each command that has
// options takes an array of them.
func (c *command) describe(t *vm.Thread) object.Handle {
	info := t.NewObject(commandInfo.Get(t))
	var options []object.Handle
	if c.option != "" {
		option := t.NewObject(argumentInfo.Get(t))
		for field, text := range map[string]string{"name": c.option, "description": "Accepted; changes nothing.", "type": "BOOLEAN", "defaultValue": "false"} {
			setField(option, field, newText(t, text))
		}
		setField(option, "option", vm.Bool(true))
		options = append(options, option)
	}
	for field, text := range map[string]string{"name": c.name, "description": c.description, "impact": "Low"} {
		setField(info, field, newText(t, text))
	}
	setField(info, "enabled", vm.Bool(true))
	setField(info, "arguments", asList.Call(t, newArray(t, classfile.ObjectName, options)))
	return info
}

func setField(h object.Handle, field string, v vm.Value) {
	vm.ClassOf(h).DeclaredField(field, "").Set(h, v)
}

func newText(t *vm.Thread, text string) vm.Value { return vm.Object(convert.NewText(t, text)) }
