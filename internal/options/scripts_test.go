package options

import "testing"

func TestWhatLaunchScriptsPassIsAccepted(t *testing.T) {
	for program, line := range map[string]string{
		"Maven": "--enable-native-access=ALL-UNNAMED -XX:+TieredCompilation -XX:TieredStopAtLevel=1 -Xshare:auto",
		"Gradle": "-Xmx512m -Xms64m -XX:MaxMetaspaceSize=384m -XX:+HeapDumpOnOutOfMemoryError -javaagent:agent.jar " +
			"--add-opens=java.base/java.util=ALL-UNNAMED -XX:+UseParallelGC -XX:+EnableDynamicAgentLoading",
		"Kafka": "-server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35 -XX:+ExplicitGCInvokesConcurrent " +
			"-XX:MaxInlineLevel=15 -Xlog:gc*:file=gc.log:time,tags:filecount=10,filesize=100M -Dcom.sun.management.jmxremote=true",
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
