// Package instrument runs Java agents: it starts them, shows them each class as it loads,
// and implements the native methods of sun.instrument. A loaded class cannot be changed.
package instrument

import (
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	implementation = "sun/instrument/InstrumentationImpl"
	stringType     = "Ljava/lang/String;"
	jarClass       = "java/util/jar/JarFile"
)

var (
	newInstrumentation = vm.KnownMethod{Class: implementation, Name: "<init>", Descriptor: "(JZZZ)V"}
	startAgent         = vm.KnownMethod{Class: implementation, Name: "loadClassAndStartAgent", Descriptor: "(" + stringType + stringType + stringType + ")V"}
	transformClass     = vm.KnownMethod{
		Class: implementation, Name: "transform",
		Descriptor: "(Ljava/lang/Module;Ljava/lang/ClassLoader;" + stringType + "Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
	}

	openJar        = vm.KnownMethod{Class: jarClass, Name: "<init>", Descriptor: "(" + stringType + ")V"}
	closeJar       = vm.KnownMethod{Class: "java/util/zip/ZipFile", Name: "close", Descriptor: "()V"}
	getManifest    = vm.KnownMethod{Class: jarClass, Name: "getManifest", Descriptor: "()Ljava/util/jar/Manifest;"}
	mainAttributes = vm.KnownMethod{Class: "java/util/jar/Manifest", Name: "getMainAttributes", Descriptor: "()Ljava/util/jar/Attributes;"}
	attributeValue = vm.KnownMethod{Class: "java/util/jar/Attributes", Name: "getValue", Descriptor: "(" + stringType + ")" + stringType}
	systemLoader   = vm.KnownMethod{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}
)

type agent struct {
	instrumentation object.Handle // a root slot, set before the agent can transform
	transforms      atomic.Bool
}

// agents is in the order of starting, which is also that of transforming. Java knows an agent by its index.
var agents struct {
	sync.Mutex
	list []*agent
}

func allAgents() []*agent {
	agents.Lock()
	defer agents.Unlock()
	return agents.list
}

// Premain starts the agent of a -javaagent option, whose text is jar[=options]. It throws if the agent does.
func Premain(t *vm.Thread, option string) {
	jar, text, hasOptions := strings.Cut(option, "=")
	var options object.Handle
	if hasOptions {
		options = newString(t, text)
	}
	appendToSystemSearch(t, newString(t, jar))
	start(t, jar, "Premain-Class", "premain", options)
}

func start(t *vm.Thread, jar, classAttribute, method string, options object.Handle) {
	attribute := readManifest(t, jar)
	class := attribute(classAttribute)
	if class == "" {
		t.Throw("java/lang/IllegalArgumentException", classfile.FromUTF8("Failed to find "+classAttribute+" manifest attribute in "+jar))
	}
	for _, path := range bootClassPath(jar, attribute("Boot-Class-Path")) {
		vm.AppendToBootSearch(path)
	}
	a := &agent{}
	agents.Lock()
	index := len(agents.list)
	agents.list = append(agents.list, a)
	agents.Unlock()
	redefines, prefixesNatives, warns := vm.Bool(false), vm.Bool(false), vm.Bool(false)
	a.instrumentation = vm.NewRoot(newInstrumentation.New(t, vm.Long(int64(index)), redefines, prefixesNatives, warns))
	vm.SetTransformer(transform)
	startAgent.Call(t, vm.Object(a.instrumentation), vm.Object(newString(t, class)), vm.Object(newString(t, method)), vm.Object(options))
}

// readManifest returns a function that gives a jar's main attributes, which are empty if absent.
func readManifest(t *vm.Thread, jar string) func(name string) string {
	file := vm.Object(openJar.New(t, vm.Object(newString(t, jar))))
	manifest := getManifest.Call(t, file)
	closeJar.Call(t, file)
	return func(name string) string {
		if manifest.Handle().IsNull() {
			return ""
		}
		return strings.TrimSpace(goString(attributeValue.Call(t, mainAttributes.Call(t, manifest), vm.Object(newString(t, name))).Handle()))
	}
}

// bootClassPath resolves a list of URI paths against the folder that really holds the jar.
func bootClassPath(jar, list string) (paths []string) {
	if target, err := filepath.EvalSymlinks(jar); err == nil {
		jar = target
	}
	for entry := range strings.FieldsSeq(list) {
		path, err := url.PathUnescape(entry)
		if err != nil {
			continue // the specification passes over a malformed path
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(jar), path)
		}
		paths = append(paths, path)
	}
	return paths
}

func appendToSystemSearch(t *vm.Thread, jar object.Handle) {
	const name = "appendToClassPathForInstrumentation"
	loader := systemLoader.Call(t)
	for c := vm.ClassOf(loader.Handle()); c != nil; c = c.Super {
		if m := c.DeclaredMethod(name, "("+stringType+")V"); m != nil && !m.Flags.IsStatic() {
			t.Call(m, loader, vm.Object(jar))
			return
		}
	}
	t.Throw("java/lang/UnsupportedOperationException", "the system class loader has no method "+name)
}

// transform passes a class through each agent. The class library catches what a transformer throws.
func transform(t *vm.Thread, d *vm.Definition, module object.Handle) []byte {
	var name, content object.Handle
	changed := false
	for _, a := range allAgents() {
		if !a.transforms.Load() {
			continue
		}
		if content == 0 {
			if content = t.NewBytes(d.Bytes); d.Name != "" {
				name = t.NewString(d.Name)
			}
		}
		redefined, retransforming := vm.Object(0), vm.Bool(false)
		result := transformClass.Call(t, vm.Object(a.instrumentation), vm.Object(module), vm.Object(d.Loader.Object),
			vm.Object(name), redefined, vm.Object(d.ProtectionDomain), vm.Object(content), retransforming).Handle()
		if !result.IsNull() {
			content, changed = result, true
		}
	}
	if !changed {
		return nil
	}
	return append([]byte{}, object.Elements[byte](content.Ref())...)
}

func newString(t *vm.Thread, text string) object.Handle { return t.NewString(classfile.FromUTF8(text)) }

func goString(s object.Handle) string { return classfile.ToUTF8(vm.GoString(s)) }
