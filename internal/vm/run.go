package vm

import (
	"fmt"
	"time"

	"dewar/internal/classfile"
	"dewar/internal/classpath"
	"dewar/internal/gc/settings"
	"dewar/internal/host"
	"dewar/internal/jdk"
	"dewar/internal/mem"
	"dewar/internal/meta"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/vm/interned"
	"dewar/internal/warm/classes"
	"dewar/internal/warm/contentkey"
)

// Run boots the VM and calls main on its main thread. An exception that main throws is reported as uncaught, with status 1.
// Run then waits for the other threads, runs the shutdown hooks and ends the process with main's status.
// It returns only if the VM cannot be created.
func Run(o *options.Options, j *jdk.JDK, e Extensions, main func(t *Thread) int) error {
	Options, JDK, Release, extensions, Started = o, j, j.Release(), e, time.Now()
	if err := setUp(); err != nil {
		return err
	}
	failed := make(chan error)
	err := host.StartThread(stackBytes(0), func(stack host.Stack) {
		t, err := beginThread(stack)
		if err != nil {
			failed <- err
			return
		}
		if exception := t.Try(t.boot); exception != 0 {
			t.failBoot(exception)
		}
		status := 1
		t.finish(t.Try(func() { status = main(t) }))
		t.Exclusive(t.retire)
		destroy(stack, status)
	})
	if err != nil {
		return fmt.Errorf("could not start the main thread: %w", err)
	}
	return <-failed
}

func setUp() (err error) {
	if err = mem.MapAreas(); err != nil {
		return err
	}
	if Image, err = JDK.OpenImage(); err != nil {
		return err
	}
	mem.Meta.SetLimit(Options.MaxMetaspaceBytes)
	mem.Poison = Options.StressGC != 0 || Options.Collector.Stress || Options.VerifyHeap || Options.StressDeopt
	if Heap, err = settings.NewHeap(Options, Processors(), collectorView{}, &cohorts); err != nil {
		return err
	}
	monitors.Heap, internedStrings = Heap, interned.New(Heap)
	cohorts.Handles, cohorts.InUse = Heap, reachClassesInUse
	installStubs()
	storedClasses = classes.In(Cache)

	BootLoader = newLoader("'bootstrap'", 1024)
	BootLoader.BuiltIn = Boot
	javaBase = &Module{Name: "java.base", Loader: BootLoader, Source: "jrt:/java.base"}
	bootAppendPath.Store(classpath.New(Options.BootClassPathAppend))
	bootPatches = map[string]*classpath.Path{}
	for _, patch := range Options.PatchModules {
		bootPatches[patch.Module] = classpath.New(patch.Paths)
	}
	keyedClasses.byKey = make(map[contentkey.Key]*Class, 1024)
	spunClasses = map[CallSite]*Class{}
	callSites.failures = map[*meta.Link]linkFailure{}
	nullRoot = object.NewRoots(1)
	return nil
}

func (t *Thread) boot() {
	defer t.Release(t.Scope())
	t.loadFirstClasses()
	generateInterpreter()
	if extensions.Compiler != nil {
		extensions.Compiler.Start()
	}
	extensions.Foreign.Start(t)

	t.InitialiseNamed("java/lang/String")
	bootField("java/lang/String", "COMPACT_STRINGS").Set(0, Bool(true))
	t.InitialiseNamed("java/lang/System", "java/lang/Class", "java/lang/ThreadGroup")
	t.setUnsafeConstants()
	t.createMainThread()

	t.InitialiseNamed("java/lang/Module", OutOfMemoryError, StackOverflowError)
	booted = true
	spareOutOfMemory = NewRoot(t.newBareThrowable(OutOfMemoryError, "Java heap space"))
	extensions.StartLibrary(t)
}

// loadFirstClasses loads what making a mirror, a string or an array needs.
func (t *Thread) loadFirstClasses() {
	ObjectClass = t.LoadClass(BootLoader, classfile.ObjectName)
	ClassClass = t.LoadClass(BootLoader, "java/lang/Class")
	for _, c := range earlyClasses {
		t.fillMirror(c, 0, 0)
	}
	StringClass = t.LoadClass(BootLoader, "java/lang/String")
	t.createPrimitiveClasses()
	t.describeReferences()
	for _, c := range append(arrayInterfaces, ClassClass, StringClass) {
		t.Link(c)
	}
}

// InitialiseNamed loads and initialises boot classes, in order.
func (t *Thread) InitialiseNamed(names ...string) {
	for _, name := range names {
		t.Initialise(t.LoadClass(BootLoader, name))
	}
}

func (t *Thread) setUnsafeConstants() {
	const class = "jdk/internal/misc/UnsafeConstants"
	t.InitialiseNamed(class)
	bootField(class, "ADDRESS_SIZE0").Set(0, Int(8))
	bootField(class, "PAGE_SIZE").Set(0, Int(mem.PageBytes))
	bootField(class, "UNALIGNED_ACCESS").Set(0, Bool(true))
}

func (t *Thread) createMainThread() {
	const group = "java/lang/ThreadGroup"
	system := KnownMethod{Class: group, Name: classfile.ConstructorName, Descriptor: "()V"}
	child := KnownMethod{Class: group, Name: classfile.ConstructorName, Descriptor: "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"}
	SystemThreadGroup = NewRoot(system.New(t))
	MainThreadGroup = NewRoot(child.New(t, Object(SystemThreadGroup), Object(t.NewString("main"))))
	t.constructOwnThread("main", MainThreadGroup, false)
}

// failBoot prints an exception without running Java code, which may not be able to print yet.
func (t *Thread) failBoot(exception object.Handle) {
	fmt.Println("Error occurred during initialization of VM")
	for prefix, depth := "", 0; !exception.IsNull() && depth < 8; prefix, depth = "Caused by: ", depth+1 {
		fmt.Printf("%s%s: %s\n", prefix, ClassOf(exception), classfile.ToUTF8(GoString(throwableMessage.Object(t, exception))))
		for _, p := range t.BacktraceOf(exception) {
			fmt.Printf("\tat %s\n", p.Unpack())
		}
		cause := throwableCause.Object(t, exception)
		if cause.Ref() == exception.Ref() {
			break
		}
		exception = cause
	}
	Exit(1)
}
