package options

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
)

// hotSpotTuning names the flags, of any supported release, that only steer parts of HotSpot that dewar does not have.
// They are accepted and change nothing. Its three paragraphs hold the switches, the numbers and the texts.
//
//go:embed tuning.txt
var hotSpotTuning string

// hotSpotOnly lists the flags that ask for what dewar cannot do. One that is turned off asks for nothing.
var hotSpotOnly = []struct{ names, reason string }{
	{"StartFlightRecording FlightRecorderOptions FlightRecorder", "it has no flight recorder"},
	{"NativeMemoryTracking PrintNMTStatistics", "it does not track native memory"},
	{"ArchiveClassesAtExit DumpLoadedClassList AOTConfiguration", "-XX:AOTCacheOutput=<file> writes its kind of cache"},
	{"EnableJVMCI UseJVMCICompiler UseGraalJIT", "it has no JVMCI"},
	{"UseEpsilonGC", "it always collects"},
	{"AllocateHeapAt", "its heap is always ordinary memory"},
	{"CompilerDirectivesFile", "it takes -XX:CompileCommand and -XX:CompileCommandFile"},
	{"CheckJNICalls", "it has no checked JNI"},
	{"PreserveFramePointer", "its frames have no frame pointer; -XX:+PerfMap names its code for perf"},
	{"AllowRedefinitionToAddDeleteMethods", "redefinition changes only the bodies of methods"},
	{"LogVMOutput PrintClassHistogram PrintConcurrentLocks PrintStringTableStatistics PrintVMOptions PrintFlagsInitial " +
		"HeapDumpBeforeFullGC HeapDumpAfterFullGC HeapDumpGzipLevel CreateCoredumpOnCrash", "it does not write that report"},
}

func listed(list, name string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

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
	if !o.ignoreUnrecognized && !listed(hotSpotTuning, name) && !slices.Contains(foreignNames(), name) {
		return errors.New("Unrecognized VM option '" + strings.TrimLeft(text, "+-") + "'" + suggestion(name))
	}
	o.Ignored = append(o.Ignored, "-XX:"+text)
	for i, names := range strings.Split(hotSpotTuning, "\n\n") {
		if listed(names, name) && !o.ignoreUnrecognized {
			return assign([...]any{new(bool), new(anyNumber), new(string)}[i], text)
		}
	}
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
		if max(len(name)-len(misspelt), len(misspelt)-len(name)) >= least {
			continue
		}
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
