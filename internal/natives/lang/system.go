package lang

import (
	"os"
	"strconv"

	"dewar/internal/natives/convert"
	"dewar/internal/options"
	"dewar/internal/vm"
)

func systemNative(name string) vm.Native {
	switch name {
	case "setIn0":
		return setStream("in")
	case "setOut0":
		return setStream("out")
	case "setErr0":
		return setStream("err")
	case "availableProcessors":
		return func(*vm.Thread, []vm.Value) vm.Value {
			return vm.Int(int32(vm.Processors()))
		}
	case "freeMemory":
		return func(*vm.Thread, []vm.Value) vm.Value {
			return vm.Long(int64(max(vm.Heap.Committed()-vm.Heap.Used(), 0)))
		}
	case "totalMemory":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(int64(vm.Heap.Committed())) }
	case "maxMemory":
		return func(*vm.Thread, []vm.Value) vm.Value { return vm.Long(int64(vm.Heap.Max())) }
	case "gc":
		return convert.Action(func(t *vm.Thread, _ []vm.Value) {
			t.CollectOnRequest()
		})
	case "beforeHalt":
		return convert.Nothing
	case "halt0":
		return convert.Action(func(t *vm.Thread, args []vm.Value) { t.Blocking(func() { vm.Exit(int(args[0].Int())) }) })
	case "intern":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Object(t.InternString(args[0].Handle())) }
	case "vmProperties":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			return vm.Object(convert.NewTexts(t, vmProperties()))
		}
	}
	return nil
}

// setStream writes one of System's final fields, which compilers know not to fold.
func setStream(field string) vm.Native {
	stream := vm.KnownField{Class: "java/lang/System", Name: field}
	return convert.Action(func(_ *vm.Thread, args []vm.Value) { stream.Set(0, args[0]) })
}

// vmProperties alternates keys and values. Of two with one key, the later counts.
func vmProperties() []string {
	libraryPath := vm.JDK.SystemLibraryPath()
	if prefix := os.Getenv("LD_LIBRARY_PATH"); prefix != "" {
		libraryPath = prefix + ":" + libraryPath
	}
	properties := []string{
		"java.home", vm.JDK.Home,
		"java.class.path", "",
		"java.library.path", libraryPath,
		"sun.boot.library.path", vm.JDK.LibraryDir(),
		"java.vm.compressedOopsMode", "Zero based",
	}
	if vm.Options.Mode != options.Interpreted {
		properties = append(properties, "sun.management.compiler", "dewar 64-Bit Tiered Compilers")
	}
	for _, p := range vm.Options.Properties {
		properties = append(properties, p.Key, p.Value)
	}
	return append(properties, // which -D cannot change
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(vm.JDK.Feature),
		"java.vm.name", "dewar 64-Bit Server VM",
		"java.vm.vendor", "The dewar project",
		"java.vm.version", vm.JDK.RuntimeVersion,
		"java.vm.info", vm.Options.Mode.String(),
		"jdk.debug", "release")
}
