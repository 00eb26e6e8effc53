package lang

import (
	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

func moduleNative(name string) vm.Native {
	switch name {
	case "defineModule0":
		return convert.Action(defineModule)
	case "addReads0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			var other *vm.Module
			if !args[1].Handle().IsNull() {
				other = t.ModuleOf(args[1].Handle())
			}
			t.ModuleOf(args[0].Handle()).AddReads(other)
		})
	case "addExports0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) {
			export(t, args, vm.Audience{Module: t.ModuleOf(args[2].Handle())})
		})
	case "addExportsToAll0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { export(t, args, vm.Audience{All: true}) })
	case "addExportsToAllUnnamed0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { export(t, args, vm.Audience{AllUnnamed: true}) })
	}
	return nil
}

// defineModule takes (module, is open, version, location, packages).
func defineModule(t *vm.Thread, args []vm.Value) {
	var packages []string
	for _, name := range convert.Elements(t, args[4].Handle()) {
		packages = append(packages, internalName(name))
	}
	t.DefineModule(args[0].Handle(), args[1].Bool(), vm.GoString(args[2].Handle()), vm.GoString(args[3].Handle()), packages)
}

func export(t *vm.Thread, args []vm.Value, to vm.Audience) {
	t.Export(t.ModuleOf(args[0].Handle()), internalName(args[1].Handle()), to)
}
