package options

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dewar/internal/xlog"
)

const (
	minHeapBytes  = 2 << 20
	minStackBytes = 136 << 10
	maxStackBytes = 1 << 30

	// MaxArguments bounds the time of the searches among properties and patterns.
	MaxArguments = 20_000
)

// ErrTooMany refuses more than MaxArguments.
var ErrTooMany = errors.New("There are more VM options than the limit of 20,000")

// InconsistentError is an error in options that are each well formed. java reports it as a failure to initialise.
type InconsistentError string

func (e InconsistentError) Error() string { return string(e) }

// Parse reads VM arguments; a later one overrides an earlier one. Errors are worded as HotSpot words them.
func Parse(arguments []string) (*Options, error) {
	if len(arguments) > MaxArguments {
		return nil, ErrTooMany
	}
	o := Default()
	o.ignoreUnrecognized = slices.Contains(arguments, "-XX:+IgnoreUnrecognizedVMOptions")
	for _, argument := range arguments {
		if err := o.apply(argument); err != nil {
			return nil, err
		}
		if !describesLaunch(argument) {
			o.Arguments = append(o.Arguments, argument)
		}
	}
	return o, o.finish()
}

func describesLaunch(argument string) bool {
	return argument == "-server" || argument == "-client" || strings.HasPrefix(argument, "-Djava.class.path") ||
		strings.HasPrefix(argument, "-Dsun.java.command") ||
		strings.HasPrefix(argument, "-Dsun.java.launcher")
}

func (o *Options) warn(message string) { o.Warnings = append(o.Warnings, message) }

func (o *Options) apply(argument string) error {
	if definition, ok := strings.CutPrefix(argument, "-D"); ok {
		o.define(definition)
		return nil
	}
	if option, value, ok := strings.Cut(argument, "="); ok && IsModuleOption(option) {
		return o.setModuleOption(option, value)
	}
	if o.applyWord(argument) || o.Assertions.apply(argument) {
		return nil
	}
	for _, p := range prefixOptions {
		if rest, ok := strings.CutPrefix(argument, p.prefix); ok {
			return p.apply(o, argument, rest)
		}
	}
	if o.ignoreUnrecognized && strings.HasPrefix(argument, "-X") {
		return o.ignore(argument, "")
	}
	return errors.New("Unrecognized option: " + argument)
}

func (o *Options) define(definition string) {
	key, value, _ := strings.Cut(definition, "=")
	if isReserved(key) {
		o.warn("Ignoring system property option '-D" + key + "': it is reserved for the module options")
		return
	}
	o.ManagementAgent = o.ManagementAgent || strings.HasPrefix(key, "com.sun.management")
	o.SetProperty(key, value)
}

// applyWord reports whether the argument is one of the options without a value.
func (o *Options) applyWord(argument string) bool {
	switch argument {
	case "-Xint":
		o.Mode = Interpreted
	case "-Xmixed":
		o.Mode = Mixed
	case "-Xcomp":
		o.Mode, o.BackgroundCompilation = Compiled, false
	case "-Xbatch":
		o.BackgroundCompilation = false
	case "-Xrs":
		o.ReduceSignalUsage = true
	case "-verbose", "-verbose:class":
		o.Log.SetVerbose(xlog.Classes, true)
	case "-verbose:gc":
		o.Log.SetVerbose(xlog.GC, true)
	case "-Xverify", "-Xverify:all", "-verify", "-Xfuture":
		o.VerifyRemote, o.VerifyLocal = true, true
	case "-Xverify:remote", "-verifyremote":
		o.VerifyRemote, o.VerifyLocal = true, false
	case "-Xverify:none", "-noverify":
		o.VerifyRemote, o.VerifyLocal = false, false
		o.warn("Options -Xverify:none and -noverify were deprecated in JDK 13 and will likely be removed in a future release.")
	case "-Xnoclassgc":
		o.ClassUnloading = false
	case "--enable-preview":
		o.EnablePreview = true
	case "--finalization=enabled", "--finalization=disabled":
		o.NoFinalization = argument == "--finalization=disabled"
	case "-server", "-client", "-Xshare:auto", "-Xshare:on", "-Xshare:off", "-Xdebug", "-Xnoagent":
		o.Ignored = append(o.Ignored, argument) // they choose among parts of HotSpot
	default:
		return false
	}
	return true
}

// prefixOptions are the options whose value follows a fixed prefix. The first match wins.
var prefixOptions = []struct {
	prefix string
	apply  func(o *Options, argument, value string) error
}{
	{"-XX:CompileCommand=", (*Options).compileCommand},
	{"-XX:CompileOnly=", func(o *Options, _, list string) error {
		for pattern := range strings.SplitSeq(list, ",") {
			addAlternative(hotSpotPattern(pattern), &o.C1Filter.Only, &o.C2Filter.Only)
		}
		return nil
	}},
	{"-XX:", func(o *Options, _, value string) error { return o.setFlag(value) }},
	{"-Xms", func(o *Options, argument, value string) error {
		return setSize(&o.InitialHeapBytes, value, 0, "Invalid initial heap size: "+argument)
	}},
	{"-Xmx", func(o *Options, argument, value string) error {
		return setSize(&o.MaxHeapBytes, value, 1, "Invalid maximum heap size: "+argument)
	}},
	{"-Xmn", func(o *Options, argument, value string) error {
		err := setSize(&o.YoungBytes, value, 1, "Invalid initial young generation size: "+argument)
		o.InitialYoungBytes = o.YoungBytes
		return err
	}},
	{"-Xss", (*Options).setStackSize},
	{"-Xbootclasspath/a:", func(o *Options, _, value string) error {
		o.BootClassPathAppend = append(o.BootClassPathAppend, filepath.SplitList(value)...)
		return nil
	}},
	{"-Xbootclasspath", func(_ *Options, argument, _ string) error {
		option, _, _ := strings.Cut(argument, ":")
		return errors.New(option + " is no longer a supported option.")
	}},
	{"-Xloggc:", func(o *Options, argument, file string) error { return o.setLogging(argument, `:gc:file="`+file+`"`) }},
	{"-Xlog", (*Options).setLogging},
	{"-verbose:", refusing("it logs only class and gc")},
	{"-Xcheck:jni", refusing("it has no checked JNI")},
	{"-Xshare:dump", refusing("-XX:AOTCacheOutput=<file> writes its kind of cache")},
	{"--illegal-access=", func(o *Options, argument, _ string) error {
		o.warn("Ignoring option " + argument + "; support was removed in 17.0")
		return nil
	}},
	{"--sun-misc-unsafe-memory-access=", func(o *Options, _, value string) error {
		if !listed("allow warn debug deny", value) {
			return errors.New("Value specified to --sun-misc-unsafe-memory-access not recognized: '" + value + "'")
		}
		o.SetProperty("sun.misc.unsafe.memory.access", value)
		return nil
	}},
	{"-javaagent:", func(o *Options, _, agent string) error { o.Agents = append(o.Agents, agent); return nil }},
	{"-agentlib:", refusing(noNativeAgents)},
	{"-agentpath:", refusing(noNativeAgents)},
	{"-Xrun", refusing(noNativeAgents)},
}

const noNativeAgents = "it has no JVM TI, which debuggers and native agents need"

func refusing(reason string) func(*Options, string, string) error {
	return func(_ *Options, argument, _ string) error { return refuse(argument, reason) }
}

func (o *Options) ignore(argument, _ string) error {
	o.Ignored = append(o.Ignored, argument)
	return nil
}

func (o *Options) setLogging(argument, rest string) error {
	text, hasColon := strings.CutPrefix(rest, ":")
	if rest != "" && !hasColon {
		return errors.New("Unrecognized option: " + argument)
	}
	unserved, err := o.Log.Configure(text, parseSize)
	if err != nil {
		return errors.New("Invalid -Xlog option '" + argument + "': " + err.Error())
	}
	if len(unserved) > 0 {
		o.warn("-Xlog has no messages for " + strings.Join(unserved, ",") + "; it has gc, class+load, class+unload, safepoint and codecache")
	}
	return nil
}

func (o *Options) setStackSize(argument, value string) error {
	complaint := "Invalid thread stack size: " + argument
	if err := setSize(&o.StackBytes, value, 0, complaint); err != nil {
		return err
	}
	if o.StackBytes > maxStackBytes {
		return errors.New(complaint + "\nThe specified size exceeds the maximum representable size.")
	}
	return nil
}

func setSize(field *uint64, value string, least uint64, complaint string) error {
	size, ok := parseSize(value)
	if !ok || size < least {
		return errors.New(complaint)
	}
	*field = size
	return nil
}

func (o *Options) checkAOT() error {
	switch {
	case o.AOTMode != AOTAuto && o.AOTMode != AOTOn && o.AOTMode != AOTOff:
		return errors.New("Unrecognized value " + o.AOTMode + " for AOTMode. Must be auto, on or off; -XX:AOTCacheOutput=<file> records and creates a cache in one step")
	case o.AOTCache != "" && o.AOTCacheOutput != "":
		return InconsistentError("Only one of AOTCache or AOTCacheOutput can be specified")
	}
	return nil
}

// lambdaProperties ask something of the library's own way of making lambdas, in one release or another.
var lambdaProperties = [...]string{
	"jdk.invoke.LambdaMetafactory.dumpProxyClassFiles", "jdk.internal.lambda.dumpProxyClasses", "jdk.internal.lambda.disableEagerInitialization",
}

// finish checks the options against each other and sets what follows from them.
func (o *Options) finish() error {
	if err := o.checkAOT(); err != nil {
		return err
	}
	if err := o.Collector.check(); err != nil {
		return err
	}
	for _, removed := range []string{"java.endorsed.dirs", "java.ext.dirs"} {
		if folders, _ := o.Property(removed); folders != "" && folders != `""` {
			return errors.New("-D" + removed + "=" + folders + " is not supported. Put those jars on the class path or the module path.")
		}
	}
	if o.StackBytes == 0 {
		o.StackBytes = Default().StackBytes
	}
	switch {
	case o.TieredStopAtLevel < 0 || o.TieredStopAtLevel > 4:
		return errors.New("Improperly specified VM option 'TieredStopAtLevel=" + strconv.Itoa(o.TieredStopAtLevel) + "'")
	case o.StackBytes < minStackBytes:
		return errors.New("The Java thread stack size specified is too small. Specify at least 136k")
	case o.MaxHeapBytes != 0 && o.MaxHeapBytes < minHeapBytes:
		return InconsistentError("Too small maximum heap")
	case o.MaxHeapBytes != 0 && o.InitialHeapBytes > o.MaxHeapBytes:
		return InconsistentError("Initial heap size set to a larger value than the maximum heap size")
	}
	if o.maxRAMFraction > 0 {
		o.Collector.MaxRAMPercent = 100 / float64(o.maxRAMFraction)
	}
	for _, name := range lambdaProperties {
		if _, given := o.Property(name); given {
			o.SpinCallSites = false
		}
	}
	if o.autoBoxCacheMax > 0 {
		o.SetProperty("java.lang.Integer.IntegerCache.high", strconv.Itoa(o.autoBoxCacheMax))
	}
	if (o.printGC || o.printGCDetails) && !o.Log.Enabled(xlog.GC) {
		o.Log.SetVerbose(xlog.GC, true)
	}
	if o.traceClassLoading {
		o.Log.SetVerbose(xlog.ClassLoad, true)
	}
	if o.traceClassUnloading {
		o.Log.SetVerbose(xlog.ClassUnload, true)
	}
	if o.TieredStopAtLevel == 0 || o.Thresholds.Scaling == 0 {
		o.Mode = Interpreted
	}
	if len(o.Agents) > 0 { // a main module need not require it
		o.setModuleProperty("--add-modules", "java.instrument")
	}
	if o.ManagementAgent {
		o.setModuleProperty("--add-modules", "jdk.management.agent")
	}
	if o.MaxDirectMemoryBytes != 0 {
		o.SetProperty("sun.nio.MaxDirectMemorySize", strconv.FormatUint(o.MaxDirectMemoryBytes, 10))
	}
	if len(o.BootClassPathAppend) > 0 {
		o.SetProperty("jdk.boot.class.path.append", strings.Join(o.BootClassPathAppend, string(filepath.ListSeparator)))
	}
	return nil
}
