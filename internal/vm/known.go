package vm

import (
	"fmt"
	"sync/atomic"

	"dewar/internal/jdk"
	"dewar/internal/object"
)

// KnownClass names a boot class that Go code uses. Declare it, like KnownField and KnownMethod,
// as a package-level variable: that costs nothing until first use. Names are those of the newest release.
type KnownClass struct {
	Name  string
	class atomic.Pointer[Class]
}

// Get loads the class.
func (k *KnownClass) Get(t *Thread) *Class {
	c := k.class.Load()
	if c == nil {
		c = t.LoadClass(BootLoader, k.Name)
		k.class.Store(c)
	}
	return c
}

// IsSupertypeOf loads nothing, and so serves for a class that a release may lack.
func (k *KnownClass) IsSupertypeOf(sub *Class) bool {
	c := k.class.Load()
	if c == nil {
		if c = BootLoader.Find(k.Name); c == nil {
			return false
		}
		k.class.Store(c)
	}
	return sub.IsSubtypeOf(c)
}

// New initialises the class and allocates an instance, without running a constructor.
func (k *KnownClass) New(t *Thread) object.Handle { return t.NewObject(k.Get(t)) }

// KnownField names a field of a boot class, which must be loaded by the time the field is used.
type KnownField struct {
	Class, Name string
	field       atomic.Pointer[Field]
	absent      atomic.Bool
}

// Field returns the field.
func (k *KnownField) Field() *Field {
	f := k.field.Load()
	if f == nil {
		f = bootField(k.Class, k.Name)
		k.field.Store(f)
	}
	return f
}

// Exists is for a field that only some releases have. Its class must be loaded if the release has that.
func (k *KnownField) Exists() bool {
	if k.field.Load() == nil && !k.absent.Load() {
		f := findBootField(k.Class, k.Name)
		k.field.Store(f)
		k.absent.Store(f == nil)
	}
	return !k.absent.Load()
}

func bootField(class, name string) *Field {
	f := findBootField(class, name)
	if f == nil {
		panic(fmt.Sprintf("the class library has no loaded field %s.%s", class, name))
	}
	return f
}

func findBootField(class, name string) *Field {
	here := Release.Spell(jdk.Member{Class: class, Name: name}).Here
	c := BootLoader.Find(here.Class)
	if f := c.FindField(here.Name, ""); f != nil || c == nil {
		return f
	}
	return c.hiddenField(here.Name)
}

// Get reads the field of an object, or of zero if it is static.
func (k *KnownField) Get(t *Thread, h object.Handle) Value { return k.Field().Get(t, h) }

// Set writes the field.
func (k *KnownField) Set(h object.Handle, v Value) { k.Field().Set(h, v) }

// Object reads a reference field.
func (k *KnownField) Object(t *Thread, h object.Handle) object.Handle { return k.Get(t, h).Handle() }

// SetObject writes a reference field.
func (k *KnownField) SetObject(h, value object.Handle) { k.Set(h, Object(value)) }

// Slot returns the place of a reference field.
func (k *KnownField) Slot(r object.Ref) object.Slot { return object.Slot(k.Field().Addr(r)) }

// KnownMethod names a method or constructor of a boot class.
type KnownMethod struct {
	Class, Name, Descriptor string
	method                  atomic.Pointer[Method]
}

// Get loads the method's class and returns the method.
func (k *KnownMethod) Get(t *Thread) *Method {
	m := k.method.Load()
	if m == nil {
		here := k.spelling().Here
		m = t.LookUpMethod(nil, t.LoadClass(BootLoader, here.Class), here.Name, here.Descriptor)
		k.method.Store(m)
	}
	return m
}

func (k *KnownMethod) spelling() jdk.Change {
	return Release.Spell(jdk.Member{Class: k.Class, Name: k.Name, Descriptor: k.Descriptor})
}

// arrange turns the arguments of the newest release's method into those of m.
func (k *KnownMethod) arrange(m *Method, args []Value) []Value {
	if m.Descriptor == k.Descriptor || k.spelling().Arguments == nil {
		return args
	}
	var arranged []Value
	for _, position := range k.spelling().Arguments {
		if arranged = append(arranged, 0); position != jdk.Unused {
			arranged[len(arranged)-1] = args[position]
		}
	}
	return arranged
}

// Call calls the method as invokestatic or invokevirtual would.
func (k *KnownMethod) Call(t *Thread, args ...Value) Value {
	m := k.Get(t)
	if args = k.arrange(m, args); m.Flags.IsStatic() {
		t.Initialise(m.Class)
		return t.Call(m, args...)
	}
	return t.CallVirtual(m, args...)
}

// New makes an instance with this constructor.
func (k *KnownMethod) New(t *Thread, args ...Value) object.Handle {
	m := k.Get(t)
	return t.Construct(m, k.arrange(m, args)...)
}
