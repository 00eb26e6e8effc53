package launcher

import (
	"os"
	"strings"
	"unicode/utf8"

	"dewar/internal/asm/amd64/cpu"
	"dewar/internal/attach"
	"dewar/internal/boot"
	"dewar/internal/classfile"
	"dewar/internal/hprof"
	"dewar/internal/jdk"
	"dewar/internal/jit"
	"dewar/internal/jni"
	"dewar/internal/launcher/command"
	"dewar/internal/natives"
	"dewar/internal/natives/bulk"
	"dewar/internal/natives/invoke"
	"dewar/internal/object"
	"dewar/internal/observe"
	"dewar/internal/options"
	"dewar/internal/vm"
)

// The class library does the Java half of launching, and prints its own error messages.
const (
	helperClass  = "sun/launcher/LauncherHelper"
	versionClass = "java/lang/VersionProps"
)

var (
	checkAndLoadMain   = vm.KnownMethod{Class: helperClass, Name: "checkAndLoadMain", Descriptor: "(ZILjava/lang/String;)Ljava/lang/Class;"}
	makePlatformString = vm.KnownMethod{Class: helperClass, Name: "makePlatformString", Descriptor: "(Z[B)Ljava/lang/String;"}
	showSettings       = vm.KnownMethod{Class: helperClass, Name: "showSettings", Descriptor: "(ZLjava/lang/String;JJJ)V"}
	listModules        = vm.KnownMethod{Class: helperClass, Name: "listModules", Descriptor: "()V"}
	describeModule     = vm.KnownMethod{Class: helperClass, Name: "describeModule", Descriptor: "(Ljava/lang/String;)V"}
	isStaticMain       = vm.KnownField{Class: helperClass, Name: "isStaticMain"}
	noArgMain          = vm.KnownField{Class: helperClass, Name: "noArgMain"}
	mainType           = vm.KnownField{Class: helperClass, Name: "mainType"}
	printVersion       = vm.KnownMethod{Class: versionClass, Name: "print", Descriptor: "(Z)V"}
	productName        = vm.KnownField{Class: versionClass, Name: "launcher_name"}
	runtimeVersion     = vm.KnownField{Class: versionClass, Name: "java_runtime_version"}
)

// runVM returns only if the VM could not be created. Otherwise the VM ends the process.
func runVM(c *command.Line, o *options.Options, j *jdk.JDK) error {
	if err := cpu.Check(); err != nil {
		return err
	}
	cache, err := openCache(c, o, j)
	if err != nil {
		return err
	}
	vm.Cache = cache
	if c.Mode == command.Source {
		c.Target = j.Release().SourceLauncher
		o.Properties = append(o.Properties, options.Property{Key: command.Property, Value: c.String()})
	}
	extensions := vm.Extensions{
		Natives: natives.Lookup, Prelude: natives.Prelude, LongCall: bulk.Run, Dynamic: invoke.Linker{},
		StartLibrary: boot.StartLibrary, DumpHeap: hprof.WriteAndReport, Foreign: jni.New(attach.AnswerQuit), Compiler: jit.New(o, cache),
	}
	compiler, _ := extensions.Compiler.(*jit.JIT)
	if err := observe.Start(o, j, compiler); err != nil {
		return err
	}
	return vm.Run(o, j, extensions, func(t *vm.Thread) int { return run(c, t) })
}

// run is the body of the main thread.
func run(c *command.Line, t *vm.Thread) (exitCode int) {
	printFlags(vm.Options)
	startAgents(t)
	if c.ShowSettings != "" {
		o := vm.Options
		showSettings.Call(t, vm.Bool(true), platformString(t, c.ShowSettings),
			vm.Long(int64(o.InitialHeapBytes)), vm.Long(int64(o.MaxHeapBytes)), vm.Long(int64(o.StackBytes)))
	}
	if c.Query != "" {
		answerQuery(c, t)
		return 0
	}
	if c.ShowVersion != "" {
		printVersion.Call(t, vm.Bool(answersOnStderr(c.ShowVersion)))
	}
	if c.Target == "" {
		return usageError()
	}
	mainClass := checkAndLoadMain.Call(t, vm.Bool(true), vm.Int(int32(c.Mode)), platformString(t, c.Target))
	if !c.DryRun {
		callMain(t, vm.ClassFromMirror(mainClass.Handle()), c.ProgramArgs)
	}
	return 0
}

func answerQuery(c *command.Line, t *vm.Thread) {
	constant := func(f *vm.KnownField) string { return vm.GoString(f.Object(t, 0)) }
	switch c.Query {
	case "--list-modules":
		listModules.Call(t)
	case "--describe-module":
		describeModule.Call(t, platformString(t, c.DescribedModule))
	case "--validate-modules": // the boot has done it
	case "--full-version":
		say(os.Stdout, constant(&productName)+" "+constant(&runtimeVersion))
	case "-fullversion":
		say(os.Stderr, constant(&productName)+` full version "`+constant(&runtimeVersion)+`"`)
	case "-Xinternalversion":
		printVersion.Call(t, vm.Bool(false))
	default:
		printVersion.Call(t, vm.Bool(answersOnStderr(c.Query)))
	}
}

// callMain calls the one of the four kinds of main method that checkAndLoadMain chose (JLS 12.1.4).
func callMain(t *vm.Thread, class *vm.Class, programArgs []string) {
	t.Initialise(class)
	var args []vm.Value
	descriptor, call := "()V", t.Call
	static, takesArgs := kindOfMain(t)
	if !static {
		instance := t.Construct(t.LookUpMethod(nil, class, classfile.ConstructorName, "()V"))
		args, call = append(args, vm.Object(instance)), t.CallVirtual
	}
	if takesArgs {
		array := vm.NewArrayOf(t, vm.StringClass, programArgs, func(text string) object.Handle { return platformString(t, text).Handle() })
		args, descriptor = append(args, vm.Object(array)), "([Ljava/lang/String;)V"
	}
	call(t.LookUpMethod(nil, class, "main", descriptor), args...)
}

func kindOfMain(t *vm.Thread) (static, takesArgs bool) {
	switch {
	case isStaticMain.Exists():
		return isStaticMain.Get(t, 0).Bool(), !noArgMain.Get(t, 0).Bool()
	case mainType.Exists():
		const withoutArgs, notStatic = 1, 2
		kind := mainType.Get(t, 0).Int()
		return kind&notStatic == 0, kind&withoutArgs == 0
	}
	return true, true
}

// platformString decodes an argument by the locale's encoding. They all agree on ASCII.
func platformString(t *vm.Thread, text string) vm.Value {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return vm.Object(t.NewString(text))
	}
	return makePlatformString.Call(t, vm.Bool(true), vm.Object(t.NewBytes([]byte(text))))
}
