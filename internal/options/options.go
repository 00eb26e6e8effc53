// Package options turns the VM's arguments (those that JNI_CreateJavaVM would receive) into a plain struct.
// The launcher's own syntax, such as -cp, -jar and @files, belongs to package launcher.
//
// To add a -XX flag, add a field to Options and a row to the table in flags.go.
package options

import "dewar/internal/xlog"

// Options is everything the command line tells the VM. It does not change once the VM has started.
type Options struct {
	// Properties holds the system properties that the arguments set, each once, in order of first appearance.
	// The VM adds its own (java.home, java.vm.name and so on) where they are missing.
	Properties []Property
	// Arguments is what RuntimeMXBean.getInputArguments reports.
	Arguments []string
	// Warnings are for the launcher to print.
	Warnings []string
	// Ignored lists the arguments that were accepted and have no effect.
	Ignored []string
	Log     xlog.Log

	// Agents holds what follows each -javaagent: a jar, and perhaps "=" and options.
	Agents []string
	// ManagementAgent says that a -Dcom.sun.management property asks for the JMX agent.
	ManagementAgent bool

	StartAttachListener, EnableDynamicAgentLoading bool

	Assertions     Assertions
	EnablePreview  bool
	NoFinalization bool
	// VerifyRemote covers the classes of every loader but the boot loader; VerifyLocal covers those.
	VerifyRemote, VerifyLocal bool
	// BootClassPathAppend lists the directories and jars of -Xbootclasspath/a.
	BootClassPathAppend []string
	PatchModules        []ModulePatch

	// Sizes that are zero leave the choice to the VM.
	InitialHeapBytes, MaxHeapBytes uint64
	InitialYoungBytes, YoungBytes  uint64
	MaxMetaspaceBytes              uint64
	MaxDirectMemoryBytes           uint64
	CodeCacheBytes                 uint64
	InitialCodeCacheBytes          uint64
	ClassUnloading                 bool
	Collector                      Collector
	StackBytes                     uint64
	ActiveProcessorCount           int
	DisableExplicitGC              bool
	ExitOnOutOfMemoryError         bool
	ReduceSignalUsage              bool
	ShowCodeDetailsInExceptions    bool

	ShowHiddenFrames                bool
	MaxJavaStackTraceDepth          int
	CrashOnOutOfMemoryError         bool
	OnOutOfMemoryError, OnError     string
	HeapDumpOnOutOfMemoryError      bool
	HeapDumpPath                    string
	ErrorFile                       string
	PrintCommandLineFlags           bool
	PrintIgnoredFlags               bool
	PrintFlagsFinal, PrintCrossings bool

	Mode                    Mode
	BackgroundCompilation   bool
	TieredCompilation       bool
	TieredStopAtLevel       int
	CICompilerCount         int // zero leaves the choice to the VM
	DynamicCompilerThreads  bool
	TraceCompilerThreads    bool
	PrintCodeCache          bool
	UseOnStackReplacement   bool
	Inline                  bool
	ImplicitNullChecks      bool
	PrintCompilation        bool
	PerfMap                 bool
	C1Filter, C2Filter      MethodFilter
	DumpIR, PrintAssembly   MethodPattern
	DontInline, ForceInline MethodPattern
	Thresholds              Thresholds
	DisablePasses           Names

	SpinCallSites bool
	Loops         Loops
	Optimiser     Optimiser

	AOTMode                  string
	AOTCache, AOTCacheOutput string
	WarmCacheBytes           uint64

	PrintInlining, LogCompilation          bool
	LogFile, ReportFile                    string
	MetricsAddress                         string
	DisableAttachMechanism                 bool
	traceClassLoading, traceClassUnloading bool

	Intrinsics Intrinsics

	StressGC    int // collect at every Nth chance; zero is off
	StressDeopt bool
	VerifyHeap  bool
	VerifyIR    bool

	ignoreUnrecognized              bool
	printGC, printGCDetails         bool
	chosen                          []Setting
	managed                         []string // the flags that the program has changed
	maxRAMFraction, autoBoxCacheMax int
}

// Thresholds change when methods are compiled. A count of zero leaves the choice to the VM.
type Thresholds struct {
	Tier3Calls, Tier4Calls, Tier4Loops, UntieredCalls int
	Scaling                                           float64
}

// Optimiser steers C2. Its fields have the names of their flags.
type Optimiser struct {
	MaxInlineSize, FreqInlineSize, InlineSmallCode, MaxInlineLevel int

	UseTypeProfile, UseBimorphicInlining                                      bool
	DoEscapeAnalysis, PartialEscapeAnalysis, EliminateAutoBox, EliminateLocks bool
	ReduceFieldZeroing                                                        bool
	EliminateNestedLocks, PartialEscapeAtMerges, ReduceAllocationMerges       bool
	CompileImplicitExceptions, BlockLayoutByFrequency, MergeStores            bool
	UseLoopPredicate, RangeCheckElimination, OmitStackTraceInFastThrow        bool
}

// Loops says what C2 may do to loops.
type Loops struct {
	MaxUnroll, StripMiningIter              int
	UseAVX                                  int // 3 allows AVX-512, if the processor has it
	UseSuperWord, Unswitching, OptimizeFill bool
}

// The values of AOTMode.
const (
	AOTAuto = "auto"
	AOTOn   = "on"
	AOTOff  = "off"
)

// Mode says when methods are compiled.
type Mode uint8

const (
	Mixed       Mode = iota // when hot
	Interpreted             // never
	Compiled                // before their first call
)

// String is the mode as java.vm.info words it.
func (m Mode) String() string {
	return [...]string{"mixed mode", "interpreted mode", "compiled mode"}[m]
}

// Property is one system property.
type Property struct{ Key, Value string }

// ModulePatch is one --patch-module option.
type ModulePatch struct {
	Module string
	Paths  []string
}

// Default returns the options of an empty command line.
func Default() *Options {
	return &Options{
		EnableDynamicAgentLoading: true,
		SpinCallSites:             true,
		Loops:                     Loops{MaxUnroll: 16, StripMiningIter: 1000, UseAVX: 3, UseSuperWord: true, Unswitching: true, OptimizeFill: true},
		Optimiser: Optimiser{
			MaxInlineSize: 35, FreqInlineSize: 280, InlineSmallCode: 2500, MaxInlineLevel: 15,
			UseTypeProfile: true, UseBimorphicInlining: true, UseLoopPredicate: true, RangeCheckElimination: true,
			DoEscapeAnalysis: true, PartialEscapeAnalysis: true, EliminateAutoBox: true, EliminateLocks: true,
			EliminateNestedLocks: true, PartialEscapeAtMerges: true, ReduceAllocationMerges: true,
			CompileImplicitExceptions: true, OmitStackTraceInFastThrow: true, BlockLayoutByFrequency: true, MergeStores: true,
			ReduceFieldZeroing: true,
		},
		Thresholds:                  Thresholds{Scaling: 1},
		Intrinsics:                  allIntrinsics,
		AOTMode:                     AOTAuto,
		VerifyRemote:                true,
		Collector:                   defaultCollector,
		StackBytes:                  1 << 20,
		ShowCodeDetailsInExceptions: true,

		MaxJavaStackTraceDepth: 1024,
		BackgroundCompilation:  true,
		ClassUnloading:         true,
		DynamicCompilerThreads: true,
		TieredCompilation:      true,
		TieredStopAtLevel:      4,
		UseOnStackReplacement:  true,
		ImplicitNullChecks:     true,
		Inline:                 true,
	}
}

// Property returns the value that the arguments gave a system property.
func (o *Options) Property(key string) (string, bool) {
	for _, p := range o.Properties {
		if p.Key == key {
			return p.Value, true
		}
	}
	return "", false
}

// SetProperty sets a system property, which keeps its place if it was set before.
func (o *Options) SetProperty(key, value string) {
	for i := range o.Properties {
		if o.Properties[i].Key == key {
			o.Properties[i].Value = value
			return
		}
	}
	o.Properties = append(o.Properties, Property{key, value})
}

// PatchPaths returns the directories and jars that patch a module.
func (o *Options) PatchPaths(module string) []string {
	for _, patch := range o.PatchModules {
		if patch.Module == module {
			return patch.Paths
		}
	}
	return nil
}

// CompilesAsUsual reports whether no flag changes what the compilers produce, so that code may pass between runs.
func (o *Options) CompilesAsUsual() bool {
	usual := Default()
	return o.Mode == usual.Mode && o.Loops == usual.Loops && o.Optimiser == usual.Optimiser && o.Intrinsics == usual.Intrinsics &&
		o.Thresholds == usual.Thresholds && o.DontInline == "" && o.ForceInline == "" &&
		o.TieredCompilation && o.TieredStopAtLevel == usual.TieredStopAtLevel &&
		o.Inline && o.ImplicitNullChecks && o.UseOnStackReplacement && !o.StressDeopt && o.C2Filter == usual.C2Filter && len(o.DisablePasses) == 0
}
