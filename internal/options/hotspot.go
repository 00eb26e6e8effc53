package options

import (
	"errors"
	"slices"
	"strings"
)

// hotSpotTuning names flags that only steer parts of HotSpot that dewar does not have. They are accepted and change nothing.
const hotSpotTuning = ` UnlockDiagnosticVMOptions UnlockExperimentalVMOptions

 UseG1GC UseSerialGC UseParallelGC UseZGC UseShenandoahGC ZGenerational ZCollectionInterval ZUncommit ZUncommitDelay
 ShenandoahGCMode ShenandoahGCHeuristics UseStringDeduplication StringDeduplicationAgeThreshold MaxGCPauseMillis
 GCPauseIntervalMillis G1HeapRegionSize G1ReservePercent G1NewSizePercent G1MaxNewSizePercent G1PeriodicGCInterval
 G1HeapWastePercent G1MixedGCCountTarget G1MixedGCLiveThresholdPercent G1RSetUpdatingPauseTimePercent G1UseAdaptiveIHOP
 G1ConcRefinementThreads ConcGCThreads UseDynamicNumberOfGCThreads InitiatingHeapOccupancyPercent ParallelRefProcEnabled
 ExplicitGCInvokesConcurrent UseGCOverheadLimit GCTimeRatio GCTimeLimit GCHeapFreeLimit NewRatio SurvivorRatio
 TargetSurvivorRatio InitialTenuringThreshold MaxTenuringThreshold PretenureSizeThreshold MinHeapFreeRatio MaxHeapFreeRatio
 AdaptiveSizePolicyWeight UseAdaptiveSizePolicy ShrinkHeapInSteps SoftMaxHeapSize SoftRefLRUPolicyMSPerMB
 InitialRAMPercentage MinRAMPercentage MinHeapSize UseCondCardMark UseTLAB ResizeTLAB TLABSize ResizePLAB
 AlwaysActAsServerClassMachine NeverActAsServerClassMachine ClassUnloadingWithConcurrentMark

 AlwaysPreTouch AlwaysPreTouchStacks UseNUMA UseLargePages LargePageSizeInBytes UseTransparentHugePages UseContainerSupport
 TrimNativeHeapInterval MetaspaceSize MaxMetaspaceSize MinMetaspaceFreeRatio MaxMetaspaceFreeRatio CompressedClassSpaceSize
 UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders StringTableSize RestrictContended ContendedPaddingWidth
 VMThreadStackSize CompilerThreadStackSize StackShadowPages UseThreadPriorities ThreadPriorityPolicy MaxFDLimit
 GuaranteedSafepointInterval

 SegmentedCodeCache UseCodeCacheFlushing NonProfiledCodeHeapSize ProfiledCodeHeapSize NonNMethodCodeHeapSize
 Tier3CompileThreshold Tier3MinInvocationThreshold Tier3BackEdgeThreshold Tier4CompileThreshold Tier4MinInvocationThreshold
 OnStackReplacePercentage DontCompileHugeMethods PerMethodRecompilationCutoff PerBytecodeRecompilationCutoff
 MaxNodeLimit NodeLimitFudgeFactor TypeProfileWidth TypeProfileLevel OptimizeStringConcat UseCountedLoopSafepoints
 LoopUnrollLimit UseSSE UseFMA MaxVectorSize DebugNonSafepoints ReplayDataFile EliminateAllocations OmitStackTraceInFastThrow

 UsePerfData PerfDisableSharedMem
 AOTClassLinking SharedArchiveFile AutoCreateSharedArchive VerifySharedSpaces `

// hotSpotOnly lists the flags that ask for what dewar cannot do. One that is turned off asks for nothing.
var hotSpotOnly = []struct{ names, reason string }{
	{"StartFlightRecording FlightRecorderOptions FlightRecorder", "it has no flight recorder"},
	{"NativeMemoryTracking PrintNMTStatistics", "it does not track native memory"},
	{"ArchiveClassesAtExit DumpLoadedClassList AOTConfiguration", "-XX:AOTCacheOutput=<file> writes its kind of cache"},
	{"EnableJVMCI UseJVMCICompiler UseGraalJIT", "it has no JVMCI"},
	{"UseEpsilonGC", "it always collects"},
	{"CheckJNICalls", "it has no checked JNI"},
	{"PreserveFramePointer", "its frames have no frame pointer; -XX:+PerfMap names its code for perf"},
	{"AllowRedefinitionToAddDeleteMethods", "redefinition changes only the bodies of methods"},
	{"LogVMOutput PrintClassHistogram PrintConcurrentLocks PrintStringTableStatistics " +
		"HeapDumpBeforeFullGC HeapDumpAfterFullGC HeapDumpGzipLevel CreateCoredumpOnCrash", "it does not write that report"},
}

func listed(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

func refuse(option, reason string) error {
	return errors.New("dewar does not support " + option + ": " + reason)
}

// setForeignFlag takes what follows "-XX:" if it names no flag of dewar's.
func (o *Options) setForeignFlag(text, name string) error {
	for _, group := range hotSpotOnly {
		if listed(group.names, name) && text[0] != '-' && text != name+"=off" {
			return refuse("-XX:"+text, group.reason)
		}
	}
	if !o.ignoreUnrecognized && !slices.Contains(foreignNames(), name) {
		return errors.New("Unrecognized VM option '" + strings.TrimLeft(text, "+-") + "'" + suggestion(name))
	}
	o.Ignored = append(o.Ignored, "-XX:"+text)
	return nil
}

func foreignNames() []string {
	names := strings.Fields(hotSpotTuning)
	for _, group := range hotSpotOnly {
		names = append(names, strings.Fields(group.names)...)
	}
	return names
}

// suggestion names the nearest flag, if at most a quarter of the letters are wrong.
func suggestion(misspelt string) (line string) {
	least := len(misspelt)/4 + 1
	for _, name := range append(flagNames(), foreignNames()...) {
		if distance := editDistance(strings.ToLower(misspelt), strings.ToLower(name)); distance < least {
			least, line = distance, "\nDid you mean '"+name+"'?"
		}
	}
	return line
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
