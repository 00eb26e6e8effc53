package options

import (
	"fmt"
	"io"
)

// A flag is one -XX option. The type of its field decides the syntax: *bool is -XX:±Name, and *int, *uint64
// (bytes), *float64, *string, *Names, *MethodPattern and *HashRange are -XX:Name=value.
type flag struct {
	name  string
	field func(*Options) any
	help  string
}

var flags = []flag{
	{"InitialHeapSize", func(o *Options) any { return &o.InitialHeapBytes }, "starting size of the heap (-Xms)"},
	{"MaxHeapSize", func(o *Options) any { return &o.MaxHeapBytes }, "limit of the heap (-Xmx)"},
	{"MaxRAMPercentage", func(o *Options) any { return &o.Collector.MaxRAMPercent }, "limit of the heap as a share of memory, without -Xmx"},
	{"MaxRAMFraction", func(o *Options) any { return &o.maxRAMFraction }, "the same, as one part in so many"},
	{"MinRAMPercentage", func(o *Options) any { return &o.Collector.MinRAMPercent }, "that share on a machine with very little memory"},
	{"InitialRAMPercentage", func(o *Options) any { return &o.Collector.InitialRAMPercent }, "starting size of the heap as a share of memory, without -Xms"},
	{"MaxRAM", func(o *Options) any { return &o.Collector.MaxRAMBytes }, "memory that MaxRAMPercentage is a share of"},
	{"NewSize", func(o *Options) any { return &o.InitialYoungBytes }, "starting size of the young generation (-Xmn)"},
	{"MaxNewSize", func(o *Options) any { return &o.YoungBytes }, "limit of the young generation (-Xmn)"},
	{"MaxDirectMemorySize", func(o *Options) any { return &o.MaxDirectMemoryBytes }, "limit of direct byte buffers"},
	{"MaxMetaspaceSize", func(o *Options) any { return &o.MaxMetaspaceBytes }, "limit of class metadata"},
	{"ReservedCodeCacheSize", func(o *Options) any { return &o.CodeCacheBytes }, "limit of compiled code"},
	{"InitialCodeCacheSize", func(o *Options) any { return &o.InitialCodeCacheBytes }, "compiled code that is kept before the first sweep"},
	{"ClassUnloading", func(o *Options) any { return &o.ClassUnloading }, "unload unreachable classes (-Xnoclassgc turns it off)"},
	{"ThreadStackSize", func(o *Options) any { return (*kibibytes)(&o.StackBytes) }, "stack of each thread, in KiB (-Xss)"},
	{"ActiveProcessorCount", func(o *Options) any { return &o.ActiveProcessorCount }, "number of processors to assume"},
	{"UseSerialGC", func(o *Options) any { return &o.Collector.UseSerial }, "collect for throughput, on one thread"},
	{"UseParallelGC", func(o *Options) any { return &o.Collector.UseParallel }, "collect for throughput"},
	{"UseG1GC", func(o *Options) any { return &o.Collector.UseG1 }, "keep pauses short on small heaps too"},
	{"UseZGC", func(o *Options) any { return &o.Collector.UseZ }, "UseG1GC with ExplicitGCInvokesConcurrent"},
	{"UseShenandoahGC", func(o *Options) any { return &o.Collector.UseShenandoah }, "UseG1GC with ExplicitGCInvokesConcurrent"},
	{"MaxGCPauseMillis", func(o *Options) any { return &o.Collector.MaxPauseMillis }, "longest pause to aim at"},
	{"ParallelGCThreads", func(o *Options) any { return &o.Collector.Threads }, "most collector threads in a pause"},
	{"ConcGCThreads", func(o *Options) any { return &o.Collector.ConcurrentThreads }, "most collector threads that mark while the program runs"},
	{"UseDynamicNumberOfGCThreads", func(o *Options) any { return &o.Collector.DynamicThreads }, "start and use collector threads only as needed"},
	{"DisableExplicitGC", func(o *Options) any { return &o.DisableExplicitGC }, "ignore System.gc()"},
	{"ExplicitGCInvokesConcurrent", func(o *Options) any { return &o.Collector.ExplicitIsConcurrent }, "have System.gc() wait for an incremental cycle if the heap is large"},
	{"ExitOnOutOfMemoryError", func(o *Options) any { return &o.ExitOnOutOfMemoryError }, "exit when the heap is full"},
	{"CrashOnOutOfMemoryError", func(o *Options) any { return &o.CrashOnOutOfMemoryError }, "report a fatal error when the heap is full"},
	{"HeapDumpOnOutOfMemoryError", func(o *Options) any { return &o.HeapDumpOnOutOfMemoryError }, "dump the heap when it is first full"},
	{"HeapDumpPath", func(o *Options) any { return &o.HeapDumpPath }, "file or folder for that dump"},
	{"OnOutOfMemoryError", func(o *Options) any { return &o.OnOutOfMemoryError }, "shell commands to run when the heap is first full; %p is the process id"},
	{"OnError", func(o *Options) any { return &o.OnError }, "shell commands to run after a fatal error"},
	{"ErrorFile", func(o *Options) any { return &o.ErrorFile }, "file that gets a copy of the report of a fatal error"},
	{"PrintGC", func(o *Options) any { return &o.printGC }, "log each collection (-verbose:gc)"},
	{"PrintGCDetails", func(o *Options) any { return &o.printGCDetails }, "the same as PrintGC"},

	{"BytecodeVerificationRemote", func(o *Options) any { return &o.VerifyRemote }, "verify the classes of every loader but the boot loader"},
	{"BytecodeVerificationLocal", func(o *Options) any { return &o.VerifyLocal }, "verify the boot loader's classes (-Xverify:all)"},
	{"ReduceSignalUsage", func(o *Options) any { return &o.ReduceSignalUsage }, "leave SIGINT, SIGTERM, SIGHUP and SIGQUIT alone (-Xrs)"},
	{"StartAttachListener", func(o *Options) any { return &o.StartAttachListener }, "listen for tools from the start, as -Xrs does"},
	{"EnableDynamicAgentLoading", func(o *Options) any { return &o.EnableDynamicAgentLoading }, "let a tool load an agent; given with +, without a warning"},
	{"ShowCodeDetailsInExceptionMessages", func(o *Options) any { return &o.ShowCodeDetailsInExceptions }, "say what was null in a NullPointerException"},
	{"AutoBoxCacheMax", func(o *Options) any { return &o.autoBoxCacheMax }, "largest int whose box is shared"},
	{"ShowHiddenFrames", func(o *Options) any { return &o.ShowHiddenFrames }, "keep hidden frames in stack traces"},
	{"MaxJavaStackTraceDepth", func(o *Options) any { return &o.MaxJavaStackTraceDepth }, "most frames in a stack trace; 0 keeps all"},
	{"IgnoreUnrecognizedVMOptions", func(o *Options) any { return &o.ignoreUnrecognized }, "pass over unknown -X and -XX options"},
	{"PrintFlagsFinal", func(o *Options) any { return &o.PrintFlagsFinal }, "print the value of each flag"},
	{"PrintCommandLineFlags", func(o *Options) any { return &o.PrintCommandLineFlags }, "print the flags that differ from their defaults"},
	{"PrintIgnoredFlags", func(o *Options) any { return &o.PrintIgnoredFlags }, "list the options that were accepted and have no effect"},

	{"TieredCompilation", func(o *Options) any { return &o.TieredCompilation }, "use C1 on the way to C2"},
	{"TieredStopAtLevel", func(o *Options) any { return &o.TieredStopAtLevel }, "highest tier, from 0 to 4"},
	{"Tier3InvocationThreshold", func(o *Options) any { return &o.Thresholds.Tier3Calls }, "calls before C1"},
	{"Tier4InvocationThreshold", func(o *Options) any { return &o.Thresholds.Tier4Calls }, "profiled calls before C2"},
	{"Tier4BackEdgeThreshold", func(o *Options) any { return &o.Thresholds.Tier4Loops }, "trips of one loop before C2"},
	{"CompileThreshold", func(o *Options) any { return &o.Thresholds.UntieredCalls }, "calls before C2, under -XX:-TieredCompilation"},
	{"CompileThresholdScaling", func(o *Options) any { return &o.Thresholds.Scaling }, "factor for all these thresholds; 0 is -Xint"},
	{"BackgroundCompilation", func(o *Options) any { return &o.BackgroundCompilation }, "go on running while a method compiles (-Xbatch turns it off)"},
	{"CICompilerCount", func(o *Options) any { return &o.CICompilerCount }, "most compiler threads"},
	{"UseDynamicNumberOfCompilerThreads", func(o *Options) any { return &o.DynamicCompilerThreads }, "start and retire compiler threads as their work comes and goes"},
	{"TraceCompilerThreads", func(o *Options) any { return &o.TraceCompilerThreads }, "log each compiler thread that starts or retires"},
	{"PrintCodeCache", func(o *Options) any { return &o.PrintCodeCache }, "at exit, print the use of the code cache"},
	{"UseOnStackReplacement", func(o *Options) any { return &o.UseOnStackReplacement }, "move running loops into compiled code"},
	{"Inline", func(o *Options) any { return &o.Inline }, "inline calls"},
	{"ImplicitNullChecks", func(o *Options) any { return &o.ImplicitNullChecks }, "let a memory access that faults stand in for a null check"},
	{"PrintCompilation", func(o *Options) any { return &o.PrintCompilation }, "log each compilation"},
	{"PrintInlining", func(o *Options) any { return &o.PrintInlining }, "log what each compilation did with each call, and why"},
	{"LogCompilation", func(o *Options) any { return &o.LogCompilation }, "write the XML log of compilations that JITWatch reads"},
	{"LogFile", func(o *Options) any { return &o.LogFile }, "file for that log, in place of hotspot_pid%p.log"},
	{"TraceClassLoading", func(o *Options) any { return &o.traceClassLoading }, "the same as -Xlog:class+load"},
	{"TraceClassUnloading", func(o *Options) any { return &o.traceClassUnloading }, "the same as -Xlog:class+unload"},
	{"ReportFile", func(o *Options) any { return &o.ReportFile }, "record the run and write its page to this file, as \"dewar report\" does"},
	{"MetricsAddress", func(o *Options) any { return &o.MetricsAddress }, "serve Prometheus metrics on this loopback port, or on address:port"},
	{"DisableAttachMechanism", func(o *Options) any { return &o.DisableAttachMechanism }, "open no socket for the JDK's tools, nor for \"dewar ps\", \"stat\" and \"wait-warm\""},
	{"PrintAssembly", func(o *Options) any { return &o.PrintAssembly }, "print the machine code of matching methods"},
	{"DumpIR", func(o *Options) any { return &o.DumpIR }, "print matching methods after each pass of C2"},
	{"DisablePasses", func(o *Options) any { return &o.DisablePasses }, "passes of C2 to skip"},
	{"C1Only", func(o *Options) any { return &o.C1Filter.Only }, "C1 compiles only matching methods"},
	{"C1Exclude", func(o *Options) any { return &o.C1Filter.Exclude }, "C1 never compiles matching methods"},
	{"C1HashRange", func(o *Options) any { return &o.C1Filter.Hashes }, "C1 compiles only methods that hash into low-high, within 0-65535"},
	{"C2Only", func(o *Options) any { return &o.C2Filter.Only }, "C2 compiles only matching methods"},
	{"C2Exclude", func(o *Options) any { return &o.C2Filter.Exclude }, "C2 never compiles matching methods"},
	{"C2HashRange", func(o *Options) any { return &o.C2Filter.Hashes }, "C2 compiles only methods that hash into low-high, within 0-65535"},
	{"PerfMap", func(o *Options) any { return &o.PerfMap }, "name generated code for perf, in /tmp/perf-<pid>.map"},
	{"PrintCrossings", func(o *Options) any { return &o.PrintCrossings }, "at exit, count the calls from generated code into the runtime"},

	{"UseCRC32Intrinsics", func(o *Options) any { return &o.Intrinsics.CRC32 }, "use a stub for CRC-32"},
	{"UseCRC32CIntrinsics", func(o *Options) any { return &o.Intrinsics.CRC32C }, "use a stub for CRC-32C"},
	{"UseAdler32Intrinsics", func(o *Options) any { return &o.Intrinsics.Adler32 }, "use a stub for Adler-32"},
	{"UseMD5Intrinsics", func(o *Options) any { return &o.Intrinsics.MD5 }, "use a stub for MD5"},
	{"UseSHA", func(o *Options) any { return &o.Intrinsics.SHA }, "use a stub for any SHA digest"},
	{"UseSHA1Intrinsics", func(o *Options) any { return &o.Intrinsics.SHA1 }, "use a stub for SHA-1"},
	{"UseSHA256Intrinsics", func(o *Options) any { return &o.Intrinsics.SHA256 }, "use a stub for SHA-224 and SHA-256"},
	{"UseSHA512Intrinsics", func(o *Options) any { return &o.Intrinsics.SHA512 }, "use a stub for SHA-384 and SHA-512"},
	{"UseAES", func(o *Options) any { return &o.Intrinsics.AES }, "use a stub for AES in any mode"},
	{"UseAESIntrinsics", func(o *Options) any { return &o.Intrinsics.AESBlock }, "use a stub for AES by single blocks and in CBC mode"},
	{"UseAESCTRIntrinsics", func(o *Options) any { return &o.Intrinsics.AESCounter }, "use a stub for AES in counter mode and GCM"},
	{"UseChaCha20Intrinsics", func(o *Options) any { return &o.Intrinsics.ChaCha20 }, "use a stub for ChaCha20"},
	{"UsePoly1305Intrinsics", func(o *Options) any { return &o.Intrinsics.Poly1305 }, "use a stub for Poly1305"},
	{"UseSortIntrinsics", func(o *Options) any { return &o.Intrinsics.Sort }, "use stubs for sorting arrays of numbers"},
	{"InlineArrayCopy", func(o *Options) any { return &o.Intrinsics.Copy }, "let C2 check and copy arrays in line"},
	{"UseArrayFillIntrinsics", func(o *Options) any { return &o.Intrinsics.Fill }, "use a stub for Arrays.fill"},
	{"SpecialArraysEquals", func(o *Options) any { return &o.Intrinsics.Equals }, "use a stub for the equality of strings and of arrays of bytes or chars"},
	{"SpecialStringCompareTo", func(o *Options) any { return &o.Intrinsics.Compare }, "use a stub for the order of strings"},
	{"SpecialStringIndexOf", func(o *Options) any { return &o.Intrinsics.Search }, "use stubs for searching strings"},
	{"SpecialEncodeISOArray", func(o *Options) any { return &o.Intrinsics.Coding }, "use stubs for encoding and decoding strings"},
	{"InlineMathNatives", func(o *Options) any { return &o.Intrinsics.Math }, "use instructions and the C library for Math"},
	{"UsePopCountInstruction", func(o *Options) any { return &o.Intrinsics.BitCount }, "use an instruction for bitCount"},
	{"UseCountLeadingZerosInstruction", func(o *Options) any { return &o.Intrinsics.LeadingZeros }, "use an instruction for numberOfLeadingZeros"},
	{"UseCountTrailingZerosInstruction", func(o *Options) any { return &o.Intrinsics.TrailingZeros }, "use an instruction for numberOfTrailingZeros"},
	{"UseGHASHIntrinsics", func(o *Options) any { return &o.Intrinsics.GHASH }, "use a stub for GCM's authentication"},
	{"UseBASE64Intrinsics", func(o *Options) any { return &o.Intrinsics.Base64 }, "use a stub for Base64"},
	{"UseMultiplyToLenIntrinsic", func(o *Options) any { return &o.Intrinsics.Multiply }, "use a stub for BigInteger's products"},
	{"UseSquareToLenIntrinsic", func(o *Options) any { return &o.Intrinsics.Square }, "use a stub for BigInteger's squares"},
	{"UseMontgomeryMultiplyIntrinsic", func(o *Options) any { return &o.Intrinsics.MontgomeryMultiply }, "use a stub for modPow's products"},
	{"UseMontgomerySquareIntrinsic", func(o *Options) any { return &o.Intrinsics.MontgomerySquare }, "use a stub for modPow's squares"},
	{"UseVectorizedMismatchIntrinsic", func(o *Options) any { return &o.Intrinsics.Mismatch }, "use a stub for comparing ranges of arrays"},
	{"UseVectorizedHashCodeIntrinsic", func(o *Options) any { return &o.Intrinsics.HashCode }, "use a stub for the hash codes of arrays and strings"},

	{"SpinCallSites", func(o *Options) any { return &o.SpinCallSites }, "link lambdas, concatenation, records, switches and reflective calls without method handle adapters"},
	{"MaxInlineSize", func(o *Options) any { return &o.Optimiser.MaxInlineSize }, "bytes of bytecode that have run, in a method inlined at any call that is not cold"},
	{"FreqInlineSize", func(o *Options) any { return &o.Optimiser.FreqInlineSize }, "the same for a hot call"},
	{"InlineSmallCode", func(o *Options) any { return &o.Optimiser.InlineSmallCode }, "bytes of optimised code beyond which a method is no longer inlined"},
	{"MaxInlineLevel", func(o *Options) any { return &o.Optimiser.MaxInlineLevel }, "depth of inlining"},
	{"UseTypeProfile", func(o *Options) any { return &o.Optimiser.UseTypeProfile }, "guess classes from the profile"},
	{"UseBimorphicInlining", func(o *Options) any { return &o.Optimiser.UseBimorphicInlining }, "inline for a second class of receiver"},
	{"DoEscapeAnalysis", func(o *Options) any { return &o.Optimiser.DoEscapeAnalysis }, "do not allocate objects that stay within a compilation"},
	{"PartialEscapeAnalysis", func(o *Options) any { return &o.Optimiser.PartialEscapeAnalysis }, "allocate an object only on the rare paths where it escapes"},
	{"PartialEscapeAtMerges", func(o *Options) any { return &o.Optimiser.PartialEscapeAtMerges }, "also where the object is used after rare paths have joined"},
	{"ReduceAllocationMerges", func(o *Options) any { return &o.Optimiser.ReduceAllocationMerges }, "do not allocate objects that meet where paths join, or that a loop carries"},
	{"OmitStackTraceInFastThrow", func(o *Options) any { return &o.Optimiser.OmitStackTraceInFastThrow }, "drop message and trace once a check has failed very often"},
	{"CompileImplicitExceptions", func(o *Options) any { return &o.Optimiser.CompileImplicitExceptions }, "stay in optimised code when a check fails often"},
	{"BlockLayoutByFrequency", func(o *Options) any { return &o.Optimiser.BlockLayoutByFrequency }, "order code so that its frequent paths need no jumps"},
	{"MergeStores", func(o *Options) any { return &o.Optimiser.MergeStores }, "write a number at once that is stored byte by byte"},
	{"ReduceFieldZeroing", func(o *Options) any { return &o.Optimiser.ReduceFieldZeroing }, "drop stores of zero into new objects"},
	{"EliminateAutoBox", func(o *Options) any { return &o.Optimiser.EliminateAutoBox }, "remove boxes that are only opened again"},
	{"EliminateLocks", func(o *Options) any { return &o.Optimiser.EliminateLocks }, "remove the locks of unallocated objects, and join adjacent ones"},
	{"EliminateNestedLocks", func(o *Options) any { return &o.Optimiser.EliminateNestedLocks }, "do not lock an object again that is locked already"},
	{"UseLoopPredicate", func(o *Options) any { return &o.Optimiser.UseLoopPredicate }, "move invariant values and checks out of loops"},
	{"RangeCheckElimination", func(o *Options) any { return &o.Optimiser.RangeCheckElimination }, "check a range of indices at once"},
	{"LoopMaxUnroll", func(o *Options) any { return &o.Loops.MaxUnroll }, "most copies of a loop's body"},
	{"LoopStripMiningIter", func(o *Options) any { return &o.Loops.StripMiningIter }, "trips of a counted loop between two safepoint polls"},
	{"LoopUnswitching", func(o *Options) any { return &o.Loops.Unswitching }, "move invariant branches out of loops"},
	{"OptimizeFill", func(o *Options) any { return &o.Loops.OptimizeFill }, "fill arrays in bulk where a loop does"},
	{"UseSuperWord", func(o *Options) any { return &o.Loops.UseSuperWord }, "vectorise loops"},
	{"UseAVX", func(o *Options) any { return &o.Loops.UseAVX }, "3 allows AVX-512 and 2 only AVX2; below that, loops are not vectorised"},

	{"AOTMode", func(o *Options) any { return &o.AOTMode }, "auto; on makes an unusable AOTCache an error; off uses no cache at all"},
	{"AOTCache", func(o *Options) any { return &o.AOTCache }, "file to start warm from, in place of the automatic cache"},
	{"AOTCacheOutput", func(o *Options) any { return &o.AOTCacheOutput }, "file to write such a cache to, at exit"},
	{"WarmCacheSize", func(o *Options) any { return &o.WarmCacheBytes }, "limit of the automatic cache; 0 is 1 GiB"},

	{"StressGC", func(o *Options) any { return &o.StressGC }, "collect at every Nth chance"},
	{"StressIncrementalGC", func(o *Options) any { return &o.Collector.Stress }, "run incremental cycles and parallel collections all the time"},
	{"StressDeopt", func(o *Options) any { return &o.StressDeopt }, "deoptimise at every chance"},
	{"VerifyHeap", func(o *Options) any { return &o.VerifyHeap }, "check the heap around each collection"},
	{"VerifyIR", func(o *Options) any { return &o.VerifyIR }, "check the IR after each pass, and the register allocation"},
}

// kibibytes is a size in bytes that its flag gives in KiB.
type kibibytes uint64

func findFlag(name string) *flag {
	for i := range flags {
		if flags[i].name == name {
			return &flags[i]
		}
	}
	return nil
}

// Flag returns the value of a -XX flag: a bool, an int, a uint64, a float64 or a string.
func (o *Options) Flag(name string) (value any, ok bool) {
	f := findFlag(name)
	if f == nil {
		return nil, false
	}
	switch field := f.field(o).(type) {
	case *bool:
		return *field, true
	case *int:
		return *field, true
	case *uint64:
		return *field, true
	case *kibibytes:
		return uint64(*field >> 10), true
	case *float64:
		return *field, true
	case *string:
		return *field, true
	case fmt.Stringer:
		return field.String(), true
	}
	return nil, false
}

func flagNames() []string {
	names := make([]string, len(flags))
	for i, f := range flags {
		names[i] = f.name
	}
	return names
}

// WriteFlags prints each -XX flag with its value and meaning.
func (o *Options) WriteFlags(w io.Writer) error {
	for _, f := range flags {
		value, _ := o.Flag(f.name)
		if _, err := fmt.Fprintf(w, "    %-34s = %-10v %s\n", f.name, value, f.help); err != nil {
			return err
		}
	}
	return nil
}

// Spellings lists the ways to begin each -XX option.
func Spellings() (spellings []string) {
	o := Default()
	for _, f := range flags {
		if _, isSwitch := f.field(o).(*bool); isSwitch {
			spellings = append(spellings, "-XX:+"+f.name, "-XX:-"+f.name)
		} else {
			spellings = append(spellings, "-XX:"+f.name+"=")
		}
	}
	return spellings
}
