package lang

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"dewar/internal/classfile"
	"dewar/internal/mem"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/vm"
	"dewar/internal/xlog"
)

var getSystemLoader = vm.KnownMethod{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}

// SystemLoader is ClassLoader.getSystemClassLoader.
func SystemLoader(t *vm.Thread) object.Handle { return getSystemLoader.Call(t).Handle() }

func loaderNative(name string) vm.Native {
	switch name {
	case "defineClass0":
		return lookupDefineClass
	case "defineClass1":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return defineClass(t, args, convert.ByteRegion(t, args[2:]))
		}
	case "defineClass2":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			start := mem.Addr(convert.BufferAddress.Get(t, args[2].Handle()).Long() + int64(args[3].Int()))
			return defineClass(t, args, bytes.Clone(mem.Slice[byte](start, int(args[4].Int()))))
		}
	case "findBootstrapClass":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			if name := internalName(args[0].Handle()); classfile.IsClassName(name) && name[0] != '[' {
				return mirrorOf(t.FindClass(vm.BootLoader, name))
			}
			return 0
		}
	case "findLoadedClass0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			if name := internalName(args[1].Handle()); classfile.IsClassName(name) {
				return mirrorOf(t.LoaderOf(args[0].Handle()).Recorded(name))
			}
			return 0
		}
	case "retrieveDirectives":
		return assertionDirectives
	case "setBootLoaderUnnamedModule0":
		return convert.Action(func(_ *vm.Thread, args []vm.Value) { vm.SetBootUnnamedModule(args[0].Handle()) })
	case "getSystemPackageNames":
		return func(t *vm.Thread, _ []vm.Value) vm.Value {
			return vm.Object(vm.NewArrayOf(t, vm.StringClass, slices.Sorted(maps.Keys(vm.BootPackages())), t.NewString))
		}
	case "getSystemPackageLocation":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			if source, found := vm.BootPackages()[vm.GoString(args[0].Handle())]; found {
				return vm.Object(convert.NewText(t, source))
			}
			return 0
		}
	}
	return nil
}

func internalName(s object.Handle) string { return strings.ReplaceAll(vm.GoString(s), ".", "/") }

func mirrorOf(c *vm.Class) vm.Value {
	if c == nil {
		return 0
	}
	return vm.Object(c.Mirror())
}

// defineClass takes (loader, name, bytes, offset, length, protection domain, source).
func defineClass(t *vm.Thread, args []vm.Value, data []byte) vm.Value {
	return mirrorOf(t.DefineClass(vm.Definition{
		Loader: t.LoaderOf(args[0].Handle()), Name: internalName(args[1].Handle()), Bytes: data,
		ProtectionDomain: args[5].Handle(), Source: vm.GoString(args[6].Handle()),
	}))
}

// lookupDefineClass takes (loader, lookup class, name, bytes, offset, length, protection domain, initialise, flags, class data).
func lookupDefineClass(t *vm.Thread, args []vm.Value) vm.Value {
	const nestmate, hidden, strong = 1, 2, 4
	lookup, flags := vm.ClassFromMirror(args[1].Handle()), args[8].Int()
	d := vm.Definition{
		Loader: t.LoaderOf(args[0].Handle()), Name: internalName(args[2].Handle()),
		Bytes:            convert.ByteRegion(t, args[3:]),
		ProtectionDomain: args[6].Handle(), ClassData: args[9].Handle(), Hidden: flags&hidden != 0, Weak: flags&(hidden|strong) == hidden,
	}
	if vm.Options.Log.Enabled(xlog.ClassLoad) {
		d.Source = lookup.String()
	}
	if flags&nestmate != 0 {
		d.NestHost = lookup
	}
	c := t.DefineClass(d)
	t.Keep(c)
	if args[7].Bool() {
		t.Initialise(c)
	} else {
		t.Link(c)
	}
	return mirrorOf(c)
}

func assertionDirectives(t *vm.Thread, _ []vm.Value) vm.Value {
	c := t.LoadClass(vm.BootLoader, "java/lang/AssertionStatusDirectives")
	directives, assertions := t.NewObject(c), &vm.Options.Assertions
	set := func(namesField, enabledField string, list []options.AssertionDirective) {
		names := vm.NewArrayOf(t, vm.StringClass, list, func(d options.AssertionDirective) object.Handle {
			return convert.NewText(t, d.Name)
		})
		enabled := t.NewArray(vm.PrimitiveClass(classfile.Boolean), len(list))
		for i, d := range list {
			object.Elements[bool](enabled.Ref())[i] = d.Enabled
		}
		c.DeclaredField(namesField, "").Set(directives, vm.Object(names))
		c.DeclaredField(enabledField, "").Set(directives, vm.Object(enabled))
	}
	set("classes", "classEnabled", assertions.Classes)
	set("packages", "packageEnabled", assertions.Packages)
	c.DeclaredField("deflt", "").Set(directives, vm.Bool(assertions.UserDefault))
	return vm.Object(directives)
}
