// Package instrument runs Java agents: it starts them, shows them each class as it loads or is redefined,
// and implements the native methods of sun.instrument.
package instrument

import (
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"dewar/internal/classfile"
	"dewar/internal/natives/convert"
	"dewar/internal/natives/lang"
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

	openJar        = vm.KnownMethod{Class: jarClass, Name: "<init>", Descriptor: "(" + stringType + ")V"}
	closeJar       = vm.KnownMethod{Class: "java/util/zip/ZipFile", Name: "close", Descriptor: "()V"}
	getManifest    = vm.KnownMethod{Class: jarClass, Name: "getManifest", Descriptor: "()Ljava/util/jar/Manifest;"}
	mainAttributes = vm.KnownMethod{Class: "java/util/jar/Manifest", Name: "getMainAttributes", Descriptor: "()Ljava/util/jar/Attributes;"}
	attributeValue = vm.KnownMethod{Class: "java/util/jar/Attributes", Name: "getValue", Descriptor: "(" + stringType + ")" + stringType}
)

type agent struct {
	instrumentation object.Handle // a root slot, set before the agent can transform
	jar, class      string
	retransforms    bool // its manifest allows that

	plain, retransformers transformers
}

// transformers is what the runtime knows of one of an agent's two kinds.
type transformers struct {
	exist    atomic.Bool
	prefixes atomic.Pointer[[]string]
}

func (a *agent) transformers(retransformers bool) *transformers {
	if retransformers {
		return &a.retransformers
	}
	return &a.plain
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
	jar, options := splitOption(t, option)
	appendToSystemSearch(t, convert.NewText(t, jar))
	load(t, jar, "Premain-Class", false).start(t, "premain", options)
}

// startLauncherAgent prints any failure, since its caller says only that there was one.
func startLauncherAgent(t *vm.Thread, args []vm.Value) {
	failure := t.Try(func() {
		load(t, convert.Text(args[0].Handle()), "Launcher-Agent-Class", false).start(t, "agentmain", t.NewString(""))
	})
	if failure != 0 {
		t.PrintStackTrace(failure)
		t.Rethrow(failure)
	}
}

// The codes by which the attach API knows why an agent has not started.
const (
	badJar        = "100"
	notOnPath     = "101"
	failedToStart = "102"
)

// Agentmain is Premain for an agent that a tool has attached. If that fails, it returns the attach API's code for the step.
func Agentmain(t *vm.Thread, option string, warn bool) (failure string, exception object.Handle) {
	exception = t.Try(func() {
		jar, options := splitOption(t, option)
		failure = failedToStart
		t.LoadModule("java.instrument")
		failure = badJar
		agent := load(t, jar, "Agent-Class", warn)
		failure = notOnPath
		appendToSystemSearch(t, convert.NewText(t, jar))
		failure = failedToStart
		agent.start(t, "agentmain", options)
	})
	return failure, exception
}

func splitOption(t *vm.Thread, option string) (jar string, options object.Handle) {
	jar, text, hasOptions := strings.Cut(option, "=")
	if hasOptions {
		options = convert.NewText(t, text)
	}
	return jar, options
}

// load reads a jar's manifest and makes its Instrumentation, which can warn the user of an agent that they did not ask for.
func load(t *vm.Thread, jar, classAttribute string, warn bool) *agent {
	attribute := readManifest(t, jar)
	allows := func(name string) bool { return strings.EqualFold(attribute(name), "true") }
	a := &agent{jar: jar, class: attribute(classAttribute), retransforms: allows("Can-Retransform-Classes")}
	if a.class == "" {
		t.Throw("java/lang/IllegalArgumentException", classfile.FromUTF8("Failed to find "+classAttribute+" manifest attribute in "+jar))
	}
	for _, path := range bootClassPath(jar, attribute("Boot-Class-Path")) {
		vm.AppendToBootSearch(path)
	}
	agents.Lock()
	index := len(agents.list)
	agents.list = append(agents.list, a)
	agents.Unlock()
	redefines, prefixesNatives := vm.Bool(allows("Can-Redefine-Classes")), vm.Bool(allows("Can-Set-Native-Method-Prefix"))
	a.instrumentation = vm.NewRoot(newInstrumentation.New(t, vm.Long(int64(index)), redefines, prefixesNatives, vm.Bool(warn)))
	return a
}

func (a *agent) start(t *vm.Thread, method string, options object.Handle) {
	vm.SetTransformer(transform)
	startAgent.Call(t, vm.Object(a.instrumentation), vm.Object(convert.NewText(t, a.class)), vm.Object(convert.NewText(t, method)), vm.Object(options))
}

// readManifest returns a function that gives a jar's main attributes, which are empty if absent.
func readManifest(t *vm.Thread, jar string) func(name string) string {
	file := vm.Object(openJar.New(t, vm.Object(convert.NewText(t, jar))))
	manifest := getManifest.Call(t, file)
	closeJar.Call(t, file)
	return func(name string) string {
		if manifest.Handle().IsNull() {
			return ""
		}
		return strings.TrimSpace(convert.Text(attributeValue.Call(t, mainAttributes.Call(t, manifest), vm.Object(convert.NewText(t, name))).Handle()))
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
	loader := vm.Object(lang.SystemLoader(t))
	for c := vm.ClassOf(loader.Handle()); c != nil; c = c.Super {
		if m := c.DeclaredMethod(name, "("+stringType+")V"); m != nil && !m.Flags.IsStatic() {
			t.Call(m, loader, vm.Object(jar))
			return
		}
	}
	t.Throw("java/lang/UnsupportedOperationException", "the system class loader has no method "+name)
}
