package options

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func parse(t *testing.T, line string) *Options {
	t.Helper()
	o, err := Parse(strings.Fields(line))
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return o
}

func TestProperties(t *testing.T) {
	o := parse(t, "-Da=1 -Db -Da=x=y --add-opens=m/p=n --add-modules=q --add-opens=m/r=n --module-path=1 --module-path=2 "+
		"--patch-module=java.base=d:e -Djdk.module.addopens.7=no -Djdk.module.pathless=yes -Djava.class.path=cp -XX:MaxDirectMemorySize=1k")
	want := []Property{
		{"a", "x=y"}, {"b", ""}, {"jdk.module.addopens.0", "m/p=n"}, {"jdk.module.addmods.0", "q"},
		{"jdk.module.addopens.1", "m/r=n"}, {"jdk.module.path", "2"}, {"jdk.module.patch.0", "java.base=d:e"},
		{"jdk.module.pathless", "yes"}, {"java.class.path", "cp"}, {"sun.nio.MaxDirectMemorySize", "1024"},
	}
	if !slices.Equal(o.Properties, want) {
		t.Errorf("properties: %v", o.Properties)
	}
	if got := o.PatchPaths("java.base"); !slices.Equal(got, []string{"d", "e"}) {
		t.Errorf("patch: %v", got)
	}
	if len(o.Warnings) != 1 || slices.Contains(o.Arguments, "-Djava.class.path=cp") || o.Arguments[0] != "-Da=1" {
		t.Errorf("warnings %q, arguments %q", o.Warnings, o.Arguments)
	}
}

func TestFlagValues(t *testing.T) {
	for _, test := range []struct {
		line, flag string
		want       any
	}{
		{"-Xmx1g -Xmx32M", "MaxHeapSize", uint64(32 << 20)},
		{"-Xms0x10k", "InitialHeapSize", uint64(16 << 10)},
		{"-Xmn010m", "MaxNewSize", uint64(10 << 20)},
		{"-Xss2m", "ThreadStackSize", uint64(2048)},
		{"-XX:ThreadStackSize=0", "ThreadStackSize", uint64(1024)},
		{"-Xbatch", "BackgroundCompilation", false},
		{"-XX:-TieredCompilation -XX:+TieredCompilation", "TieredCompilation", true},
		{"-XX:MaxRAMPercentage=62.5", "MaxRAMPercentage", 62.5},
		{"-XX:+PrintAssembly", "PrintAssembly", "*"},
		{"-XX:DisablePasses=a,b -XX:DisablePasses=c", "DisablePasses", "a,b,c"},
		{"-XX:CompileCommand=exclude,a/B.c -XX:CompileCommand=exclude,D::e", "C2Exclude", "a/B::c,D::e"},
		{"-Xfoo -XX:Bar=1 -XX:+IgnoreUnrecognizedVMOptions -XX:StressGC=3", "StressGC", 3},
		{"-XX:CompileCommand=exclude,a.B,c(I)V", "C1Exclude", "a.B::c"},
	} {
		if got, _ := parse(t, test.line).Flag(test.flag); got != test.want {
			t.Errorf("%s: %s is %v, want %v", test.line, test.flag, got, test.want)
		}
	}
	if mode := parse(t, "-XX:TieredStopAtLevel=0").Mode; mode != Interpreted {
		t.Errorf("tier 0 gives %v", mode)
	}
}

func TestEveryFlagHasItsOwnReadableField(t *testing.T) {
	o, owners := Default(), map[uintptr]string{}
	for _, f := range flags {
		if _, ok := o.Flag(f.name); !ok || f.help == "" || slices.Contains(foreignNames(), f.name) {
			t.Errorf("%s has an unsupported type, no help, or is also listed as ignored", f.name)
		}
		address := reflect.ValueOf(f.field(o)).Pointer()
		if other, taken := owners[address]; taken {
			t.Errorf("%s and %s share a field", other, f.name)
		}
		owners[address] = f.name
	}
}

func TestErrors(t *testing.T) {
	for line, want := range map[string]string{
		"--no-such":                            "Unrecognized option: --no-such",
		"-esa:x":                               "Unrecognized option: -esa:x",
		strings.Repeat("-ea ", MaxArguments+1): "There are more VM options than the limit of 20,000",
		"-XX:ConcGCThreads=-1":                 "Improperly specified VM option 'ConcGCThreads': it must be from 0 to 1024",
		"-XX:Foo=1":                            "Unrecognized VM option 'Foo=1'",
		"-XX:+Foo":                             "Unrecognized VM option 'Foo'",
		"-XX:":                                 "Unrecognized VM option ''",
		"-XX:PrintCompilation":                 "Missing +/- setting for VM option 'PrintCompilation'",
		"-XX:+CICompilerCount":                 "Unexpected +/- setting in VM option 'CICompilerCount'",
		"-XX:CICompilerCount=x":                "Improperly specified VM option 'CICompilerCount=x'",
		"-XX:TieredStopAtLevel=5":              "Improperly specified VM option 'TieredStopAtLevel=5'",
		"-XX:C2HashRange=9-1":                  "Improperly specified VM option 'C2HashRange=9-1'",
		"-Xmx12q":                              "Invalid maximum heap size: -Xmx12q",
		"-Xmx":                                 "Invalid maximum heap size: -Xmx",
		"-Xmx99999999999t":                     "Invalid maximum heap size: -Xmx99999999999t",
		"-Xmx1k":                               "Too small maximum heap",
		"-Xms2g -Xmx1g":                        "Initial heap size set to a larger value than the maximum heap size",
		"-Xss1k":                               "The Java thread stack size specified is too small. Specify at least 136k",
		"--patch-module=m":                     "Missing '=' after module name",
		"-Xbootclasspath/p:x":                  "-Xbootclasspath/p is no longer a supported option.",
		"-XX:maxheapsise=1g":                   "Unrecognized VM option 'maxheapsise=1g'\nDid you mean 'MaxHeapSize'?",
		"-Xlog:gc=loud":                        "Invalid -Xlog option '-Xlog:gc=loud': there is no level 'loud'",
		"-agentlib:jdwp":                       "dewar does not support -agentlib:jdwp: " + noNativeAgents,
	} {
		if _, err := Parse(strings.Fields(line)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestOnlyFlagsThatAskForNothingAreIgnored(t *testing.T) {
	const harmless = "-XX:+UseNUMA -XX:MetaspaceSize=1g -Xshare:off -XX:NativeMemoryTracking=off -XX:-EnableJVMCI"
	if o := parse(t, harmless+" -Xmx1g"); strings.Join(o.Ignored, " ") != harmless || len(o.Warnings) > 0 {
		t.Errorf("ignored %q, warnings %q", o.Ignored, o.Warnings)
	}
	for option := range strings.FieldsSeq("-XX:NativeMemoryTracking=summary -XX:StartFlightRecording -XX:+EnableJVMCI -Xcheck:jni " +
		"-verbose:jni -Xrunjdwp:server=y -XX:CompileCommand=blackhole,A::b") {
		if _, err := Parse([]string{"-XX:+IgnoreUnrecognizedVMOptions", option}); err == nil || !strings.Contains(err.Error(), option) {
			t.Errorf("%s: %v", option, err)
		}
	}
}

func TestAssertions(t *testing.T) {
	o := parse(t, "-ea:a... -da:a.b... -ea:a.b.C -da:a.D -ea:a.D -ea:... -esa")
	for class, want := range map[string]bool{"a/X": true, "a/c/X": true, "a/b/X": false, "a/b/C": true, "a.D": true, "Top": true, "ab/X": false} {
		if got := o.Assertions.Enabled(class, false); got != want {
			t.Errorf("%s: %v", class, got)
		}
	}
	if !o.Assertions.Enabled("java/lang/String", true) || parse(t, "-ea").Assertions.Enabled("java/lang/String", true) {
		t.Error("system classes must follow -esa alone")
	}
}

func TestMethodPattern(t *testing.T) {
	for pattern, want := range map[MethodPattern]bool{
		"": false, "*": true, "put": true, "*Map": true, "Map": false, "[": false,
		"java.util.HashMap::put": true, "java/util/*::p*": true, "*::get": false, "*::get,*::put": true,
	} {
		if got := pattern.Matches("java/util/HashMap", "put"); got != want {
			t.Errorf("%q: %v", pattern, got)
		}
	}
}

func TestHashRangesPartitionMethods(t *testing.T) {
	o, inLow := parse(t, "-XX:C1HashRange=0-32767 -XX:C2HashRange=32768-65535"), 0
	for i := range 200 {
		method := "m" + strconv.Itoa(i)
		low := o.C1Filter.Allows("a/B", method)
		if low == o.C2Filter.Allows("a.B", method) {
			t.Fatalf("%s is in both halves or in neither", method)
		}
		if low {
			inLow++
		}
	}
	if inLow < 70 || inLow > 130 {
		t.Errorf("%d of 200 methods are in the lower half", inLow)
	}
	if MethodHash("A$$Lambda/0x01", "run") != MethodHash("A$$Lambda+0x02", "run") {
		t.Error("a hidden class's suffix changes the hash")
	}
}
