package test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dewar/test/randomjava"
)

// A batch is random programs that are compiled together and run in one VM, since starting one costs far more than they do.
type batch struct {
	number   int
	dir      string
	programs map[string]randomjava.Program // by class name
	names    []string                      // of those that javac has accepted
	restarts int                           // after crashes and hangs, in one run
	refusal  error                         // of the others
}

func newBatch(t *testing.T, dir string, programs map[string]randomjava.Program) *batch {
	b := &batch{dir: dir, restarts: 7, programs: programs, names: slices.Sorted(maps.Keys(programs))}
	must(t, os.RemoveAll(dir))
	must(t, os.CopyFS(dir, randomjava.Drivers))
	drivers, err := filepath.Glob(filepath.Join(dir, "*.java"))
	must(t, err)
	for name, p := range programs {
		must(t, os.WriteFile(filepath.Join(dir, name+p.Extension), p.File(name), 0o644))
	}
	for {
		sources := slices.Clone(drivers)
		for _, name := range b.names {
			if programs[name].Extension == ".java" {
				sources = append(sources, filepath.Join(dir, name+".java"))
			}
		}
		err, before := javac(dir, sources), len(b.names)
		if err == nil {
			return b
		}
		b.refusal = err
		b.names = slices.DeleteFunc(b.names, func(name string) bool { return strings.Contains(err.Error(), name+".java:") })
		if len(b.names) == before {
			t.Fatal(err)
		}
	}
}

// A result is what a VM made of one program.
type result struct {
	checksum string // or what went wrong
	log      string // the lines of -XX:+PrintCompilation about its test method
}

func (r result) isValid() bool { return r.checksum != "" && !strings.Contains(r.checksum, " ") }

// run starts the VM again after a program in which it crashes or hangs.
func (b *batch) run(t *testing.T, vm, flags string) map[string]result {
	results := map[string]result{}
	for starts := 0; len(results) < len(b.names) && starts <= b.restarts; starts++ {
		left := b.names[len(results):]
		out, err := tryAt(t, t.TempDir(), vm, flags, append([]string{"-cp", b.dir, "Driver"}, left...)...)
		log, fault := "", ""
		for line := range strings.Lines(out.stdout) {
			switch {
			case len(left) == 0:
			case strings.HasPrefix(line, "= "+left[0]+" "):
				results[left[0]] = result{strings.TrimSpace(line[len(left[0])+2:]) + fault, log}
				left, log, fault = left[1:], "", ""
			case strings.Contains(line, "internal error"):
				fault = " after " + line
			case strings.Contains(line, " "+left[0]+"::test "):
				log += line
			}
		}
		if len(left) > 0 {
			results[left[0]] = result{checksum: fmt.Sprintf("no result: exit code %d, %.300v\n%.3000s", out.exitCode, err, out.stderr)}
		} else if out.exitCode != 0 || err != nil {
			t.Errorf("%s %s: exit code %d after the last program, %.300v\n%.3000s", vm, flags, out.exitCode, err, out.stderr)
		}
	}
	return results
}

// onHotSpot interprets the programs. Compiling the driver and the library only saves time.
func (b *batch) onHotSpot(t *testing.T) map[string]result {
	return b.run(t, installed.Tool("java"), "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet -XX:CompileCommand=exclude,Random*::*")
}

// A route is a way through dewar's compilers.
type route struct {
	mode
	// sign is in the log of a program that has really gone this way.
	sign *regexp.Regexp
	// varied routes get one of the variations as well.
	varied bool
}

// storedRoute runs on code that a training run with only tame rounds has left.
const storedRoute = "stored"

var (
	compiledByC2    = regexp.MustCompile(` 4 +Random.*\)\n`)
	compiledOnStack = regexp.MustCompile(` 4 +Random\S+ @.*\)\n`)
)

// Routes through C2 alternate with the others, so that any two in turn have one.
var routes = []route{
	{mode{"interpreter", "-Xint"}, regexp.MustCompile(`^$`), false},
	{mode{"osr", "-XX:Tier4BackEdgeThreshold=29 -XX:Tier4InvocationThreshold=1000000 -XX:CompileThreshold=1000000"}, compiledOnStack, true},
	{mode{"tier1", "-XX:TieredStopAtLevel=1"}, regexp.MustCompile(` 1 +Random.*\)\n`), false},
	{mode{"tier4", "-XX:Tier4InvocationThreshold=36 -XX:CompileThreshold=36 -XX:Tier4BackEdgeThreshold=199 -Xmn2m -XX:+VerifyHeap"}, compiledByC2, true},
	{mode{"tier2", "-XX:TieredStopAtLevel=2"}, regexp.MustCompile(` [12] +Random.*\)\n`), false},
	{mode{"deopt", "-XX:Tier4InvocationThreshold=48 -XX:Tier4BackEdgeThreshold=97 -XX:C2Only=Random* -XX:+StressDeopt -XX:StressGC=211"}, regexp.MustCompile(`made not entrant`), false},
	{mode{"tier3", "-XX:TieredStopAtLevel=3"}, regexp.MustCompile(` 3 +Random.*\)\n`), false},
	{mode{storedRoute, "-XX:AOTMode=on"}, regexp.MustCompile(`from the cache`), false},
}

// referenceRoutes collect inside the loops: References.litter fills their young generation within one.
var referenceRoutes = []route{
	{mode{"tier4", "-XX:Tier4InvocationThreshold=48 -XX:CompileThreshold=48" + checkedOften}, compiledByC2, true},
	{mode{"osr", "-XX:Tier4BackEdgeThreshold=15 -XX:Tier4InvocationThreshold=1000000 -XX:CompileThreshold=1000000" + checkedOften}, compiledOnStack, true},
}

// checkedOften also keeps a program out of its driver, so that it is compiled alike in a batch and by itself.
const checkedOften = " -Xmn192k -XX:+VerifyHeap -DcollectInLoops=true -XX:CompileCommand=dontinline,Random*::test"

// variations change from batch to batch. Their number and that of the routes have no common factor.
var variations = []string{
	"-XX:+VerifyIR", "-XX:UseAVX=2", "-XX:-TieredCompilation", "-XX:LoopStripMiningIter=2", "-XX:UseAVX=1",
	"-XX:-RangeCheckElimination -XX:-UseLoopPredicate", "-XX:MaxInlineSize=200 -XX:FreqInlineSize=1000",
}

// routes returns those whose turn it is.
func (b *batch) routes(all []route) (chosen []route) {
	count := min(*routeCount, len(all))
	for i := range count {
		r := all[(b.number*count+i)%len(all)]
		if r.varied {
			r.flags += " " + variations[b.number%len(variations)]
		}
		chosen = append(chosen, r)
	}
	return chosen
}

func (b *batch) onDewar(t *testing.T, vm string, r route) map[string]result {
	const always = "-Xbatch -XX:+PrintCompilation "
	// Stored code is not used with these.
	const realCalls = "-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Driver::age -XX:CompileCommand=dontinline,Driver::churn "
	if r.name != storedRoute {
		return b.run(t, vm, always+realCalls+"-XX:AOTMode=off "+r.flags)
	}
	file := filepath.Join(b.dir, "programs.aot")
	trained := b.run(t, vm, always+"-Dtraining=true -XX:AOTCacheOutput="+file)
	if slices.ContainsFunc(b.names, func(name string) bool { return !trained[name].isValid() }) {
		maps.DeleteFunc(trained, func(_ string, r result) bool { return r.isValid() })
		return trained
	}
	return b.run(t, vm, always+"-XX:AOTCache="+file+" "+r.flags)
}

// differing returns the programs that have a result from both VMs, and not the same.
func (b *batch) differing(got, want map[string]result) []string {
	return slices.DeleteFunc(slices.Clone(b.names), func(name string) bool {
		return !want[name].isValid() || got[name].checksum == "" || got[name].checksum == want[name].checksum
	})
}
