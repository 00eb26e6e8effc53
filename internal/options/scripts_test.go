package options

import (
	"strings"
	"testing"
)

func TestWhatLaunchScriptsPassIsAccepted(t *testing.T) {
	for program, line := range map[string]string{
		"Maven": "--enable-native-access=ALL-UNNAMED -XX:+TieredCompilation -XX:TieredStopAtLevel=1 -Xshare:auto",
		"Gradle": "-Xmx512m -Xms64m -XX:MaxMetaspaceSize=384m -XX:+HeapDumpOnOutOfMemoryError -javaagent:agent.jar " +
			"--add-opens=java.base/java.util=ALL-UNNAMED -XX:+UseParallelGC -XX:+EnableDynamicAgentLoading",
		"Kafka": "-server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35 -XX:+ExplicitGCInvokesConcurrent " +
			"-XX:MaxInlineLevel=15 -Xlog:gc*:file=gc.log:time,tags:filecount=10,filesize=100M -Dcom.sun.management.jmxremote=true",
		"Cassandra": "-XX:+UseThreadPriorities -XX:StringTableSize=1000003 -XX:-UseBiasedLocking -XX:+UseTLAB -XX:+UseNUMA " +
			"-XX:+PerfDisableSharedMem -XX:G1RSetUpdatingPauseTimePercent=5 -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=32",
		"Spark": "-XX:+IgnoreUnrecognizedVMOptions --add-modules=jdk.incubator.vector -XX:OnOutOfMemoryError=kill -XX:ReservedCodeCacheSize=128m",
		"Elasticsearch": "-XX:+AlwaysPreTouch -Xss1m -XX:-OmitStackTraceInFastThrow -XX:+ExitOnOutOfMemoryError -XX:HeapDumpPath=data " +
			"-XX:ErrorFile=hs_err_pid%p.log -XX:ReplayDataFile=replay.log -XX:G1HeapRegionSize=4m -XX:G1ReservePercent=15 " +
			"-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,java/lang/invoke/MethodHandle.setAsTypeCache " +
			"-Xlog:disable -Xlog:all=warning:stderr:utctime,level,tags -Xlog:gc*:file=gc.log:utctime,level,pid,tags:filecount=32,filesize=64m",
	} {
		if o := parse(t, line); len(o.Warnings) > 0 {
			t.Errorf("%s: %q", program, o.Warnings)
		}
	}
}

func TestMethodsAreNamedInEachOfHotSpotsWays(t *testing.T) {
	o, err := Parse([]string{"-XX:CompileCommand=dontinline a/B::slow ()V", "-XX:CompileCommand=Exclude a/B odd", "-XX:CompileOnly=a/B.*,c.D::run"})
	if err != nil {
		t.Fatal(err)
	}
	if o.DontInline != "a/B::slow" || o.C2Filter.Exclude != "a/B::odd" || o.C1Filter.Only != "a/B::*,c.D::run" {
		t.Errorf("%q %+v", o.DontInline, o.C2Filter)
	}
}

func TestCommandsThatOnlyTuneHotSpotAreIgnored(t *testing.T) {
	const line = "-XX:CompileCommand=option,A::b,bool,Vectorize,true -XX:CompileCommand=MemLimit,*.*,0 " +
		"-XX:CompileCommand=MaxNodeLimit,A::b,9000 -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=500 -XX:+VerifyBeforeExit"
	if ignored := strings.Join(parse(t, line).Ignored, " "); ignored != line {
		t.Errorf("ignored %s", ignored)
	}
}

func TestMaxRAMFractionIsAShare(t *testing.T) {
	if o := parse(t, "-XX:MaxRAM=1g -XX:MaxRAMFraction=2"); o.Collector.MaxRAMPercent != 50 {
		t.Errorf("a share of %v%%", o.Collector.MaxRAMPercent)
	}
}

func TestFlagsWithoutEffectAreStillChecked(t *testing.T) {
	for option, want := range map[string]string{
		"-XX:GCTimeRatio=soon": "Improperly specified VM option 'GCTimeRatio=soon'",
		"-XX:+GCTimeRatio":     "Unexpected +/- setting in VM option 'GCTimeRatio'",
		"-XX:UseNUMA":          "Missing +/- setting for VM option 'UseNUMA'",
	} {
		if _, err := Parse([]string{option}); err == nil || err.Error() != want {
			t.Errorf("%s: %v", option, err)
		}
	}
	o := parse(t, "-server -XX:G1PeriodicGCSystemLoadThreshold=12.5 -XX:MaxMetaspaceSize=1g -XX:Tier4InvocationThreshold=15k")
	if len(o.Ignored) != 2 || len(o.Arguments) != 3 || o.Thresholds.Tier4Calls != 15<<10 {
		t.Errorf("ignored %q, arguments %q, thresholds %+v", o.Ignored, o.Arguments, o.Thresholds)
	}
}
