package vm

import (
	"slices"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/object"
	"dewar/internal/warm/classes"
)

// While there is an agent, each class is loaded when the program asks for it, on the program's thread, and by the
// class library's own loaders: transformers are Java code, and expect a protection domain. The warm cache needs
// no more, because it knows a class by the bytes that were defined.

// Transformer returns other bytes for a class, or nil. module is null for an unnamed one.
type Transformer func(t *Thread, d *Definition, module object.Handle) []byte

var transformer atomic.Pointer[Transformer]

// SetTransformer shows every class that is defined from now on to a function, except for hidden ones
// and those that the function itself needs.
func SetTransformer(f Transformer) { transformer.Store(&f) }

func hasAgent() bool { return len(Options.Agents) > 0 || transformer.Load() != nil }

var transformedByAgent = KnownMethod{Class: "jdk/internal/module/Modules", Name: "transformedByAgent", Descriptor: "(Ljava/lang/Module;)V"}

func (t *Thread) transform(d *Definition) {
	f := transformer.Load()
	if f == nil || d.Hidden || t.transforming && d.Redefined == nil {
		return
	}
	defer func(was bool) { t.transforming = was }(t.transforming)
	t.transforming = true
	module := d.Loader.namedModuleOf(classfile.PackageName(d.Name))
	if changed := (*f)(t, d, module); changed != nil {
		d.Bytes, d.Trusted, d.known = changed, false, classes.Known{}
		if module != 0 {
			transformedByAgent.Call(t, Object(module)) // so that it can call the agent's classes
		}
	}
}

func (l *Loader) namedModuleOf(pkg string) object.Handle {
	dictionary.RLock()
	defer dictionary.RUnlock()
	if p := l.packages[pkg]; p != nil && p.module.IsNamed() {
		return p.module.Object
	}
	return 0
}

var loadModule = KnownMethod{Class: transformedByAgent.Class, Name: "loadModule", Descriptor: "(Ljava/lang/String;)Ljava/lang/Module;"}

// LoadModule defines a module of the JDK that the boot layer may lack, for an agent that starts late.
func (t *Thread) LoadModule(name string) { loadModule.Call(t, Object(t.NewString(name))) }

// AppendToBootSearch adds a jar or a directory to what the boot loader searches.
func AppendToBootSearch(path string) {
	dictionary.Lock()
	defer dictionary.Unlock()
	bootAppendPath.Store(bootAppendPath.Load().With(path))
}

var bootAppendPath atomic.Pointer[classpath.Path]

// LoadedClasses lists the classes and array classes that have been made, but for arrays that lost a race. The world must be stopped.
func LoadedClasses() []*Class {
	return slices.DeleteFunc(classTable.Values(), func(c *Class) bool {
		return c.IsUnloaded() || c.IsPrimitive() || c.Meta.Mirror == 0 || c.Mirror().IsNull() || c.IsArray() && c.Element.ExistingArray() != c
	})
}

// IsRecordedBy reports whether l has defined or initiated a class, or the element type of an array class.
func (c *Class) IsRecordedBy(l *Loader) bool {
	inner := c.Innermost()
	return inner.IsPrimitive() || l.Recorded(inner.Name) == inner
}

// IsDefined is false for a class that is still being defined, or whose definition failed or lost a race.
func (c *Class) IsDefined() bool { return c.IsHidden() || c.IsRecordedBy(c.Loader) }
