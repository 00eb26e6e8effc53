package misc

import (
	"os"
	"time"

	"dewar/internal/vm"
)

func vmNative(name string) vm.Native {
	switch name {
	case "initialize":
		return zero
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
	case "getNanoTimeAdjustment":
		return nanosecondsSince
	case "getRuntimeArguments":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			return vm.Object(vm.NewArrayOf(t, vm.StringClass, vm.Options.Arguments, t.NewString))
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

// nanosecondsSince gives the time since a second of the epoch, or -1 if that is too far from now.
func nanosecondsSince(_ *vm.Thread, args []vm.Value) vm.Value {
	const reach = 1 << 32
	now, since := time.Now(), args[0].Long()
	if since <= now.Unix()-reach || since >= now.Unix()+reach {
		return vm.Long(-1)
	}
	return vm.Long(now.UnixNano() - since*int64(time.Second))
}
