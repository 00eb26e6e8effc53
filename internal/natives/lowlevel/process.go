package lowlevel

import (
	"os"

	"dewar/internal/natives/convert"
	"dewar/internal/vm"
)

func vmNative(name string) vm.Native {
	switch name {
	case "initialize":
		return convert.Nothing
	case "latestUserDefinedLoader0":
		return latestUserDefinedLoader
	case "getuid":
		return identity(os.Getuid)
	case "geteuid":
		return identity(os.Geteuid)
	case "getgid":
		return identity(os.Getgid)
	case "getegid":
		return identity(os.Getegid)
	case "getRuntimeArguments":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			return vm.Object(convert.NewTexts(t, vm.Options.Arguments))
		}
	}
	return nil
}

func identity(get func() int) vm.Native {
	return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(int64(get())) }
}

func latestUserDefinedLoader(t *vm.Thread, _ []vm.Value) vm.Value {
	for p := range t.Stack {
		if loader := p.Method.Class.Loader; !loader.IsPrivileged() && !loader.IsReflective() {
			return vm.Object(loader.Object)
		}
	}
	return 0
}
