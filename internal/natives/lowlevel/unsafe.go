package lowlevel

import (
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"dewar/internal/host"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/natives/convert"
	"dewar/internal/natives/members"
	"dewar/internal/object"
	"dewar/internal/vm"
)

// unsafeNative has the methods that package stubs does not. Their first argument is the Unsafe.
func unsafeNative(name string) vm.Native {
	switch name {
	case "objectFieldOffset0":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return offsetOf(t, args[1], false) }
	case "staticFieldOffset0":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return offsetOf(t, args[1], true) }
	case "staticFieldBase0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			offsetOf(t, args[1], true)
			if !isCalledByAccessor(t) {
				members.ReflectedField(t, args[1].Handle()).Class.Pin() // a null base cannot keep it
			}
			return 0 // the offset is an address
		}
	case "objectFieldOffset1":
		return offsetByName
	case "arrayBaseOffset0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Int(int32(arrayClass(t, args[1]).InstanceBytes))
		}
	case "arrayIndexScale0":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Int(1 << arrayClass(t, args[1]).ElementShift) }
	case "shouldBeInitialized0":
		return func(_ *vm.Thread, args []vm.Value) vm.Value {
			return vm.Bool(!vm.ClassFromMirror(args[1].Handle()).IsInitialised())
		}
	case "ensureClassInitialized0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.Initialise(vm.ClassFromMirror(args[1].Handle()))
			return 0
		}
	case "allocateInstance":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Object(AllocateInstance(t, args[1].Handle())) }
	case "defineClass0":
		return defineClass
	case "throwException":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			t.CheckNotNull(args[1].Handle())
			t.Rethrow(args[1].Handle())
			return 0
		}
	case "park":
		return park
	case "unpark":
		return unpark
	case "reallocateMemory0":
		return func(_ *vm.Thread, args []vm.Value) vm.Value {
			return vm.Value(host.Realloc(mem.Addr(args[1]), int(args[2])))
		}
	case "copySwapMemory0":
		return copySwapped
	case "getLoadAverage0":
		return loadAverages
	}
	return nil
}

// isCalledByAccessor reports whether Unsafe's caller is core reflection, which holds on to the field and so to its class.
func isCalledByAccessor(t *vm.Thread) bool {
	for p := range t.Stack {
		if c := p.Method.Class; c.Name != "jdk/internal/misc/Unsafe" {
			return c.Loader == vm.BootLoader && strings.HasPrefix(c.Name, "jdk/internal/reflect/")
		}
	}
	return false
}

func offsetOf(t *vm.Thread, reflected vm.Value, static bool) vm.Value {
	f := members.ReflectedField(t, reflected.Handle())
	if f.Flags.IsStatic() != static {
		t.Throw(vm.IllegalArgumentException, "")
	}
	return vm.Long(int64(f.Offset))
}

func offsetByName(t *vm.Thread, args []vm.Value) vm.Value {
	c, name := vm.ClassFromMirror(args[1].Handle()), vm.GoString(args[2].Handle())
	f := c.DeclaredField(name, "")
	if f == nil {
		t.Throwf(vm.InternalError, "%s has no field %s", c, name)
	}
	return vm.Long(int64(f.Offset))
}

func arrayClass(t *vm.Thread, mirror vm.Value) *meta.Class {
	c := vm.ClassFromMirror(mirror.Handle())
	if !c.IsArray() {
		t.Throwf(vm.IllegalArgumentException, "%s is not an array class", c)
	}
	return c.Meta
}

// AllocateInstance makes an instance of a Class without running a constructor, for Unsafe and for JNI.
func AllocateInstance(t *vm.Thread, mirror object.Handle) object.Handle {
	t.CheckNotNull(mirror)
	c := vm.ClassFromMirror(mirror)
	switch {
	case c.Meta.Flags&meta.Abstract != 0:
		t.Throw("java/lang/InstantiationException", c.String())
	case c == vm.ClassClass:
		t.Throw("java/lang/IllegalAccessException", c.String())
	}
	return t.NewObject(c)
}

// defineClass is (unsafe, name, bytes, offset, length, loader, protection domain).
func defineClass(t *vm.Thread, args []vm.Value) vm.Value {
	d := vm.Definition{Bytes: convert.ByteRegion(t, args[2:]), ProtectionDomain: args[6].Handle(), Source: "Unsafe.defineClass"}
	d.Name, d.Loader = strings.ReplaceAll(vm.GoString(args[1].Handle()), ".", "/"), t.LoaderOf(args[5].Handle())
	return vm.Object(t.DefineClass(d).Mirror())
}

// park is (unsafe, absolute, time). The time is a millisecond of the epoch, or else nanoseconds with zero for no limit.
func park(t *vm.Thread, args []vm.Value) vm.Value {
	switch limit := args[2].Long(); {
	case args[1].Bool():
		const longest = 1 << 50 // milliseconds that a time.Time can still hold
		t.Park(max(time.Until(time.UnixMilli(min(max(limit, 0), longest))), 0))
	case limit == 0:
		t.Park(host.Forever)
	default:
		t.Park(time.Duration(max(limit, 0)))
	}
	return 0
}

func unpark(_ *vm.Thread, args []vm.Value) vm.Value {
	if h := args[1].Handle(); !h.IsNull() {
		if parked := vm.ThreadOf(h); parked != nil {
			parked.Unpark()
		}
	}
	return 0
}

func loadAverages(_ *vm.Thread, args []vm.Value) vm.Value {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return vm.Int(-1)
	}
	for i, load := range info.Loads[:args[2].Int()] {
		object.Elements[float64](args[1].Handle().Ref())[i] = float64(load) / (1 << unix.SI_LOAD_SHIFT)
	}
	return args[2]
}
