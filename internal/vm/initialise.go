package vm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/jdk"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
)

// initialisation is a class's lock LC of JVMS 5.5, and what a failure leaves behind.
type initialisation struct {
	initLock sync.Mutex
	finished chan struct{} // closed when the initialiser ends; made by the first thread that must wait
	failure  object.Handle
	joined   bool // the hierarchy
}

var (
	errorClass          = KnownClass{Name: "java/lang/Error"}
	virtualMachineError = KnownClass{Name: "java/lang/VirtualMachineError"}
	initialiserError    = KnownMethod{Class: exceptionInInitializerError, Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/Throwable;)V"}
)

const exceptionInInitializerError = "java/lang/ExceptionInInitializerError"

// State returns how far the class has come.
func (c *Class) State() meta.InitState {
	return meta.InitState(atomic.LoadUint32((*uint32)(&c.Meta.State)))
}

func (c *Class) setState(s meta.InitState) { atomic.StoreUint32((*uint32)(&c.Meta.State), uint32(s)) }

// IsInitialised reports whether the class's initialiser has returned.
func (c *Class) IsInitialised() bool { return c.State() == meta.Initialised }

// Initialise initialises a class by JVMS 5.5. It returns at once if this thread is doing so already.
func (t *Thread) Initialise(c *Class) {
	if c.IsInitialised() {
		return
	}
	if t.quiet && !c.hasNothingToRun() {
		t.refuseIfQuiet()
	}
	t.Link(c)
	if first := jdk.InitialisedBefore(c.Name); first != "" && c.Loader == BootLoader {
		t.Initialise(t.LoadClass(BootLoader, first))
	}
	if !t.claimInitialisation(c) {
		return
	}
	defer t.Release(t.Scope())
	defer func(was bool) { t.quiet = was }(t.quiet)
	t.quiet = false // the work has been found quiet, and a refusal from here on would be the class's failure for good
	ownFault := false
	exception := t.Try(func() {
		t.setConstantValues(c)
		if !c.IsInterface() && c.Super != nil {
			t.Initialise(c.Super)
			for super := range c.interfacesWithBodies {
				t.Initialise(super)
			}
		}
		if m := c.DeclaredMethod(classfile.InitializerName, "()V"); m != nil && m.Flags.IsStatic() {
			ownFault = true
			t.runInitialiser(m)
		}
	})
	if exception == 0 {
		c.endInitialisation(meta.Initialised)
		return
	}
	t.Try(func() { c.failure = c.cohort.NewRoot(t.describeFailure(exception)) })
	c.endInitialisation(meta.Failed)
	if ownFault && !errorClass.Get(t).IsInstance(exception) {
		exception = initialiserError.New(t, Object(exception))
	}
	t.Rethrow(exception)
}

// runInitialiser gives each of the library's initialisers its own sequence of identity hashes. The warm cache
// changes when some of them run, which must not change the hashes that the program gets.
func (t *Thread) runInitialiser(m *Method) {
	if m.Class.Loader == BootLoader {
		defer func(seed uint32) { t.ABI.HashSeed = seed }(t.ABI.HashSeed)
		t.ABI.HashSeed = seedFor(binary.LittleEndian.Uint32(m.Class.Key[:]))
	}
	t.Call(m)
}

func (t *Thread) claimInitialisation(c *Class) bool {
	for {
		c.initLock.Lock()
		state := c.State()
		if state == meta.Linked {
			c.Meta.InitThread = mem.Of(t.ABI)
			c.setState(meta.Initialising)
		}
		mustWait := state == meta.Initialising && c.Meta.InitThread != mem.Of(t.ABI)
		if mustWait && c.finished == nil {
			c.finished = make(chan struct{})
		}
		finished := c.finished
		c.initLock.Unlock()

		if state == meta.Failed {
			t.Rethrow(t.NewThrowable(NoClassDefFoundError, "Could not initialize class "+c.String(), c.failure))
		}
		if !mustWait {
			return state == meta.Linked
		}
		t.awaitedClass = c
		t.Blocking(func() { <-finished })
		t.awaitedClass = nil
	}
}

func (c *Class) endInitialisation(state meta.InitState) {
	c.initLock.Lock()
	defer c.initLock.Unlock()
	c.setState(state)
	c.Meta.InitThread = 0
	if c.finished != nil {
		close(c.finished)
	}
}

// describeFailure makes the cause of later NoClassDefFoundErrors. It keeps the exception's trace but not the exception.
func (t *Thread) describeFailure(exception object.Handle) object.Handle {
	text := ClassOf(exception).String()
	if message := throwableMessage.Object(t, exception); !message.IsNull() {
		text += ": " + GoString(message)
	}
	summary := t.NewThrowable(exceptionInInitializerError, fmt.Sprintf("Exception %s [in thread \"%s\"]", text, t.Name()), 0)
	throwableBacktrace.SetObject(summary, throwableBacktrace.Object(t, exception))
	throwableDepth.Set(summary, throwableDepth.Get(t, exception))
	return summary
}

// interfacesWithBodies yields the superinterfaces that initialising c initialises first, in that order.
func (c *Class) interfacesWithBodies(yield func(*Class) bool) {
	if c.IsInterface() {
		return
	}
	for super := range c.superinterfaces(false) {
		if !super.IsInitialised() && slices.ContainsFunc(super.File.Methods, hasInstanceBody) && !yield(super) {
			return
		}
	}
}

func hasInstanceBody(m classfile.Method) bool {
	return !m.Flags.Has(classfile.AccAbstract | classfile.AccStatic)
}

func (t *Thread) setConstantValues(c *Class) {
	for i := range c.Fields {
		f := &c.Fields[i]
		if !f.Flags.IsStatic() {
			continue
		}
		switch index := f.ConstantValue(); {
		case index == 0:
		case f.Kind() == classfile.Reference:
			f.Set(0, Object(t.ResolveConstant(c, index)))
		default:
			f.Set(0, Value(c.File.Pool.Bits(index)))
		}
	}
}
